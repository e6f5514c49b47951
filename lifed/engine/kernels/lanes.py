"""A vector of eight *lanes* of 32 bits, which is the same on every processor, and counting bits."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from lifed.engine.kernels.vectors import Vector, VectorType, address_in, chosen_lanes

LANES = 8
_TYPE = VectorType(LANES, 32)


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = address_in(context, builder, array, values[0], values[1], _TYPE.llvm)
        return builder.load(address, align=4, typ=_TYPE.llvm)

    return _TYPE(array, numba.int64), generate


def _storing(lanes: range) -> Any:
    def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            part = chosen_lanes(builder, values[2], values[2], lanes)
            first = builder.add(values[1], values[1].type(lanes.start))
            address = address_in(context, builder, array, values[0], first, part.type)
            builder.store(part, address, 4)
            return context.get_dummy_value()

        return numba.void(array, numba.int64, _TYPE), generate

    return intrinsic(store)


def _choosing(lanes: Sequence[int]) -> Any:
    def choose(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return chosen_lanes(builder, values[0], values[1], lanes)

        return _TYPE(_TYPE, _TYPE), generate

    return intrinsic(choose)


def _used_lanes(typing_context: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_used = builder.icmp_unsigned("!=", values[0], _TYPE.llvm(None))
        return builder.zext(builder.bitcast(is_used, ir.IntType(LANES)), ir.IntType(64))

    return numba.int64(_TYPE), generate


def _counting(count: Callable[[Any, Any], Any]) -> Any:
    def counter(typing_context: Any, word: Any) -> Any:
        return numba.int64(numba.int64), lambda context, builder, signature, values: count(
            builder, values[0]
        )

    return intrinsic(counter)


# No index is checked: the array must hold LANES numbers from there on.
load: Callable[[Any, int], Vector] = intrinsic(_load)
store: Callable[[Any, int, Vector], None] = _storing(range(LANES))
store_inner: Callable[[Any, int, Vector], None] = _storing(range(1, LANES - 1))
# These choose among the lanes of two vectors.
even_lanes: Callable[[Vector, Vector], Vector] = _choosing(range(0, 2 * LANES, 2))
odd_lanes: Callable[[Vector, Vector], Vector] = _choosing(range(1, 2 * LANES, 2))
middle_lanes_in_turn: Callable[[Vector, Vector], Vector] = _choosing((2, 10, 3, 11, 4, 12, 5, 13))
used_lanes: Callable[[Vector], int] = intrinsic(_used_lanes)  # a bit for each that is not 0

bits_in: Callable[[Any], int] = _counting(lambda builder, word: builder.ctpop(word))
# These two are 64 for a word of 0.
zeros_below: Callable[[Any], int] = _counting(
    lambda builder, word: builder.cttz(word, ir.IntType(1)(0))
)
zeros_above: Callable[[Any], int] = _counting(
    lambda builder, word: builder.ctlz(word, ir.IntType(1)(0))
)
