"""How work is ended early: each request has a token, which carries the reason."""

from collections.abc import Generator
from enum import Enum
from typing import TypeVar

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.engine.board import Progress

ValueT = TypeVar("ValueT")


class Reason(Enum):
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

        Every reason ends long work. These also refuse a quick command that is still waiting.
        """
        return self in (Reason.CANCELLED, Reason.REMOVED)


class CancelToken:
    """Says whether a request should end, and why. The event loop sets it; any thread reads it.

    A connection has one too, which is the parent of its requests' tokens and ends them all.
    """

    __slots__ = ("_parent", "_reason")

    def __init__(self, parent: "CancelToken | None" = None) -> None:
        self._parent = parent
        self._reason: Reason | None = None

    @property
    def reason(self) -> Reason | None:
        return _stronger(self._reason, self._parent.reason if self._parent else None)

    def cancel(self, reason: Reason) -> None:
        self._reason = _stronger(self._reason, reason)

    def check(self) -> None:
        """Raise `cancelled` if there is a reason to end. Long work calls it between slices."""
        if reason := self.reason:
            raise LifeError("cancelled", f"ended before it was done: {reason.value}")

    def check_wanted(self) -> None:
        """Raise `cancelled` if the request was withdrawn. Work that is waiting calls it."""
        reason = self.reason
        if reason and reason.withdraws:
            raise LifeError("cancelled", f"ended before it was begun: {reason.value}")


def _stronger(earlier: Reason | None, later: Reason | None) -> Reason | None:
    """The first reason stands, unless a later one withdraws the request."""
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
