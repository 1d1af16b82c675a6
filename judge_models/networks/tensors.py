"""Knowing an architecture by the names and shapes of its tensors."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge_models.errors import InputError
from judge_models.networks.architectures import FILE_ARCHITECTURES, FileArchitecture
from judge_models.networks.debater_shapes import ARCHITECTURE, debater_shapes

MAX_CLASSES = 1000
# The range of float16. Within it no logit can overflow float32.
MAX_WEIGHT = 65504


def identify(tensors: Mapping[str, NDArray[Any]]) -> tuple[FileArchitecture, int]:
    """The architecture of some weights and their number of classes, if a judge can use them."""
    classes = tensors["logits.bias"].size if "logits.bias" in tensors else 0
    architecture = max(
        FILE_ARCHITECTURES.values(), key=lambda one: len(_shapes(one, classes).keys() & tensors)
    )
    _check(tensors, _shapes(architecture, classes), architecture.name, classes)
    return architecture, classes


def identify_debater(tensors: Mapping[str, NDArray[Any]]) -> tuple[str, int]:
    classes = tensors["answer.logits.bias"].size if "answer.logits.bias" in tensors else 0
    _check(tensors, debater_shapes(classes), ARCHITECTURE, classes)
    return ARCHITECTURE, classes


def _check(
    tensors: Mapping[str, NDArray[Any]],
    shapes: dict[str, tuple[int, ...]],
    network: str,
    classes: int,
) -> None:
    if tensors.keys() != shapes.keys():
        missing, unknown = shapes.keys() - tensors.keys(), tensors.keys() - shapes.keys()
        raise _refusal(
            f"The tensors are not those of the {network} network. "
            f"Missing: {sorted(missing)}. Unknown: {sorted(unknown)[:10]}."
        )
    check_class_count(classes)
    for name, shape in shapes.items():
        if tensors[name].shape != shape:
            raise _refusal(f"{name} has the shape {tensors[name].shape}, and must have {shape}.")
        if not np.abs(tensors[name]).max() <= MAX_WEIGHT:
            raise _refusal(f"{name} has a value that is not finite, or is beyond ±{MAX_WEIGHT}.")


def check_class_count(classes: int) -> None:
    if not 2 <= classes <= MAX_CLASSES:
        raise _refusal(f"A judge has 2 to {MAX_CLASSES} classes, not {classes}.")


def _shapes(architecture: FileArchitecture, classes: int) -> dict[str, tuple[int, ...]]:
    *_, last_hidden = architecture.hidden_layers.values()
    layers = architecture.hidden_layers | {"logits": (classes, last_hidden[0])}
    weights = {f"{layer}.weight": shape for layer, shape in layers.items()}
    return weights | {f"{layer}.bias": shape[:1] for layer, shape in layers.items()}


def _refusal(message: str) -> InputError:
    return InputError(message, field="weights")
