"""What people have said."""

from collections import deque
from typing import NamedTuple

from lifed.protocol.messages import Event

SHOWN_SECONDS = 20
_KEPT_LINES = 50
_MOST_FRESH = 3


class Line(NamedTuple):
    """One thing that somebody said."""

    who: str
    words: str
    is_host: bool

    @property
    def text(self) -> str:
        """Every line begins with a mark, so that no name can pass for the host's."""
        return f"{'[host]' if self.is_host else '>'} {self.who}: {self.words}"


class Talk:
    """The latest lines, from whichever game. The event loop owns it."""

    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=_KEPT_LINES)
        self._fresh: list[tuple[float, Line]] = []  # each with the time when it goes

    def hear(self, event: Event, now: float) -> None:
        line = Line(event.who, event.summary, event.daemon_host)
        self.lines.append(line)
        self._fresh = [(until, each) for until, each in self._fresh if until > now]
        if len(self._fresh) == _MOST_FRESH:  # chatter does not push a host's line away
            self._fresh.remove(min(self._fresh, key=lambda fresh: fresh[1].is_host))
        self._fresh.append((now + SHOWN_SECONDS, line))

    def fresh(self, now: float) -> list[Line]:
        return [line for until, line in self._fresh if until > now]

    def put_away(self) -> None:
        self._fresh = []
