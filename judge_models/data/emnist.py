"""EMNIST's files look like MNIST's, but hold each image transposed, and count letters from 1."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from judge_models.data.datasets import PIXELS, SIDE

# Where a file has each pixel of the upright image.
UPRIGHT_ORDER: list[int] = np.arange(PIXELS).reshape(SIDE, SIDE).T.ravel().tolist()


def is_emnist(file: Path) -> bool:
    # FEMNIST is upright.
    return re.search(r"(?<![a-z])emnist", _data_set_name(file)) is not None


def tell_of_transposing(file: Path, tell: Callable[[str], None]) -> None:
    tell(
        f"{file}: EMNIST is stored transposed, so its images were turned upright. "
        "If they were upright already, take EMNIST out of the name."
    )


def first_label(file: Path, labels: Iterable[object], tell: Callable[[str], None]) -> int:
    """What to take from each label, so that they count from 0."""
    counts_from_1 = all(label in range(1, 27) for label in labels)
    if not (counts_from_1 and "letters" in _data_set_name(file)):
        return 0
    tell(f"{file}: EMNIST labels the letters 1 to 26, which were read as the classes 0 to 25.")
    return 1


def _data_set_name(file: Path) -> str:
    """A file such as train.csv leaves it to its folder to say what it holds."""
    name = file.name.lower()
    if re.match(r"(train|test|t10k)(\.|-images)", name):
        return file.absolute().parent.name.lower()
    return name
