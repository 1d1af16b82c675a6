"""A sparse vector times a matrix, approximated in int16, with three weights packed in each int16.

The product is a weighted sum of some of the matrix's rows. Its speed is limited by reading them
from memory, so the weights are quantized to five or six bits. The vector's nonzero entries, called
amounts, are quantized to int16. Each product of a weight and an amount is divided by 65536.

No sum can overflow, whatever the input. A weight is read as an int16 of magnitude below 32,768, so
its product is less than half of the amount in magnitude. With all rounding, an amount that is
scaled to x moves a sum by at most (|x| + 1) / 2. The |x| add up to at most 62,000 and there are at
most 3,136 of them, so a sum is within ±32,568. docs/kernel.md gives the steps.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judge_models.scoring.compiling import aligned, inlined, unsigned
from judge_models.scoring.int16_vectors import INT16_MAX, as_floats, round_to_int16, scaled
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

# The int16 in one vector.
LANES = 32
# `add_packed_rows` fills nine vectors at a time, so a matrix needs a multiple of this many columns.
COLUMN_STEP = 9 * LANES
# How far ahead in the list of rows to prefetch.
_ROWS_AHEAD = 12
# The amounts in one vector.
_STEP = 16
# The most that the magnitudes of the scaled amounts add up to.
_TOTAL_AMOUNT = 62_000
# From its lowest bit up, an int16 holds weights of 6, 5 and 5 bits. A weight is read by shifting it
# left to the top of the int16. The last one is there already.
_LOW_SHIFT, _MIDDLE_SHIFT = 10, 5
# The gap between neighbouring values of a five-bit weight, once it is at the top.
_FIVE_BIT_STEP = 2**11
# Fills the ten bits that shifting the lowest weight leaves empty. The sums assume that rounding
# down takes 1/2 from the average product. With zeros there, it would take less.
_FILLER = 511


class Changes(NamedTuple):
    """A sparse vector: the nonzero entries of a change to one layer's input.

    The arrays are buffers with room for every input. A separate count says how much is in use.
    """

    indices: NDArray[np.int64]  # [capacity], which inputs changed
    amounts: Floats  # [capacity], by how much
    quantized: NDArray[np.int16]  # [capacity], the amounts as `quantize_amounts` leaves them


class PackedMatrix(NamedTuple):
    packed: NDArray[np.int16]  # [rows, columns / 3], each with a weight from each third of its row
    scales: Floats  # [columns]: a weight is the int16 it is read as * its column's scale / 65536


def empty_changes(inputs: int) -> Changes:
    # Kernels write and prefetch up to one vector past the last entry.
    room = inputs + _STEP
    return Changes(np.zeros(room, np.int64), np.zeros(room, np.float32), np.zeros(room, np.int16))


def pack(matrix: Floats) -> PackedMatrix:
    """Quantize `matrix` [rows, columns], with a scale for each column.

    The first third of the columns get six bits, and the others five. Reading a weight does not
    mask off the weights below it in its int16, so they add to its value. To allow for that, the
    weights are rounded from the lowest up, each after subtracting what lies below it.
    """
    # Five signed bits go up to 15, so the largest weight must round to no more than that.
    scale = np.maximum(abs(matrix).max(axis=0), np.float32(1e-20)) / (15.49 * _FIVE_BIT_STEP)
    packed = np.zeros((len(matrix), matrix.shape[1] // 3), np.int16)
    fields = zip(
        np.hsplit(matrix / scale, 3), (_LOW_SHIFT, _MIDDLE_SHIFT, 0), (6, 5, 5), strict=True
    )
    for weights, shift, bits in fields:
        below = (packed << shift) + _FILLER * (shift == _LOW_SHIFT)
        steps = np.rint((weights - below) / 2 ** (16 - bits)).astype(np.int16)
        packed |= (steps & 2**bits - 1) << (16 - bits - shift)
    return PackedMatrix(aligned(packed, np.int16), aligned(scale * 65536))


@inlined
def quantize_amounts(changes: Changes, count: int) -> np.float32:
    """Fill `changes.quantized[:count]`, and return the scale: amount ≈ quantized * scale.

    It is the finest scale at which each amount fits an int16 and all are within `_TOTAL_AMOUNT`.
    """
    total = largest = zeros = filled(0, _STEP)
    # Pad with zeros, so that the loops can read whole vectors.
    store(changes.amounts, (count,), zeros)
    for start in range(0, count, _STEP):
        amounts = load(changes.amounts, (start,), _STEP)
        magnitudes = maximum(amounts, zeros - amounts)
        total, largest = total + magnitudes, maximum(largest, magnitudes)
    scale = np.float32(
        max(sum_lanes(total) / _TOTAL_AMOUNT, highest_lane(largest) / (INT16_MAX - 1), 1e-30)
    )
    for start in range(0, count, _STEP):
        amounts = np.float32(1) / scale * load(changes.amounts, (start,), _STEP)
        store(changes.quantized, (start,), round_to_int16(amounts))
    return scale


@inlined
def add_packed_rows(
    matrix: PackedMatrix, changes: Changes, count: int, scale: np.float32, target: Floats
) -> None:
    """Add to `target` [columns] the first `count` listed rows, each times its amount.

    `scale` is what `quantize_amounts` returned for these changes.
    """
    # Each product is rounded down, by 1/2 on average. Starting this high cancels that bias.
    offset = filled(np.int16(count // 2), LANES)
    for column in range(0, matrix.packed.shape[1], 3 * LANES):
        # Three packed vectors make nine vectors of sums, enough to fill the registers.
        first = second = third = (offset, offset, offset)
        for i in range(unsigned(count)):
            first = _add_row(first, matrix, changes, i, column)
            second = _add_row(second, matrix, changes, i, column + LANES)
            third = _add_row(third, matrix, changes, i, column + 2 * LANES)
        _add_sums(first, matrix, column, scale, target)
        _add_sums(second, matrix, column + LANES, scale, target)
        _add_sums(third, matrix, column + 2 * LANES, scale, target)


@inlined
def _add_row(sums: Any, matrix: PackedMatrix, changes: Changes, i: int, column: int) -> Any:
    """Add one packed vector of the `i`th listed row to three sums, one for each of its weights."""
    prefetch(matrix.packed, (changes.indices[i + unsigned(_ROWS_AHEAD)], column))
    packed, amount = load(matrix.packed, (changes.indices[i], column), LANES), changes.quantized[i]
    return (
        sums[0] + scaled(np.int16(_FILLER) + np.int16(2**_LOW_SHIFT) * packed, amount),
        sums[1] + scaled(np.int16(2**_MIDDLE_SHIFT) * packed, amount),
        sums[2] + scaled(packed, amount),
    )


@inlined
def _add_sums(
    sums: Any, matrix: PackedMatrix, column: int, scale: np.float32, target: Floats
) -> None:
    """Convert the three sums from `_add_row` to floats, and add each to its third of `target`."""
    for third in range(3):
        at = (third * matrix.packed.shape[1] + column,)
        change = scale * as_floats(sums[third]) * load(matrix.scales, at, LANES)
        store(target, at, load(target, at, LANES) + change)


@inlined
def packing_noise(changes: Changes, count: int, scale: np.float32) -> np.float32:
    """A number proportional to the standard deviation of the error of `add_packed_rows`.

    Each row brings two independent errors: its weight is rounded to 1/32 of the range of an int16,
    which counts in proportion to its amount, and its product is rounded to a whole number.
    """
    squares = filled(0, _STEP)
    for start in range(0, count, _STEP):
        quantized = as_floats(load(changes.quantized, (start,), _STEP))
        squares += quantized * quantized
    return scale * np.float32(np.sqrt(sum_lanes(squares) / 32**2 + count))
