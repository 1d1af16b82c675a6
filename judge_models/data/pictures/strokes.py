"""Choosing the marks that make up one digit, and refusing a picture of several."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from judge_models.data.pictures.rasters import (
    NEIGHBOURS,
    Ink,
    Mask,
    middle,
    refusal,
    several_digits,
)

# As shares of the strongest ink: what is surely a stroke, what may be a light one, and what is
# surely not.
STROKE, LIGHT_STROKE, PAPER = 0.4, 0.14, 0.12
# Only the largest marks are looked at, since a noisy picture has thousands.
MOST_MARKS = 60
# In heights.
WIDEST_DIGIT = 2.0


@dataclass(frozen=True, eq=False)
class _Mark:
    pixels: NDArray[np.intp]
    """A row and a column for each."""
    start: NDArray[np.intp]
    stop: NDArray[np.intp]
    is_clutter: bool = False

    @classmethod
    def of(cls, pixels: NDArray[np.intp], *, is_clutter: bool = False) -> "_Mark":
        return cls(pixels, pixels.min(axis=0), pixels.max(axis=0) + 1, is_clutter)

    @property
    def area(self) -> int:
        return len(self.pixels)

    @property
    def height(self) -> int:
        return int(self.stop[0] - self.start[0])

    @property
    def width(self) -> int:
        return int(self.stop[1] - self.start[1])

    @property
    def size(self) -> int:
        return max(self.height, self.width)

    def mask(self, shape: tuple[int, ...]) -> Mask:
        mask = np.zeros(shape, bool)
        mask[tuple(self.pixels.T)] = True
        return mask

    def is_at_edge(self, shape: tuple[int, ...]) -> bool:
        return bool((self.start == 0).any() or (self.stop == shape).any())

    def joined(self, other: "_Mark") -> "_Mark":
        return _Mark.of(np.concatenate([self.pixels, other.pixels]))

    def gaps(self, other: "_Mark") -> NDArray[np.intp]:
        """The rows and the columns between two marks' boxes, negative where they overlap."""
        gaps: NDArray[np.intp] = np.maximum(other.start - self.stop, self.start - other.stop)
        return gaps

    def distance(self, other: "_Mark") -> float:
        """Between the nearest ink of each, judged on a sample."""
        mine, theirs = (mark.pixels[:: mark.area // 1500 + 1] for mark in (self, other))
        return float(KDTree(mine).query(theirs)[0].min()) - 1

    def is_dash(self) -> bool:
        """Whether this is one straight stroke, long or stubby."""
        across, along = np.linalg.eigvalsh(np.cov(self.pixels.T, bias=True))
        return bool(across <= 0.12 * along or self.area > 0.65 * self.height * self.width)


def digit_strokes(ink: Ink) -> Mask:
    """The main mark and those that belong with it, without specks or the paper's edges."""
    main, *others = _marks(ink > STROKE)
    is_tight_crop = main.is_at_edge(ink.shape) and main.height > 0.8 * len(ink)
    _refuse_rivals([main, *(mark for mark in others if is_tight_crop or not mark.is_clutter)])
    digit = main
    # Each piece of a broken stroke may bring the next within reach.
    while pieces := [mark for mark in others if _belongs(mark, digit, main, ink.shape)]:
        others = [mark for mark in others if mark not in pieces]
        digit = reduce(_Mark.joined, pieces, digit)
    if digit.width > WIDEST_DIGIT * digit.height:
        raise refusal(
            "The ink is much wider than it is tall, like several digits or one on its side. "
            "Show one digit, upright."
        )
    return digit.mask(ink.shape)


def with_light_strokes(ink: Ink) -> Ink:
    """Darkens strokes that were drawn lightly, where they lead off from one that was not."""
    main = _marks(ink > STROKE)[0]
    # Only the main mark's surroundings are searched, which in a photo saves most of the time.
    starts, stops = (main.start - 2 * main.size).clip(0), main.stop + 2 * main.size
    near = tuple(map(slice, starts, stops))
    faintest = max(LIGHT_STROKE, 4 * float(np.quantile(ink[::3, ::3], 0.6)))
    darkened = ink.copy()
    darkened[near] = _darken_light_strokes(ink[near], _Mark.of(main.pixels - starts), faintest)
    return darkened


def _darken_light_strokes(ink: Ink, main: _Mark, faintest: float) -> Ink:
    width = stroke_width(main.mask(ink.shape))
    # Every stroke has a soft fringe, which is no stroke of its own.
    fringe_width = max(1, round(width / 3), main.size // 60)
    fringe = ndimage.maximum_filter(ink > STROKE, 2 * fringe_width + 1)
    regions, _ = ndimage.label((ink > faintest) & ~fringe, NEIGHBOURS)
    darkened = ink.copy()
    for mark in _largest(regions):
        is_near = mark.gaps(main).max() < 0.25 * main.size
        is_long = mark.size >= max(4, 0.15 * main.size, width)
        if not (is_near and is_long) or mark.is_at_edge(ink.shape):
            continue
        stroke = mark.mask(ink.shape)
        # JPEG leaves ripples up to 8 pixels from a stroke.
        if ndimage.maximum_filter(ink > STROKE, 2 * min(8, main.size // 6) + 1)[stroke].all():
            continue
        peak = np.quantile(ink[stroke], 0.9)
        # A smudge is broader than the pen. Noise on a shadow has no clean paper beside it.
        is_penned = 0.25 * width < stroke_width(stroke) < 2 * width + 2
        beside = ink[ndimage.maximum_filter(stroke, 2 * round(width) + 5) & ~stroke & ~fringe]
        if is_penned and beside.size and np.median(beside) < 0.2 * peak:
            stroke = (ink > peak / 3) & ndimage.maximum_filter(stroke, 2 * fringe_width + 3)
            darkened[stroke] = np.minimum(1, ink[stroke] / peak)
    return darkened


def stroke_width(strokes: Mask) -> float:
    padded = np.pad(strokes, 1)
    outline = sum(np.count_nonzero(np.diff(padded, axis=axis)) for axis in (0, 1))
    # A ribbon's width is twice its area over its outline, which a grid lengthens by 4/π.
    return float(2 * padded.sum() / (outline * np.pi / 4))


def _largest(regions: NDArray[np.int32]) -> list[_Mark]:
    boxes = ndimage.find_objects(regions)
    areas = np.bincount(regions[regions > 0])[1:]
    marks = []
    for index in np.argsort(-areas, kind="stable")[:MOST_MARKS]:
        rows, cols = boxes[index]
        pixels = np.argwhere(regions[rows, cols] == index + 1)
        marks.append(_Mark.of(pixels + np.array([rows.start, cols.start])))
    return marks


def _marks(strokes: Mask) -> list[_Mark]:
    """The largest connected marks, with the likeliest part of the digit first."""
    regions, _ = ndimage.label(strokes, NEIGHBOURS)
    # In a tight crop the digit itself reaches the edge, and crosses the middle.
    central = np.unique(regions[middle(strokes.shape, share=1 / 3)])
    marks = []
    for mark in _largest(regions):
        is_clutter = (
            mark.is_at_edge(regions.shape) and regions[tuple(mark.pixels[0])] not in central
        )
        marks.append(_Mark.of(mark.pixels, is_clutter=is_clutter))
    # Clutter counts for no more than a speck.
    speck = strokes.size / 5000
    marks.sort(key=lambda mark: -min(mark.area, speck if mark.is_clutter else np.inf))
    return [mark for mark in marks if not any(_sets_off(mark, other) for other in marks[:3])]


def _sets_off(mark: _Mark, digit: _Mark) -> bool:
    """Whether a mark is a ring, a part of a box or a line to write on, for the other."""
    if digit.area < 0.1 * mark.area or digit.width > digit.height * 1.3:
        return False
    margins = np.minimum(digit.start - mark.start, mark.stop - digit.stop)
    is_around = margins.min() > 0.06 * mark.size and digit.height > 0.3 * mark.height
    is_line = mark.width > 1.5 * digit.height > 0.3 * mark.width and mark.height < 0.08 * mark.width
    return bool(is_line or (is_around and mark.width > 0.75 * mark.height))


def _belongs(mark: _Mark, digit: _Mark, main: _Mark, shape: tuple[int, ...]) -> bool:
    if mark.area <= 0.03 * main.area:
        return False
    rows_apart, cols_apart = digit.gaps(mark)
    if mark.is_clutter and not main.is_at_edge(shape):
        return bool(main.gaps(mark).max() < 0.15 * main.size)
    if mark.area < 0.15 * main.area:
        # Measured from the main mark, or a trail of specks would lead ever further away.
        is_within = max(rows_apart, cols_apart) < 0.1 * digit.size
        return bool(is_within or main.gaps(mark).max() < 0.5 * main.size)
    size = max(digit.size, mark.size)
    return bool(rows_apart < 0.8 * size and cols_apart < 0.5 * size)


def _refuse_rivals(marks: list[_Mark]) -> None:
    """Refuses if two marks are each of a digit's size, and lie too far apart to be one."""
    marks = [mark for mark in marks if mark.area >= 0.12 * marks[0].area]
    if any(_are_two_digits(*pair) for pair in combinations(_tall(_mended(marks)), 2)):
        raise several_digits()
    # Mending can join the rows of a grid of digits, so curved marks are also tried as they are.
    # One pair of them may be the sides of a broken 0.
    curved = [mark for mark in _tall(marks) if not mark.is_dash()]
    pairs = combinations(curved, 2)
    if sum(_are_side_by_side(*pair) and _are_two_digits(*pair) for pair in pairs) > 1:
        raise several_digits()


def _tall(marks: list[_Mark]) -> list[_Mark]:
    tallest = max(mark.height for mark in marks)
    return [mark for mark in marks if mark.height >= max(0.55 * tallest, mark.width / WIDEST_DIGIT)]


def _mended(marks: list[_Mark]) -> list[_Mark]:
    """Joins each piece of a broken stroke to the one that continues it, above or below."""
    links = np.zeros((len(marks),) * 2, bool)
    for first, second in combinations(range(len(marks)), 2):
        links[first, second] = _continues(marks[first], marks[second])
    count, labels = connected_components(links, directed=False)
    return [reduce(_Mark.joined, compress(marks, labels == label)) for label in range(count)]


def _continues(first: _Mark, second: _Mark) -> bool:
    reach = 0.4 * max(first.size, second.size)
    if first.gaps(second).max() > reach or first.distance(second) > reach:
        return False
    if _are_side_by_side(first, second):
        return min(first.height, second.height) < 0.55 * max(first.height, second.height)
    return not _are_two_digits(first, second)


def _are_side_by_side(first: _Mark, second: _Mark) -> bool:
    return bool(first.gaps(second)[0] < -0.6 * min(first.height, second.height))


def _are_two_digits(first: _Mark, second: _Mark) -> bool:
    """As against two pieces of one, such as the halves of a 0 or the two strokes of a 4."""
    both, height = first.joined(second), max(first.height, second.height)
    rows_apart, cols_apart = first.gaps(second)
    if max(rows_apart, cols_apart) > 0.9 * max(first.size, second.size):
        return True
    distance = first.distance(second) / height
    if _are_side_by_side(first, second):
        is_wide = both.width > 1.15 * both.height
        return is_wide or (distance > 0.2 and cols_apart > -0.25 * height)
    is_column = both.height > 2 * both.width and distance > 0.15
    return is_column and not (first.is_dash() or second.is_dash())
