"""Telling ink from its background, whichever is darker and however the light falls."""

from itertools import product

import numpy as np
from PIL import Image as Pillow
from scipy import ndimage
from scipy.spatial import ConvexHull

from judge_models.data.pictures.rasters import (
    NEIGHBOURS,
    Grey,
    Ink,
    Mask,
    border,
    bounds,
    corners,
    fill_holes,
    middle,
    refusal,
    resize,
)
from judge_models.data.pictures.ruled_lines import without_ruled_lines


def grey_of(picture: Pillow.Image) -> Grey:
    """Brightness or, if that would hide the ink, each pixel's distance from the background colour.

    Colour maps such as jet are as dark at one end as at the other.
    """
    grey = np.asarray(picture.convert("L"), np.float32)
    step = max(1, max(picture.size) // 100)
    colours = np.asarray(picture)
    sample = colours[::step, ::step].reshape(-1, 3)
    background = np.median(sample, axis=0).astype(np.float32)
    distances = np.linalg.norm(sample - background, axis=1)
    coloured = distances > max(60, distances.max() / 3)
    is_flat_colour = np.ptp(background) > 30 and np.median(distances) < 8
    if not (is_flat_colour and coloured.any()):
        return grey
    # The commonest colour of ink counts in full, even where a stroke's fringe is further away.
    full = np.quantile(distances[coloured], 0.5)
    scaled: Grey = np.linalg.norm(colours - background, axis=2) * np.float32(255 / full)
    return scaled.clip(0, 255)


def find_ink(grey: Grey, notes: list[str]) -> Ink:
    if min(grey.shape) > 200:
        grey = ndimage.uniform_filter(grey, 2)
    small = resize(grey, *(max(1, 64 * length // max(grey.shape)) for length in grey.shape))
    if bold := _tightly_cropped_ink(grey, small) or _bold_ink(grey, small):
        dark_ink, contrast = bold
    else:
        dark_ink = _ink_is_dark(grey, small)
        contrast = _contrast(grey if dark_ink else 255 - grey, on_paper=dark_ink)
    if dark_ink:
        notes.append("inverted")

    level, grain = np.quantile(contrast[::2, ::2], [0.3, 0.45]) if not bold else (0, 0)
    least = float(np.clip(20 * (grain - level), 0.1, 0.4))
    contrast = (contrast - np.float32(level)).clip(0)
    _strongest(contrast, least, "no ink stands out in it")
    contrast = without_ruled_lines(contrast, least / 2, notes)
    return (contrast / _strongest(contrast, least, "it has only ruled lines")).clip(0, 1)


def _strongest(contrast: Ink, least: float, why_blank: str) -> np.float32:
    rank = -(contrast.size // 40_000 + 1)
    strongest: np.float32 = np.partition(contrast, rank, axis=None)[rank]
    if strongest < least:
        raise refusal(f"The picture is blank: {why_blank}.")
    return strongest


def _tightly_cropped_ink(grey: Grey, small: Grey) -> tuple[bool, Ink] | None:
    """For a digit that reaches all four sides: whether it is dark, and its contrast.

    It may cover more of the picture and of its border than the background does. But it is in one
    piece, and it cuts the background into several.
    """
    low, high = np.quantile(small, [0.1, 0.9])
    is_dark = small < (low + high) / 2
    if high - low < max(25, 0.6 * np.ptp(grey)) or small.shape[1] > 1.1 * len(small):
        return None
    # A margin of a pixel or two is too thin to measure the background in, so it is left out.
    for margin, dark in product((0, 2), (True, False)):
        shape = (is_dark == dark)[margin : -margin or None, margin : -margin or None]
        if shape.size and _fills_picture(shape):
            contrast = (grey - np.median(small[is_dark != dark])) / (-255 if dark else 255)
            return dark, contrast.clip(0, (high - low) / 255).astype(np.float32)
    return None


def _fills_picture(shape: Mask) -> bool:
    pieces, _ = ndimage.label(shape, NEIGHBOURS)
    gaps, _ = ndimage.label(~shape)
    return bool(
        all(side.any() for side in (shape[0], shape[-1], shape[:, 0], shape[:, -1]))
        and np.bincount(pieces[shape]).max() > 0.98 * shape.sum()
        and np.count_nonzero(np.unique(border(gaps))) >= 2
        and corners(shape).sum() <= 2
    )


def _bold_ink(grey: Grey, small: Grey) -> tuple[bool, Ink] | None:
    """For a broad, sharp shape on a plain background: whether it is dark, and its contrast.

    The other tests take ink to be narrow, so they would take the gaps in such a shape for it.
    """
    plane = _plane_through_border(small)
    departure = small - _levels(plane, small.shape)
    dark = bool(np.sum(departure**3) < 0)
    departure = -departure if dark else departure
    peak = np.quantile(departure, 0.97)
    shape = departure > 0.4 * peak
    is_plain = np.quantile(abs(border(departure)), 0.8) < 0.12 * peak
    # A pool of light fades slowly into its surroundings.
    is_sharp = np.mean(departure > 0.15 * peak) < 1.5 * shape.mean()
    is_broad = ndimage.minimum_filter(shape, 4).sum() > max(0.02 * shape.size, 0.2 * shape.sum())
    if not (peak > 25 and is_broad and is_plain and is_sharp):
        return None
    if _is_written_page(shape, grey, dark):
        return None
    contrast = (grey - _levels(plane, grey.shape)) / (-255 if dark else 255)
    return dark, contrast.clip(0, np.quantile(departure[shape], 0.75) / 255).astype(np.float32)


def _plane_through_border(grey: Grey) -> Grey:
    """The background's tone at the top left, and its change to the bottom and to the right."""
    rows, cols = np.meshgrid(*(np.linspace(0, 1, n) for n in grey.shape), indexing="ij")
    terms = np.column_stack([border(np.ones_like(grey)), border(rows), border(cols)])
    tones = border(grey)
    # Ink may touch the border in places.
    deviations = abs(tones - np.median(tones))
    usual = deviations <= np.quantile(deviations, 0.75)
    return np.linalg.lstsq(terms[usual], tones[usual])[0].astype(np.float32)


def _levels(plane: Grey, shape: tuple[int, ...]) -> Grey:
    rows, cols = (np.linspace(0, 1, length, dtype=np.float32) for length in shape)
    levels: Grey = plane[0] + plane[1] * rows[:, None] + plane[2] * cols
    return levels


def _is_written_page(shape: Mask, grey: Grey, dark: bool) -> bool:
    """Whether a shape is a sheet or a board: convex, with a little writing on it."""
    sheet = fill_holes(shape)
    inner = ndimage.binary_erosion(sheet, iterations=2)
    if min(inner.any(axis=0).sum(), inner.any(axis=1).sum()) < 8:
        return False
    # The hull runs through the centres of the outermost pixels, and so misses half of each.
    hull = ConvexHull(np.argwhere(sheet))
    if sheet.sum() < 0.96 * (hull.volume + hull.area / 2) or shape.sum() < 0.9 * sheet.sum():
        return False
    # A heavy 0, 6 or 9 is convex too: a tall oval with holes.
    box = sheet[bounds(sheet)]
    if len(box) > 1.15 * box.shape[1] and box.mean() < 0.9 and shape.sum() < 0.98 * sheet.sum():
        return False
    # A pen's line may be too thin to show in the reduced picture.
    tones = grey[resize(inner.astype(np.float32), *grey.shape) > 0.5]
    writing = tones.max() - np.median(tones) if dark else np.median(tones) - tones.min()
    return bool(writing > 0.25 * np.ptp(grey))


def _ink_is_dark(grey: Grey, small: Grey) -> bool:
    """Ink is the rare tone: it skews the picture away from its surroundings."""
    if _is_crowded(small):
        # Ink is not rare around a bold digit, tightly cropped. Only the edges tell.
        return bool(border(grey).mean() > grey.mean())
    usual = ndimage.median_filter(small, 17, mode="nearest")
    # Only what is also narrow counts, which the corner of a page or a shadow is not.
    darker = np.minimum(usual, ndimage.grey_closing(small, 17, mode="nearest")) - small
    lighter = small - np.maximum(usual, ndimage.grey_opening(small, 17, mode="nearest"))
    dark, light = (np.sum(departure.clip(0) ** 3) for departure in (darker, lighter))
    # Paper is likelier than a blackboard.
    return bool(dark > light / 8)


def _is_crowded(grey: Grey) -> bool:
    """Whether the middle of the picture has plenty of both its darkest and its lightest tone."""
    low, high = np.quantile(grey[middle(grey.shape, share=0.6)], [0.12, 0.88])
    return bool(high - low > 0.75 * (grey.max() - grey.min()))


def _contrast(grey: Grey, *, on_paper: bool) -> Ink:
    """Of dark strokes against a background in uneven light."""
    # A closing wipes out whatever is narrower than its window, and keeps a shadow's edge.
    window = max(grey.shape) // 3 | 1
    margin = window // 2
    # Darkness at the edge is ink in a tight crop. Otherwise it is taken to go on, like a table.
    padded = np.pad(grey, margin, mode="symmetric" if _is_crowded(grey) else "edge")
    paper = ndimage.grey_closing(padded, window)[margin:, margin:][: len(grey), : grey.shape[1]]
    # Ink on paper takes a share of the light. Ink on a screen adds a fixed amount.
    contrast: Ink = (paper - grey) / (np.maximum(paper, paper.max() / 4) if on_paper else 255)
    return contrast
