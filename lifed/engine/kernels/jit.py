"""How kernels are compiled: on first use, cached on disk, and run without the GIL."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar, cast

import numba
import numba.extending
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.options import DefaultOptions

import lifed.engine

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

# Numba casts by calling a type. Typed as Any, since kernel arithmetic is checked by numba.
unsigned: Any = numba.uint64
signed: Any = numba.int64


def checksum_of_sources(folder: Path) -> int:
    """A number that changes with any Python file in the folder, or below it."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py"))))


# Numba's cache notices a change to a kernel's own file, but not to a helper in another file. So
# the name that a kernel is cached under depends on every file of the engine.
_SOURCES = checksum_of_sources(Path(lifed.engine.__file__).parent)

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


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache on disk. A file that cannot be read or written costs only a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise nearly anything
            with suppress(OSError):
                self.flush()  # so that what is compiled next can be saved
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def kernel(function: FunctionT) -> FunctionT:
    """Compile a function that Python calls."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # there is no folder to cache in, so each process compiles
        compiled._cache = _OptionalCache(function)  # as `cache=True` would set it
    return cast(FunctionT, compiled)


def helper(function: FunctionT) -> FunctionT:
    """Compile a function that only kernels call, into its callers."""
    return cast(FunctionT, numba.njit(function, **HELPER_OPTIONS))
