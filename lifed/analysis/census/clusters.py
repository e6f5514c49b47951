"""Watching a board for some generations, to find its clusters and how each one repeats.

The *envelope* is every cell that lives at some time in those generations. A place is a *trace* if
it is in the envelope, or has enough neighbours there for a birth. Cells that touch the same trace
are one *cluster*. No cluster has affected another, so one that came round again, perhaps elsewhere,
would go on repeating alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product, starmap

import numpy as np

from lifed.analysis.census.numbering import Numbers, numbered, pieces_of
from lifed.analysis.census.objects import Cycle, cycle_of
from lifed.analysis.stepping import Work
from lifed.base.budget import current_budget
from lifed.base.geometry import Cell, Shape
from lifed.engine.board import Progress
from lifed.engine.cells import Cells, as_cells, as_set, bounds_of, in_reading_order, inside
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.seams import cell_at, seams_of

_AROUND = tuple(product((-1, 0, 1), repeat=2))
_RIM = 2  # an edge can affect the cells within so many rows or columns of it
_BYTES_AN_ENVELOPE_CELL = 800
_CLUSTERS_A_SLICE = 2**9
_MOST_UNWRAPPED = 2**14  # cells of an envelope; a larger one across a seam is not looked into
MOST_DRAWN = 2**24  # cells in the bitmaps of all of one cluster's phases


@dataclass
class Clusters:
    """The clusters that have one shape and phase. One census owns it."""

    cycle: Cycle  # its cells count from an anchor
    needs_edge: bool = False  # on the plane it would not repeat like this
    anchors: list[Cell] = field(default_factory=list)

    def phase_at(self, age: int) -> Cells:
        """The cells so many generations after the first phase, or before it."""
        laps, phase = divmod(age, len(self.cycle.phases))
        return self.cycle.phases[phase] + laps * as_cells(self.cycle.displacement)

    def cells_at(self, age: int, some: slice = slice(None)) -> Cells:
        return (as_cells(self.anchors[some])[:, None] + self.phase_at(age)).reshape(-1, 2)


def on_board(places: Cells, shape: Shape) -> Cells:
    """The cells that some places stand for, where they lie beyond a joined edge."""
    if not shape.joins_edges:
        return places
    from lifed.engine.states.margins import bring_on_board  # numba loads when it is needed

    cells = places.copy()
    bring_on_board(seams_of(shape), cells)
    return cells


def drawn_size(cycle: Cycle) -> int:
    bounds = bounds_of(np.concatenate(cycle.phases))
    return bounds.area * len(cycle.phases) if bounds else 0


def clusters_in(
    phases: list[Cells], lead: int, rule: TwoStateRule, shape: Shape, progress: Progress
) -> Work[list[Clusters] | None]:
    """The clusters at `phases[lead]`, or None unless each repeats within the later phases.

    The lead lets a spark's trace join that of its maker.
    """
    starts = np.cumsum([0, *map(len, phases)]).tolist()
    if not starts[-1]:
        return []
    spans = list(starmap(slice, pairwise(starts)))
    everything = np.empty((2, starts[-1]), np.int64).T
    for span, cells in zip(spans, phases, strict=True):
        everything[span] = cells
        yield progress
    numbers, firsts = yield from numbered(everything, progress)
    envelope = everything[firsts]
    labels = yield from _labels(envelope, rule, shape, progress)
    watched = []
    for span, cells in zip(spans[lead:], phases[lead:], strict=True):
        watched.append(_Sorted(cells, labels[numbers[span]]))
        yield progress
    whole = _Sorted(envelope, labels)
    yield progress
    at_rim = set(labels[~inside(envelope, shape.extent.grown(-_RIM))].tolist())
    found: dict[bytes | int, Clusters] = {}
    for index, label in enumerate(watched[0].labels()):
        if not index % _CLUSTERS_A_SLICE:
            yield progress
        cells = watched[0].of(label)
        history = (phase.of(label) for phase in watched)
        key = label if label in at_rim else (cells - cells[0]).tobytes()
        if key not in found:
            if label in at_rim:
                clusters = _at_rim(list(history), whole.of(label), rule, shape)
                yield progress
            else:
                cycle = _cycle_in(each - cells[0] for each in history)
                clusters = Clusters(cycle) if cycle else None
            if not clusters:
                return None
            found[key] = clusters
        found[key].anchors.append((0, 0) if label in at_rim else tuple(cells[0].tolist()))
    return list(found.values())


class _Sorted:
    """Some cells, arranged so that those of one cluster are quick to take out."""

    def __init__(self, cells: Cells, labels: Numbers) -> None:
        order = np.argsort(labels, kind="stable")
        self._cells, self._labels = cells[order], labels[order]

    def labels(self) -> list[int]:
        found: list[int] = self._labels[np.diff(self._labels, prepend=-1) > 0].tolist()
        return found

    def of(self, label: int) -> Cells:
        start, stop = self._labels.searchsorted((label, label + 1))
        return self._cells[start:stop]


def _labels(envelope: Cells, rule: TwoStateRule, shape: Shape, progress: Progress) -> Work[Numbers]:
    """For each cell of the envelope, a number that it shares with the rest of its cluster."""
    current_budget().claim("envelope", len(envelope) * _BYTES_AN_ENVELOPE_CELL)
    links = yield from _links(envelope, rule, shape, progress)
    labels = np.arange(len(envelope))
    while links:
        for ends in links:
            np.minimum.at(labels, ends.max(axis=0), ends.min(axis=0))
            yield progress
        while not np.array_equal(labels, roots := labels[labels]):
            labels = roots
            yield progress
        for place, ends in enumerate(links):
            ends = labels[ends]
            links[place] = ends[:, ends[0] != ends[1]]
            yield progress
        links = [ends for ends in links if ends.size]
    return labels


def _links(
    envelope: Cells, rule: TwoStateRule, shape: Shape, progress: Progress
) -> Work[list[Numbers]]:
    """Pairs of the envelope's cells that touch the same trace, as arrays of two rows."""
    size = len(_AROUND)
    around = np.empty((len(envelope), size, 2), np.int64)
    for piece in pieces_of(len(envelope), size):
        near = (envelope[piece, None] + as_cells(_AROUND)).reshape(-1, 2)
        around[piece] = on_board(near, shape).reshape(-1, size, 2)
        yield progress
    places, indices = yield from numbered(around.reshape(-1, 2), progress)
    is_trace = np.bincount(places) >= min((each.bit_count() for each in rule.born), default=9)
    is_trace[places[_AROUND.index((0, 0)) :: size]] = True
    links = []
    for piece in pieces_of(len(places)):
        yield progress
        touching = np.flatnonzero(is_trace[places[piece]]) + piece.start
        links.append(np.stack((touching, indices[places[touching]])) // size)
    return links


def _cycle_in(history: Iterator[Cells], may_move: bool = True) -> Cycle | None:
    first = next(history)
    phases = [first]
    for cells in history:
        if len(cells) == len(first):
            moved = cells[0] - first[0]
            if (may_move or not moved.any()) and np.array_equal(cells, first + moved):
                return Cycle(phases, (int(moved[0]), int(moved[1])))
        phases.append(cells)
    return None


def _at_rim(
    history: list[Cells], envelope: Cells, rule: TwoStateRule, shape: Shape
) -> Clusters | None:
    """A cluster by an edge is an ordinary one only if it does the same on the plane."""
    whole = _unwrapped(history, envelope, shape) if shape.joins_edges else history
    cycle = _cycle_in(iter(whole)) if whole else None
    if cycle and drawn_size(cycle) <= MOST_DRAWN:
        alone = cycle_of(cycle.phases[0], rule, len(cycle.phases))
        if alone and _is_same(alone, cycle):
            return Clusters(cycle)
    in_place = _cycle_in(iter(history), may_move=False)
    return Clusters(in_place, needs_edge=True) if in_place else None


def _is_same(one: Cycle, other: Cycle) -> bool:
    if (len(one.phases), one.displacement) != (len(other.phases), other.displacement):
        return False
    return all(map(np.array_equal, one.phases, other.phases))


def unwrapped(envelope: Cells, shape: Shape, reach: int = 1) -> dict[Cell, Cell] | None:
    """A place for each cell that leaves no cluster cut by a seam, unless one goes all round."""
    if len(envelope) * reach * reach > _MOST_UNWRAPPED:
        return None
    seams, members = seams_of(shape), as_set(envelope)
    places: dict[Cell, Cell] = {}
    near = range(-2 * reach, 2 * reach + 1)
    for start in sorted(members):
        waiting = [] if start in places else [places.setdefault(start, start)]
        while waiting:
            row, col = waiting.pop()
            for place in ((row + down, col + across) for down, across in product(near, near)):
                cell = cell_at(seams, *place)
                if cell in members and cell not in places:
                    places[cell] = place
                    waiting.append(place)
                elif places.get(cell, place) != place:
                    return None
    return places


def _unwrapped(history: list[Cells], envelope: Cells, shape: Shape) -> list[Cells] | None:
    places = unwrapped(envelope, shape)
    if not places:
        return None
    return [
        in_reading_order(as_cells([places[row, col] for row, col in cells.tolist()]))
        for cells in history
    ]
