"""Erasing the lines of ruled or squared paper, and mending the strokes that cross them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage

from judge_models.data.pictures.rasters import Ink, Mask, border

SMALLEST_PAGE = 48
STEEPEST_SLOPE = 0.2
# Lines are sought in this many columns, which is much quicker than in all.
SAMPLED_COLUMNS = 48
# As shares of the picture's width. A lone line must cross it, or it could be a digit's stroke.
# Several parallel ones need not: the page may end before the picture does.
LONE_LINE, PARALLEL_LINES = 0.93, 0.5


def without_ruled_lines(contrast: Ink, faintest: float, notes: list[str]) -> Ink:
    if min(contrast.shape) < SMALLEST_PAGE:
        return contrast
    thickest = max(5, max(contrast.shape) // 50) | 1
    across = _level_lines(contrast, faintest, thickest)
    down = _level_lines(contrast.T, faintest, thickest).T
    lines = across | down
    if not lines.any():
        return contrast

    # A stroke that runs along a line shows by being darker than the line usually is.
    usual = max(_usual_darkness(contrast, across, 0), _usual_darkness(contrast, down, 1))
    erased = np.where(lines & (contrast < 1.35 * usual + faintest), np.float32(0), contrast)
    if _is_tight_crop(erased > contrast.max() / 2, lines):
        return contrast
    notes.append("cleared of ruled lines")
    # A stroke that crosses a line has ink on both sides of it.
    reach = 2 * _thickness(across, down) + 1
    widened = ndimage.maximum_filter(erased, 3)
    bridged = np.maximum(
        across * ndimage.grey_closing(widened, (reach, 1)),
        down * ndimage.grey_closing(widened, (1, reach)),
    )
    return np.where(lines, np.minimum(bridged, contrast), contrast)


def _level_lines(contrast: Ink, faintest: float, thickest: int) -> Mask:
    """Where long, thin lines run from left to right, by a Hough transform."""
    height, width = contrast.shape
    cols = np.linspace(0, width - 1, SAMPLED_COLUMNS).astype(int)
    sample = contrast[:, cols]
    thin = sample - ndimage.grey_opening(sample, (thickest, 1)) > faintest
    steepest = int(STEEPEST_SLOPE * width / 2)
    rises = np.arange(-steepest, steepest + 1)
    drops = np.rint(rises[:, None] * np.linspace(-1, 1, width)).astype(int)
    thin_votes = _count(_along_lines(ndimage.maximum_filter1d(thin, 3, axis=0), drops[:, cols]))
    # Most slopes, and on plain paper all, can be dropped at once.
    is_likely = thin_votes.max(axis=1) >= SAMPLED_COLUMNS / 3
    drops, thin_votes = drops[is_likely], thin_votes[is_likely]
    lines = np.zeros(contrast.shape, bool)
    if not is_likely.any():
        return lines

    # A broad stroke hides the line beneath it, so any ink is a vote.
    inked = ndimage.maximum_filter1d(sample > faintest, 3, axis=0)
    votes = _along_lines(inked, drops[:, cols])
    voters = _along_lines(np.ones_like(inked), drops[:, cols])
    # A line that leaves by the top or the bottom is judged by its part within the picture.
    length = np.maximum(_count(voters), SAMPLED_COLUMNS / 2)
    coverage = _count(votes) / length
    # A row of writing has as much ink as a short line, but in many pieces.
    is_writing = (coverage < 0.85) & (_count(np.diff(votes, axis=1)) > 3)
    coverage[is_writing | (thin_votes < 0.4 * length)] = 0
    longest = coverage.max()
    is_line = coverage >= max(PARALLEL_LINES, 0.88 * longest)
    _, count = ndimage.label(is_line.any(axis=0))
    if count < 4:
        is_line = coverage >= LONE_LINE

    for slope, row in np.argwhere(is_line):
        lines[(row + drops[slope]).clip(0, height - 1), np.arange(width)] = True
    return lines


def _along_lines(sample: Mask, drops: NDArray[np.intp]) -> Mask:
    """The mask's value by slope, by column, and by the row that the line has at mid width."""
    reach = abs(drops).max()
    columns = sliding_window_view(np.pad(sample.T, [(0, 0), (reach, reach)]), len(sample), axis=1)
    values: Mask = columns[np.arange(len(columns)), drops + reach]
    return values


def _count(votes: Mask) -> NDArray[np.uint8]:
    return np.asarray(votes.sum(axis=1, dtype=np.uint8))


def _usual_darkness(contrast: Ink, lines: Mask, axis: int) -> float:
    if not lines.any():
        return 0
    return float(np.quantile(ndimage.maximum_filter1d(contrast, 5, axis=axis)[lines], 0.75))


def _thickness(across: Mask, down: Mask) -> int:
    """Of the bands that the lines were found in, on average."""
    sides = np.count_nonzero(np.diff(across, axis=0)) + np.count_nonzero(np.diff(down, axis=1))
    return round(float(2 * (across.sum() + down.sum()) / max(sides, 1)))


def _is_tight_crop(strokes: Mask, lines: Mask) -> bool:
    """In a tight crop, the line that crosses the picture is the bar of a 7 or the stem of a 4."""
    _, count = ndimage.label(border(lines))
    return bool(count <= 4 and (border(strokes).any() or not strokes.any()))
