"""What becomes of work whose kernel has not been compiled.

By default it is compiled there and then. The daemon installs a `Compiler` that has another process
do it. Meanwhile a small board is stepped by a *stand-in*, work that is run `impatiently` raises
`NotReady` and is begun again later, and any other work holds its thread.
"""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

ValueT = TypeVar("ValueT")

Family = Literal["bits", "trees", "trials", "plane"]  # of kernels that have a stand-in

IS_IMPATIENT = ContextVar("is_impatient", default=False)


class NotReady(Exception):
    """Numba is still loading. It is no `LifeError`, so nothing takes it for a refusal."""


class NotCompiled(NotReady):
    """A kernel is not on disk yet."""

    def __init__(self, file: Path | None, order: bytes) -> None:
        super().__init__(file)
        self.file = file  # where it will be, if any folder can be written to
        self.order = order  # for `jit.compile_order`


class Compiler:
    """Lets each kernel be compiled by the thread that first needs it."""

    current: ClassVar["Compiler"]  # a process has one, as it has one set of kernels

    is_warming = False  # whether another process is still going through all the kernels
    is_warming_itself = False  # whether this is that process
    loaded: frozenset[Family] = frozenset()  # those that have relieved their stand-ins

    def __init__(self, is_quiet: bool = False, stand_ins: tuple[Family, ...] = ()) -> None:
        self._stand_ins = stand_ins
        self._is_quiet = is_quiet

    def wants_stand_in(self, family: Family) -> bool:
        """Asked only for work that a stand-in could do."""
        return family in self._stand_ins

    def prepare_numba(self) -> None:
        """Call it before importing numba, for which impatient work does not hold its thread."""

    def wait_for(self, missing: NotCompiled) -> bool:
        """Whether to look on disk again. If not, the caller compiles the kernel."""
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
        if is_watched and not self._is_quiet:
            self._is_quiet = True
            kept = "only this once" if missing.file else "as no folder can keep them"
            print(f"lifed: compiling kernels, {kept}; each takes some seconds", file=sys.stderr)
        return False

    def is_done_with(self, missing: NotReady) -> bool:
        """Whether the work that raised this can begin again."""
        return True


Compiler.current = Compiler()


def impatiently(work: Callable[[], ValueT]) -> ValueT:
    """Do work that can be begun again, on any thread. It may raise `NotReady`."""
    earlier = IS_IMPATIENT.set(True)
    try:
        return work()
    finally:
        IS_IMPATIENT.reset(earlier)
