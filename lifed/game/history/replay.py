"""Finding any board that a game has had."""

from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain

from lifed.base.errors import LifeError
from lifed.engine.board import Board, Progress
from lifed.game.cancellation import CancelToken
from lifed.game.defaults import Defaults
from lifed.game.history import costs
from lifed.game.history.details import Detail, Reversal, unpack_detail
from lifed.game.history.journal import Entry, Journal, Moment, SnapshotInfo
from lifed.game.history.recording import Recording
from lifed.game.history.snapshots import BadRecord, pack_board, unpack_board, unpack_patch
from lifed.game.state import HistoryState

Leg = tuple[Moment, Moment]  # a stretch of history with no going back in it

# A long replay leaves snapshots over its last stretch, so that stepping back again is quick.
_WAYPOINTS = 4
_WAYPOINTS_A_SNAPSHOT = 20
_MOST_KNOWN_REACHES = 1000


@contextmanager
def reading(journal: Journal) -> Iterator[None]:
    """Within it, a record that cannot be unpacked is reported as damage to the journal."""
    try:
        yield
    except BadRecord as error:
        raise journal.damaged(error) from error


class History:
    """Finds a moment among a game's entries, and replays from a snapshot to find its board.

    It belongs to its `Game`, and so runs on the thread that has the game's turn.
    """

    def __init__(self, journal: Journal, defaults: Defaults) -> None:
        self._journal = journal
        self._defaults = defaults
        # By base and horizon. Without it, each undo would walk back through all the earlier ones.
        self._known_reach: dict[tuple[Entry, Moment], int] = {}

    def resume(self, moment: Moment, horizon: Moment) -> tuple[Board, HistoryState]:
        snapshot, legs = self._route(moment)
        board, effort = self._unpacked(snapshot, legs[0][0]), 0.0
        for later, _, spent in self._replay(board, legs):
            board, effort = later, effort + spent
        last = self._journal.entry(moment.entry)
        ahead = max((each.generation for each in self._last_rewinds(last, horizon)), default=0)
        reach = self.reach(last, horizon)
        size = self._journal.size()
        return board, HistoryState(
            last, horizon, reach, effort, costs.spacing(snapshot), ahead, size
        )

    def board_at(
        self, moment: Moment, past: HistoryState, token: CancelToken
    ) -> Generator[Progress, None, Board]:
        if moment < past.horizon:
            raise self._forgotten(past)
        snapshot, legs = self._route(moment)
        board, effort, start = self._unpacked(snapshot, legs[0][0]), 0.0, legs[0][0]
        waypoints: deque[tuple[SnapshotInfo, Board]] = deque(maxlen=_WAYPOINTS)
        since_pause = 0.0
        for later, reached, spent in self._replay(board, legs):
            board, effort, since_pause = later, effort + spent, since_pause + spent
            if effort >= costs.spacing(snapshot) / _WAYPOINTS_A_SNAPSHOT:
                waypoints.append((SnapshotInfo(reached, False, effort), board))
                effort = 0
            if since_pause >= 1:
                since_pause = 0
                yield reached.generation - start.generation, moment.generation - start.generation
                token.check()
        for info, passed in waypoints:
            self._journal.put_snapshot(info, pack_board(passed))
        return board

    def recording(self, last: int, first: int, generation: int, past: HistoryState) -> Recording:
        """From one generation to another, on the way to the entry `last`, with no going back."""
        if last < past.horizon.entry:
            raise self._forgotten(past)
        entry = self._journal.entry(last)
        moment, end = (self._moment_before(entry, each, past) for each in (first, generation))
        if moment < past.horizon:
            raise self._forgotten(past)
        snapshot, [(start, _)] = self._route(moment)
        with reading(self._journal):
            stored = self._journal.patches(start.entry, end.entry)
            patches = [(before.generation, unpack_patch(packed)) for before, packed in stored]
        return Recording(self._unpacked(snapshot, start), start.generation, patches, generation)

    def recording_up_to(self, last: int, generation: int, past: HistoryState) -> Recording:
        """From the nearest snapshot to a generation, on the way to the entry `last`."""
        if last < past.horizon.entry:
            raise self._forgotten(past)
        moment = self._moment_before(self._journal.entry(last), generation, past)
        if moment < past.horizon or generation < self._journal.entry(moment.entry).start:
            raise self._forgotten(past)
        snapshot, legs = self._route(moment)
        with reading(self._journal):
            patches = [
                (before.generation, unpack_patch(packed))
                for start, end in legs
                for before, packed in self._journal.patches(start.entry, end.entry)
            ]
        first = legs[0][0]
        return Recording(self._unpacked(snapshot, first), first.generation, patches, generation)

    def reversals(self, after: int) -> dict[int, tuple[int, ...]]:
        """For each revert after an entry, in order, the entries that it takes back."""
        found = {}
        for entry in self._journal.reverts(after):
            detail = self.detail_of(entry)
            if not isinstance(detail, Reversal):
                raise self._journal.damaged("a revert does not say what it takes back")
            found[entry.id] = detail.entries
        return found

    def moment_on_the_way(self, past: HistoryState, generation: int) -> Moment:
        """The last moment at `generation` on the way to the present."""
        if generation < past.reach:
            raise LifeError(
                "before_history",
                f"this board's history reaches back only to generation {past.reach:,}",
            )
        return self._moment_before(past.last, generation, past)

    def last_edit(self, past: HistoryState) -> Entry:
        """The latest entry on the way to the present that is not a going back."""
        entry = past.last
        while entry.base == entry.id and entry.origin is not None:
            if entry.origin < past.horizon.entry:
                raise self._forgotten(past)
            entry = self.origin_of(entry)
        return entry

    def moment_ahead(self, past: HistoryState, generation: int) -> Moment | None:
        """The moment at `generation` in the past that rewinding most lately left behind."""
        for rewind in self._last_rewinds(past.last, past.horizon):
            if rewind.generation >= generation:
                return self._moment_before(self.entry_before(rewind), generation, past)
        return None

    def _last_rewinds(self, entry: Entry, horizon: Moment) -> Iterator[Entry]:
        """The unbroken run of rewinds that ends with `entry`, the latest first."""
        while entry.kind == "rewind" and entry.id > horizon.entry:
            yield entry
            entry = self.entry_before(entry)

    def _moment_before(self, entry: Entry, generation: int, past: HistoryState) -> Moment:
        """The last moment at `generation` on the way to `entry`, or after it."""
        while base := self._base_of(entry, past.horizon):
            if base.start <= generation:
                break
            assert base.origin is not None
            entry = self._journal.entry(base.origin)
        # From a base on, entries start at generations that never fall.
        low, high = max(entry.base, past.horizon.entry), entry.id
        while low < high:
            middle = (low + high + 1) // 2
            if self._journal.entry(middle).start <= generation:
                low = middle
            else:
                high = middle - 1
        return Moment(low, generation)

    def entry(self, number: int, past: HistoryState) -> Entry:
        """An entry, provided that history still reaches the moment just before it."""
        if not 1 <= number <= past.last.id:
            raise LifeError("not_found", f"there is no entry {number} in this game's history")
        if number <= past.horizon.entry:
            raise self._forgotten(past)
        return self._journal.entry(number)

    def entry_before(self, entry: Entry) -> Entry:
        return self._journal.entry(entry.id - 1)

    def origin_of(self, entry: Entry) -> Entry:
        assert entry.origin is not None
        return self._journal.entry(entry.origin)

    def detail_of(self, entry: Entry) -> Detail | None:
        with reading(self._journal):
            return None if entry.detail is None else unpack_detail(entry.detail)

    def reach(self, entry: Entry, horizon: Moment) -> int:
        """The earliest generation that `rewind` can go to."""
        passed: list[Entry] = []
        reach = horizon.generation
        while base := self._base_of(entry, horizon):
            if (base, horizon) in self._known_reach:
                reach = self._known_reach[base, horizon]
                break
            passed.append(base)
            if base.origin is None or Moment(base.origin, base.start) < horizon:
                reach = base.start
                break
            entry = self._journal.entry(base.origin)
        if len(self._known_reach) > _MOST_KNOWN_REACHES:
            self._known_reach.clear()
        for base in passed[:_MOST_KNOWN_REACHES]:
            self._known_reach[base, horizon] = reach
        return reach

    def _route(self, moment: Moment) -> tuple[bytes, list[Leg]]:
        """A snapshot, and the legs that lead from it to the moment."""
        legs: list[Leg] = []
        while True:
            start, snapshot = self._journal.snapshot_before(moment)
            base = self._journal.entry(moment.entry).base
            if base <= start.entry:
                return snapshot, [(start, moment), *reversed(legs)]
            entry = self._journal.entry(base)
            if entry.origin is None:
                raise self._journal.damaged("a snapshot is missing")
            legs.append((Moment(entry.id, entry.start), moment))
            moment = Moment(entry.origin, entry.start)

    def _replay(self, board: Board, legs: list[Leg]) -> Iterator[tuple[Board, Moment, float]]:
        """Each board on the way, its moment, and the effort that it took."""
        for start, end in legs:
            generation = start.generation
            for stop, packed in chain(self._journal.patches(start.entry, end.entry), [(end, None)]):
                while generation < stop.generation:
                    board, done, effort = board.advance(
                        stop.generation - generation, self._defaults.threads
                    )
                    generation += done
                    yield board, Moment(stop.entry, generation), effort
                if packed is not None:
                    with reading(self._journal):
                        patch = unpack_patch(packed)
                    if not patch.suits(board.rule):
                        raise self._journal.damaged("an edit has a state that its rule lacks")
                    board = patch.applied_to(board)
                    yield board, Moment(stop.entry + 1, generation), costs.effort_of(patch, board)

    def _unpacked(self, snapshot: bytes, moment: Moment) -> Board:
        with reading(self._journal):
            return unpack_board(snapshot, self._defaults).at_generation(moment.generation)

    def _base_of(self, entry: Entry, horizon: Moment) -> Entry | None:
        return self._journal.entry(entry.base) if entry.base > horizon.entry else None

    def _forgotten(self, past: HistoryState) -> LifeError:
        reach = f"entry {past.horizon.entry + 1}: what came before was thinned out"
        return LifeError("before_history", f"history reaches back only to {reach}")
