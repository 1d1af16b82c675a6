"""Finding a handwritten digit in a picture, and framing it as MNIST's were."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from scipy import ndimage

from judge_models.datasets import SIDE
from judge_models.errors import InputError

Grey = NDArray[np.float32]
"""Rows of values from 0 to 255."""
Mask = NDArray[np.bool_]

BOX = 20
# MNIST's centre of mass lies within half a pixel of this row and column.
CENTRE = 14
# As shares of the strongest ink: what is surely a stroke, and what is surely not.
STROKE, PAPER = 0.4, 0.12
# In pixels of the result. MNIST's strokes are about 2.5 wide, and a photographed pen's under 1.
THINNEST_STROKE, THICKENED_STROKE = 1.1, 2.0
_NEIGHBOURS = np.ones((3, 3), bool)


def is_clean_digit(grey: Grey) -> bool:
    """Whether this is ink on exact zeros, with no haze of faint pixels away from the strokes."""
    near_ink = ndimage.binary_dilation(grey > grey.max() / 4, _NEIGHBOURS)
    return bool(np.mean(grey == 0) > 0.4 and np.count_nonzero(grey[~near_ink]) <= 24)


def extract_digit(grey: Grey, notes: list[str]) -> Grey:
    """A 28x28 image. Appends what was done to `notes`."""
    dark_ink = _ink_is_dark(grey)
    if dark_ink:
        notes.append("inverted")
    ink = _ink_of(grey if dark_ink else 255 - grey, on_paper=dark_ink)
    strokes = _digit_strokes(ink > STROKE)
    notes.append("cleared of background and noise")

    (found,) = ndimage.find_objects(strokes.view(np.uint8))
    size = max(axis.stop - axis.start for axis in found)
    fringe = ndimage.maximum_filter(strokes, 2 * max(1, size // BOX) + 1)
    ink = np.where(fringe & (ink > PAPER), ink, np.float32(0))
    if grey.shape == (SIDE, SIDE) and abs(size - BOX) <= 2:
        return ink * 255
    notes.append("fitted into 20x20 and centred")
    return _frame(_thicken(ink[found], size, notes))


def _ink_is_dark(grey: Grey) -> bool:
    """Ink is the rare tone: it skews the picture away from its surroundings."""
    small = _resize(grey, *(max(1, 64 * length // max(grey.shape)) for length in grey.shape))
    if _is_crowded(small):
        # Ink is not rare around a bold digit, tightly cropped. Only the edges tell.
        edges = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        return bool(edges.mean() > grey.mean())
    usual = ndimage.median_filter(small, 17, mode="nearest")
    # Only what is also narrow counts, which the corner of a page or a shadow is not.
    darker = np.minimum(usual, ndimage.grey_closing(small, 17, mode="nearest")) - small
    lighter = small - np.maximum(usual, ndimage.grey_opening(small, 17, mode="nearest"))
    dark, light = (np.sum(departure.clip(0) ** 3) for departure in (darker, lighter))
    # Paper is likelier than a blackboard.
    return bool(dark > light / 8)


def _is_crowded(grey: Grey) -> bool:
    """Whether the middle of the picture has plenty of both its darkest and its lightest tone."""
    middle = grey[_middle(grey.shape, share=0.6)]
    low, high = np.quantile(middle, [0.12, 0.88])
    return bool(high - low > 0.75 * (grey.max() - grey.min()))


def _middle(shape: tuple[int, ...], *, share: float) -> tuple[slice, ...]:
    margins = [int(length * (1 - share) / 2) for length in shape]
    return tuple(slice(cut, length - cut) for cut, length in zip(margins, shape, strict=True))


def _ink_of(grey: Grey, *, on_paper: bool) -> Grey:
    """From dark strokes on a background in uneven light: 1 for the strongest ink, 0 for none."""
    if min(grey.shape) > 200:
        grey = ndimage.uniform_filter(grey, 2)
    # A closing wipes out whatever is narrower than its window, and keeps a shadow's edge.
    window = max(grey.shape) // 3 | 1
    margin = window // 2
    # Darkness at the edge is ink in a tight crop. Otherwise it is taken to go on, like a table.
    padded = np.pad(grey, margin, mode="symmetric" if _is_crowded(grey) else "edge")
    paper = ndimage.grey_closing(padded, window)[margin:, margin:][: len(grey), : grey.shape[1]]
    # Ink on paper takes a share of the light. Ink on a screen adds a fixed amount.
    ink = (paper - grey) / (np.maximum(paper, paper.max() / 4) if on_paper else 255)
    level, grain = np.quantile(ink[::2, ::2], [0.3, 0.45])
    strongest = np.partition(ink, -(ink.size // 40_000 + 1), axis=None)[-(ink.size // 40_000 + 1)]
    if strongest - level < np.clip(20 * (grain - level), 0.1, 0.4):
        raise InputError("The picture is blank: no ink stands out in it.", field="image")
    scaled: Grey = ((ink - level) / (strongest - level)).clip(0, 1).astype(np.float32)
    return scaled


def _digit_strokes(marks: Mask) -> Mask:
    """The main mark and those that belong with it, without specks or the paper's edges."""
    regions, count = ndimage.label(marks, _NEIGHBOURS)
    areas = np.bincount(regions.ravel())[1:]
    boxes = np.array([[(a.start, a.stop) for a in box] for box in ndimage.find_objects(regions)])
    starts, stops = boxes[..., 0], boxes[..., 1]
    at_edge = ((starts == 0) | (stops == marks.shape)).any(axis=1)
    # In a tight crop the digit itself reaches the edge, and crosses the middle.
    middle = regions[_middle(marks.shape, share=1 / 3)]
    clutter = at_edge & ~np.isin(np.arange(1, count + 1), middle)
    main = np.argmax(
        np.where(clutter, np.minimum(areas, marks.size / 5000 + areas / marks.size), areas)
    )

    gaps = np.maximum(starts - stops[main], starts[main] - stops).max(axis=1)
    sizes = (stops - starts).max(axis=1)
    belongs = (gaps < 0.5 * sizes[main]) & (areas > 0.03 * areas[main])
    belongs &= at_edge[main] | ~clutter | (gaps < 0.15 * sizes[main])
    kept: Mask = np.append(False, belongs)[regions]
    return kept


def _thicken(ink: Grey, size: int, notes: list[str]) -> Grey:
    strokes = np.pad(ink > STROKE, 1)
    outline = sum(np.count_nonzero(np.diff(strokes, axis=axis)) for axis in (0, 1))
    # A ribbon's width is twice its area over its outline, which a grid lengthens by 4/π.
    width = 2 * strokes.sum() / (outline * np.pi / 4)
    reach = round((THICKENED_STROKE * size / BOX - width) / 2)
    if width >= THINNEST_STROKE * size / BOX or reach < 1:
        return ink
    notes.append("thickened")
    distance = ndimage.distance_transform_edt(np.pad(~strokes, reach - 1, constant_values=True))
    thick: Grey = (distance <= reach).astype(np.float32)
    return thick


def _frame(ink: Grey) -> Grey:
    """Fit into 20x20, keeping the shape, and put the centre of mass in the middle of 28x28."""
    step = max(ink.shape) / BOX
    margin = int(SIDE * step) + 1
    # Reduced first, so that the margin around a large digit takes little memory.
    if step > 8:
        return _frame(_resize(ink, *(max(1, round(n * 8 / step)) for n in ink.shape)))
    top, left = (mass + 0.5 - (CENTRE + 0.5) * step for mass in ndimage.center_of_mass(ink))
    box = np.array([left, top, left + SIDE * step, top + SIDE * step]) + margin
    method = Pillow.Resampling.BOX if step > 2 else Pillow.Resampling.BILINEAR
    picture = Pillow.fromarray(np.pad(ink, margin)).resize((SIDE, SIDE), method, tuple(box))
    framed = np.asarray(picture, np.float32)
    framed = framed * (255 / framed.max())
    return np.where(framed < 255 * PAPER / 2, np.float32(0), framed)


def _resize(values: Grey, rows: int, cols: int) -> Grey:
    return np.asarray(Pillow.fromarray(values).resize((cols, rows), Pillow.Resampling.BILINEAR))
