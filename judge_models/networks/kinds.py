"""The two kinds of network file: a judge's and a trained debater's. They share all other code."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from numpy.typing import NDArray

from judge_models.networks.tensors import identify, identify_debater


class FileKind(NamedTuple):
    # Also the key of its card in a file's metadata.
    noun: str
    # The field of a request that names one.
    field: str
    # In order of preference, where several are trained for the same game.
    built_in: tuple[str, ...]
    folder: str
    # Checks its tensors, and gives their architecture's name and their number of classes.
    identify: Callable[[Mapping[str, NDArray[Any]]], tuple[str, int]]


def _identify_judge(tensors: Mapping[str, NDArray[Any]]) -> tuple[str, int]:
    architecture, classes = identify(tensors)
    return architecture.name, classes


JUDGES = FileKind(
    "judge",
    "judge",
    ("mnist-4px", "mnist-6px", "mnist-fast", "mnist-black", "fashion-fast"),
    "weights",
    _identify_judge,
)
# Each is named after the judge that it was trained against.
DEBATERS = FileKind(
    "debater",
    "network",
    ("mnist-4px", "mnist-6px", "mnist-fast"),
    "weights/debaters",
    identify_debater,
)
