"""Rectangles that may be a little tilted: fitting one to a shape, and cutting it out."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from scipy import ndimage

from judge_models.data.pictures.rasters import Mask

Pixels = NDArray[np.integer]
Lengths = NDArray[np.float64]

# From level outwards, so that the smallest tilt wins a tie.
TILTS = np.radians(sorted(np.arange(-15, 15.1, 0.5), key=abs))
# The share of a shape's outline that must lie on the rectangle. The rest may be round corners,
# or strokes that cross it.
STRAIGHT = 0.68


@dataclass(frozen=True)
class Rectangle:
    """Its sides are measured along axes turned by `tilt`, in radians."""

    tilt: float
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def depths(self, rows: Pixels, cols: Pixels) -> Lengths:
        """How far inside the nearest side each pixel is."""
        x, y = _turned(rows, cols, self.tilt)
        across, down = (
            np.minimum(x - self.left, self.right - x),
            np.minimum(y - self.top, self.bottom - y),
        )
        return np.minimum(across, down)

    def inset(self, by: float) -> "Rectangle":
        return Rectangle(
            self.tilt, self.left + by, self.top + by, self.right - by, self.bottom - by
        )

    def moved(self, by: int) -> "Rectangle":
        """Down and to the right, in the picture's own axes."""
        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        x, y = by * (cos + sin), by * (cos - sin)
        return Rectangle(self.tilt, self.left + x, self.top + y, self.right + x, self.bottom + y)

    def scaled(self, by: int) -> "Rectangle":
        return Rectangle(
            self.tilt, self.left * by, self.top * by, self.right * by, self.bottom * by
        )

    def cut_from(
        self, picture: Pillow.Image, beyond: tuple[int, ...] | None = None
    ) -> Pillow.Image:
        """Made level. What lies outside the picture gets the colour `beyond`."""
        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        x, y = self.left * cos - self.top * sin, self.left * sin + self.top * cos
        return picture.transform(
            (round(self.width), round(self.height)),
            Pillow.Transform.AFFINE,
            (cos, -sin, x, sin, cos, y),
            Pillow.Resampling.BILINEAR,
            fillcolor=beyond,
        )


def fit_rectangle(shape: Mask) -> Rectangle | None:
    """The rectangle that most of a shape's outline lies on, if there is one."""
    rows, cols = np.nonzero(shape & ~ndimage.minimum_filter(shape, 3, mode="constant"))
    height, width = np.ptp(rows) + 1, np.ptp(cols) + 1
    x, y = _turned(rows, cols, TILTS[:, None])
    # Each side is put through the middle of its share of the outline, so a bulge does not move it.
    upright, level = np.array([height, width]) / (4 * (height + width))
    lefts, rights = np.quantile(x, [upright, 1 - upright], axis=1)
    tops, bottoms = np.quantile(y, [level, 1 - level], axis=1)
    candidates = [
        Rectangle(*sides) for sides in zip(TILTS, lefts, tops, rights, bottoms, strict=True)
    ]
    errors = np.array([abs(candidate.depths(rows, cols)) for candidate in candidates])
    tolerance = max(1, 0.012 * min(height, width))
    best = int(np.argmin(errors.clip(max=2 * tolerance).mean(axis=1)))
    if np.mean(errors[best] <= tolerance) < STRAIGHT:
        return None
    return candidates[best].inset(-0.5)


def _turned(rows: Pixels, cols: Pixels, tilt: float | Lengths) -> tuple[Lengths, Lengths]:
    """The centres of pixels, along axes turned by `tilt`."""
    x, y = cols + 0.5, rows + 0.5
    return x * np.cos(tilt) + y * np.sin(tilt), y * np.cos(tilt) - x * np.sin(tilt)
