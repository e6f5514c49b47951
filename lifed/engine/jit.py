"""How kernels are compiled: on first use, cached on disk, and run without the GIL."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

# Numba casts by calling a type. Typed as Any, since kernel arithmetic is checked by numba.
unsigned: Any = numba.uint64
signed: Any = numba.int64

# Numba's cache notices a change to a kernel's own file, but not to a helper in another file.
_SOURCES = zlib.crc32(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
)


def kernel(function: FunctionT) -> FunctionT:
    """Compile a function that Python calls."""
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        compiled = numba.njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # no folder to cache in: compile in each process
        compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(FunctionT, compiled)


def helper(function: FunctionT) -> FunctionT:
    """Compile a function that only kernels call, into its callers."""
    return cast(
        FunctionT,
        numba.njit(
            function,
            forceinline=True,
            error_model="numpy",
            no_cpython_wrapper=True,
            no_cfunc_wrapper=True,
        ),
    )
