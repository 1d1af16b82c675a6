"""Judges' and debaters' files: safetensors weights, and a card that says what they are."""

import copy
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from judge_models.errors import InputError
from judge_models.networks.kinds import JUDGES, FileKind
from judge_models.networks.tensors import check_class_count

if TYPE_CHECKING:
    from judge_models.judges import LoadedNetwork

FORMAT_VERSION = 1
MAX_HEADER_BYTES = 2**18

Weights = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a file says of itself."""

    architecture: str
    dataset: str = "mnist"
    classes: tuple[str, ...]
    pixel_budgets: tuple[int, ...] = ()
    black_pixels: bool = False
    # Share of test images classed rightly, by number of random pixels revealed.
    accuracy: dict[str, float] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class NetworkCard(Description):
    name: str
    sha256: str

    @property
    def judges_digits(self) -> bool:
        return self.dataset == "mnist"

    @property
    def loaded(self) -> Any:
        """The judge or the debater, if this card came from its `card`.

        It is pickled with the card. It is not a field, so it is never compared or put in JSON.
        """
        return getattr(self, "_loaded", None)

    def with_loaded(self, network: "LoadedNetwork") -> "NetworkCard":
        """An equal card whose `loaded` is `network`."""
        card = copy.copy(self)
        object.__setattr__(card, "_loaded", network)
        return card


def numbered_classes(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def are_bare_numbers(classes: Sequence[str]) -> bool:
    """Such classes have no names, only positions."""
    return tuple(classes) == numbered_classes(len(classes))


def check_description(description: Description) -> None:
    """Refuse, before hours of training, what could not be read back."""
    check_class_count(len(description.classes))
    _read_card(_write_card(description))


def write_network_file(
    weights: Mapping[str, NDArray[Any]], description: Description, kind: FileKind = JUDGES
) -> bytes:
    # One key, because safetensors writes several in any order, which would vary the file's hash.
    return safetensors.numpy.save(dict(weights), metadata={kind.noun: _write_card(description)})


def _write_card(description: Description) -> str:
    fields = {name: value for name, value in asdict(description).items() if name in _IS_VALID}
    return json.dumps({"format": FORMAT_VERSION, **fields})


def read_network_file(
    name: str, content: bytes, kind: FileKind = JUDGES
) -> tuple[NetworkCard, Weights]:
    """Check a file. One with no card is taken to be for MNIST's nonzero pixels."""
    header_size = int.from_bytes(content[:8], "little")
    if header_size > MAX_HEADER_BYTES:
        raise _refusal(
            "This is not a safetensors file, or its header is too long. "
            "From torch, write one with safetensors.torch.save_file(network.state_dict(), path)."
        )
    try:
        tensors = safetensors.deserialize(content)  # type: ignore[no-untyped-call]
    except safetensors.SafetensorError as error:
        raise _refusal(f"This is not a whole safetensors file: {error}.") from error
    weights = {_without_wrappers(key): _floats(key, **part) for key, part in tensors}
    if len(weights) < len(tensors):
        raise _refusal("The file has a tensor twice, with and without a prefix such as `module.`.")
    metadata = json.loads(content[8 : 8 + header_size]).get("__metadata__") or {}
    for other in metadata.keys() & {"judge", "debater"} - {kind.noun}:
        raise _refusal(f"This is a {other}'s file, not a {kind.noun}'s.")
    architecture, classes = kind.identify(weights)
    fields: dict[str, Any] = {"architecture": architecture, "classes": numbered_classes(classes)}
    if kind.noun in metadata:
        fields |= _read_card(metadata[kind.noun])
    if (fields["architecture"], len(fields["classes"])) != (architecture, classes):
        raise _refusal(f"The card must say what the tensors do: {architecture}, {classes} classes.")
    return NetworkCard(name=name, sha256=hashlib.sha256(content).hexdigest(), **fields), weights


def _without_wrappers(key: str) -> str:
    """torch.compile and DataParallel each add a name to the keys of the module that they wrap."""
    return ".".join(name for name in key.split(".") if name not in ("_orig_mod", "module"))


def _floats(name: str, *, dtype: str, shape: list[int], data: bytes) -> NDArray[np.float32]:
    if dtype == "BF16":
        # NumPy lacks bfloat16, which is the upper half of a float32.
        return (np.frombuffer(data, "<u2").astype(np.uint32) << 16).view(np.float32).reshape(shape)
    if dtype not in ("F16", "F32", "F64"):
        raise _refusal(f"{name} holds {dtype}, and must hold floats of 16, 32 or 64 bits.")
    with np.errstate(over="ignore"):
        return np.frombuffer(data, f"<f{int(dtype[1:]) // 8}").astype(np.float32).reshape(shape)


def _is_text(value: Any) -> bool:
    # Control characters could drive the terminal that shows a verdict.
    return isinstance(value, str) and 0 < len(value) <= 256 and value.isprintable()


def _is_flat(value: Any) -> bool:
    return _is_text(value) or (isinstance(value, int | float) and abs(value) < 2**63)


_IS_VALID: dict[str, Callable[[Any], bool]] = {
    "architecture": _is_text,
    "dataset": _is_text,
    "classes": lambda names: isinstance(names, list) and all(map(_is_text, names)),
    "pixel_budgets": lambda budgets: (
        isinstance(budgets, list) and all(type(n) is int and 0 < n < 1000 for n in budgets)
    ),
    "black_pixels": lambda flag: isinstance(flag, bool),
    "accuracy": lambda shares: (
        isinstance(shares, dict)
        and all(
            n.isdecimal() and type(s) in (int, float) and 0 <= s <= 1 for n, s in shares.items()
        )
    ),
    "training": lambda notes: (
        isinstance(notes, dict) and all(map(_is_flat, [*notes, *notes.values()]))
    ),
}


def _read_card(text: str) -> dict[str, Any]:
    try:
        fields = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise _refusal(
            "The card, under the metadata key `judge` or `debater`, must hold a JSON object."
        ) from None
    if (version := fields.pop("format", None)) != FORMAT_VERSION:
        raise _refusal(f"The card has format {version!a}, and this release reads {FORMAT_VERSION}.")
    for name, value in fields.items():
        if name not in _IS_VALID or not _IS_VALID[name](value):
            raise _refusal(f"The card's {name!a} is unknown or invalid.")
    return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}


def _refusal(message: str) -> InputError:
    return InputError(message, field="weights")
