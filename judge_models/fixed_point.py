"""Weighted sums of a matrix's rows in 16-bit integers: a half or a quarter of the memory traffic.

Each column is scaled to fill its integers, and the amounts are scaled so that their sizes add up
to 62,000. A product keeps its upper 16 bits, so no sum can overflow, whatever the input.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from judge_models.compiling import aligned, inlined, unsigned
from judge_models.vectors import (
    Vector,
    broadcast,
    filled,
    highest_lane,
    load,
    maximum,
    store,
    sum_lanes,
)

Floats = NDArray[np.float32]

# Lanes that are summed at once, in registers.
LANES = 128
_STEP = 16
_FULL = 32767
# Rounding can add half a unit to each of up to 6,272 amounts.
_TOTAL = 62_000


class Changes(NamedTuple):
    """The nonzero entries of a change to one layer's input."""

    indices: NDArray[np.int64]
    amounts: Floats
    integers: NDArray[np.int16]  # the amounts, scaled


class Quantised(NamedTuple):
    integers: NDArray[np.int16]  # [..., columns], or half as many columns of two bytes
    scales: Floats  # [columns]: a weight is its integer * its column's scale / 65536


def empty_changes(inputs: int) -> Changes:
    room = inputs + _STEP
    return Changes(np.empty(room, np.int64), np.empty(room, np.float32), np.empty(room, np.int16))


def as_words(matrix: Floats) -> Quantised:
    unit = _unit(matrix, _FULL)
    return Quantised(aligned(np.rint(matrix / unit), np.int16), aligned(unit * 65536))


def as_bytes(matrix: Floats) -> Quantised:
    """Each word holds two columns that lie LANES apart.

    The upper byte is used with the lower one still in place, so it is rounded to allow for that.
    """
    unit = _unit(matrix, 126 * 256)
    upper, lower = (matrix / unit).reshape(len(matrix), -1, 2, LANES).transpose(2, 0, 1, 3)
    lower = np.rint(lower / 256) % 256
    words = np.rint((upper - lower) / 256) * 256 + lower
    return Quantised(aligned(words.reshape(len(matrix), -1), np.int16), aligned(unit * 65536))


def _unit(matrix: Floats, largest: int) -> Floats:
    unit: Floats = (
        np.maximum(abs(matrix).reshape(-1, matrix.shape[-1]).max(axis=0), np.float32(1e-20))
        / largest
    )
    return unit


@inlined
def scale_amounts(changes: Changes, count: int) -> np.float32:
    """Fill `changes.integers`, and return what one unit of them stands for."""
    total = largest = zeros = filled(0, _STEP)
    # Zeros up to a whole step, so that these loops need no ragged end.
    store(changes.amounts, (count,), zeros)
    for start in range(0, count, _STEP):
        amounts = load(changes.amounts, (start,), _STEP)
        sizes = maximum(amounts, zeros - amounts)
        total, largest = total + sizes, maximum(largest, sizes)
    unit = np.float32(max(sum_lanes(total) / _TOTAL, highest_lane(largest) / (_FULL - 1), 1e-30))
    for start in range(0, count, _STEP):
        amounts = np.float32(1) / unit * load(changes.amounts, (start,), _STEP)
        store(changes.integers, (start,), _nearest_words(amounts))
    return unit


@inlined
def add_byte_rows(
    matrix: Quantised, changes: Changes, count: int, unit: np.float32, target: Floats
) -> None:
    for pair in range(0, matrix.integers.shape[1], LANES):
        upper = lower = filled(np.int16(0), LANES)
        for i in range(unsigned(count)):
            row = load(matrix.integers, (changes.indices[i], pair), LANES)
            upper += scaled(row, changes.integers[i])
            lower += scaled(np.int16(256) * row, changes.integers[i])
        for column, sums in ((2 * pair, upper), (2 * pair + LANES, lower)):
            change = as_floats(unbiased(sums, count)) * load(matrix.scales, (column,), LANES)
            store(target, (column,), load(target, (column,), LANES) + unit * change)


@inlined
def byte_noise(changes: Changes, count: int, unit: np.float32) -> np.float32:
    """In proportion to the deviation of `add_byte_rows`: each row's weights are rounded to 1/256
    of their range, and its products to whole numbers."""
    squares = filled(0, _STEP)
    for start in range(0, count, _STEP):
        integers = as_floats(load(changes.integers, (start,), _STEP))
        squares += integers * integers
    return unit * np.float32(np.sqrt(sum_lanes(squares) / 256**2 + count))


@intrinsic
def scaled(_: Any, vector: Any, amount: Any) -> Any:
    """Each lane times `amount`. For integers, the upper 16 bits of that: one instruction on x86."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        amounts = broadcast(builder, arguments[1], vector.lanes)
        if amount == types.float32:
            return builder.fmul(arguments[0], amounts, flags=["contract"])
        wide = ir.VectorType(ir.IntType(32), vector.lanes)
        product = builder.mul(builder.sext(arguments[0], wide), builder.sext(amounts, wide))
        shifted = builder.lshr(product, ir.Constant(wide, [16] * vector.lanes))
        return builder.trunc(shifted, arguments[0].type)

    return (vector(vector, amount), generate) if amount == vector.element else None


@intrinsic
def unbiased(_: Any, sums: Any, count: Any) -> Any:
    """A sum of `count` products from `scaled`. Integer ones were each a half too low on average."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if sums.element == types.float32:
            return arguments[0]
        half = builder.trunc(builder.lshr(arguments[1], arguments[1].type(1)), ir.IntType(16))
        return builder.add(arguments[0], broadcast(builder, half, sums.lanes))

    return sums(sums, types.int64), generate


@intrinsic
def as_floats(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], ir.VectorType(ir.FloatType(), vector.lanes))

    return Vector(vector.lanes)(vector), generate


@intrinsic
def _nearest_words(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Adding this leaves the nearest integer in the lowest bits of a float32.
        shifted = builder.fadd(
            arguments[0], broadcast(builder, ir.FloatType()(1.5 * 2**23), vector.lanes)
        )
        bits = builder.bitcast(shifted, ir.VectorType(ir.IntType(32), vector.lanes))
        return builder.trunc(bits, ir.VectorType(ir.IntType(16), vector.lanes))

    return Vector(vector.lanes, types.int16)(vector), generate
