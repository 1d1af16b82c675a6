"""The ways to give an image, and to point at its pixels."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from judge_models.data.arrays import image_from_array
from judge_models.data.datasets import SIDE, Image, load_test_image
from judge_models.errors import InputError


@dataclass(frozen=True)
class DatasetImage:
    """A test image of a built-in data set."""

    dataset: str
    index: int


ImageSource = DatasetImage | bytes | os.PathLike[str] | ArrayLike
"""Bytes are a picture file's, and a path names one."""


class ReadImage(NamedTuple):
    pixels: Image
    notes: tuple[str, ...] = ()
    label: int | None = None


def read_image(image: ImageSource, *, digit: bool) -> ReadImage:
    if isinstance(image, DatasetImage):
        pixels, label = load_test_image(image.dataset, image.index)
        return ReadImage(pixels, label=label)
    if isinstance(image, bytes | str | os.PathLike):
        return _read_picture(image if isinstance(image, bytes) else Path(image).read_bytes(), digit)
    return ReadImage(*image_from_array(image))


# Every debate of a batch may have the same picture.
@functools.lru_cache(maxsize=1)
def _read_picture(content: bytes, digit: bool) -> ReadImage:
    # SciPy takes longer to import than most debates take to play.
    from judge_models.data.pictures.reading import image_from_picture

    return ReadImage(*image_from_picture(content, digit=digit))


def pixels_at(places: Sequence[Any], *, field: str) -> list[int]:
    """The distinct pixels at some [row, col] pairs."""
    pixels: list[int] = []
    for number, place in enumerate(places):
        is_pair = isinstance(place, list | tuple | np.ndarray) and len(place) == 2
        if not is_pair or any(isinstance(n, bool) or n not in range(SIDE) for n in place):
            raise InputError(
                f"Must be [row, col], each from 0 to {SIDE - 1}.", field=f"{field}.{number}"
            )
        if (pixel := int(place[0]) * SIDE + int(place[1])) in pixels:
            raise InputError("Repeats a pixel that is revealed already.", field=f"{field}.{number}")
        pixels.append(pixel)
    return pixels
