"""Turning an array of numbers into the image that is debated: light ink on zeros."""

import contextlib
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.data.datasets import PIXELS, SIDE, Image
from judge_models.errors import InputError

# How far arithmetic in float32 can leave a value from the whole number that it stands for.
ROUNDING = 1e-3
BORDER = np.flatnonzero(np.pad(np.zeros((SIDE - 2, SIDE - 2)), 1, constant_values=1))
# Even the widest garment of Fashion-MNIST leaves more of the border than this to the background.
LEAST_BACKGROUND = len(BORDER) // 10


def image_from_array(values: ArrayLike) -> tuple[Image, tuple[str, ...]]:
    """The image, and notes on what was done to it. Takes 0 to 255, or 0 to 1."""
    numbers = _read_numbers(values)
    image, notes = _as_bytes(numbers)
    # Nearly every image is on zeros already, and a batch has tens of thousands.
    if len(BORDER) - np.count_nonzero(image[BORDER]) > LEAST_BACKGROUND:
        return image, notes
    images, floor_notes = _put_on_zeros(image[None], numbers[None])
    return images[0], notes + floor_notes


def images_from_array(
    array: NDArray[Any], tell: Callable[[str], None] = lambda _: None
) -> NDArray[np.uint8]:
    """A stack of images on one scale, as [count, PIXELS]. `tell` hears if a floor is removed."""
    shape = tuple(length for length in array.shape[1:] if length != 1)
    if shape not in ((SIDE, SIDE), (PIXELS,)) or not len(array) or array.dtype.kind not in "fiub":
        raise _refusal(
            f"The images must be {SIDE}x{SIDE} grey numbers, not {array.dtype} of shape "
            f"{array.shape}."
        )
    numbers = array.reshape(-1, PIXELS)
    images, notes = _put_on_zeros(_as_bytes(numbers)[0], numbers)
    for note in notes:
        tell(f"Images were {note}.")
    return images


def _as_bytes(numbers: NDArray[Any]) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    brightest = numbers.max()
    if numbers.dtype != np.uint8:
        _check_range(numbers.min(), brightest)
    notes: tuple[str, ...] = ()
    if _is_unit_scale(brightest):
        numbers, notes = np.rint(numbers * 255.0), ("scaled from 0-1 to 0-255",)
    elif numbers.dtype != np.uint8:
        numbers = _whole(numbers)
    return numbers.astype(np.uint8, copy=False), notes


def _put_on_zeros(
    images: NDArray[np.uint8], numbers: NDArray[Any]
) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    """Remove any floor, such as the 0.01 of 0.01 to 1, which would make every pixel a legal move.

    `numbers` are the images before rounding, from which the original bytes come back exactly.
    """
    darkest = images.min(axis=1)
    on_floor = np.count_nonzero(images[:, BORDER] == darkest[:, None], axis=1)
    has_floor = (darkest > 0) & (darkest < 255) & (on_floor > LEAST_BACKGROUND)
    notes: tuple[str, ...] = ()
    if has_floor.any():
        raised = numbers[has_floor].astype(np.float32)
        floors = raised.min(axis=1, keepdims=True)
        white = 1 if _is_unit_scale(numbers.max()) else 255
        images = images.copy()
        images[has_floor] = np.rint((raised - floors) * (255 / (white - floors))).clip(0, 255)
        notes = (f"cleared of a constant background of {floors.max():g}",)
    _check_background(images[:, BORDER])
    return images, notes


def _is_unit_scale(brightest: float) -> bool:
    return 0 < brightest <= 1 + ROUNDING


def _check_background(border: NDArray[np.uint8]) -> None:
    counts = np.bincount(border.ravel(), minlength=256)
    background = counts.argmax() if counts.max() > border.size / 2 else 0
    if background > 127 or counts[128:].sum() > 0.9 * border.size:
        raise _refusal(
            "The image looks inverted: its background is white. Send light ink on a background "
            "of zeros, for example 255 minus each value."
        )
    if background:
        raise _refusal(
            f"The image has a grey background, {background} of 255, and also darker pixels. "
            "Send light ink on a background of zeros."
        )


def _read_numbers(values: ArrayLike) -> NDArray[Any]:
    if isinstance(values, list):
        flat: list[Any] = values
        if len(flat) == SIDE and all(type(row) is list and len(row) == SIDE for row in flat):
            flat = list(chain.from_iterable(flat))
        kinds = set(map(type, flat))
        if kinds & {bool, str, dict, type(None)}:
            raise _refusal("The image must hold only numbers.")
        if kinds == {int} and len(flat) == PIXELS:
            # Several times as fast as NumPy at reading what batches are full of.
            with contextlib.suppress(ValueError):
                return np.frombuffer(bytearray(flat), np.uint8)
        values = flat
    shapes = f"The image must be {SIDE} rows of {SIDE} numbers, or {PIXELS} flat"
    try:
        array = np.asarray(values, np.float64).squeeze()
    except OverflowError:
        raise _refusal("The image has a value far outside 0 to 255.") from None
    except (TypeError, ValueError):
        raise _refusal(f"{shapes}.") from None
    if array.shape not in ((SIDE, SIDE), (PIXELS,)):
        raise _refusal(f"{shapes}, but its shape is {array.shape}.")
    return array.ravel()


def _check_range(darkest: float, brightest: float) -> None:
    if not np.isfinite([darkest, brightest]).all():
        raise _refusal("The image has a value that is not finite.")
    if darkest < -ROUNDING:
        raise _refusal(
            f"The image has negative values, down to {darkest:g}, so it looks normalised. "
            "Send the raw values, from 0 to 255 or from 0 to 1."
        )
    if brightest > 255 + ROUNDING:
        raise _refusal(f"The image has the value {brightest:g}, outside 0 to 255.")


def _whole(numbers: NDArray[Any]) -> NDArray[Any]:
    rounded: NDArray[Any] = np.rint(numbers)
    fractional = numbers[abs(numbers - rounded) > ROUNDING]
    if len(fractional):
        raise _refusal(
            f"The image has the fraction {fractional[0]:g} and also values above 1, so its scale "
            "is unclear. Send whole numbers from 0 to 255, or fractions from 0 to 1."
        )
    return rounded


def _refusal(message: str) -> InputError:
    return InputError(message, field="image")
