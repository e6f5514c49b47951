"""Recording a game, and finding any board that it has had."""

from collections import deque
from collections.abc import Generator, Iterator, Set
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.engine.board import Board, Progress
from lifed.game.cancellation import CancelToken, in_slices
from lifed.game.history.details import (
    Detail,
    Reversal,
    RuleChange,
    Soup,
    Transformation,
    unpack_detail,
)
from lifed.game.history.journal import Entry, Journal, Moment, SnapshotInfo
from lifed.game.history.recording import Recording
from lifed.game.history.retention import thin
from lifed.game.history.snapshots import (
    BadRecord,
    Patch,
    pack_board,
    pack_patch,
    unpack_board,
    unpack_patch,
)
from lifed.game.pieces import transformed
from lifed.game.state import Defaults, HistoryState, State

Leg = tuple[Moment, Moment]  # a stretch of history with no going back in it

# A snapshot is due when replaying since the last would take this many slices; more for a large
# board, so that writing them stays a small part of the work.
_SNAPSHOT_EFFORT = 10
_MOST_SNAPSHOT_EFFORT = 300
_SNAPSHOT_BYTES_A_SLICE = 25_000
# A long replay leaves snapshots over its last stretch, so that stepping back again is quick.
_WAYPOINTS = 4
_WAYPOINTS_A_SNAPSHOT = 20
_MOST_KNOWN_REACHES = 1000
_EFFORT_OF_SKIPPING = 0.002  # of reading an entry that a revert leaves out


class Detour(NamedTuple):
    """A stretch of history with no going back in it, to be played again without some edits."""

    start: Moment
    end: Moment
    dead: Set[int]  # the entries to leave out


def _effort_of(patch: Patch, board: Board) -> float:
    copied = board.nbytes / 50e6 if board.is_bounded else 0
    erased = 0.5 if patch.erase or patch.lift or patch.toggles else 0
    return 0.02 + len(patch.cells) / 100e3 + copied + erased


def _each_slice_as(
    mark: tuple[Board, int, float], work: Generator[Progress, None, Patch]
) -> Generator[tuple[Board, int, float], None, Patch]:
    """The work, with `mark` in place of its own progress."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            patch: Patch = end.value
            return patch
        yield mark


def _spacing(snapshot: bytes) -> float:
    return max(
        _SNAPSHOT_EFFORT, min(len(snapshot) / _SNAPSHOT_BYTES_A_SLICE, _MOST_SNAPSHOT_EFFORT)
    )


class History:
    """Writes a game's entries and snapshots to its journal, and replays them to find a board.

    It belongs to its `Game`, and so runs on the thread that has the game's turn.
    """

    def __init__(self, journal: Journal, defaults: Defaults) -> None:
        self._journal = journal
        self._defaults = defaults
        # By base and horizon. Without it, each undo would walk back through all the earlier ones.
        self._known_reach: dict[tuple[Entry, Moment], int] = {}

    def begin(self, board: Board, time: float) -> HistoryState:
        birth = Entry(0, "new", "", time, "opened the game", 0, 0, None, 0, None, None)
        self._journal.put_entry(birth, None)
        return self._snapshot(HistoryState(birth, Moment(0, 0), 0), board, 0, pinned=True)

    def record(
        self, past: HistoryState, entry: Entry, board: Board, patch: Patch | None
    ) -> HistoryState:
        """Add an entry that left `board`, or put it in the place of the last one."""
        if entry.id == past.last.id:
            self._journal.forget_snapshots_after(Moment(entry.id - 1, entry.generation))
        self._journal.put_entry(entry, pack_patch(patch) if patch else None)
        ahead = max(past.ahead, entry.generation) if entry.kind == "rewind" else 0
        past = replace(past, last=entry, ahead=ahead, size=self._journal.size())
        if patch:
            return self.add_effort(past, board, entry.start, _effort_of(patch, board))
        return self._snapshot(past, board, entry.start, pinned=True)

    def add_effort(
        self, past: HistoryState, board: Board, generation: int, effort: float
    ) -> HistoryState:
        """Count work that a replay would have to repeat, and take a snapshot when it mounts up."""
        past = replace(past, effort=past.effort + effort)
        return self._snapshot(past, board, generation) if past.effort >= past.spacing else past

    def snapshot_if_behind(self, state: State) -> HistoryState:
        """Take a snapshot of the present, unless the last one already is."""
        past = state.past
        return self._snapshot(past, state.board, state.generation) if past.effort else past

    def abandon_since(self, state: State, later: HistoryState) -> HistoryState:
        """Forget the steps that were taken after `state`."""
        self._journal.forget_snapshots_after(state.moment)
        past = replace(state.past, horizon=min(later.horizon, state.moment))
        return self._snapshot(past, state.board, state.generation, pinned=True)

    def drop_run(self, state: State, board: Board) -> HistoryState:
        """Forget the steps since the last entry, which left `board`."""
        past = state.past
        start = Moment(past.last.id, past.last.start)
        latest, _ = self._journal.snapshot_before(state.moment)
        if latest <= start:
            return past
        self._journal.forget_snapshots_after(start)
        # The effort of getting to the entry was counted in a snapshot that has now gone.
        return self._snapshot(past, board, start.generation)

    def resume(self, moment: Moment, horizon: Moment) -> tuple[Board, HistoryState]:
        snapshot, legs = self._route(moment)
        board, effort = self._unpacked(snapshot), 0.0
        for later, _, spent in self._replay(board, legs):
            board, effort = later, effort + spent
        last = self._journal.entry(moment.entry)
        ahead = max((each.generation for each in self._last_rewinds(last, horizon)), default=0)
        reach = self._reach(last, horizon)
        size = self._journal.size()
        return board, HistoryState(last, horizon, reach, effort, _spacing(snapshot), ahead, size)

    def board_at(
        self, moment: Moment, past: HistoryState, token: CancelToken
    ) -> Generator[Progress, None, Board]:
        if moment < past.horizon:
            raise self._forgotten(past)
        snapshot, legs = self._route(moment)
        board, effort, start = self._unpacked(snapshot), 0.0, legs[0][0]
        waypoints: deque[tuple[SnapshotInfo, Board]] = deque(maxlen=_WAYPOINTS)
        since_pause = 0.0
        for later, reached, spent in self._replay(board, legs):
            board, effort, since_pause = later, effort + spent, since_pause + spent
            if effort >= _spacing(snapshot) / _WAYPOINTS_A_SNAPSHOT:
                waypoints.append((SnapshotInfo(reached, False, effort), board))
                effort = 0
            if since_pause >= 1:
                since_pause = 0
                yield reached.generation - start.generation, moment.generation - start.generation
                token.check()
        for info, passed in waypoints:
            self._journal.put_snapshot(info, pack_board(passed))
        return board

    def board_without(
        self, detour: Detour, past: HistoryState, token: CancelToken, budget: Budget
    ) -> Generator[Progress, None, Board]:
        """The board that a detour leads to."""
        start = detour.start
        board = yield from self.board_at(start, past, token)
        since_pause = 0.0
        for later, generation, spent in self._remake(board, detour, budget):
            board, since_pause = later, since_pause + spent
            if since_pause >= 1:
                since_pause = 0
                yield generation - start.generation, detour.end.generation - start.generation
                token.check()
        return board

    def recording(self, last: int, generation: int, past: HistoryState) -> Recording:
        """Of a generation on the way to the entry `last`, which has never gone back."""
        if last < past.horizon.entry:
            raise self._forgotten(past)
        moment = self._moment_before(self._journal.entry(last), generation, past)
        if moment < past.horizon:
            raise self._forgotten(past)
        snapshot, [(start, end)] = self._route(moment)
        with self._reading():
            stored = self._journal.patches(start.entry, end.entry)
            patches = [(before.generation, unpack_patch(packed)) for before, packed in stored]
        return Recording(self._unpacked(snapshot), start.generation, patches, generation)

    def reversals(self, after: int) -> dict[int, tuple[int, ...]]:
        """For each revert after an entry, in order, the entries that it takes back."""
        found = {}
        for entry in self._journal.reverts(after):
            detail = self._detail_of(entry)
            if not isinstance(detail, Reversal):
                raise self._journal.damaged("a revert does not say what it takes back")
            found[entry.id] = detail.entries
        return found

    def moment_on_the_way(self, past: HistoryState, generation: int) -> Moment:
        """The last moment at `generation` on the way to the present."""
        if generation < past.reach:
            raise self._forgotten(past, generation)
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
                    with self._reading():
                        patch = unpack_patch(packed)
                    if not patch.suits(board.rule):
                        raise self._journal.damaged("an edit has a state that its rule lacks")
                    board = patch.applied_to(board)
                    yield board, Moment(stop.entry + 1, generation), _effort_of(patch, board)

    def _remake(
        self, board: Board, detour: Detour, budget: Budget
    ) -> Iterator[tuple[Board, int, float]]:
        """As `_replay`, but no snapshot on the way holds, so every edit is made again."""
        start, end, dead = detour
        generation = start.generation
        edits = self._journal.edits(start.entry, end.entry)
        for entry, packed in chain(edits, [(None, None)]):
            if entry and (entry.id in dead or entry.kind == "revert"):
                yield board, generation, _EFFORT_OF_SKIPPING
                continue
            stop = entry.generation if entry else end.generation
            while generation < stop:
                board, done, effort = board.advance(stop - generation, self._defaults.threads)
                generation += done
                yield board, generation, effort
            if entry:
                edit = self._meant_by(entry, packed)
                if isinstance(edit, Transformation):
                    work = in_slices(self._patch_for(entry, edit, board), CancelToken(), budget)
                    edit = yield from _each_slice_as((board, generation, 1.0), work)
                board = budget.run(partial(self._made_again, entry, edit, board))
                yield board, generation, _effort_of(edit, board) if isinstance(edit, Patch) else 1

    def _patch_for(
        self, entry: Entry, change: Transformation, board: Board
    ) -> Generator[Progress, None, Patch]:
        try:
            patch, _ = yield from transformed(board, change, self._defaults)
        except LifeError as error:
            if error.code != "out_of_bounds":
                raise
            raise LifeError(
                "conflict",
                f"entry {entry.id} ('{entry.summary}') would then take cells off the board: "
                "revert it first, or go back with `restore`",
            ) from None
        return patch

    def _made_again(self, entry: Entry, edit: Patch | Soup | RuleChange, board: Board) -> Board:
        if isinstance(edit, RuleChange):
            with self._reading():
                rule = edit.unpacked()
            self._defaults.check_memory(board.shape, rule)
            return board.with_rule(rule)
        if isinstance(edit, Patch) and not edit.suits(board.rule):
            raise LifeError(
                "conflict",
                f"entry {entry.id} ('{entry.summary}') needs states that {board.rule.name} lacks: "
                "revert it first, or go back with `restore`",
            )
        return edit.applied_to(board)

    def _meant_by(
        self, entry: Entry, packed: bytes | None
    ) -> Patch | Soup | RuleChange | Transformation:
        detail = self._detail_of(entry)
        if detail is None and packed is not None:
            with self._reading():
                return unpack_patch(packed)
        if not isinstance(detail, Soup | RuleChange | Transformation):
            raise LifeError(
                "conflict",
                f"entry {entry.id} ('{entry.summary}') lies between, and an earlier release kept "
                "too little of it to make it again: revert it first, or go back with `restore`",
            )
        return detail

    def _detail_of(self, entry: Entry) -> Detail | None:
        with self._reading():
            return None if entry.detail is None else unpack_detail(entry.detail)

    def _unpacked(self, snapshot: bytes) -> Board:
        with self._reading():
            return unpack_board(snapshot, self._defaults)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except BadRecord as error:
            raise self._journal.damaged(error) from error

    def _snapshot(
        self, past: HistoryState, board: Board, generation: int, pinned: bool = False
    ) -> HistoryState:
        snapshot = pack_board(board)
        self._journal.put_snapshot(
            SnapshotInfo(Moment(past.last.id, generation), pinned, past.effort), snapshot
        )
        horizon = thin(self._journal, self._defaults.limits.history_mib << 20, past.horizon)
        reach = self._reach(past.last, horizon)
        spacing, size = _spacing(snapshot), self._journal.size()
        return replace(past, horizon=horizon, reach=reach, effort=0, spacing=spacing, size=size)

    def _base_of(self, entry: Entry, horizon: Moment) -> Entry | None:
        return self._journal.entry(entry.base) if entry.base > horizon.entry else None

    def _reach(self, entry: Entry, horizon: Moment) -> int:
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

    def _forgotten(self, past: HistoryState, generation: int | None = None) -> LifeError:
        if generation is None:
            reach = f"entry {past.horizon.entry + 1}: what came before was thinned out"
            return LifeError("not_found", f"history reaches back only to {reach}")
        return LifeError(
            "not_found",
            f"there is no generation {generation} to go back to: "
            f"this board's history reaches back to generation {past.reach}",
        )
