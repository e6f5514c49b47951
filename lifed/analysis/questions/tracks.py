"""What many small starts settle into, object by object.

An object's *track* is where, and in which phase, it would have been at generation 0 had it always
been there. So an object that a reaction leaves as it was has the same track before and after.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lifed.analysis.census.clusters import Clusters
from lifed.analysis.census.counting import Ash, objects_of, settle
from lifed.analysis.census.objects import Cycle, cycle_of
from lifed.analysis.stepping import Work
from lifed.base.budget import current_budget
from lifed.base.geometry import UNBOUNDED, Cell, Shape
from lifed.engine.board import Board, Progress
from lifed.engine.cells import Cells, as_cells, as_set, bounds_of, inside
from lifed.engine.rules.two_state import TwoStateRule

if TYPE_CHECKING:
    from lifed.engine.ash.settler import Settler

MOST_GENERATIONS = 20_000  # that a census runs a start for
_LARGEST_SOUP = 256  # rows or columns, for the search's engine
_ENGINE_BYTES = 2**24
_LONGEST_COMMON_PERIOD = 3  # too short for anything to be eaten in
_AROUND = tuple(product((-1, 0, 1), repeat=2))
_FIRST_STRIDE, _LONGEST_WITHIN_EDGES = 240, 3840  # in generations


@dataclass(frozen=True, eq=False)
class Kind:
    """An object in one orientation and phase. There is one instance for each."""

    apgcode: str
    cycle: Cycle  # its first cell is at 0, 0


Track = tuple[Kind, int, int]  # with the row and column of its first cell
Tracks = frozenset[Track]
NOTHING: Tracks = frozenset()


class Settled(NamedTuple):
    """What one start became."""

    tracks: Tracks
    age: int  # by which it was so


def ash_of(tracks: Tracks) -> Ash:
    anchors = defaultdict(list)
    for kind, row, col in tracks:
        anchors[kind].append((row, col))
    return Ash(0, [Clusters(kind.cycle, anchors=each) for kind, each in anchors.items()])


def codes_of(tracks: Tracks) -> tuple[str, ...]:
    return tuple(sorted([kind.apgcode for kind, _, _ in tracks]))


def census_of(tracks: Tracks) -> Counter[str]:
    return Counter(codes_of(tracks))


def holds(tracks: Tracks, part: Tracks) -> bool:
    """Whether the part is there: as it was, or within an oscillator, as a gun's eater is.

    In an oscillator it must come round, touching nothing, at some time in each period.
    """
    if part <= tracks:
        return True
    for track in tracks:
        phases, displacement = track[0].cycle
        if len(phases) > _LONGEST_COMMON_PERIOD and not any(displacement):
            for age in range(len(phases)):
                sought, cells = _cells_at(part - tracks, age), _cells_at(frozenset([track]), age)
                near = {(row + down, col + over) for row, col in sought for down, over in _AROUND}
                if cells & near == sought:
                    return True
    return False


def _cells_at(tracks: Tracks, age: int) -> set[Cell]:
    cells = set()
    for kind, top, left in tracks:
        phases, (down, across) = kind.cycle
        laps, phase = divmod(age, len(phases))
        top, left = top + laps * down, left + laps * across
        cells |= {(top + row, left + col) for row, col in phases[phase].tolist()}
    return cells


class _End(NamedTuple):
    """A board that repeats every second generation."""

    age: int  # which is even
    phases: tuple[Cells, Cells]


def _at_period_two(board: Board) -> _End | None:
    age = 0
    while age < _LONGEST_WITHIN_EDGES:
        stride = max(age, _FIRST_STRIDE)
        board, age = board.after(stride), age + stride
        following = board.after(1)
        if following.after(1).has_same_cells(board):
            return _End(age, (board.cells(), following.cells()))
    return None


def _make_up(tracks: Tracks, phases: tuple[Cells, Cells], shape: Shape) -> bool:
    """On the plane, an object that a seam cuts could pass for two."""
    if shape.joins_edges and not inside(np.concatenate(phases), shape.extent.grown(-1)).all():
        return False
    if any(len(kind.cycle.phases) > 2 or any(kind.cycle.displacement) for kind, _, _ in tracks):
        return False
    return all(_cells_at(tracks, age) == as_set(cells) for age, cells in enumerate(phases))


def moved(tracks: Tracks, down: int, across: int, shape: Shape) -> Tracks:
    """On a torus, a spaceship's track is the same after each lap."""
    if shape.edge != "wrap" or shape.shift:
        return frozenset((kind, row + down, col + across) for kind, row, col in tracks)
    return frozenset(
        (kind, _round(row + down, shape.rows), _round(col + across, shape.cols))
        for kind, row, col in tracks
    )


def _round(place: int, side: int) -> int:
    return place % side if side else place


class Tracker:
    """Settles starts under one rule. Tracks can be compared only if one tracker gave them."""

    def __init__(self, rule: TwoStateRule) -> None:
        self._rule = rule
        self._kinds: dict[bytes, Kind] = {}
        self._cycles: dict[int, Cycle] = {}  # by the engine's key for a cluster
        self._rewound: dict[tuple[int, int], list[Track]] = {}  # by that key, and the phase
        self._settler: Settler | None = None

    def by_census(self, board: Board, progress: Progress) -> Work[Settled | None]:
        """On any board, in some milliseconds."""
        work = settle(board, self._rule, MOST_GENERATIONS)
        try:
            while next(work):
                yield progress
        except StopIteration as end:
            ash: Ash | None = end.value.ash
        if not ash:
            return None
        tracks = frozenset(
            (kind, row + top, col + left)
            for clusters in ash.clusters
            for kind, row, col in self._tracks_in(clusters, ash.age)
            for top, left in clusters.anchors
        )
        return Settled(moved(tracks, 0, 0, board.shape), ash.age)

    def quickly(self, starts: list[Cells], empty: Board) -> list[Settled | None]:
        """What the search's engine can do of these. The rest are None.

        It knows no edges, so within those it is given only ash of period 2 that needs none.
        """
        if empty.shape == UNBOUNDED:
            return self._on_plane(starts)
        if not empty.is_bounded or empty.extent.area > _LARGEST_SOUP**2:
            return [None] * len(starts)
        ends = [_at_period_two(empty.with_cells(cells)) for cells in starts]
        ashes = self._on_plane([end.phases[0] if end else as_cells([]) for end in ends])
        return [
            Settled(moved(ash.tracks, 0, 0, empty.shape), end.age)
            if end and ash and _make_up(ash.tracks, end.phases, empty.shape)
            else None
            for end, ash in zip(ends, ashes, strict=True)
        ]

    def _on_plane(self, starts: list[Cells]) -> list[Settled | None]:
        found: list[Settled | None] = [None] * len(starts)
        everything = np.concatenate(starts)
        box = bounds_of(everything)
        if not box:
            return [Settled(NOTHING, 0)] * len(starts)
        has_few_parents = any(each.bit_count() < 2 for each in self._rule.born)
        if has_few_parents or max(box.rows, box.cols) > _LARGEST_SOUP:
            return found
        from lifed.engine.ash import settler, settling  # numba loads when it is needed

        soups = np.zeros((len(starts), box.rows, box.cols), np.bool_)
        owners = np.repeat(np.arange(len(starts)), list(map(len, starts)))
        soups[owners, *(everything - (box.top, box.left)).T] = True
        current_budget().claim("engine", _ENGINE_BYTES + soups.nbytes)
        self._settler = self._settler or settler.Settler(self._rule)
        settlement = self._settler.settle(soups)
        fates, ages, ends, clusters, *_ = settlement
        firsts = settlement.first_cells()
        tracks: list[list[Track]] = []
        for index, (key, age, row, col) in enumerate(
            zip(
                clusters["key"].tolist(),
                (clusters["generation"] + clusters["span"]).tolist(),
                *(firsts + as_cells([box.top, box.left])).T.tolist(),
                strict=True,
            )
        ):
            if key not in self._cycles:
                cells = settlement.cells_of(clusters[index]) - firsts[index]
                cycle = cycle_of(cells, self._rule, clusters["span"][index])
                assert cycle, "a survey has seen it repeat"
                self._cycles[key] = cycle
            tracks.append(self._tracks_at(key, age, row, col))
        for number in np.flatnonzero(fates == settling.SETTLED).tolist():
            own_tracks = tracks[ends[number - 1] if number else 0 : ends[number]]
            found[number] = Settled(frozenset().union(*own_tracks), int(ages[number]))
        return found

    def _tracks_at(self, key: int, age: int, row: int, col: int) -> list[Track]:
        cycle = self._cycles[key]
        laps, phase = divmod(age, len(cycle.phases))
        if (key, phase) not in self._rewound:
            self._rewound[key, phase] = self._tracks_in(Clusters(cycle), phase)
        row, col = row - laps * cycle.displacement[0], col - laps * cycle.displacement[1]
        return [(kind, row + down, col + over) for kind, down, over in self._rewound[key, phase]]

    def _tracks_in(self, clusters: Clusters, age: int) -> list[Track]:
        """Of one cluster that has this age, and its anchor at 0, 0."""
        tracks = []
        for apgcode, cycle in objects_of(clusters, self._rule):
            alone = Clusters(cycle)
            first = alone.phase_at(-age)[0]
            phases = [alone.phase_at(each - age) - first for each in range(len(cycle.phases))]
            kind = Kind(apgcode, Cycle(list(map(as_cells, phases)), cycle.displacement))
            kind = self._kinds.setdefault(apgcode.encode() + phases[0].tobytes(), kind)
            tracks.append((kind, int(first[0]), int(first[1])))
        return tracks
