"""How work is ended early: each request has a token, which carries the cause."""

from collections.abc import Generator
from enum import Enum
from typing import TypeVar

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.engine.board import Progress

ValueT = TypeVar("ValueT")


class Cause(Enum):
    """Why a request is to end. The value is what its sender is told."""

    STOPPED = "the game was stopped"
    LOCKED = "a host locked the game"
    DISCONNECTED = "its connection closed"
    CLOSED = "the game was closed"
    CANCELLED = "it was cancelled"
    REMOVED = "a host removed its sender"

    @property
    def withdraws(self) -> bool:
        """Whether the request is no longer wanted at all.

        Every cause ends long work. These also refuse a quick command that is still waiting.
        """
        return self in (Cause.CANCELLED, Cause.REMOVED)

    @property
    def refusal(self) -> LifeError:
        return LifeError("cancelled", f"ended before it was done: {self.value}")


class CancelToken:
    """Says whether a request should end, and why. The event loop sets it; any thread reads it.

    A connection has one too, which is the parent of its requests' tokens and ends them all.
    """

    __slots__ = ("_cause", "_parent")

    def __init__(self, parent: "CancelToken | None" = None) -> None:
        self._parent = parent
        self._cause: Cause | None = None

    @property
    def cause(self) -> Cause | None:
        return _stronger(self._cause, self._parent.cause if self._parent else None)

    def cancel(self, cause: Cause) -> None:
        self._cause = _stronger(self._cause, cause)

    def check(self) -> None:
        """Raise `cancelled` if there is a cause to end. Long work calls it between slices."""
        if cause := self.cause:
            raise cause.refusal

    def check_wanted(self) -> None:
        """Raise `cancelled` if the request was withdrawn. Work that is waiting calls it."""
        cause = self.cause
        if cause and cause.withdraws:
            raise LifeError("cancelled", f"ended before it was begun: {cause.value}")


def _stronger(earlier: Cause | None, later: Cause | None) -> Cause | None:
    """The first cause stands, unless a later one withdraws the request."""
    return later if earlier is None or (later and later.withdraws) else earlier


def in_slices(
    work: Generator[Progress, None, ValueT], token: CancelToken, budget: Budget
) -> Generator[Progress, None, ValueT]:
    """Work that knows nothing of requests, done within one's budget and ended by its token."""
    while True:
        try:
            progress = budget.run(work.__next__)
        except StopIteration as end:
            value: ValueT = end.value
            return value
        yield progress
        token.check()
