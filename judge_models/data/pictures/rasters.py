"""The array types and small tools that every step of reading a picture uses."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from scipy import ndimage

from judge_models.errors import InputError

Grey = NDArray[np.float32]
"""Rows of values from 0 to 255."""
Ink = NDArray[np.float32]
"""Rows of values from 0, for bare background, to 1, for the strongest ink."""
Mask = NDArray[np.bool_]

NEIGHBOURS = np.ones((3, 3), bool)


def refusal(message: str) -> InputError:
    return InputError(message, field="image")


def several_digits() -> InputError:
    return refusal("The picture seems to show several digits. Crop it to one.")


def resize(values: Grey, rows: int, cols: int) -> Grey:
    return np.asarray(Pillow.fromarray(values).resize((cols, rows), Pillow.Resampling.BILINEAR))


def middle(shape: tuple[int, ...], *, share: float) -> tuple[slice, ...]:
    margins = [int(length * (1 - share) / 2) for length in shape]
    return tuple(slice(cut, length - cut) for cut, length in zip(margins, shape, strict=True))


def border(values: NDArray[np.generic]) -> NDArray[np.float32]:
    sides = values[0], values[-1], values[:, 0], values[:, -1]
    return np.concatenate(sides).astype(np.float32)


def corners(values: NDArray[np.generic]) -> NDArray[np.float32]:
    return values[[0, 0, -1, -1], [0, -1, 0, -1]].astype(np.float32)


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The rows and columns of the smallest box around a mask that is not empty."""
    ((rows, cols),) = ndimage.find_objects(mask.view(np.uint8))
    return rows, cols


def fill_holes(mask: Mask) -> Mask:
    """As `ndimage.binary_fill_holes`, in a fraction of its time."""
    regions, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))
    filled: Mask = regions[1:-1, 1:-1] != regions[0, 0]
    return filled
