"""Keeping history within its budget.

Older snapshots go first, which loses nothing but time: a rewind there replays further. Only when
that is not enough does the horizon move up, and the oldest entries go.
"""

from lifed.game.journal import Journal, Moment

_LONGEST_REPLAY = 1000  # slices between two snapshots
_FEWEST_SNAPSHOTS = 3  # whatever the budget, so that the last edit can be undone


def thin(journal: Journal, budget: int, horizon: Moment) -> Moment:
    """The new horizon."""
    if journal.size() <= budget:
        return horizon
    while (size := journal.size()) > budget * 3 // 4:
        marks = journal.marks()
        if len(marks) <= _FEWEST_SNAPSHOTS:
            break
        older = marks[: min(len(marks) * 3 // 4, len(marks) - _FEWEST_SNAPSHOTS) + 1]
        for mark, following in zip(older[1::2], older[2::2], strict=False):
            if not mark.pinned and mark.effort + following.effort <= _LONGEST_REPLAY:
                journal.merge_snapshot(mark, following)
        if size - journal.size() < budget // 16:
            marks = journal.marks()
            horizon = marks[min(max(1, len(marks) // 8), len(marks) - _FEWEST_SNAPSHOTS)].moment
            journal.forget_before(horizon)
    return horizon
