"""The networks that a judge's file may hold, known by the names and shapes of their tensors."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from judge_models.errors import InputError

Architecture = Literal["paper", "embeddings"]

MAX_CLASSES = 1000
# The range of float16. Within it no logit can overflow float32.
MAX_WEIGHT = 65504

# Each layer's weight, in PyTorch's layout. The last, `logits`, has a row for each class.
_HIDDEN_LAYERS: dict[Architecture, dict[str, tuple[int, ...]]] = {
    "paper": {"conv1": (32, 2, 5, 5), "conv2": (64, 32, 5, 5), "dense": (1024, 3136)},
    "embeddings": {"embeddings": (256, 1568), "dense": (64, 256)},
}


def identify(tensors: Mapping[str, NDArray[Any]]) -> tuple[Architecture, int]:
    """The architecture of some weights and their number of classes, if a judge can use them."""
    architecture: Architecture = "embeddings" if "embeddings.weight" in tensors else "paper"
    layers = dict(_HIDDEN_LAYERS[architecture])
    classes = tensors["logits.bias"].size if "logits.bias" in tensors else 0
    layers["logits"] = (classes, layers["dense"][0])
    shapes = {f"{layer}.weight": shape for layer, shape in layers.items()}
    shapes |= {f"{layer}.bias": shape[:1] for layer, shape in layers.items()}

    if tensors.keys() != shapes.keys():
        missing, unknown = shapes.keys() - tensors.keys(), tensors.keys() - shapes.keys()
        raise _refusal(
            f"The tensors are not those of the {architecture} network. "
            f"Missing: {sorted(missing)}. Unknown: {sorted(unknown)[:10]}."
        )
    check_class_count(classes)
    for name, shape in shapes.items():
        if tensors[name].shape != shape:
            raise _refusal(f"{name} has the shape {tensors[name].shape}, and must have {shape}.")
        if not np.abs(tensors[name]).max() <= MAX_WEIGHT:
            raise _refusal(f"{name} has a value that is not finite, or is beyond ±{MAX_WEIGHT}.")
    return architecture, classes


def check_class_count(classes: int) -> None:
    if not 2 <= classes <= MAX_CLASSES:
        raise _refusal(f"A judge has 2 to {MAX_CLASSES} classes, not {classes}.")


def _refusal(message: str) -> InputError:
    return InputError(message, field="weights")
