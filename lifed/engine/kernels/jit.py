"""How kernels are compiled: once, kept on the shelf, and run without the GIL."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from types import FunctionType, MappingProxyType
from typing import Any, TypeVar, cast

import numba
import numba.extending
import numpy as np
from llvmlite import ir
from numba.core import cgutils, serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.options import DefaultOptions
from numba.core.registry import CPUDispatcher, cpu_target

from lifed.base.compiling import Compiler, Family, NotCompiled
from lifed.engine.kernels import shelf

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

# Numba casts by calling a type. Typed as Any, since kernel arithmetic is checked by numba.
unsigned: Any = numba.uint64
signed: Any = numba.int64

# Making it takes a lock of its own and then the compiler's. Were that left until a thread held the
# compiler's, two threads could each wait for the other.
_TARGET = cpu_target.target_context

# No kernel allocates, and counting references to the arrays that helpers pass around would take
# more than half of HashLife's time. The option is private, so do without it if it ever goes.
_OPTIONS = MappingProxyType(
    {"error_model": "numpy"} | ({"_nrt": False} if hasattr(DefaultOptions, "_nrt") else {})
)
HELPER_OPTIONS = MappingProxyType(
    _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
)


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        options = [cgutils.int32_t(value) for value in (0, 3, 1)]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind),
            [address, *options],
        )
        return context.get_dummy_value()

    return numba.void(array, index), generate


# Starts to load the element at a flat index, without waiting for it.
prefetch: Callable[[Any, Any], None] = _prefetch


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher, with the shelf in place of numba's cache.

    That cache misses a change to a helper in another file, cannot be read where it cannot be
    written, and lets any number of processes compile the same thing at once.
    """

    stand_in: tuple[Family, Callable[..., bool]] | None = None

    def _compile_for_args(self, *arguments: Any) -> Any:
        """Numba calls this when it has no code for such arguments, and then calls the result."""
        if self.stand_in:
            family, is_small = self.stand_in
            if is_small(*arguments) and Compiler.current.wants_stand_in(family):
                return np.errstate(over="ignore")(_interpreted(self.py_func))
        return super()._compile_for_args(*arguments)

    def compile(self, signature: Any) -> Any:
        Compiler.current.prepare_numba()
        name = self._file_name(signature)
        while not self._load(signature, name):
            file = shelf.place_for(name)
            order = serialize.dumps((self.py_func.__module__, self.py_func.__name__, signature))
            is_for_a_kernel = global_compiler_lock.is_locked()  # that this thread is compiling
            if not is_for_a_kernel and Compiler.current.wait_for(NotCompiled(file, order)):
                continue
            # A process that is only warming may get no time, so it holds no lock to wait for.
            locked = None if Compiler.current.is_warming_itself else file
            with global_compiler_lock, shelf.locking(locked):
                if not self._load(signature, name):
                    super().compile(signature)
                    compiled = self.overloads[signature]
                    if file and not compiled.library.has_dynamic_globals:
                        shelf.save(file, serialize.dumps(compiled._reduce()))
        return super().compile(signature)

    def _file_name(self, signature: Any) -> str:
        function, processor = self.py_func, self.targetctx.codegen().magic_tuple()
        source = Path(inspect.getfile(function)).read_bytes()
        digest = hashlib.sha256(repr((signature, processor, source)).encode()).hexdigest()
        return f"{function.__module__}.{function.__name__}-{digest[:16]}.kernel"

    def _load(self, signature: Any, name: str) -> bool:
        with global_compiler_lock:
            if signature in self.overloads:
                return True
            for file in shelf.copies_of(name):
                prepare()
                try:
                    found = CompileResult._rebuild(self.targetctx, *pickle.loads(file.read_bytes()))
                except Exception:  # a damaged pickle can raise nearly anything
                    with suppress(OSError):
                        file.unlink()
                    continue
                self.targetctx.insert_user_function(
                    found.entry_point, found.fndesc, [found.library]
                )
                self.add_overload(found)
                return True
        return False


def kernel(function: FunctionT) -> FunctionT:
    """Compile a function that Python calls. It stands at the top level of its module."""
    assert function.__name__ == function.__qualname__
    options = {"nopython": True, "nogil": True, "boundscheck": None, **_OPTIONS}
    return cast(FunctionT, _Kernel(function, targetoptions=options))


@global_compiler_lock  # type: ignore[untyped-decorator]
def prepare() -> None:
    """Have numba import the rest of itself, which takes as long again."""
    _TARGET.refresh()


def compile_order(order: bytes) -> None:
    """Put the kernel of another process's `NotCompiled` on the shelf."""
    module, name, signature = pickle.loads(order)
    getattr(import_module(module), name).compile(signature)


def stand_in_for(kernels: list[Any], family: Family, is_small: Callable[..., bool]) -> None:
    """Let Python run these kernels' own source for small arguments. They use no intrinsic."""
    for each in kernels:
        each.stand_in = family, is_small


@cache
def _interpreted(function: Any) -> Any:
    names = function.__globals__ | {"unsigned": np.uint64, "signed": np.int64}
    for name in function.__code__.co_names:
        if isinstance(names.get(name), CPUDispatcher):
            names[name] = _interpreted(names[name].py_func)
    return FunctionType(function.__code__, names)


def helper(function: FunctionT) -> FunctionT:
    """Compile a function that only kernels call, into its callers."""
    return cast(FunctionT, numba.njit(function, **HELPER_OPTIONS))
