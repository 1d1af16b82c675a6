"""SIMD vectors of float32 or int16, as values inside kernels. A lane is one element of a vector.

Numba's own loops keep their sums in memory. A vector lives in registers, and LLVM splits it
into whatever width the processor has. Vectors take the four arithmetic operators, with a
vector or a number on the left. No index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from judge_models.scoring.compiling import aligned

Emit = Callable[[Any, Any, Any], Any]

_FLOAT, _HALF, _INDEX, _MASK = ir.FloatType(), ir.HalfType(), ir.IntType(32), ir.IntType(64)


def as_float16(weights: NDArray[np.float32]) -> NDArray[Any]:
    """The weights as float16, which `load` converts back to float32.

    The result has no rows if float16 would change a weight, or if the processor has no
    instruction for the conversion.
    """
    triple, _, features = cpu_target.target_context.codegen().magic_tuple()
    if not ("+f16c" in features or triple.startswith(("aarch64", "arm64"))):
        return aligned(weights[:0])
    halves = weights.astype(np.float16)
    # Numba has no float16, so the bits travel as integers.
    return aligned(
        halves.view(np.uint16)[: len(halves) * np.array_equal(halves, weights)], np.uint16
    )


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int, element: Any = types.float32) -> None:
        self.lanes, self.element = lanes, element
        super().__init__(f"Vector({lanes}, {element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _element_for(kind: Any) -> Any:
    return types.int16 if kind == types.int16 else types.float32


def _address(context: Any, builder: Any, signature: Any, arguments: Any, pointee: Any) -> Any:
    """A pointer to the element that the first two arguments name: an array and an index tuple."""
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, arguments[0])
    values = cgutils.unpack_tuple(builder, arguments[1])
    indices = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(values, index_type, strict=True)
    ]
    element = cgutils.get_item_pointer(context, builder, array_type, array, indices)
    return builder.bitcast(element, pointee.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, order)


def broadcast(builder: Any, scalar: Any, lanes: int) -> Any:
    one_lane = ir.Constant(ir.VectorType(scalar.type, 1), None)
    return _shuffle(builder, builder.insert_element(one_lane, scalar, _INDEX(0)), [0] * lanes)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`lanes` consecutive elements from `array[index]` on. `lanes` must be a constant."""
    if not isinstance(lanes, types.IntegerLiteral) or len(index) != array.ndim:
        return None
    element = {types.float32: _FLOAT, types.uint16: _HALF, types.int16: ir.IntType(16)}[array.dtype]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stored = ir.VectorType(element, lanes.literal_value)
        vector = builder.load(_address(context, builder, signature, arguments, stored), align=1)
        widened = ir.VectorType(_FLOAT, lanes.literal_value)
        return builder.fpext(vector, widened) if element == _HALF else vector

    return Vector(lanes.literal_value, _element_for(array.dtype))(array, index, lanes), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector from `array[index]` on."""
    if array.dtype != vector.element or len(index) != array.ndim:
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=1)

    return types.void(array, index, vector), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INDEX, _INDEX, _INDEX])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # The three constants mean: for reading, into every level of the cache, as data.
        builder.call(function, [address, _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(array, index), generate


@intrinsic(prefer_literal=True)
def filled(_: Any, value: Any, lanes: Any) -> Any:
    """A vector with `value` in every lane."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scalar = context.cast(builder, arguments[0], value, _element_for(value))
        return broadcast(builder, scalar, lanes.literal_value)

    return Vector(lanes.literal_value, _element_for(value))(value, lanes), generate


def _larger(builder: Any, left: Any, right: Any) -> Any:
    compare = builder.fcmp_ordered if left.type.element == _FLOAT else builder.icmp_signed
    return builder.select(compare(">", left, right), left, right)


def _lanewise(for_floats: Emit, for_integers: Emit) -> Any:
    """An operation on two vectors, lane by lane, given its instruction for each element type."""

    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        if left != right:
            return None
        instruction = for_integers if left.element == types.int16 else for_floats
        return left(left, right), lambda context, builder, _, pair: instruction(builder, *pair)

    return operation


# "contract" lets a product and a sum fuse into one instruction.
_add = _lanewise(lambda builder, a, b: builder.fadd(a, b, flags=["contract"]), ir.IRBuilder.add)
_subtract = _lanewise(
    lambda builder, a, b: builder.fsub(a, b, flags=["contract"]), ir.IRBuilder.sub
)
_multiply = _lanewise(
    lambda builder, a, b: builder.fmul(a, b, flags=["contract"]), ir.IRBuilder.mul
)
_divide = _lanewise(ir.IRBuilder.fdiv, ir.IRBuilder.sdiv)
maximum = _lanewise(_larger, _larger)


def _define_operator(symbols: list[Any], operation: Any) -> None:
    def choose(left: Any, right: Any) -> Any:
        if not isinstance(right, Vector):
            return None
        lanes = right.lanes
        if isinstance(left, Vector):
            return lambda left, right: operation(left, right)
        return lambda left, right: operation(filled(left, lanes), right)

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True}, strict=False)(choose)


_define_operator([operator.add, operator.iadd], _add)
_define_operator([operator.sub, operator.isub], _subtract)
_define_operator([operator.mul], _multiply)
_define_operator([operator.truediv], _divide)


@intrinsic
def relu(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _larger(builder, arguments[0], ir.Constant(arguments[0].type, None))

    return vector(vector), generate


@intrinsic
def first_lanes(_: Any, count: Any, vector: Any, rest: Any) -> Any:
    """The first `count` lanes of `vector`, then the lanes of `rest`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limit = broadcast(builder, builder.trunc(arguments[0], _INDEX), vector.lanes)
        numbers = ir.Constant(limit.type, list(range(vector.lanes)))
        return builder.select(builder.icmp_signed("<", numbers, limit), *arguments[1:])

    return vector(types.int64, vector, vector), generate


def _across_lanes(emit: Emit) -> Any:
    """A reduction of a vector to one float32. The number of lanes must be a power of two."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while half := vector.type.count // 2:
            low = _shuffle(builder, vector, list(range(half)))
            vector = emit(builder, low, _shuffle(builder, vector, list(range(half, 2 * half))))
        return builder.extract_element(vector, _INDEX(0))

    return intrinsic(lambda _, vector: (types.float32(vector), generate))


sum_lanes = _across_lanes(lambda builder, a, b: builder.fadd(a, b))
highest_lane = _across_lanes(_larger)


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _MASK)


@intrinsic
def equal_lanes(_: Any, left: Any, right: Any) -> Any:
    """An integer with a bit set for each lane where two vectors agree. At most 64 lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _bits(builder, builder.fcmp_ordered("==", *arguments))

    return types.int64(left, left), generate


@intrinsic
def nonzero_lanes(_: Any, vector: Any) -> Any:
    """An integer with a bit set for each lane that is not zero. At most 64 lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero = ir.Constant(arguments[0].type, None)
        return _bits(builder, builder.fcmp_ordered("!=", arguments[0], zero))

    return types.int64(vector), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest set bit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(*args)
