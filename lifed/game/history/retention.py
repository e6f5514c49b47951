"""Keeping history within its budget.

Snapshots go first, which loses nothing but time: going there replays further. Only when that is
not enough does the horizon move up, and the oldest entries go.
"""

from itertools import pairwise

from lifed.game.history.journal import Journal, Moment, SnapshotInfo

_LONGEST_REPLAY = 1000  # slices between two snapshots
_FEWEST_SNAPSHOTS = 3  # whatever the budget, so that the last edit can be undone
_FEW_SNAPSHOTS = 256  # if so few fill the budget, each is large


def thin(journal: Journal, budget: int, horizon: Moment) -> Moment:
    """Drop what is over the budget, and return the new horizon."""
    if journal.size() <= budget:
        return horizon
    while (size := journal.size()) > budget * 3 // 4:
        snapshots = journal.snapshots()
        _drop_unpinned(journal, snapshots[: len(snapshots) * 3 // 4 + 1], every=2)
        if len(snapshots) <= _FEW_SNAPSHOTS and size - journal.size() < budget // 16:
            # Without its snapshot, an entry that went back needs its origin kept. An endless run of
            # those would hold the horizon for ever, so this stops at half as much again.
            if size <= budget * 3 // 2:
                drop_snapshots_of_going_back(journal, horizon)
            _drop_unpinned(journal, journal.snapshots(), every=1)
        if size - journal.size() < budget // 16:
            later = _next_horizon(journal)
            if later is None:
                break
            horizon = later
            journal.forget_before(horizon)
    return horizon


def _drop_unpinned(journal: Journal, snapshots: list[SnapshotInfo], every: int) -> None:
    """Keeps the first, the last, and any whose loss would leave too long a replay."""
    for at in range(1, len(snapshots) - 1, every):
        info, following = snapshots[at : at + 2]
        if not info.pinned and info.effort + following.effort <= _LONGEST_REPLAY:
            journal.merge_snapshot(info, following)
            snapshots[at + 1] = following._replace(effort=info.effort + following.effort)


def drop_snapshots_of_going_back(journal: Journal, horizon: Moment) -> None:
    """Drop the snapshots of undos and the like, whose boards are also found at their origins.

    On a large board, a few of them would otherwise push out the very edits that they undo.
    """
    for info, following in pairwise(journal.snapshots()[1:]):
        entry = journal.entry(info.moment.entry)
        if entry.base != entry.id or entry.origin is None or entry.start != info.moment.generation:
            continue
        if Moment(entry.origin, entry.start) >= horizon:
            journal.merge_snapshot(info, following)


def _next_horizon(journal: Journal) -> Moment | None:
    """About an eighth of the way up, but never between an entry and an origin that it needs."""
    snapshots = journal.snapshots()
    needs = [
        (Moment(entry.origin or 0, entry.start), entry.id)
        for entry in journal.entries_without_board()
    ]
    for info in snapshots[
        max(1, len(snapshots) // 8) : max(0, len(snapshots) - _FEWEST_SNAPSHOTS + 1)
    ]:
        if not any(origin < info.moment and info.moment.entry < entry for origin, entry in needs):
            return info.moment
    return None
