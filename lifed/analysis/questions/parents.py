"""What came before? A SAT solver finds a *parent*: cells that become the given ones in a step.

Each cell of the region that is searched is a variable, and all others are dead. Each cell that
can see the region forbids the neighbourhoods that would give it the wrong state. So "none" is a
proof about that region of that board, and running out of time is a `TimeoutError`.
"""

import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from lifed.analysis.census.objects import fates_under
from lifed.analysis.stepping import Work, stepped
from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell, Region
from lifed.engine.board import COPIES_AT_ONCE, Board, Progress
from lifed.engine.boards import empty_board
from lifed.engine.cells import Cells, as_cells
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.seams import cell_at, seams_of

MOST_AREA = 64 * 64  # of the region that is searched
MOST_MARGIN = 8
MOST_SECONDS = 300

_THINNING_SECONDS = 1  # for fewer cells, once there is a parent
_PROPAGATIONS_A_SLICE = 3_000
_SLICES_A_REACH = 10
_BYTES_A_CLAUSE = 100
_LEARNING_BYTES = 2**26  # for the clauses that the solver adds

# The neighbours in the order of an arrangement's bits, and then the cell itself.
_NINE = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (0, 0))
_EITHER = 2  # beside the states 0 and 1
_OUTSIDE = 1  # the variable of every cell that is not searched

Clause = list[tuple[int, int]]  # each literal is an index into `_NINE`, and a sign


def parent_on_plane(board: Board, margin: int, seconds: float) -> Work[Cells | None]:
    """As `parent`, for a whole pattern. If the background flashes, the parent has the other."""
    region = region_to_search(board, board.bounds, margin)
    earlier = empty_board(board.shape, board.rule.after(1))
    return (yield from parent(earlier, board.cells(), region, seconds))


def region_to_search(board: Board, bounds: Region | None, margin: int) -> Region:
    """Where to look for a parent of cells with these bounds. It refuses what cannot be done."""
    if not isinstance(board.rule, TwoStateRule):
        raise LifeError(
            "unsupported",
            "finding a parent needs a two-state rule of the nearest eight cells, in B/S or MAP "
            f"form, and {board.rule.name} is not one",
        )
    if not 0 <= margin <= MOST_MARGIN:
        raise LifeError("bad_request", f"the margin must be from 0 to {MOST_MARGIN}, not {margin}")
    if not bounds and not board.fills_space:
        return Region(0, 0, 0, 0)
    region = (bounds or board.extent).grown(margin).overlap(board.extent)
    if region.area > MOST_AREA:
        raise LifeError(
            "too_big",
            f"{region.rows:,} rows by {region.cols:,} columns, with the margin, is over the limit "
            f"of {MOST_AREA:,} cells for finding a parent",
        )
    return region


def parent(empty: Board, cells: Cells, region: Region, seconds: float) -> Work[Cells | None]:
    """Few cells in the region that, alone on the empty board, become exactly `cells` next."""
    if not 0 < seconds <= MOST_SECONDS:
        raise LifeError(
            "bad_request", f"the seconds must be over 0 and at most {MOST_SECONDS}, not {seconds}"
        )
    wanted = {(row, col) for row, col in cells.tolist()}
    current_budget().claim("board", COPIES_AT_ONCE * empty.nbytes)
    with _new_solver() as solver:
        search = _Search(solver, region, seconds)
        yield from search.require(empty, wanted)
        if not (yield from search.has_parent(wanted)):
            return None
        found = as_cells((yield from search.thinned()))
    child = yield from stepped(empty.with_cells(found), 1, search.progress)
    assert set(map(tuple, child.cells().tolist())) == wanted, "the parent has another child"
    return found


def _new_solver() -> Any:
    """Glucose with a native "at most". Unlike CaDiCaL, it can run without the GIL."""
    try:
        from pysat.solvers import Gluecard4
    except ImportError:
        raise LifeError(
            "unsupported", "finding a parent needs the sat extra: pip install 'lifed[sat]'"
        ) from None
    return Gluecard4()


class _Search:
    """A solver, with the variables of a region and the time that it has."""

    def __init__(self, solver: Any, region: Region, seconds: float) -> None:
        self._solver = solver
        self._region = region
        self._variables = {cell: name for name, cell in enumerate(_cells_of(region), _OUTSIDE + 1)}
        self._seconds = seconds
        self._started = time.monotonic()

    @property
    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def progress(self) -> Progress:
        """In milliseconds of the time allowed."""
        total = max(1, int(self._seconds * 1000))
        return min(int(self._elapsed * 1000), total), total

    def in_time(self) -> Progress:
        if self._elapsed > self._seconds:
            raise TimeoutError(
                f"no parent was found or ruled out in {self._seconds:g} s, so there may be one"
            )
        return self.progress

    def require(self, board: Board, wanted: set[Cell]) -> Work[None]:
        """Tell the solver that these cells live in the next generation, and no others."""
        seams = seams_of(board.shape)

        def on_board(row: int, col: int) -> Cell:
            return cell_at(seams, row, col) if seams.joined else (row, col)

        # Under B0, a cell that is too far away to see the region stands for all such cells.
        near = self._region.grown(2 if board.fills_space else 1)
        fertile = board.extent.grown(-1 if seams.infertile else 0)
        affected = sorted(filter(fertile.holds, {on_board(*cell) for cell in _cells_of(near)}))
        rule = board.rule if board.is_bounded else board.rule.plane_rules[board.rule.is_odd]
        clauses = [_clauses(rule, lives) for lives in (False, True)]
        count = sum(len(clauses[cell in wanted]) for cell in affected)
        current_budget().claim("solver", count * _BYTES_A_CLAUSE + _LEARNING_BYTES)

        self._solver.add_clause([-_OUTSIDE])
        if not all(map(fertile.holds, wanted)):
            self._solver.add_clause([_OUTSIDE])
        for row, col in affected:
            nine = [
                self._variables.get(on_board(row + down, col + across), _OUTSIDE)
                for down, across in _NINE
            ]
            for clause in clauses[(row, col) in wanted]:
                self._solver.add_clause([sign * nine[index] for index, sign in clause])
            yield self.in_time()

    def has_parent(self, wanted: set[Cell]) -> Work[bool]:
        """It looks close to the cells first: left to itself, the solver litters empty space."""
        for reach in (1, 2, 3):
            near = {each for cell in wanted for each in _cells_of(Region(*cell, 1, 1).grown(reach))}
            dead = [-name for cell, name in self._variables.items() if cell not in near]
            for _ in range(_SLICES_A_REACH):
                if answer := self.attempt(dead):
                    return True
                yield self.in_time()
                if answer is False:
                    break
        while (answer := self.attempt([])) is None:
            yield self.in_time()
        return answer

    def attempt(self, assumed: list[int]) -> bool | None:
        """Whether there is a parent, or None if one slice of work does not tell."""
        self._solver.prop_budget(_PROPAGATIONS_A_SLICE + len(assumed))
        # Expecting an interrupt is what makes it release the GIL.
        answer: bool | None = self._solver.solve_limited(assumed, expect_interrupt=True)
        return answer

    def thinned(self) -> Work[list[Cell]]:
        """From the parent just found, ask for fewer cells, changing one window at a time."""
        until = min(self._elapsed + _THINNING_SECONDS, self._seconds)
        live = self._take()
        for window in _windows(self._region):
            if not live or self._elapsed > until:
                break
            if live.isdisjoint(map(self._variables.get, _cells_of(window))):
                continue
            kept = [
                name if name in live else -name
                for cell, name in self._variables.items()
                if not window.holds(cell)
            ]
            self._solver.set_phases([-name for name in live])  # try each as dead first
            answer: bool | None = True
            while answer and live and self._elapsed < until:
                if answer := self.attempt(kept):
                    live = self._take()
                yield self.progress
            if answer is False and not kept:  # none has fewer
                break
        return [cell for cell, name in self._variables.items() if name in live]

    def _take(self) -> set[int]:
        """The live variables of the parent just found. Any later one must have fewer."""
        live = {name for name in self._solver.get_model() if name > 0}
        if live:
            self._solver.add_atmost(list(self._variables.values()), len(live) - 1)
        return live


def _cells_of(region: Region) -> Iterator[Cell]:
    return product(range(region.top, region.bottom), range(region.left, region.right))


def _windows(region: Region) -> Iterator[Region]:
    """Overlapping squares of ever greater size, and then the whole region for ever."""
    for side in range(6, max(region.rows, region.cols), 2):
        step = side // 2
        downs, acrosses = (range(0, max(1, way - step), step) for way in (region.rows, region.cols))
        for down, across in product(downs, acrosses):
            yield Region(region.top + down, region.left + across, side, side)
    while True:
        yield region


@lru_cache(16)
def _clauses(rule: Rule, lives: bool) -> list[Clause]:
    """All the shortest clauses that hold when nine cells give their centre that state.

    Fewer would say the same, but with all of them the solver sees each consequence at once.
    """
    assert isinstance(rule, TwoStateRule)
    table = fates_under(rule)
    wrong = (table != lives).reshape((2,) * 9, order="F")
    for axis in range(9):
        wrong = np.concatenate([wrong, wrong.all(axis, keepdims=True)], axis)
    shortest = wrong.copy()
    for axis in range(9):
        np.moveaxis(shortest, axis, 0)[:_EITHER] &= ~np.moveaxis(wrong, axis, 0)[_EITHER]
    return [
        [(index, -1 if state else 1) for index, state in enumerate(states) if state != _EITHER]
        for states in np.argwhere(shortest).tolist()
    ]
