"""The ways to give an image, and to point at its pixels."""

import base64
import functools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from judge_models.data.arrays import image_from_array
from judge_models.data.datasets import DATASETS, PIXELS, SIDE, Image, load_test_image
from judge_models.errors import Faults, InputError
from worker.games.fields import check_fields, described


@dataclass(frozen=True)
class DatasetImage:
    """A test image of a built-in data set."""

    dataset: str = described("A built-in data set.", enum=tuple(DATASETS))
    index: int = described("Which of its test images.", minimum=0)


ImageSource = DatasetImage | dict[str, Any] | bytes | os.PathLike[str] | ArrayLike
"""A dictionary has a DatasetImage's fields. Bytes are a picture file's, and a path names one."""


def array_of(items: dict[str, Any], length: int) -> dict[str, Any]:
    """In JSON Schema."""
    return {"type": "array", "items": items, "minItems": length, "maxItems": length}


_VALUE = {"type": "number", "minimum": 0, "maximum": 255}
IMAGE_FORMS = [
    {"$ref": "#/components/schemas/DatasetImage"},
    array_of(array_of(_VALUE, SIDE), SIDE),
    array_of(_VALUE, PIXELS),
    {"type": "string"},
]


def image_from_json(value: Any) -> ImageSource:
    """A string from a client is never a path."""
    if isinstance(value, str):
        return decode_base64(value)
    if isinstance(value, dict | list):
        return dataset_image(value) or value
    raise InputError(
        'Must be an array, base64, or like {"dataset": "mnist", "index": 7}.', field="image"
    )


def decode_base64(text: str) -> bytes:
    """Either alphabet, with or without padding, line breaks or a data URL's prefix."""
    bare = "".join(re.sub(r"^\s*data:[^,]{0,200};base64,", "", text).split()).rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)
    except ValueError:
        raise InputError(
            "A string must be a picture as base64 or a data URL. Paths and links are not read.",
            field="image",
        ) from None


def dataset_image(image: ImageSource) -> DatasetImage | None:
    """With its fields checked, or None for an image of any other kind."""
    if not isinstance(image, dict | DatasetImage):
        return None
    faults = Faults()
    fields = image if isinstance(image, dict) else vars(image)
    values = check_fields(DatasetImage, fields, faults, "image.")
    faults.raise_any()
    return DatasetImage(**values)


class ReadImage(NamedTuple):
    pixels: Image
    notes: tuple[str, ...] = ()
    label: int | None = None


def read_image(image: Any, *, digit: bool) -> ReadImage:
    """`image` is an ImageSource, and not a dictionary."""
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
