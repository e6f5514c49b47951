"""Separating a cluster of cells that repeats into objects, and giving each its apgcode.

An *island* is a set of live cells that touch, within a generation or from one to the next. Islands
are separate objects wherever they run the same apart as together: a bi-block is two blocks, but the
halves of an aircraft carrier need each other.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.analysis.neighbours import PLACE_IN_BLOCK
from lifed.base.geometry import Cell
from lifed.engine.cells import Bitmap, Cells, as_cells, at_origin, in_reading_order
from lifed.engine.rules.two_state import COMPASS, TwoStateRule
from lifed.formats import apgcode

_STEPS = tuple(product((-1, 0, 1), repeat=3))  # to a generation, a row and a column that are near
_MOST_ISLANDS = 64  # a cluster with more is one object, unless every island is
_MOST_CELLS_TRIED = 2**25  # over all the ways to separate one cluster
_LEAST_CELLS_A_TRY = 2**12

Group = frozenset[int]  # of islands


class Cycle(NamedTuple):
    """One period of some cells on their own."""

    phases: list[Cells]  # each in reading order
    displacement: Cell


class AshObject(NamedTuple):
    """A still life, an oscillator or a spaceship."""

    apgcode: str
    cells: Cells  # where they are among their cluster's


@lru_cache(16)
def fates_under(rule: TwoStateRule) -> Bitmap:
    """Whether a cell lives next, by its arrangement, plus 256 if it is live. Callers share it."""
    return np.array([each in half for half in (rule.born, rule.stays) for each in range(256)])


def _stepped(bitmaps: Bitmap, rule: TwoStateRule) -> Bitmap:
    """The next generation of any number of bitmaps, each without its outermost cells."""
    rows, cols = bitmaps.shape[-2] - 2, bitmaps.shape[-1] - 2
    numbers = bitmaps.astype(np.uint16)
    codes = numbers[..., 1:-1, 1:-1] << 8
    for bit, way in enumerate(COMPASS):
        row, col = PLACE_IN_BLOCK[way]
        codes |= numbers[..., row : row + rows, col : col + cols] << bit
    return fates_under(rule).take(codes)


def _drawn(phases: list[Cells]) -> tuple[Bitmap, Cells]:
    """A bitmap of each, all with two empty cells around the same box; and where they begin."""
    together = np.concatenate(phases)
    corner = together.min(axis=0) - 2
    bitmaps = np.zeros((len(phases), *(together.max(axis=0) - corner + 3)), np.bool_)
    for bitmap, cells in zip(bitmaps, phases, strict=True):
        bitmap[tuple((cells - corner).T)] = True
    return bitmaps, corner


def cycle_of(cells: Cells, rule: TwoStateRule, longest: int) -> Cycle | None:
    """How some cells repeat on an empty plane, if they do within so many generations."""
    phases = [in_reading_order(cells)]
    while len(phases) <= longest and len(phases[-1]):
        [bitmap], corner = _drawn(phases[-1:])
        later = np.argwhere(_stepped(bitmap, rule)) + corner + 1
        if len(later) == len(cells) and np.array_equal(later - later[0], phases[0] - phases[0][0]):
            down, across = (later[0] - phases[0][0]).tolist()
            return Cycle(phases, (down, across))
        phases.append(later)
    return None


def code_of(cycle: Cycle) -> str:
    """What is too large for a code is `ov_`, as in apgsearch, with its kind and its number."""
    period = len(cycle.phases)
    if any(cycle.displacement):
        kind = f"q{period}"
    else:
        kind = f"p{period}" if period > 1 else f"s{len(cycle.phases[0])}"
    phases = [at_origin(cells) for cells in cycle.phases]
    if max(int(cells.max()) for cells in phases) >= apgcode.LONGEST_SIDE:
        return f"ov_{kind}"
    return apgcode.best(apgcode.code_of(f"x{kind}", cells) for cells in phases)


def objects_in(cycle: Cycle, rule: TwoStateRule) -> list[AshObject]:
    bitmaps, corner = _drawn([*cycle.phases, cycle.phases[0] + as_cells(cycle.displacement)])
    islands = _islands(bitmaps, cycle.displacement)
    groups = _separated(islands, rule)
    if len(groups) == 1:
        return [AshObject(code_of(cycle), cycle.phases[0])]
    parts = [np.argwhere(np.isin(islands[0], list(group))) + corner for group in groups]
    cycles = [cycle_of(cells, rule, len(cycle.phases)) for cells in parts]
    return [AshObject(code_of(each), each.phases[0]) for each in cycles if each]


def _islands(bitmaps: Bitmap, displacement: Cell) -> NDArray[np.int32]:
    """Each live cell's island, numbered from 1. The last bitmap is the first one, moved."""
    islands, count = np.zeros(bitmaps.shape, np.int32), 0
    last, (down, across) = len(bitmaps) - 1, displacement
    unvisited = set(map(tuple, np.argwhere(bitmaps).tolist()))
    for start in sorted(unvisited):
        count += start in unvisited
        waiting = unvisited & {start}
        while waiting:
            phase, row, col = cell = waiting.pop()
            unvisited.remove(cell)
            islands[cell] = count
            near = {(phase + step[0], row + step[1], col + step[2]) for step in _STEPS}
            near |= {
                (phase + last, row + down, col + across),
                (phase - last, row - down, col - across),
            }
            waiting |= near & unvisited
    return islands


def _separated(islands: NDArray[np.int32], rule: TwoStateRule) -> list[Group]:
    """The islands in as many groups as run alone, as far as a bounded search finds them."""
    whole = frozenset(range(1, int(islands.max()) + 1))
    most_tries = _MOST_CELLS_TRIED // max(islands.size, _LEAST_CELLS_A_TRY)
    tries = iter(range(most_tries))

    @cache
    def runs_alone(group: Group) -> bool:
        alone = np.isin(islands, list(group))
        return np.array_equal(_stepped(alone[:-1], rule), alone[1:, 1:-1, 1:-1])

    @cache
    def parts_of(group: Group) -> list[Group]:
        """None at all, if the group neither runs alone nor falls into parts that do."""
        for part, _ in zip(_smaller_halves(group), tries, strict=False):
            if runs_alone(part) and (others := parts_of(group - part)):
                return parts_of(part) + others
        return [group] if runs_alone(group) else []

    if len(whole) <= _MOST_ISLANDS:
        return parts_of(whole)
    singles = [frozenset([island]) for island in sorted(whole)]
    return singles if len(singles) <= most_tries and all(map(runs_alone, singles)) else [whole]


def _smaller_halves(group: Group) -> Iterator[Group]:
    for size in range(1, len(group) // 2 + 1):
        yield from map(frozenset, combinations(sorted(group), size))
