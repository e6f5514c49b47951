"""Keeping history within its budget.

Snapshots go first, which loses nothing but time: going there replays further. Only when that is
not enough does the horizon move up, and the oldest entries go.
"""

from itertools import pairwise

from lifed.game.history.journal import Journal, Mark, Moment

_LONGEST_REPLAY = 1000  # slices between two snapshots
_FEWEST_SNAPSHOTS = 3  # whatever the budget, so that the last edit can be undone
_FEW_SNAPSHOTS = 256  # if so few fill the budget, each is large


def thin(journal: Journal, budget: int, horizon: Moment) -> Moment:
    """The new horizon."""
    if journal.size() <= budget:
        return horizon
    while (size := journal.size()) > budget * 3 // 4:
        marks = journal.marks()
        _drop_unpinned(journal, marks[: len(marks) * 3 // 4 + 1], every=2)
        if len(marks) <= _FEW_SNAPSHOTS and size - journal.size() < budget // 16:
            # Each one dropped ties the horizon to its origin, and a run of them would do for ever.
            if size <= budget * 3 // 2:
                drop_those_of_going_back(journal, horizon)
            _drop_unpinned(journal, journal.marks(), every=1)
        if size - journal.size() < budget // 16:
            if not (later := _next_horizon(journal)):
                break
            journal.forget_before(horizon := later)
    return horizon


def _drop_unpinned(journal: Journal, marks: list[Mark], every: int) -> None:
    """Never the first or the last, nor one that would leave too long a replay."""
    for at in range(1, len(marks) - 1, every):
        mark, following = marks[at : at + 2]
        if not mark.pinned and mark.effort + following.effort <= _LONGEST_REPLAY:
            journal.merge_snapshot(mark, following)
            marks[at + 1] = following._replace(effort=mark.effort + following.effort)


def drop_those_of_going_back(journal: Journal, horizon: Moment) -> None:
    """Such a board is also found at its origin. Kept, a few undos would push out what they undo."""
    for mark, following in pairwise(journal.marks()[1:]):
        entry = journal.entry(mark.moment.entry)
        if entry.base != entry.id or entry.origin is None or entry.start != mark.moment.generation:
            continue
        if Moment(entry.origin, entry.start) >= horizon:
            journal.merge_snapshot(mark, following)


def _next_horizon(journal: Journal) -> Moment | None:
    """About an eighth of the way up, but never between an entry and an origin that it needs."""
    marks = journal.marks()
    needs = [
        (Moment(entry.origin or 0, entry.start), entry.id)
        for entry in journal.entries_without_board()
    ]
    for mark in marks[max(1, len(marks) // 8) : max(0, len(marks) - _FEWEST_SNAPSHOTS + 1)]:
        if not any(origin < mark.moment and mark.moment.entry < entry for origin, entry in needs):
            return mark.moment
    return None
