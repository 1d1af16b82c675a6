"""From a picture of a handwritten digit to an image like MNIST's."""

import numpy as np
from PIL import Image as Pillow
from scipy import ndimage

from judge_models.data.datasets import SIDE
from judge_models.data.pictures.frames import without_frames
from judge_models.data.pictures.ink import find_ink, grey_of
from judge_models.data.pictures.rasters import NEIGHBOURS, Grey, Ink, border, bounds, resize
from judge_models.data.pictures.strokes import (
    PAPER,
    STROKE,
    digit_strokes,
    stroke_width,
    with_light_strokes,
)

BOX = 20
# MNIST's centre of mass lies within half a pixel of this row and column.
CENTRE = 14
# In pixels of the result. MNIST's strokes are about 2.5 wide, and a photographed pen's under 1.
THINNEST_STROKE, THICKENED_STROKE = 1.1, 2.0


def is_clean_digit(grey: Grey) -> bool:
    """Whether this is ink on exact zeros, with no haze of faint pixels away from the strokes."""
    near_ink = ndimage.binary_dilation(grey > grey.max() / 4, NEIGHBOURS)
    is_on_zeros = not border(grey).any() or np.mean(grey == 0) > 0.4
    return bool(is_on_zeros and np.count_nonzero(grey[~near_ink]) <= 24)


def extract_digit(picture: Pillow.Image, notes: list[str]) -> Grey:
    """A 28x28 image from an RGB picture. Appends what was done to `notes`."""
    grey = grey_of(without_frames(picture, notes))
    ink = with_light_strokes(find_ink(grey, notes))
    strokes = digit_strokes(ink)
    notes.append("cleared of background and noise")

    found = bounds(strokes)
    size = max(strokes[found].shape)
    fringe = ndimage.maximum_filter(strokes, 2 * max(1, size // BOX) + 1)
    ink = np.where(fringe & (ink > PAPER), ink, np.float32(0))
    if grey.shape == (SIDE, SIDE) and abs(size - BOX) <= 2:
        return ink * 255
    notes.append("fitted into 20x20 and centred")
    return _fit_and_centre(_thicken(ink[found], size, notes))


def _thicken(ink: Ink, size: int, notes: list[str]) -> Ink:
    strokes = np.pad(ink > STROKE, 1)
    width = stroke_width(strokes)
    reach = round((THICKENED_STROKE * size / BOX - width) / 2)
    if width >= THINNEST_STROKE * size / BOX or reach < 1:
        return ink
    notes.append("thickened")
    distance = ndimage.distance_transform_edt(np.pad(~strokes, reach - 1, constant_values=True))
    thick: Ink = (distance <= reach).astype(np.float32)
    return thick


def _fit_and_centre(ink: Ink) -> Grey:
    """Fit into 20x20, keeping the shape, and put the centre of mass in the middle of 28x28."""
    step = max(ink.shape) / BOX
    margin = int(SIDE * step) + 1
    # Reduced first, so that the margin around a large digit takes little memory.
    if step > 8:
        return _fit_and_centre(resize(ink, *(max(1, round(n * 8 / step)) for n in ink.shape)))
    top, left = (mass + 0.5 - (CENTRE + 0.5) * step for mass in ndimage.center_of_mass(ink))
    box = np.array([left, top, left + SIDE * step, top + SIDE * step]) + margin
    method = Pillow.Resampling.BOX if step > 2 else Pillow.Resampling.BILINEAR
    picture = Pillow.fromarray(np.pad(ink, margin)).resize((SIDE, SIDE), method, tuple(box))
    framed = np.asarray(picture, np.float32)
    framed = framed * (255 / framed.max())
    return np.where(framed < 255 * PAPER / 2, np.float32(0), framed)
