"""Several words side by side in one of the processor's vector registers, for kernels.

LLVM can vectorise a flat loop by itself, but not a walk down a strip of rows, and it would use
half the width that Intel's processors have. Where registers are narrower, it splits these up.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_FEATURES = numba.config.CPU_FEATURES
LANES = 8 if "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES) else 4

Lanes = Any  # has & | ^ << >> with other Lanes, and ~
_VECTOR = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Callable[..., Any], instruction: str, *operands: Any) -> None:
    def typer(first: Any, second: Any = _LANES) -> Any:
        return _LANES if first == second == _LANES else None

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, *operands)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define(operator.invert, "not_", _LANES)
_define(operator.and_, "and_", _LANES, _LANES)
_define(operator.or_, "or_", _LANES, _LANES)
_define(operator.xor, "xor", _LANES, _LANES)
_define(operator.lshift, "shl", _LANES, _LANES)
_define(operator.rshift, "lshr", _LANES, _LANES)


def _address(context: Any, builder: Any, array: Any, words: Any, index: Any) -> Any:
    data = context.make_array(array)(context, builder, words).data
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


def _load(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8, typ=_VECTOR)

    return _LANES(array, numba.int64), generate


def _store(typing_context: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)
        return context.get_dummy_value()

    return numba.void(array, numba.int64, _LANES), generate


def _spread(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _VECTOR(None)
        for lane in range(LANES):
            lanes = builder.insert_element(lanes, values[0], ir.IntType(32)(lane))
        return lanes

    return _LANES(numba.int64), generate


# No index is checked: the array must hold LANES words from there on.
load: Callable[[Any, int], Lanes] = intrinsic(_load)
store: Callable[[Any, int, Lanes], None] = intrinsic(_store)
spread: Callable[[int], Lanes] = intrinsic(_spread)  # the same word in every lane
