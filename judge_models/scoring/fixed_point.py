"""Weighted sums of a matrix's rows in 16-bit integers, with three weights to a word.

Such sums wait on the cache, so the smaller the matrix the better. Each column is scaled to fill
its bits, and the amounts are scaled so that their sizes add up to 62,000. A product keeps its
upper 16 bits, so no sum can overflow, whatever the input.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import aligned, inlined, unsigned
from judge_models.scoring.int16_vectors import LARGEST_WORD, as_floats, nearest_words, scaled
from judge_models.scoring.scorers import Floats
from judge_models.scoring.vectors import (
    filled,
    highest_lane,
    load,
    maximum,
    prefetch,
    store,
    sum_lanes,
)

LANES = 32
# A packed matrix has a multiple of this many columns.
COLUMN_STEP = 9 * LANES
_ROWS_AHEAD = 12
_STEP = 16
# Rounding can add half a unit to each of up to 3,136 amounts.
_TOTAL = 62_000
# A word holds weights of 6, 5 and 5 bits, from its low end. These bring each to the top.
_LOW_SHIFT, _MIDDLE_SHIFT = 10, 5
_FIVE_BIT_STEP = 2**11
# Fills the bits under the lowest weight. With zeros there, products would round down less often.
_FILLER = 511


class Changes(NamedTuple):
    """The nonzero entries of a change to one layer's input."""

    indices: NDArray[np.int64]
    amounts: Floats
    integers: NDArray[np.int16]  # the amounts, scaled


class Packed(NamedTuple):
    words: NDArray[np.int16]  # [rows, columns / 3], with one weight from each third of a row
    scales: Floats  # [columns]: a weight is its integer * its column's scale / 65536


def empty_changes(inputs: int) -> Changes:
    room = inputs + _STEP
    return Changes(np.zeros(room, np.int64), np.zeros(room, np.float32), np.zeros(room, np.int16))


def pack(matrix: Floats) -> Packed:
    """The first third of the columns get the extra bit.

    A weight is used with the lower ones still in place, so it is rounded to allow for them.
    """
    # Five bits reach 15 steps up, so a larger weight would round out of them.
    unit = np.maximum(abs(matrix).max(axis=0), np.float32(1e-20)) / (15.49 * _FIVE_BIT_STEP)
    words = np.zeros((len(matrix), matrix.shape[1] // 3), np.int16)
    fields = zip(
        np.hsplit(matrix / unit, 3), (_LOW_SHIFT, _MIDDLE_SHIFT, 0), (6, 5, 5), strict=True
    )
    for weights, shift, bits in fields:
        below = (words << shift) + _FILLER * (shift == _LOW_SHIFT)
        steps = np.rint((weights - below) / 2 ** (16 - bits)).astype(np.int16)
        words |= (steps & 2**bits - 1) << (16 - bits - shift)
    return Packed(aligned(words, np.int16), aligned(unit * 65536))


@inlined
def scale_amounts(changes: Changes, count: int) -> np.float32:
    """Fill `changes.integers`, and return what one unit of them stands for."""
    total = largest = zeros = filled(0, _STEP)
    # Zeros up to a whole step, so that no loop over them needs a ragged end.
    store(changes.amounts, (count,), zeros)
    for start in range(0, count, _STEP):
        amounts = load(changes.amounts, (start,), _STEP)
        sizes = maximum(amounts, zeros - amounts)
        total, largest = total + sizes, maximum(largest, sizes)
    unit = np.float32(
        max(sum_lanes(total) / _TOTAL, highest_lane(largest) / (LARGEST_WORD - 1), 1e-30)
    )
    for start in range(0, count, _STEP):
        amounts = np.float32(1) / unit * load(changes.amounts, (start,), _STEP)
        store(changes.integers, (start,), nearest_words(amounts))
    return unit


@inlined
def add_packed_rows(
    matrix: Packed, changes: Changes, count: int, unit: np.float32, target: Floats
) -> None:
    # Products round down, so start half a unit up for each.
    halves = filled(np.int16(count // 2), LANES)
    for column in range(0, matrix.words.shape[1], 3 * LANES):
        # Nine sums fill the registers.
        first = second = third = (halves, halves, halves)
        for i in range(unsigned(count)):
            first = _add_words(first, matrix, changes, i, column)
            second = _add_words(second, matrix, changes, i, column + LANES)
            third = _add_words(third, matrix, changes, i, column + 2 * LANES)
        _add_sums(first, matrix, column, unit, target)
        _add_sums(second, matrix, column + LANES, unit, target)
        _add_sums(third, matrix, column + 2 * LANES, unit, target)


@inlined
def _add_words(sums: Any, matrix: Packed, changes: Changes, i: int, column: int) -> Any:
    prefetch(matrix.words, (changes.indices[i + unsigned(_ROWS_AHEAD)], column))
    words, amount = load(matrix.words, (changes.indices[i], column), LANES), changes.integers[i]
    return (
        sums[0] + scaled(np.int16(_FILLER) + np.int16(2**_LOW_SHIFT) * words, amount),
        sums[1] + scaled(np.int16(2**_MIDDLE_SHIFT) * words, amount),
        sums[2] + scaled(words, amount),
    )


@inlined
def _add_sums(sums: Any, matrix: Packed, column: int, unit: np.float32, target: Floats) -> None:
    for place in range(3):
        at = (place * matrix.words.shape[1] + column,)
        change = unit * as_floats(sums[place]) * load(matrix.scales, at, LANES)
        store(target, at, load(target, at, LANES) + change)


@inlined
def packing_noise(changes: Changes, count: int, unit: np.float32) -> np.float32:
    """In proportion to the deviation of `add_packed_rows`: each row's weights are rounded to 1/32
    of their range, and its products to whole numbers."""
    squares = filled(0, _STEP)
    for start in range(0, count, _STEP):
        integers = as_floats(load(changes.integers, (start,), _STEP))
        squares += integers * integers
    return unit * np.float32(np.sqrt(sum_lanes(squares) / 32**2 + count))
