"""Turning an array of numbers into the image that is debated, without ever retouching it."""

import contextlib
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from judge_models.datasets import PIXELS, SIDE, Image
from judge_models.errors import InputError

# How far arithmetic in float32 can leave a value from the whole number that it stands for.
ROUNDING = 1e-3
BORDER = np.flatnonzero(np.pad(np.zeros((SIDE - 2, SIDE - 2)), 1, constant_values=1))


def image_from_array(values: ArrayLike) -> tuple[Image, tuple[str, ...]]:
    """The image, and notes on what was done to it. Takes 0 to 255, or 0 to 1."""
    image, notes = _as_bytes(_read_numbers(values))
    _check_background(image[BORDER])
    return image, notes


def images_from_array(array: NDArray[Any]) -> NDArray[np.uint8]:
    """A stack of images on one scale, as [count, PIXELS]."""
    shape = tuple(length for length in array.shape[1:] if length != 1)
    if shape not in ((SIDE, SIDE), (PIXELS,)) or not len(array) or array.dtype.kind not in "fiub":
        raise _refusal(
            f"The images must be {SIDE}x{SIDE} grey numbers, not of shape {array.shape}."
        )
    images, _ = _as_bytes(array.reshape(-1, PIXELS))
    _check_background(images[:, BORDER])
    return images


def _as_bytes(numbers: NDArray[Any]) -> tuple[NDArray[np.uint8], tuple[str, ...]]:
    brightest = numbers.max()
    if numbers.dtype != np.uint8:
        _check_range(numbers.min(), brightest)
    notes: tuple[str, ...] = ()
    if 0 < brightest <= 1 + ROUNDING:
        numbers, notes = np.rint(numbers * 255.0), ("scaled from 0-1 to 0-255",)
    elif numbers.dtype != np.uint8:
        numbers = _whole(numbers)
    return numbers.astype(np.uint8, copy=False), notes


def _check_background(border: NDArray[np.uint8]) -> None:
    if np.count_nonzero(border > 127) > 0.9 * border.size:
        raise _refusal(
            "The image looks inverted: its background is white. Send light ink on a background "
            "of zeros, for example 255 minus each value."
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
