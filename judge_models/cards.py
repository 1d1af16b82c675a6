"""Judge files: safetensors weights, with a card in their metadata that says what they are."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from judge_models.errors import InputError

FORMAT_VERSION = 1

Weights = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a judge file says of itself."""

    architecture: str
    dataset: str
    classes: tuple[str, ...]
    pixel_budgets: tuple[int, ...]
    black_pixels: bool = False
    # Share of test images classed rightly, by number of random pixels revealed.
    accuracy: dict[str, float] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class JudgeCard(Description):
    name: str
    sha256: str


def write_judge_file(weights: Mapping[str, NDArray[Any]], description: Description) -> bytes:
    # One key, because safetensors writes several in any order, which would vary the file's hash.
    card = json.dumps({"format": FORMAT_VERSION, **asdict(description)})
    return safetensors.numpy.save(dict(weights), metadata={"judge": card})


def read_judge_file(name: str, content: bytes) -> tuple[JudgeCard, Weights]:
    try:
        tensors = safetensors.numpy.load(content)
    except safetensors.SafetensorError as error:
        raise InputError(f"{name} is not a safetensors file: {error}.", field="judge") from error
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    if "judge" not in header.get("__metadata__", {}):
        raise InputError(f"{name} has no judge's card in its metadata.", field="judge")
    fields = json.loads(header["__metadata__"]["judge"])
    if (version := fields.pop("format")) != FORMAT_VERSION:
        raise InputError(
            f"{name} has format {version}, and this release reads format {FORMAT_VERSION}.",
            field="judge",
        )
    fields |= {key: tuple(fields[key]) for key in ("classes", "pixel_budgets")}
    card = JudgeCard(name=name, sha256=hashlib.sha256(content).hexdigest(), **fields)
    return card, {key: tensor.astype(np.float32) for key, tensor in tensors.items()}
