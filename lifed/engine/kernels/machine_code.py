"""Compiling routines while the program runs, and calling them from kernels that were cached.

A module is compiled in a context of its own, so it shares nothing with numba's compiler, and LLVM
works without the GIL. Its code goes into an engine of its own, and closing that frees it.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from lifed.engine.kernels.routines import ROUTINE_TYPE
from lifed.engine.kernels.vectors import address_in

Engine = Any  # LLVM's. Its code lasts until it is closed.


def compiled(text: str, names: list[str]) -> tuple[Engine, list[int]]:
    """An engine that holds a module's code, and the addresses of these functions in it."""
    with (
        binding.create_context() as context,
        _machine() as machine,
        binding.parse_assembly(text, context) as module,
    ):
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        code = machine.emit_object(module)
    # An engine that had compiled the module itself would keep all that it needed for that.
    empty = binding.parse_assembly("")
    engine = binding.create_mcjit_compiler(empty, _machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine, [engine.get_function_address(name) for name in names]


def _machine() -> Any:
    """The processor that numba compiles for."""
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    target = binding.Target.from_triple(triple)
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, reloc=relocation, jit=True)


def _call(builder: Any, address: Any, arguments: list[Any]) -> None:
    builder.call(builder.inttoptr(address, ROUTINE_TYPE.as_pointer()), arguments)


def _run_on_words(
    typing_context: Any,
    address: Any,
    source: Any,
    start: Any,
    target: Any,
    place: Any,
    rows: Any,
    distance: Any,
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = context.get_data_type(source.dtype)
        first = address_in(context, builder, source, values[1], values[2], word)
        second = address_in(context, builder, target, values[3], values[4], word)
        _call(builder, values[0], [first, second, *values[5:]])
        return context.get_dummy_value()

    number = numba.int64
    return numba.void(number, source, number, target, number, number, number), generate


def _run_on_vectors(typing_context: Any, address: Any, vectors: Any, times: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        copy = cgutils.alloca_once(builder, values[1].type)
        builder.store(values[1], copy)
        words = builder.bitcast(copy, ROUTINE_TYPE.args[0])
        _call(builder, values[0], [words, words, values[2], values[2]])
        return builder.load(copy)

    return vectors(numba.int64, vectors, numba.int64), generate


# These take a routine's address first. Then: a source and an index in it, a target and an index in
# that, and the routine's two numbers.
run_on_words: Callable[[int, Any, int, Any, int, int, int], None] = intrinsic(_run_on_words)
# Then: a tuple of vectors, and the routine's first number. It gives the tuple that they become.
run_on_vectors: Callable[[int, Any, int], Any] = intrinsic(_run_on_vectors)
