"""A census: a board is run until it has provably settled, and its objects are counted.

At ages that double, the board is surveyed. It has settled if every cluster repeats alone
(`clusters.py`) and no two will ever meet (`paths.py`). The clusters are then run backwards, to
find the first age at which the board consisted of them.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lifed.analysis.census.clusters import MOST_DRAWN, Clusters, clusters_in, drawn_size, on_board
from lifed.analysis.census.names import HELD_BY_EDGE, name_of
from lifed.analysis.census.numbering import pieces_of
from lifed.analysis.census.objects import Cycle, code_of, cycle_of, objects_in
from lifed.analysis.census.paths import stay_apart
from lifed.analysis.sources import source_of
from lifed.analysis.stepping import Work, first_age, stepped, without_colours, without_marks
from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Region, Shape
from lifed.engine.board import COPIES_AT_ONCE, Board, Progress
from lifed.engine.cells import Cells, as_cells, bounds_of, in_reading_order
from lifed.engine.rules.history import HistoryRule
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.two_state import TwoStateRule

MOST_PLACES = 100  # that are given for one kind of object

_FIRST_STRIDE = 128
_KEPT_BOARDS = 2  # from the last checkpoints, to bisect from
_USUAL_PERIOD = 120  # a multiple of the period of nearly all ash
_SHORTEST_WINDOW, _USUAL_WINDOW = 4, 128  # in generations
_LARGE, _HUGE = 10_000, 50_000  # a methuselah from a small seed stays far below these populations
_METHUSELAH_GROWTH = 256  # nor does a field of them often grow by more than this factor
_PATIENCE, _PATIENCE_WITH_A_FIELD = 30, 1000  # in slices
# Surveys are paid for in listed cells.
_CELLS_A_PHASE = 2000  # listing even an empty board costs as much
_CELLS_A_SLICE = 20_000  # earned by each slice of stepping
_MOST_CELLS_A_SURVEY = 2**22
_BYTES_A_SURVEYED_CELL = 120
_MOST_SEPARATED_CELLS = 2**15  # over all of a cluster's phases
_MOST_REMEMBERED_CELLS = 2**8  # likewise


class CensusLine(NamedTuple):
    """One kind of object in a census."""

    apgcode: str
    name: str | None
    count: int  # type: ignore[assignment]  # it hides a tuple's method
    places: list[Region]  # at `since`; a box across a torus's seam hangs over the far edge


class Census(NamedTuple):
    """What a board settles into. Generations count from that board's."""

    kind: str  # settled, growing (which is proved) or unknown
    searched: int
    since: int | None
    objects: list[CensusLine]  # the commonest first; there are none unless it has settled


class Ash(NamedTuple):
    """The clusters of a board that has settled, as they are at some age."""

    age: int
    clusters: list[Clusters]

    def makes_up(self, board: Board, age: int) -> Work[bool]:
        """Whether the board, at this age, is these clusters and nothing else."""
        offset = age - self.age
        population = sum(len(each.phase_at(offset)) * len(each.anchors) for each in self.clusters)
        if population != board.population or not population:
            return population == board.population
        parts = []
        for each in self.clusters:
            for some in pieces_of(len(each.anchors), len(each.cycle.phases[0])):
                parts.append(each.cells_at(offset, some))
                yield age, self.age
        cells = in_reading_order(on_board(np.concatenate(parts), board.shape))
        yield age, self.age
        return np.array_equal(cells, board.cells())


class Settling(NamedTuple):
    """How far a board was run, and what it was by then."""

    kind: str  # as in a census
    searched: int
    ash: Ash | None = None
    boards: tuple[tuple[int, Board], ...] = ()  # some from before it was seen to settle, by age


def census(board: Board, limit: int) -> Work[Census]:
    """Yields its progress after each slice of work. Nobody else may be stepping the board."""
    board, rule = yield from countable(board, (0, limit))
    kind, age, ash, boards = yield from settle(board, rule, limit)
    if not ash:
        return Census(kind, age, None, [])
    since = yield from settled_since(ash, ash.age, boards, (age, limit))
    if since > limit:  # a survey looks ahead
        return Census("unknown", limit, None, [])
    objects = yield from _counted(ash, since, rule, board.shape, (age, limit))
    return Census(kind, max(age, since), since, objects)


def countable(board: Board, progress: Progress) -> Work[tuple[Board, TwoStateRule]]:
    """The board without colours or marks, and its rule. One that has no apgcodes is refused."""
    board = without_colours(board)
    rule = _rule_with_codes(board.rule)
    board = yield from without_marks(board, progress)
    if isinstance(board.rule, HistoryRule):
        raise LifeError("unsupported", "a census cannot count objects among boundary cells")
    return board, rule


def settle(board: Board, rule: TwoStateRule, limit: int) -> Work[Settling]:
    start, age, effort = board, 0, 0.0
    kept: deque[tuple[int, Board]] = deque(maxlen=_KEPT_BOARDS)
    populations: dict[int, int] = {}
    while True:
        progress = age, limit
        populations[age] = board.population
        ash = yield from _survey(board, age, rule, age + effort * _CELLS_A_SLICE, progress)
        if not ash and age == limit:
            if (yield from source_of(start, limit, progress)):
                return Settling("growing", age)
            allowance = max(limit, _USUAL_WINDOW) * (board.population + _CELLS_A_PHASE)
            ash = yield from _survey(board, age, rule, allowance, progress)
        if ash:
            return Settling("settled", age, ash, ((0, start), *kept))
        if age == limit:
            return Settling("unknown", age)
        kept.append((age, board))
        checkpoint = min(max(2 * age, _FIRST_STRIDE), limit)
        while age < checkpoint:
            current_budget().claim("board", (COPIES_AT_ONCE + _KEPT_BOARDS) * board.nbytes)
            board, done, spent = board.advance(checkpoint - age)
            age, effort = age + done, effort + spent
            if not board.is_bounded and _is_exploding(populations, board.population, effort):
                source = yield from source_of(start, limit, (age, limit))
                return Settling("growing" if source else "unknown", age)
            yield age, limit


def _is_exploding(populations: dict[int, int], now: int, effort: float) -> bool:
    """Whether it is time to give up. The populations are by age, and the ages double."""
    recent = [*list(populations.values())[-3:], now]
    is_rising = all(earlier < later for earlier, later in pairwise(recent))
    is_rising &= now > max(_LARGE, 1.25 * recent[0])
    if now > _METHUSELAH_GROWTH * populations[0]:
        return now > _HUGE or (is_rising and effort > _PATIENCE)
    return is_rising and effort > _PATIENCE_WITH_A_FIELD


@lru_cache(16)
def _rule_with_codes(rule: Rule) -> TwoStateRule:
    base = rule.base if isinstance(rule, HistoryRule) else rule
    if isinstance(base, TwoStateRule) and base.is_isotropic and not base.fills_space:
        return base
    raise LifeError(
        "unsupported",
        f"{rule.name} has no apgcodes: naming objects needs a two-state rule of the eight nearest "
        "cells that is the same in every direction and has no B0",
    )


def _survey(
    board: Board, age: int, rule: TwoStateRule, allowance: float, progress: Progress
) -> Work[Ash | None]:
    """The board's ash, if windows that double within an allowance of cells show it settled."""
    cost = board.population + _CELLS_A_PHASE
    longest = int(min(allowance, _MOST_CELLS_A_SURVEY)) // cost
    if (yield from _looks_settled(board, progress)):
        longest = max(longest, min(_USUAL_WINDOW, max(_MOST_CELLS_A_SURVEY // cost, 16)))
    phases: list[Cells] = []
    window, listed, later = _SHORTEST_WINDOW, 0, board
    while window <= longest:
        lead = window // 2
        while len(phases) <= lead + window:
            listed += later.population
            if listed > 4 * (lead + window) * cost:  # it is exploding as we watch
                return None
            current_budget().claim("survey", listed * _BYTES_A_SURVEYED_CELL)
            phases.append(later.cells())
            later = yield from stepped(later, 1, progress)
        found = yield from clusters_in(phases, lead, rule, board.shape, progress)
        if found is not None:
            first = yield from stepped(board, lead, progress)
            if (yield from stay_apart(found, first, window, progress[1], progress)):
                return Ash(age + lead, found)
            if window >= _USUAL_WINDOW or all(len(each.cycle.phases) <= 4 for each in found):
                return None  # a longer window would show nothing new
        window *= 2
    return None


def _looks_settled(board: Board, progress: Progress) -> Work[bool]:
    population = board.population
    for _ in range(2):
        board = yield from stepped(board, _USUAL_PERIOD, progress)
        if board.population != population:
            return False
    return True


def settled_since(
    ash: Ash, settled: int, boards: Sequence[tuple[int, Board]], progress: Progress
) -> Work[int]:
    """The first age at which the board is its ash, as at `settled`. The boards are earlier."""
    for age, board in reversed(boards):
        if not (yield from ash.makes_up(board, age)):
            return (yield from first_age(board, range(age, settled), ash.makes_up, progress))[0]
        settled = age
    return settled


def _counted(
    ash: Ash, since: int, rule: TwoStateRule, shape: Shape, progress: Progress
) -> Work[list[CensusLine]]:
    counts: Counter[str] = Counter()
    places: defaultdict[str, list[Region]] = defaultdict(list)
    for clusters in ash.clusters:
        for code, cycle in objects_of(clusters, rule):
            counts[code] += len(clusters.anchors)
            cells = Clusters(cycle).phase_at(since - ash.age)
            anchors = as_cells(clusters.anchors[: MOST_PLACES - len(places[code])])
            places[code] += [_box(cells + anchor, shape) for anchor in anchors]
        yield progress
    lines = [
        CensusLine(
            code,
            name_of(code, rule),
            count,
            sorted(places[code], key=lambda box: (box.top, box.left)),
        )
        for code, count in counts.items()
    ]
    return sorted(lines, key=lambda line: (-line.count, line.apgcode))


def objects_of(clusters: Clusters, rule: TwoStateRule) -> list[tuple[str, Cycle]]:
    cycle = clusters.cycle
    if clusters.needs_edge:
        return [(HELD_BY_EDGE, cycle)]
    cells = sum(map(len, cycle.phases))
    if cells <= _MOST_REMEMBERED_CELLS:
        return _remembered_objects(cycle.phases[0].tobytes(), len(cycle.phases), rule)
    size = drawn_size(cycle)
    if cells > _MOST_SEPARATED_CELLS or size > MOST_DRAWN:
        return [(code_of(cycle), cycle)]
    current_budget().claim("objects", 16 * size + 200 * cells)
    return _separated(cycle, rule)


@lru_cache(2**10)
def _remembered_objects(cells: bytes, period: int, rule: TwoStateRule) -> list[tuple[str, Cycle]]:
    cycle = cycle_of(as_cells(np.frombuffer(cells, np.int64)), rule, period)
    assert cycle, "a survey has seen it repeat"
    return _separated(cycle, rule)


def _separated(cycle: Cycle, rule: TwoStateRule) -> list[tuple[str, Cycle]]:
    objects = objects_in(cycle, rule)
    if len(objects) == 1:
        return [(objects[0].apgcode, cycle)]
    period = len(cycle.phases)
    return [(code, cycle_of(cells, rule, period) or cycle) for code, cells in objects]


def _box(cells: Cells, shape: Shape) -> Region:
    is_torus = shape.edge == "wrap"
    box = bounds_of(cells if is_torus else on_board(cells, shape))
    assert box
    if not is_torus:
        return box
    top, left = on_board(as_cells([box.top, box.left]), shape)[0].tolist()
    return Region(top, left, box.rows, box.cols)
