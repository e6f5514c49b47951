"""What if? What a board settles into, with a piece at each nearby place, phase and orientation.

Each *try* is one such landing. Tries that leave the same census in the same way are one *outcome*,
which is shown by its best try: one that does not begin by touching, and that is near.
"""

import math
import re
import time
from collections import Counter
from collections.abc import Hashable
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lifed.analysis.census.counting import countable, settled_since
from lifed.analysis.census.names import NAMES, name_of
from lifed.analysis.census.objects import cycle_of
from lifed.analysis.questions.summaries import (
    NEEDS_EDGE,
    summary_of,
    summary_of_mess,
    summary_of_miss,
)
from lifed.analysis.questions.tracks import (
    MOST_GENERATIONS,
    NOTHING,
    Settled,
    Tracker,
    Tracks,
    ash_of,
    census_of,
    codes_of,
    holds,
    moved,
)
from lifed.analysis.stepping import Work, finished, stepped
from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Cell, Region
from lifed.base.text import quoted
from lifed.engine.board import Board, Progress
from lifed.engine.cells import Cells, as_set, bounds_of, oriented
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.two_state import TwoStateRule
from lifed.protocol.messages import CollisionObject

MOST_BOARD_CELLS, MOST_PIECE_CELLS, LONGEST_PIECE = 10_000, 1000, 128
MOST_OUTCOMES = 500
_LONGEST_PERIOD = 60  # a piece with a longer one is tried only in its present phase
_CELLS_A_BATCH = 600
_BYTES_A_CELL = 16  # stepping so much of a bounded board costs as much as one more cell
_SHARE_FOR_TRIES = 0.8  # of the time; the rest finds when each outcome settles
_SHORT_NAMES = {
    "lwss": "lightweightspaceship",
    "mwss": "middleweightspaceship",
    "hwss": "heavyweightspaceship",
}

Flip = Literal["horizontal", "vertical"] | None
Rotate = Literal[0, 90, 180, 270]
_FLIPS: tuple[Flip, ...] = (None, "horizontal")
_ROTATIONS: tuple[Rotate, ...] = (0, 90, 180, 270)


class Question(NamedTuple):
    """What to try, and what to keep."""

    reach: int
    exactly: bool = False  # only the piece as it is
    survives: bool = False
    makes: str | None = None
    seconds: float = math.inf
    turn: tuple[Flip, Rotate] = (None, 0)  # that the piece is given, before it lands...
    corner: Cell | None = None  # ...with its top left here, rather than where it is
    by_census: bool = False  # one outcome for each census, with no limit on their number


class Form(NamedTuple):
    """The piece in one phase and orientation."""

    cells: Cells  # with their top left at 0, 0
    phase: Cells  # the same before they were turned, where the piece had got to
    generations: int
    flip: Flip
    rotate: Rotate


class Outcome(NamedTuple):
    """What some tries end in, and the best of them."""

    form: Form
    cells: Cells  # of the piece as it lands
    summary: str
    since: int | None
    reacts: bool
    survives: bool
    objects: list[CollisionObject]  # the commonest first
    ways: int
    tracks: Tracks


class Outcomes(NamedTuple):
    """The answer."""

    outcomes: list[Outcome]  # the simplest first
    total: int  # with any that are left out for being over the limit
    tried: int
    completed: bool


class _Try(NamedTuple):
    form: int
    top: int
    left: int
    touches: bool


class _Tried(NamedTuple):
    rank: tuple[bool, ...]  # the least is the best
    landing: _Try
    settled: Settled | None
    reacts: bool
    survives: bool
    needs_edge: bool  # on the plane it would leave another census
    piece: Tracks  # the objects that the piece is, if it is ash already


def outcomes(board: Board, piece: Board, question: Question) -> Work[Outcomes]:
    """The piece is on a plane. Nobody else may be stepping either board."""
    board, rule = yield from countable(board, (0, 1))
    piece, _ = yield from countable(piece, (0, 1))
    _check_sizes(board, piece)
    experiment = _Experiment(board, piece, rule, question)
    work = experiment.run()
    yield next(work, (0, 0))  # which may have waited for a kernel to load
    start = time.monotonic()
    for progress in work:
        yield progress
        if time.monotonic() - start > _SHARE_FOR_TRIES * question.seconds:
            work.close()
    best = sorted(experiment.best.items(), key=lambda each: _complexity(each[1]))
    found = []
    for key, tried in best if question.by_census else best[:MOST_OUTCOMES]:
        found.append((yield from experiment.outcome_of(tried, experiment.ways[key])))
        if time.monotonic() - start > question.seconds:
            break
    return Outcomes(found, len(best), experiment.done, experiment.done == len(experiment.tries))


class _Experiment:
    """The tries of one question, and the best so far for each outcome."""

    def __init__(self, board: Board, piece: Board, rule: TwoStateRule, question: Question) -> None:
        self._board, self._plane, self._question = board, piece.cleared(), question
        self._cells, self._tracker = board.cells(), Tracker(rule)
        self._wanted = question.makes and _apgcode_of(question.makes, rule)
        self._forms = _forms_of(piece.cells(), rule, question)
        self._present: Tracks = NOTHING  # the objects that the board is, if it is ash already
        self._without: Settled | None = None  # what it becomes without the piece
        self._pieces: list[tuple[Settled | None, Tracks]] = []  # each form `_alone`
        corner = question.corner or (piece.whole.top, piece.whole.left)
        self.tries = _tries_of(self._forms, corner, board, question)
        self.best: dict[Hashable, _Tried] = {}
        self.ways: Counter[Hashable] = Counter()
        self.done = 0

    @property
    def _progress(self) -> Progress:
        return self.done, len(self.tries)

    def run(self) -> Work[None]:
        """Tries that need a census go last, so that the time is spent on the most tries."""
        board, shape = self._board, self._board.shape
        self._without, present = yield from self._alone(self._cells)
        self._present = moved(present, 0, 0, shape)
        if shape != UNBOUNDED:
            self._without = yield from self._settled(board.cleared(), self._cells)
        for form in self._forms:
            self._pieces.append((yield from self._alone(form.cells)))
        slow = []
        cells = len(self._cells) + len(self._forms[0].cells)
        cells += board.nbytes // _BYTES_A_CELL if board.is_bounded else 0
        size = 1 + _CELLS_A_BATCH // cells
        for first in range(0, len(self.tries), size):
            batch = self.tries[first : first + size]
            starts = [np.concatenate((self._cells, self._landed(each))) for each in batch]
            ashes = self._quickly(starts, board)
            on_plane = ashes if shape == UNBOUNDED else self._quickly(starts, self._plane)
            for landing, settled, free in zip(batch, ashes, on_plane, strict=True):
                if settled:
                    yield from self._note(landing, settled, free)
                else:
                    slow.append((landing, free))
            yield self._progress
        for landing, free in slow:
            start = board.with_cells(self._landed(landing))
            settled = yield from self._tracker.by_census(start, self._progress)
            yield from self._note(landing, settled, free)

    def outcome_of(self, tried: _Tried, ways: int) -> Work[Outcome]:
        cells, since, rule = self._landed(tried.landing), None, self._board.rule
        tracks = tried.settled.tracks if tried.settled else NOTHING
        before = self._present | tried.piece
        made = census_of(tracks - before)
        summary = f"it grows, or has not settled by {MOST_GENERATIONS:,} generations on"
        if tried.settled:
            start = [(0, self._board.with_cells(cells))]
            since = yield from settled_since(
                ash_of(tracks), tried.settled.age, start, self._progress
            )
            kept = tried.piece if tried.survives else NOTHING
            if tried.piece and (self._present or not len(self._cells)):
                gone = census_of(before - tracks - kept)
                summary = summary_of(census_of(kept), gone, made, rule)
            else:
                summary = summary_of_mess(census_of(kept), census_of(tracks - kept), rule)
            if tried.needs_edge:
                summary += NEEDS_EDGE
            if not tried.reacts:
                summary = summary_of_miss(census_of(tracks) if since else None, rule)
        objects = [
            CollisionObject(apgcode, name_of(apgcode, rule), count, made[apgcode])
            for apgcode, count in census_of(tracks).most_common()
        ]
        form = self._forms[tried.landing.form]
        return Outcome(
            form, cells, summary, since, tried.reacts, tried.survives, objects, ways, tracks
        )

    def _note(self, landing: _Try, settled: Settled | None, free: Settled | None) -> Work[None]:
        """`free` is what the try settles into on the plane, if that is known."""
        shape, (alone, present) = self._board.shape, self._pieces[landing.form]
        piece = moved(present, landing.top, landing.left, shape)
        reacts, survives, needs_edge, is_wanted = True, False, False, not self._wanted
        key: Hashable = None
        if settled:
            reacts = yield from self._reacts(landing, settled, alone)
            survives = reacts and bool(piece) and holds(settled.tracks, piece)
            key = codes = codes_of(settled.tracks)
            if reacts and free and free is not settled:
                needs_edge = codes_of(free.tracks) != codes
            if not self._question.by_census:
                key = codes, codes_of(settled.tracks & (self._present | piece)), reacts, survives
            if self._wanted:
                is_wanted = self._wanted in census_of(settled.tracks - self._present - piece)
        self.done += 1
        if is_wanted and (survives or not self._question.survives):
            self.ways[key] += 1
            rank = not reacts, not survives, needs_edge, landing.touches
            if key not in self.best or rank < self.best[key].rank:
                self.best[key] = _Tried(rank, landing, settled, reacts, survives, needs_edge, piece)

    def _reacts(self, landing: _Try, settled: Settled, alone: Settled | None) -> Work[bool]:
        """Whether the ash is other than that of the board and of the piece, each on its own."""
        (tracks, age), without = settled, self._without
        if not without or not without.tracks <= tracks:
            return True
        rest = tracks - without.tracks
        if self._board.shape == UNBOUNDED:
            return not alone or moved(alone.tracks, landing.top, landing.left, UNBOUNDED) != rest
        piece = self._board.cleared().with_cells(self._landed(landing))  # which may meet an edge
        piece = yield from stepped(piece, age, self._progress)
        return not (yield from ash_of(rest).makes_up(piece, age))

    def _alone(self, cells: Cells) -> Work[tuple[Settled | None, Tracks]]:
        """What some cells become on the plane; and their objects, if they are that already."""
        settled = yield from self._settled(self._plane, cells)
        start = self._plane.with_cells(cells)
        is_ash = settled and finished(ash_of(settled.tracks).makes_up(start, 0))
        return settled, settled.tracks if settled and is_ash else NOTHING

    def _settled(self, empty: Board, cells: Cells) -> Work[Settled | None]:
        [settled] = self._quickly([cells], empty)
        if settled:
            return settled
        return (yield from self._tracker.by_census(empty.with_cells(cells), self._progress))

    def _quickly(self, starts: list[Cells], board: Board) -> list[Settled | None]:
        """One try is not worth loading the search's engine for."""
        if self._question.exactly:
            return [None] * len(starts)
        return self._tracker.quickly(starts, board.cleared())

    def _landed(self, landing: _Try) -> Cells:
        cells: Cells = self._forms[landing.form].cells + np.array((landing.top, landing.left))
        return cells


def _complexity(tried: _Tried) -> tuple[int, ...]:
    tracks = tried.settled.tracks if tried.settled else NOTHING
    cells = sum(len(kind.cycle.phases[0]) for kind, _, _ in tracks)
    flaws = not tried.settled, not tried.reacts, tried.needs_edge, tried.landing.touches
    return *flaws, len(tracks), cells


def _check_sizes(board: Board, piece: Board) -> None:
    if not piece.population:
        raise LifeError("bad_request", "the piece has no live cells")
    if board.population > MOST_BOARD_CELLS:
        limit = f"the limit of {MOST_BOARD_CELLS:,} for trying a piece"
        raise LifeError("too_big", f"{board.population:,} live cells are over {limit}")
    if (
        piece.population > MOST_PIECE_CELLS
        or max(piece.whole.rows, piece.whole.cols) > LONGEST_PIECE
    ):
        limit = f"{MOST_PIECE_CELLS:,} cells, and {LONGEST_PIECE} rows and columns"
        raise LifeError("too_big", f"a piece to try may have at most {limit}")


def _apgcode_of(name: str, rule: TwoStateRule) -> str:
    def plain(words: str) -> str:
        return re.sub(r"[\s-]", "", words.casefold())

    sought = plain(name)
    codes = {plain(each): apgcode for apgcode, each in NAMES.items() if rule == LIFE}
    sought = _SHORT_NAMES.get(sought, sought)
    if sought not in codes and not re.fullmatch(r"x[spq]\d+_[0-9a-z]+", sought):
        advice = "give its apgcode, or its name as a census has it"
        raise LifeError("not_found", f"no object is called {quoted(name)}: {advice}")
    return codes.get(sought, sought)


def _forms_of(cells: Cells, rule: TwoStateRule, question: Question) -> list[Form]:
    """Each distinct one. The first is the piece as it was given."""
    phases, turns = [cells], [question.turn]
    if not question.exactly:
        cycle = cycle_of(cells, rule, _LONGEST_PERIOD)
        phases = cycle.phases if cycle else phases
        turns += product(_FLIPS, _ROTATIONS)
    forms: dict[frozenset[Cell], Form] = {}
    for (flip, rotate), (generations, phase) in product(turns, enumerate(phases)):
        form = Form(oriented(phase, flip, rotate), phase, generations, flip, rotate)
        forms.setdefault(frozenset(as_set(form.cells)), form)
    return list(forms.values())


def _tries_of(forms: list[Form], corner: Cell, board: Board, question: Question) -> list[_Try]:
    """Those that lie on the board and share no cell with it, the nearest first."""
    if question.exactly:
        board.check_holds(forms[0].cells + corner)
        return [_Try(0, *corner, False)]
    reach, tries = question.reach, []
    steps = np.array(list(product(range(2 * reach + 1), repeat=2)))
    for number, form in enumerate(forms):
        size = bounds_of(form.cells)
        assert size
        area = size.moved(*corner).grown(reach + 1)
        live = np.zeros((area.rows, area.cols), np.bool_)
        live[*(board.cells(area.overlap(board.extent)) - (area.top, area.left)).T] = True
        near = np.asarray(sliding_window_view(live, (3, 3)).any(axis=(2, 3)))
        rows, cols = np.moveaxis(steps[:, None] + form.cells, -1, 0)
        is_free, touches = ~live[rows + 1, cols + 1].any(axis=1), near[rows, cols].any(axis=1)
        corners = (steps[is_free] + corner - reach).tolist()
        for (top, left), does_touch in zip(corners, touches[is_free].tolist(), strict=True):
            if board.extent.covers(Region(top, left, size.rows, size.cols)):
                tries.append(_Try(number, top, left, does_touch))
    if not tries:
        raise LifeError("bad_request", "no place within reach is both on the board and free")
    return sorted(tries, key=lambda each: abs(each.top - corner[0]) + abs(each.left - corner[1]))
