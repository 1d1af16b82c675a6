"""Arithmetic on vectors of 16-bit integers. `scaled` and `as_floats` also take floats."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from judge_models.scoring.vectors import Vector, broadcast

LARGEST_WORD = 32767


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
def as_floats(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if vector.element == types.float32:
            return arguments[0]
        return builder.sitofp(arguments[0], ir.VectorType(ir.FloatType(), vector.lanes))

    return Vector(vector.lanes)(vector), generate


@intrinsic
def nearest_words(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Adding this leaves the nearest integer in the lowest bits of a float32.
        shifted = builder.fadd(
            arguments[0], broadcast(builder, ir.FloatType()(1.5 * 2**23), vector.lanes)
        )
        bits = builder.bitcast(shifted, ir.VectorType(ir.IntType(32), vector.lanes))
        return builder.trunc(bits, ir.VectorType(ir.IntType(16), vector.lanes))

    return Vector(vector.lanes, types.int16)(vector), generate
