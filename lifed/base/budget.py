"""What the work for one request may allocate.

Code that is about to allocate by a client's say first claims the bytes from `current_budget()`.
The budget travels in a context variable, so that the readers and engines between the daemon and
that code need not pass it on. Outside the daemon, every claim is granted.

Work that has no slices is ended the same way: a claim fails once its request is withdrawn, and
long work that claims nothing has `check_wanted` and `while_wanted`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

from lifed.base.errors import LifeError
from lifed.base.limits import MAX_LISTED_CELLS, Limits

ValueT = TypeVar("ValueT")

LINES_AT_ONCE = 2**12  # of a text, between two checks that its request is still wanted


class MemoryBusy(LifeError):
    """A claim that other requests are in the way of. The work can be tried again later."""

    def __init__(self, wanted: int, message: str) -> None:
        super().__init__("too_big", message)
        self.wanted = wanted


class TooManyCells(LifeError):
    """More cells than may be listed. The way out depends on the command, which may add one."""

    def __init__(self, message: str) -> None:
        super().__init__("too_big", message)


class Withdrawn(BaseException):
    """Carries a refusal out to `Budget.run`, past readers that would take it for bad data."""

    def __init__(self, refusal: LifeError) -> None:
        self.refusal = refusal


class Budget:
    """A budget without a limit on memory. The daemon has a subclass that counts it."""

    most_cells = MAX_LISTED_CELLS  # that may be listed one by one
    most_cells_name = "listed cells"
    plane_bytes = Limits.plane_mib << 20  # for a plane that belongs to no game

    def claim(self, purpose: str, nbytes: int) -> None:
        """Raise `too_big` unless the bytes may be had. Claims for one purpose do not add up."""

    def check_wanted(self) -> None:
        """Raise `Withdrawn` if the work is to end here."""

    def shortfall(self, nbytes: int) -> int:
        """By how many bytes the limit is too low for a request of that size, were it alone."""
        return 0

    def check_count(self, cells: int) -> None:
        """Raise `too_big` unless so many cells may be listed. It claims nothing."""
        if cells > self.most_cells:
            limit = f"{self.most_cells:,} {self.most_cells_name}"
            raise TooManyCells(f"{cells:,} cells are over the limit of {limit}")

    def run(self, work: Callable[[], ValueT]) -> ValueT:
        """Do some work, on any thread, with this as the current budget."""
        earlier = _CURRENT.set(self)
        try:
            return work()
        except Withdrawn as withdrawn:
            raise withdrawn.refusal from None
        finally:
            _CURRENT.reset(earlier)


_UNLIMITED = Budget()
_CURRENT: ContextVar[Budget] = ContextVar("budget")


def current_budget() -> Budget:
    return _CURRENT.get(_UNLIMITED)


def check_wanted() -> None:
    """A withdrawal ends the work here."""
    current_budget().check_wanted()


def while_wanted(items: Iterable[ValueT], at_once: int = 1) -> Iterator[ValueT]:
    """The items of a long loop, which a withdrawal ends before each batch of so many."""
    budget, rest = current_budget(), iter(items)

    def batch() -> list[ValueT]:
        budget.check_wanted()
        return list(islice(rest, at_once))

    return chain.from_iterable(iter(batch, []))
