"""Which entry this person means by Undo or Redo.

The page has the same logic, and `tests/cases/undo.json` holds both to one table of cases.
"""

from dataclasses import dataclass, field

# A key pressed this soon after someone else's undo was meant for the same edit.
_REACTION_SECONDS = 3


@dataclass
class UndoTargets:
    """The entries that are next to undo and redo, and those that were a moment ago."""

    changes_under_way: int = 0  # of this person's own, which are not yet answered
    _next: dict[str, int | None] = field(default_factory=dict)
    _earlier: dict[str, int | None] = field(default_factory=dict)
    _earlier_until: float = 0

    def learn(self, undo: int | None, redo: int | None) -> None:
        """Take in an edit, this person's own undo or redo, or the game as it is on joining."""
        self._next = {"undo": undo, "redo": redo}
        self.catch_up()

    def learn_overtaken(self, undo: int | None, redo: int | None, now: float) -> None:
        """Take in someone else's undo or redo."""
        if now >= self._earlier_until:
            self._earlier, self._earlier_until = self._next, now + _REACTION_SECONDS
        self._next = {"undo": undo, "redo": redo}

    def are(self, undo: int | None, redo: int | None) -> bool:
        """Whether these are the entries that this person last heard of."""
        return self._next == {"undo": undo, "redo": redo}

    def catch_up(self) -> None:
        """This person now knows how things stand."""
        self._earlier_until = 0

    def meant(self, verb: str, now: float) -> int | None:
        """None for whatever is next: an edit that is still on its way has no number yet."""
        if self.changes_under_way:
            return None
        if now < self._earlier_until and self._earlier.get(verb):
            return self._earlier[verb]
        return self._next.get(verb)
