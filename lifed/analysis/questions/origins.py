"""Where an object came from: a few cells of an earlier generation that alone make it.

At each of several generations before its birth, the islands of cells around it are added, the
nearest first, until they make it. Then whatever it can do without is taken away. *Ingredients* are
whole islands, as they looked on the board, unless only cutting into those avoids debris. None are
given without having been run.
"""

import operator
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np

from lifed.analysis.census.clusters import on_board
from lifed.analysis.questions.sightings import (
    BUSY,
    Film,
    Sighting,
    birth_of,
    cells_near,
    object_in_ash,
    pieces_of,
    rule_of,
    stands_in,
)
from lifed.analysis.stepping import Work, first_age, stepped
from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED
from lifed.engine.board import Board
from lifed.engine.boards import empty_board
from lifed.engine.cells import Cells, bounds_of, claim_cells, in_reading_order

ValueT = TypeVar("ValueT")

_MOST_SECONDS = 300
_MOST_CELLS = 4096  # around the object, among which ingredients are sought
_CROWDED_REACH = 128  # how far to look for those, on a board that has more
_MOST_DRAWN = 2**18  # cells that are held while they are sought
# In generations:
_LEAST_STEP, _SHORT_STEP = 8, 4  # back from the birth; the second only if it is the cleaner
_TRIVIAL = 2  # what alone makes the object so soon is only its last step
_WINDOW = 56  # the least stretch from which a generation is chosen
_WINDOW_WORK = 2048  # over all those tried in it, up to the birth
_AFTERMATH = 256  # for sparks to fade
_LONG_RUN = 4096  # for debris to show that it leaves the object alone
_A_SLICE = 512
_WORTH_A_CELL = 8  # of two answers of about one size, the earlier shows more

_FEW_ISLANDS = 12  # up to this many, each is tried, and each pair
_MOST_CUT = 64  # cells, in ingredients that are pruned a cell at a time


class Found(NamedTuple):
    """An object's origin. If it is `born` at this very generation, no reaction made it."""

    generation: int
    cells: Cells
    debris: int  # the other cells that they leave
    born: int
    is_earliest: bool

    @property
    def cost(self) -> tuple[bool, float]:
        lead = self.born - self.generation
        return self.debris > 0, len(self.cells) + self.debris - lead / _WORTH_A_CELL


class _OutOfTime(LifeError):
    """Thrown into work, which may catch it to give what it has."""


def origin(
    board: Board, part: Cells, before: int | None, seconds: float
) -> Work[tuple[int, Cells]]:
    """For a part of the board's ash: a generation, and its ingredients then."""
    if not 0 < seconds <= _MOST_SECONDS:
        raise LifeError("bad_request", f"seconds must be over 0, and at most {_MOST_SECONDS}")
    if before is not None and (before := operator.index(before)) < 0:
        raise LifeError("bad_request", "before must be a generation, from 0 up")

    def work() -> Work[Found]:
        film = Film([(0, board)], 0)
        sighting, seen = yield from object_in_ash(film, part)
        return (yield from traced(sighting, film, seen, before))

    found = yield from within(seconds, work())
    return found.generation, found.cells


def within(seconds: float, work: Work[ValueT]) -> Work[ValueT]:
    """The work with a limit on its time. Its progress is in milliseconds."""
    began = time.monotonic()
    try:
        while (spent := time.monotonic() - began) < seconds:
            next(work)
            yield int(spent * 1000), int(seconds * 1000) + 1
        late = _OutOfTime("too_big", f"no origin was found within the limit of {seconds:g} s")
        while True:
            work.throw(late)
    except StopIteration as stop:
        result: ValueT = stop.value
        return result


def traced(sighting: Sighting, film: Film, seen: int, before: int | None) -> Work[Found]:
    """The origin of an object that the film has at generation `seen`."""
    claim_cells(_MOST_DRAWN)
    born = yield from birth_of(sighting, film, seen)
    top = born if before is None else min(before, born)
    step = max(_LEAST_STEP, (born - top) // 2)
    lowest = top - step - max(_WINDOW, step)
    floor = yield from _floor(sighting, film, born, lowest - 1)
    if before is not None and before <= floor:
        message = f"what made this object cannot be followed back before generation {floor:,}"
        raise LifeError("before_history", message)
    board = yield from film.at(born)
    if floor == born:
        return Found(
            born, in_reading_order(on_board(sighting.at(born), board.shape)), 0, born, True
        )
    search = _Search(sighting, born, board.cleared(), floor)
    stride = max(2, (top - step - lowest) * (born - lowest) // _WINDOW_WORK)
    window = range(top - step, lowest - 1, -stride)
    with suppress(_OutOfTime):
        yield from search.among(film, window)
        if not search.best or (search.best.debris and top == born):
            yield from search.among(film, range(top - _SHORT_STEP, top - _LEAST_STEP, -1))
        if not search.best:
            search.let_it_be_destroyed()
            yield from search.among(film, window)
        if not search.best:
            limit = f"the {_MOST_CELLS:,} nearest cells"
            raise LifeError("not_found", f"nothing among {limit} was found to make it alone")
    if not search.best:
        raise LifeError("too_big", "no origin was found within the limit on time")
    return search.best


def needs_edge(found: Found, sighting: Sighting, board: Board) -> Work[bool]:
    """Whether the ingredients would fail on the plane, where a copy of them is likely to go."""
    if not board.is_bounded or found.generation == found.born:
        return False
    plane = empty_board(UNBOUNDED, board.rule).with_cells(found.cells)
    plane = yield from stepped(plane, found.born - found.generation, BUSY)
    own = on_board(sighting.at(found.born), board.shape)
    return not stands_in(own, cells_near(plane, own, 1))


def _floor(sighting: Sighting, film: Film, born: int, lowest: int) -> Work[int]:
    """From which generation, down to `lowest`, the board makes the object with no more edits."""

    def makes_it(_: Board, generation: int) -> Work[bool]:
        board = yield from film.at(generation)
        return sighting.is_on((yield from stepped(board, born - generation, BUSY)), born)

    lowest = max(lowest, film.start)
    board = yield from film.at(lowest)
    if (yield from makes_it(board, lowest)):
        return lowest
    return (yield from first_age(board.cleared(), range(lowest, born), makes_it, BUSY))[0]


class _Search:
    """Tries sets of islands on an empty board, and keeps the best that passed every check."""

    def __init__(self, sighting: Sighting, born: int, empty: Board, floor: int) -> None:
        self.best: Found | None = None
        self._sighting, self._born, self._empty, self._floor = sighting, born, empty, floor
        self._rule = rule_of(empty)
        self._end = born + _AFTERMATH
        self._checks = [sighting.generation]
        if not empty.is_bounded:
            self._checks.append(born + _LONG_RUN)
        elif any(sighting.cycle.displacement) and empty.edge != "wrap":
            self._end = min(self._end, sighting.generation)  # later, it may have met the edge

    def let_it_be_destroyed(self) -> None:
        """An object that was picked before the board had settled need last only until then."""
        self._checks = [self._sighting.generation]
        self._end = min(self._end, self._sighting.generation)

    def among(self, film: Film, generations: range) -> Work[None]:
        scenes = []
        for generation in sorted({max(each, self._floor) for each in generations}):
            board = yield from film.at(generation)
            if generation == self._floor or not self._sighting.is_on(board, generation):
                scenes.append((generation, self._nearest(board, self._born - generation)))
        answers = []
        for generation, cells in reversed(scenes):
            islands = yield from pieces_of(cells, 1)
            for start, found in (yield from self._starts(islands, generation)):
                yield from self._offer(found)
                answers.append((yield from self._pruned(start, found)))
                yield from self._offer(answers[-1])
        for found in sorted(answers, key=lambda each: len(each.cells)):
            if len(found.cells) <= _MOST_CUT and (not self.best or self.best.debris):
                cut = yield from self._pruned(list(found.cells[:, None]), found)
                if not cut.debris:
                    yield from self._offer(cut)

    def _nearest(self, board: Board, lead: int) -> Cells:
        """The cells that are near enough to matter, the nearest first."""
        own = self._sighting.at(self._born)
        is_small = board.population <= _MOST_CELLS
        reach = lead + _LEAST_STEP if is_small else min(lead + _LEAST_STEP, _CROWDED_REACH)
        cells = board.cells() if is_small and board.is_bounded else cells_near(board, own, reach)
        cells = in_reading_order(on_board(cells, board.shape))
        gaps = abs(cells - on_board((own.min(axis=0) + own.max(axis=0))[None] // 2, board.shape))
        if board.edge == "wrap":
            gaps = np.minimum(gaps, board.shape[:2] - gaps)
        return cells[np.argsort(np.hypot(*gaps.T), kind="stable")[:_MOST_CELLS]]

    def _starts(
        self, islands: list[Cells], generation: int
    ) -> Work[list[tuple[list[Cells], Found]]]:
        """The fewest of the nearest islands that make the object, and that make it cleanly."""
        starts: list[tuple[list[Cells], Found]] = []
        count = 0
        while count < len(islands):
            count += 1 + count // _FEW_ISLANDS
            found = yield from self._tried(islands[:count], generation)
            if found and not (starts and found.debris):
                starts.append((islands[:count], found))
                if not found.debris:
                    break
        return starts

    def _pruned(self, islands: list[Cells], best: Found) -> Work[Found]:
        while True:
            gone: set[int] = set()
            for omitted in _omissions(len(islands)):
                left = [
                    each for at, each in enumerate(islands) if at not in gone and at not in omitted
                ]
                if left and not gone.issuperset(omitted):
                    found = yield from self._tried(left, best.generation)
                    if found and found.cost < best.cost:
                        best, gone = found, gone.union(omitted)
            if not gone:
                return best
            islands = [each for at, each in enumerate(islands) if at not in gone]

    def _tried(self, islands: list[Cells], generation: int) -> Work[Found | None]:
        cells = later = in_reading_order(np.concatenate(islands))
        age = generation
        if generation > self._floor:
            later, age = (yield from self._after(later, _TRIVIAL)), generation + _TRIVIAL
            if self._has_object(later, age):
                return None
        for start, end in ((age, self._born), (self._born, self._end)):
            later = yield from self._after(later, end - start)
            if not self._has_object(later, end):
                return None
        debris = len(later) - len(self._sighting.at(self._end))
        return Found(generation, cells, debris, self._born, generation == self._floor)

    def _has_object(self, cells: Cells, generation: int) -> bool:
        own = self._sighting.at(generation)
        if self._empty.edge == "wrap":
            corner = own.min(axis=0) - 1
            cells = (cells - corner) % self._empty.shape[:2] + corner
        return stands_in(own, cells)

    def _after(self, cells: Cells, generations: int) -> Work[Cells]:
        """On the scratch board while that has room, and no edge is in reach. A blaze gives none."""
        while generations and (bounds := bounds_of(cells)) and len(cells) <= 2 * _MOST_CELLS:
            count, done = min(generations, _A_SLICE), 0
            if self._empty.extent.covers(bounds.grown(count + 1)):
                from lifed.engine.scratch import step_cells  # numba loads when it is needed

                cells, done = step_cells(cells, self._rule, count)
            if not done:
                board = yield from stepped(self._empty.with_cells(cells), count, BUSY)
                cells, done = board.cells() if board.population < _MOST_DRAWN else cells[:0], count
            generations -= done
            yield BUSY
        return cells[:0] if generations else cells

    def _offer(self, found: Found) -> Work[None]:
        """Keep it if it is the best so far, and makes the object on a board like the real one."""
        if self.best and self.best.cost <= found.cost:
            return
        board, generation = self._empty.with_cells(found.cells), found.generation
        for check in sorted(self._checks):
            board, generation = (yield from stepped(board, check - generation, BUSY)), check
            if not self._sighting.is_on(board, check):
                return
        self.best = found


def _omissions(count: int) -> Iterator[range | tuple[int, ...]]:
    """Which islands to try without: ever shorter runs, the furthest first; then pairs."""
    length = count
    while length > 1:
        length = max(1, length // 4)
        yield from (range(max(0, end - length), end) for end in range(count, 0, -length))
    if count <= _FEW_ISLANDS:
        yield from combinations(range(count), 2)
