"""Which entry this person means by Undo or Redo.

The page has the same logic as `UndoTargets`, and `tests/cases/undo.json` holds both to one table.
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

    @property
    def next_undo(self) -> int | None:
        return self._next.get("undo")

    @property
    def next_redo(self) -> int | None:
        return self._next.get("redo")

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


@dataclass
class OwnEdits:
    """This person's entries in one game, which decide whether Undo and Redo revert."""

    to_redo: list[int] = field(default_factory=list)  # the reverts that Undo made, the latest last
    went_back_last: bool = False  # whether the latest entry is this person's undo or redo
    _edits: set[int] = field(default_factory=set)
    _key_reverts: set[int] = field(default_factory=set)  # made by Undo or Redo
    _latest: int = 0
    _sitting: int = 0  # edits before this entry do not count

    def learn(self, entry: int, kind: str, is_mine: bool) -> None:
        """Take in an entry, from an event or from the history, in any order."""
        goes_back = kind in ("undo", "redo")
        if is_mine and not goes_back:
            self._edits.add(entry)
        if entry <= self._latest:
            return
        self._latest, self.went_back_last = entry, is_mine and goes_back
        if is_mine and not goes_back and kind != "revert":
            self.to_redo = [revert for revert in self.to_redo if revert > entry]

    def learn_new_sitting(self, entry: int) -> None:
        """Take in the daemon's own fresh start, which is nobody's edit to be spared."""
        self._sitting = max(self._sitting, entry)

    def learn_key_revert(self, entry: int) -> None:
        self._key_reverts.add(entry)

    def lie_behind(self, undo: int | None) -> bool:
        """Whether `undo` would take back something other than an edit of this person's, first."""
        edits = self._edits - self._key_reverts
        if undo is None or undo in edits:
            return False
        return any(self._sitting < edit < undo for edit in edits)
