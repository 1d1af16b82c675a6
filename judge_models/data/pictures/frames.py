"""Taking away what is around a digit: a plot's axes or margin, a form's box, a page's edges."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow
from PIL import ImageOps
from scipy import ndimage

from judge_models.data.pictures.rasters import (
    NEIGHBOURS,
    Grey,
    Mask,
    bounds,
    corners,
    fill_holes,
    refusal,
    several_digits,
)
from judge_models.data.pictures.rectangles import Rectangle, fit_rectangle

# Frames are sought in a copy no larger than this.
SEARCH_SIDE = 500
SMALLEST_FRAME = 20
# Such as a screenshot's window, a figure, its axes, and a margin within them.
MOST_NESTED_FRAMES = 4
# In levels of grey.
SAME_TONE = 25


@dataclass(frozen=True)
class _Frame:
    outer: Rectangle
    inner: Rectangle
    overflow: float = 0
    """How far to look beyond a box whose line the digit runs into."""


def without_frames(picture: Pillow.Image, notes: list[str]) -> Pillow.Image:
    """What the innermost frame holds, made level, or else the whole picture."""
    whole = picture
    for _ in range(MOST_NESTED_FRAMES):
        if (inside := _without_frame(picture)) is None:
            break
        picture = inside
    if picture is not whole:
        notes.append("cut out of its frame")
    return picture


def _without_frame(picture: Pillow.Image) -> Pillow.Image | None:
    scale = math.ceil(max(picture.size) / SEARCH_SIDE)
    small = picture.reduce(scale)
    # A margin that is on two sides only is continued around the other two.
    padding = 2 if np.ptp(corners(np.asarray(small.convert("L")))) < 8 else 0
    small = ImageOps.expand(small, padding, tuple(np.asarray(small)[0, 0].tolist()))
    grey, edges = np.asarray(small.convert("L"), np.float32), _edges(small)
    labels, _ = ndimage.label(fill_holes(edges), NEIGHBOURS)
    areas = np.bincount(labels.ravel())[1:]
    largest = np.argsort(-areas)[:6]
    shapes = [labels == index + 1 for index in largest if areas[index] > SMALLEST_FRAME**2]

    large = [shape for shape in shapes if shape.sum() > 0.5 * areas.max()]
    frames = [frame for shape in large if (frame := _as_frame(shape, edges, grey))]
    if len(frames) > 1:
        raise several_digits()
    if frames:
        outer, inner = (
            box.moved(-padding).scaled(scale) for box in (frames[0].outer, frames[0].inner)
        )
        overflow = frames[0].overflow * scale
        return _erase_box(picture, outer, inner, overflow) if overflow else inner.cut_from(picture)
    # A plot with no axes has no frame either, if its background is that of the figure.
    for shape in shapes:
        top, left = ((axis.start - padding) * scale for axis in bounds(shape))
        if left > picture.width / 2 and _is_colour_bar(shape, grey):
            return picture.crop((0, 0, left, picture.height))
        if top > picture.height / 2 and _is_colour_bar(shape.T, grey.T):
            return picture.crop((0, 0, picture.width, top))
    return None


def _edges(picture: Pillow.Image) -> Mask:
    """In any channel: a dark blue plot on a black figure differs little in brightness."""
    channels = [np.asarray(channel) for channel in picture.split()]
    gradient = np.max([ndimage.morphological_gradient(channel, 3) for channel in channels], axis=0)
    noise = np.quantile(gradient[::3, ::3], 0.3)
    edges: Mask = gradient > max(0.1 * max(map(np.ptp, channels)), 4 * noise)
    return edges


def _as_frame(shape: Mask, edges: Mask, grey: Grey) -> _Frame | None:
    """None unless the shape is a rectangle with something in it."""
    # Ticks stick out of a plot, and strokes out of a box.
    narrow = min(shape[bounds(shape)].shape) // 6 | 1
    body = ndimage.maximum_filter(ndimage.minimum_filter(shape, narrow, mode="constant"), narrow)
    if body.sum() < 0.8 * shape.sum() or (outer := fit_rectangle(body)) is None:
        return None
    # An upright 1 is a rectangle too.
    if outer.width < 0.4 * outer.height and outer.height < 0.9 * len(shape):
        return None
    depths = outer.depths(*np.indices(shape.shape))
    overflow = -depths[shape].min()
    # The lines of squared paper enclose a rectangle too, but run on far beyond it.
    if overflow > 4 and _reaches_three_sides(shape):
        return None

    # Rings of pixels, numbered from the outside in.
    rings = ndimage.distance_transform_cdt(np.pad(body & (depths > -2), 1))[1:-1, 1:-1]
    around = grey[ndimage.maximum_filter(shape, 5) & ~shape]
    # A border at the picture's edge has no paper outside it.
    paper = None if _reaches_three_sides(shape) else float(np.median(around))
    thickness, is_line = _rim(rings, edges, grey, paper)
    inside = rings > thickness
    contents = edges & inside
    is_exact = np.count_nonzero(np.where(body, depths < -1, depths > 1)) < 0.005 * body.sum()
    if not contents.any() or len(contents[bounds(contents)]) < 0.1 * outer.height:
        # A narrower one may be a 0, as a display shows it.
        is_box = is_line and is_exact and outer.width > 0.85 * outer.height
        if is_box and not (edges & ~shape).any():
            raise refusal("The picture is blank: it shows a box with nothing in it.")
        return None
    inner = outer.inset(depths[~inside].max() + 0.5)
    if min(inner.width, inner.height) < SMALLEST_FRAME / 2:
        return None
    if not is_line and _is_blocky_digit(outer, contents, is_exact=is_exact):
        return None
    is_crossed = is_line and contents[rings == thickness + 2].any()
    return _Frame(outer, inner, max(overflow, 0) + 3 if is_crossed else 0)


def _reaches_three_sides(shape: Mask) -> bool:
    return sum(bool(side.any()) for side in (shape[:5], shape[-5:], shape.T[:5], shape.T[-5:])) >= 3


def _rim(
    rings: NDArray[np.int32], edges: Mask, grey: Grey, paper: float | None
) -> tuple[int, bool]:
    """How many rings the rim takes, and whether it is a line with the same paper on both sides."""
    rim = (rings > 0) & (rings <= rings.max() // 4 + 4)
    numbers = np.unique(rings[rim])
    is_clear = ndimage.mean(edges[rim], rings[rim], numbers) < 0.45
    if paper is None:
        # A digit may come so near to a border that no ring is clear. The border then ends where
        # the tone stops changing in one direction.
        tones = ndimage.median(grey[rim], rings[rim], numbers)
        steps = np.diff(tones)
        is_clear[1:-1] |= (abs(tones - tones[0])[1:-1] > SAME_TONE) & (steps[:-1] * steps[1:] <= 0)
    else:
        paper_shares = ndimage.mean(abs(grey[rim] - paper) < SAME_TONE, rings[rim], numbers)
        if (is_paper := is_clear & (paper_shares > 0.65)).any():
            return int(numbers[is_paper][0]), True
    return int(numbers[is_clear][0] if is_clear.any() else rings.max()), False


def _is_blocky_digit(outer: Rectangle, contents: Mask, *, is_exact: bool) -> bool:
    """A printed 0 or 8 can be a solid rectangle too: a tall one, with holes most of the way up.

    Unlike a panel with a digit on it, it has either round corners or square holes.
    """
    holes = fill_holes(contents)[bounds(contents)]
    is_tall = outer.height > 1.1 * outer.width and len(holes) > 0.35 * outer.height
    return bool(is_tall and (not is_exact or holes[holes.any(axis=1)].mean() > 0.92))


def _is_colour_bar(shape: Mask, grey: Grey) -> bool:
    """A tall, narrow strip whose tone changes steadily from end to end."""
    box = bounds(shape)
    strip = grey[box][2:-2, shape[box].mean(axis=0) > 0.95]
    if not 3 <= strip.shape[1] < len(strip) / 8:
        return False
    tones = strip[:, strip.shape[1] // 2]
    return bool(np.ptp(tones) > 100 and abs(np.corrcoef(tones, range(len(tones)))[0, 1]) > 0.9)


def _erase_box(
    picture: Pillow.Image, outer: Rectangle, inner: Rectangle, overflow: float
) -> Pillow.Image:
    """Paints over each side with a blend of what lies either side of it, which mends strokes."""
    paper = np.median(np.asarray(inner.cut_from(picture)), axis=(0, 1))
    cut = outer.inset(-overflow).cut_from(picture, beyond=tuple(int(level) for level in paper))
    colours = np.array(cut)
    before, after = int(overflow) - 1, math.ceil(overflow + inner.left - outer.left)
    for turns in range(4):
        side = np.rot90(colours, turns)
        side[before:after] = np.linspace(side[before], side[after], after - before)
    return Pillow.fromarray(colours)
