"""Several words side by side in one of the processor's vector registers, for kernels.

LLVM can vectorise a flat loop by itself, but not a walk down a column, and it would use
half the width that Intel's processors have. Where registers are narrower, it splits these up.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numba
from llvmlite import ir
from numba.core.cgutils import voidptr_t
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = numba.config.CPU_FEATURES
VECTOR_WORDS = (
    8 if "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES) else 4
)

Vector = Any  # has & | ^ << >> with another vector, and ~
_WORD = ir.IntType(64)
_LLVM_VECTOR = ir.VectorType(_WORD, VECTOR_WORDS)


class VectorType(numba.types.Type):  # type: ignore[misc]
    """How numba knows a vector of some number of integers of one width."""

    def __init__(self, length: int, bits: int) -> None:
        super().__init__(f"Vector{length}x{bits}")
        self.length, self.bits = length, bits

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.length)


_VECTOR_TYPE = VectorType(VECTOR_WORDS, 64)
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


def _define(operation: Callable[..., Any], instruction: str, operands: int) -> None:
    def typer(first: Any, second: Any = None) -> Any:
        return first if isinstance(first, VectorType) and second in (None, first) else None

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, *[VectorType] * operands)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define(operator.invert, "not_", 1)
_define(operator.and_, "and_", 2)
_define(operator.or_, "or_", 2)
_define(operator.xor, "xor", 2)
_define(operator.lshift, "shl", 2)
_define(operator.rshift, "lshr", 2)


def address_in(context: Any, builder: Any, array: Any, values: Any, index: Any, kind: Any) -> Any:
    """For intrinsics: a pointer to a `kind` that begins at a flat index of an array."""
    data = context.make_array(array)(context, builder, values).data
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


def chosen_lanes(builder: Any, first: Any, second: Any, lanes: Sequence[int]) -> Any:
    """For intrinsics: a vector of these lanes, where the second's count on from the first's."""
    numbers = ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))
    return builder.shuffle_vector(first, second, numbers)


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = address_in(context, builder, array, values[0], values[1], _LLVM_VECTOR)
        return builder.load(address, align=8, typ=_LLVM_VECTOR)

    return _VECTOR_TYPE(array, numba.int64), generate


def _store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = address_in(context, builder, array, values[0], values[1], _LLVM_VECTOR)
        builder.store(values[2], address, align=8)
        return context.get_dummy_value()

    return numba.void(array, numba.int64, _VECTOR_TYPE), generate


def _word_addresses(context: Any, builder: Any, array: Any, values: Any) -> Iterator[Any]:
    words, first_byte, bytes_apart = values[:3]
    data = builder.bitcast(context.make_array(array)(context, builder, words).data, voidptr_t)
    for place in range(VECTOR_WORDS):
        byte = builder.add(first_byte, builder.mul(bytes_apart, _WORD(place)))
        yield builder.bitcast(builder.gep(data, [byte]), _WORD.as_pointer())


def _gather(typing_context: Any, array: Any, first_byte: Any, bytes_apart: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _LLVM_VECTOR(None)
        for place, address in enumerate(_word_addresses(context, builder, array, values)):
            word = builder.load(address, align=1, typ=_WORD)
            vector = builder.insert_element(vector, word, _WORD(place))
        return vector

    return _VECTOR_TYPE(array, numba.int64, numba.int64), generate


def _scatter(
    typing_context: Any, array: Any, first_byte: Any, bytes_apart: Any, vector: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for place, address in enumerate(_word_addresses(context, builder, array, values)):
            builder.store(builder.extract_element(values[3], _WORD(place)), address, align=1)
        return context.get_dummy_value()

    return numba.void(array, numba.int64, numba.int64, _VECTOR_TYPE), generate


def _repeated(builder: Any, kind: VectorType, word: Any) -> Any:
    element = builder.trunc(word, ir.IntType(kind.bits))
    vector = kind.llvm(None)
    for place in range(kind.length):
        vector = builder.insert_element(vector, element, ir.IntType(32)(place))
    return vector


def _spread(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _repeated(builder, _VECTOR_TYPE, values[0])

    return _VECTOR_TYPE(numba.int64), generate


def _spread_like(typing_context: Any, vector: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _repeated(builder, vector, values[1])

    return vector(vector, numba.int64), generate


def _rotating(step: int) -> Any:
    def rotate(typing_context: Any, vector: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            lanes = [(lane + step) % vector.length for lane in range(vector.length)]
            return chosen_lanes(builder, values[0], values[0], lanes)

        return vector(vector), generate

    return intrinsic(rotate)


# No index is checked: the array must hold VECTOR_WORDS words from there on.
load: Callable[[Any, int], Vector] = intrinsic(_load)
store: Callable[[Any, int, Vector], None] = intrinsic(_store)
# These take the byte at which the first word begins, and how many bytes later each other one does.
gather: Callable[[Any, int, int], Vector] = intrinsic(_gather)
scatter: Callable[[Any, int, int, Vector], None] = intrinsic(_scatter)  # the first word first
spread: Callable[[int], Vector] = intrinsic(_spread)  # the same word throughout the vector
spread_like: Callable[[Vector, int], Vector] = intrinsic(_spread_like)  # for any kind of vector
# For any kind of vector: each of its numbers, or *lanes*, moves on by one, and round at the end.
from_lane_before: Callable[[Vector], Vector] = _rotating(-1)
from_lane_after: Callable[[Vector], Vector] = _rotating(1)
