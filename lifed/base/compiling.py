"""What becomes of work whose kernel has not been compiled.

By default it is compiled there and then. The daemon installs a `Compiler` that has another process
do it. Meanwhile a small board is stepped by a *stand-in*, work that is run `impatiently` raises
`NotReady` and is begun again later, and any other work holds its thread. Impatient work does the
same for a rule that has no machine code yet.
"""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from lifed.base.budget import Budget

ValueT = TypeVar("ValueT")

Family = Literal["bits", "trees", "trials", "plane"]  # of kernels that have a stand-in

LOOK_SECONDS = 0.05

IS_IMPATIENT = ContextVar("is_impatient", default=False)


class NotReady(Exception):
    """Numba is still loading. It is no `LifeError`, so nothing takes it for a refusal."""

    is_long = False  # whether to tell those who wait

    def check(self) -> None:
        """Once the wait is over, raise if it was in vain."""


class NotCompiled(NotReady):
    """A kernel is not on disk yet."""

    is_long = True

    def __init__(self, file: Path | None, order: bytes) -> None:
        super().__init__(file)
        self.file = file  # where it will be, if any folder can be written to
        self.order = order  # for `jit.compile_order`


class RuleNotCompiled(NotReady):
    """A rule has no machine code yet. Once it has, that lasts for as long as this does."""

    def __init__(self, make: Callable[[], object], is_made: Callable[[], bool]) -> None:
        super().__init__()
        self.make, self.is_made = make, is_made
        self.is_long = Compiler.current.is_warming  # then it may need a kernel first
        self.making: Future[object] | None = None

    def check(self) -> None:
        if self.making and self.making.done():
            self.making.result()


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

    def is_done_with(self, missing: NotReady, identity: str | None) -> bool:
        """Whether the work that raised this can begin again. Ask every `LOOK_SECONDS`."""
        return True


Compiler.current = Compiler()


def impatiently(work: Callable[[], ValueT]) -> ValueT:
    """Do work that can be begun again, on any thread. It may raise `NotReady`."""
    earlier = IS_IMPATIENT.set(True)
    try:
        return work()
    finally:
        IS_IMPATIENT.reset(earlier)


class ImpatientBudget(Budget):
    """For work that can begin again, and so holds no shared thread while it lacks a kernel."""

    def run(self, work: Callable[[], ValueT]) -> ValueT:
        return impatiently(partial(super().run, work))
