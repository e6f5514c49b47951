"""Which entry this person means by Undo or Redo."""

import time
from dataclasses import dataclass, field

# A key pressed this soon after someone else's undo was meant for the same edit.
_REACTION_SECONDS = 3


@dataclass
class Undoing:
    _next: dict[str, int | None] = field(default_factory=dict)
    _earlier: dict[str, int | None] = field(default_factory=dict)
    _earlier_until: float = 0

    def learn(self, undo: int | None, redo: int | None, overtaken: bool = False) -> None:
        """`overtaken`: the change is someone else's undo or redo."""
        if not overtaken:
            self.catch_up()
        elif time.monotonic() > self._earlier_until:
            self._earlier, self._earlier_until = self._next, time.monotonic() + _REACTION_SECONDS
        self._next = {"undo": undo, "redo": redo}

    def catch_up(self) -> None:
        self._earlier_until = 0

    def seen(self, verb: str) -> int | None:
        is_fresh = time.monotonic() < self._earlier_until
        return (is_fresh and self._earlier.get(verb)) or self._next.get(verb)
