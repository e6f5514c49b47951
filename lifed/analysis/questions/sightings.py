"""Finding an object on a board, and following it back through the board's past.

An object *is on* a board when all its cells live and no other cell touches them. On a torus its
cells keep the plane's coordinates, so that a seam never cuts it.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from lifed.analysis.census.counting import census
from lifed.analysis.census.objects import Cycle, cycle_of, objects_in
from lifed.analysis.stepping import Work, stepped
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.engine.board import Board
from lifed.engine.cells import Cells, as_cells, as_set, bounds_of, check_listable
from lifed.engine.rules.two_state import TwoStateRule

Change = tuple[int, Board | Callable[[Board], Board]]  # at a generation: a whole board, or an edit

BUSY = 0, 1  # the progress of work whose caller counts it in time
_LONGEST_SIDE, _LONGEST_PERIOD = 64, 128  # of an object
_MOST_TO_SETTLE = 100_000  # generations
_MOST_CELLS_IN_ASH = 100_000
_BESIDE = 2  # cells from an object at which it is still picked
_GAPS = 2, 4, 8, 1  # within an object; the last finds one that is close to something restless
_LOOKS = 128  # in one pass over a stretch of the past
_LONGEST_UPSET = 32  # generations for which an object may be disturbed, and still be the same one
_AROUND = as_cells(list(product((-1, 0, 1), repeat=2)))


class Sighting(NamedTuple):
    """An object that is in its first phase at some generation."""

    cycle: Cycle
    generation: int

    def at(self, generation: int) -> Cells:
        laps, phase = divmod(generation - self.generation, len(self.cycle.phases))
        return self.cycle.phases[phase] + as_cells([laps * way for way in self.cycle.displacement])

    def is_on(self, board: Board, generation: int) -> bool:
        own = self.at(generation)
        return stands_in(own, cells_near(board, own, 1))


class Film:
    """A board's past. The changes are in order, and the first is a whole board."""

    def __init__(self, changes: Sequence[Change], start: int) -> None:
        self.start = start
        self._changes = changes
        self._wholes = [(at, each) for at, each in changes if isinstance(each, Board)]
        self._generation, self._board = self._wholes[0]
        self._applied = 1

    def at(self, generation: int) -> Work[Board]:
        """After that generation's edits. It is quickest to ask for generations in order."""
        whole = self._wholes[bisect_right(self._wholes, generation, key=_when) - 1]
        if not whole[0] <= self._generation <= generation:
            self._generation, self._board = whole
            self._applied = self._changes.index(whole) + 1
        end = bisect_right(self._changes, generation, key=_when)
        for at, change in self._changes[self._applied : end]:
            yield from self._go_to(at)
            self._board = change if isinstance(change, Board) else change(self._board)
        self._applied = end
        yield from self._go_to(generation)
        return self._board

    def _go_to(self, generation: int) -> Work[None]:
        self._board = yield from stepped(self._board, generation - self._generation, BUSY)
        self._generation = generation
        yield BUSY


def _when(change: Change) -> int:
    return change[0]


def rule_of(board: Board) -> TwoStateRule:
    """The board's rule. It raises unless objects can be followed on such a board."""
    rule, shape = board.rule, board.shape
    if not isinstance(rule, TwoStateRule) or not rule.is_isotropic or rule.fills_space:
        wanted = "two states, no B0, and eight neighbours that count alike in every direction"
        raise LifeError("unsupported", f"finding an origin needs {wanted}, unlike {rule.name}")
    is_plain = shape.is_bounded and shape.edge in ("dead", "infertile", "wrap") and not shape.shift
    if not is_plain and shape.edge != "unbounded":
        wanted = "the plane, a board with four edges, or a torus with no shift"
        raise LifeError("unsupported", f"finding an origin needs {wanted}")
    return rule


def stands_in(own: Cells, cells: Cells) -> bool:
    """Whether an object is among the cells, and touches no other."""
    near = cells[((cells >= own.min(axis=0) - 1) & (cells <= own.max(axis=0) + 1)).all(axis=1)]
    if len(near) < len(own):
        return False
    return as_set(near) & as_set((own[:, None] + _AROUND).reshape(-1, 2)) == as_set(own)


def cells_near(board: Board, cells: Cells, margin: int) -> Cells:
    """The live cells within a margin of some cells' bounds. A torus tiles the plane."""
    region, (rows, cols, *_) = (bounds_of(cells) or board.extent).grown(margin), board.shape
    shifts = [(0, 0)]
    if board.edge == "wrap":
        downs = range(region.top // rows * rows, region.bottom, rows)
        shifts = list(product(downs, range(region.left // cols * cols, region.right, cols)))
    parts = [
        (region.moved(-down, -across).overlap(board.extent), (down, across))
        for down, across in shifts
    ]
    found = [board.cells(part) + shift for part, shift in parts if part.area]
    return np.concatenate([as_cells([]), *found])


def pieces_of(cells: Cells, gap: int) -> Work[list[Cells]]:
    """Cells are in one piece if they are within `gap` of each other. The first cell's is first."""
    steps = list(product(range(-gap, gap + 1), repeat=2))
    unvisited, pieces = as_set(cells), []
    for first in map(tuple, cells.tolist()):
        if first in unvisited:
            piece = [first]
            unvisited.remove(first)
            for row, col in piece:
                near = {(row + down, col + across) for down, across in steps} & unvisited
                unvisited -= near
                piece += near
                yield BUSY
            pieces.append(as_cells(piece))
    return pieces


def _cycle_if_small(cells: Cells, rule: TwoStateRule) -> Cycle | None:
    is_small = np.ptp(cells, axis=0).max() < _LONGEST_SIDE
    return cycle_of(cells, rule, _LONGEST_PERIOD) if is_small else None


def _no_object(what: str) -> LifeError:
    size = f"up to {_LONGEST_SIDE} cells a side and period {_LONGEST_PERIOD}"
    kinds = "a still life, an oscillator or a spaceship"
    return LifeError("bad_request", f"{what} is not, on its own, {kinds} of {size}")


def object_at(board: Board, generation: int, cell: Cell) -> Work[Sighting]:
    """The object at or beside a cell. Nobody else may be stepping the board."""
    rule, place = rule_of(board), f"row {cell[0]}, column {cell[1]}"
    if not board.extent.holds(cell):
        raise LifeError("out_of_bounds", f"{place} is off the board")
    cells = cells_near(board, as_cells(cell), _LONGEST_SIDE)
    cells = cells[np.argsort(np.hypot(*(cells - cell).T), kind="stable")]
    if not len(cells) or abs(cells[0] - cell).max() > _BESIDE:
        raise LifeError("not_found", f"there is no object at or beside {place}")
    for gap in _GAPS:
        piece, *_ = yield from pieces_of(cells, gap)
        if cycle := _cycle_if_small(piece, rule):
            parts = [each.cells for each in objects_in(cycle, rule)]
            own = next((part for part in parts if as_set(cells[:1]) <= as_set(part)), piece)
            sighting = Sighting(_cycle_if_small(own, rule) or cycle, generation)
            # A side of a pulsar would be a blinker, were it alone.
            if sighting.is_on((yield from stepped(board, 2, BUSY)), generation + 2):
                return sighting
    raise _no_object(f"what is at {place}")


def object_in_ash(film: Film, part: Cells) -> Work[tuple[Sighting, int]]:
    """A part that the film has at some time, and an early generation that has it."""
    board = yield from film.at(0)
    rule = rule_of(board)
    if not len(part):
        raise LifeError("bad_request", "the part is empty")
    if not (cycle := _cycle_if_small(part, rule)):
        raise _no_object("the part")
    found = yield from census(board, _MOST_TO_SETTLE)
    end = found.searched if found.since is None else found.since
    ash = yield from film.at(end)
    if ash.population > _MOST_CELLS_IN_ASH:
        raise LifeError("too_big", f"the ash is over the limit of {_MOST_CELLS_IN_ASH:,} cells")
    check_listable(ash.population)
    for generation in sorted(_arrivals(cycle, ash.cells(), end)):
        sighting, seen = Sighting(cycle, generation), min(generation, end)
        yield BUSY
        if (
            seen >= 0
            and sighting.is_on(ash, end)
            and sighting.is_on((yield from film.at(seen)), seen)
        ):
            return sighting, seen
    raise LifeError("not_found", "the pattern's ash does not have that part in that place")


def _arrivals(cycle: Cycle, ash: Cells, end: int) -> list[int]:
    """When the cycle would be in its first phase and place, were a cell of the ash its first."""
    period, way = len(cycle.phases), as_cells(cycle.displacement)[0]
    if not way.any():
        return list(range(end, end + period))
    axis, found = abs(way).argmax(), []
    for phase, cells in enumerate(cycle.phases):
        offsets = cells[0] - ash
        laps = offsets[:, axis] // way[axis]
        on_the_way = laps[(laps[:, None] * way == offsets).all(axis=1)]
        found += [end + count * period - phase for count in on_the_way.tolist()]
    return found


def birth_of(sighting: Sighting, film: Film, seen: int) -> Work[int]:
    """The generation since which the object has been there, up to one at which it is `seen`."""
    while True:
        low = film.start - 1
        while seen - low > 1:
            looks = range(low + 1, seen, -(-(seen - low) // _LOOKS))
            present = yield from _times_seen(sighting, film, looks)
            low = max(set(looks) - set(present), default=low)
            seen = min((each for each in present if each > low), default=seen)
        looks = range(max(film.start, seen - _LONGEST_UPSET), seen)
        if not (present := (yield from _times_seen(sighting, film, looks))):
            return seen
        seen = present[0]


def _times_seen(sighting: Sighting, film: Film, generations: range) -> Work[list[int]]:
    found = []
    for generation in generations:
        if sighting.is_on((yield from film.at(generation)), generation):
            found.append(generation)
    return found
