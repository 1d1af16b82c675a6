"""Arithmetic on vectors of int16.

`scaled` and `as_floats` also take vectors of floats, so that one kernel can serve both types.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from judge_models.scoring.vectors import Vector, broadcast

INT16_MAX = 32767


@intrinsic
def scaled(_: Any, vector: Any, amount: Any) -> Any:
    """Each lane times the number `amount`, which has the lanes' type.

    For int16, the result is the product / 65536, rounded down: the upper half of the 32-bit
    product. That cannot overflow, and is one instruction on x86.
    """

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
    """Each lane as a float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if vector.element == types.float32:
            return arguments[0]
        return builder.sitofp(arguments[0], ir.VectorType(ir.FloatType(), vector.lanes))

    return Vector(vector.lanes)(vector), generate


@intrinsic
def round_to_int16(_: Any, vector: Any) -> Any:
    """The int16 nearest to each lane of a float32 vector. The lanes must be within its range."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # Adding this leaves the nearest integer in the lowest bits of a float32.
        shifted = builder.fadd(
            arguments[0], broadcast(builder, ir.FloatType()(1.5 * 2**23), vector.lanes)
        )
        bits = builder.bitcast(shifted, ir.VectorType(ir.IntType(32), vector.lanes))
        return builder.trunc(bits, ir.VectorType(ir.IntType(16), vector.lanes))

    return Vector(vector.lanes, types.int16)(vector), generate
