"""Running soups until they have settled, and listing their clusters.

A steady population only suggests that a soup has settled; a survey then proves it. Spaceships that
are clear of everything and flying away are listed early, and taken off the field. If anything then
comes near one of those, the soup is run again, and they must get further away first. It is
undecided if that does not help, or if it outgrows the field.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Cell
from lifed.engine.ash.field import (
    BANDS,
    CELLS,
    TILES,
    Box,
    Field,
    box_of,
    clear,
    count_tiles,
    flip_cells,
    without_lowest,
)
from lifed.engine.ash.passes import WATCH, run_passes
from lifed.engine.ash.paths import CLUSTER, Cluster, box_at, may_meet, moves, stays_clear
from lifed.engine.ash.survey import FAILED, MOST_CLUSTERS, MOST_TRACES, Survey, outside, take_survey
from lifed.engine.ash.tile import SIDE, SPAN
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.jit import helper, kernel
from lifed.engine.kernels.lanes import zeros_below

SETTLED, EXPLODED, UNDECIDED, _RUNNING = range(4)  # what became of a soup
MOST_CELLS = 20_000  # a soup with more has exploded

_SAMPLE = 12  # generations from one count of the population to the next
_FEW_SAMPLES, _SAMPLES_KEPT = 32, 128  # in which a short period, and a long one, is looked for
_MOST_SAMPLES = 2**13
_SAMPLES_A_SWEEP = 8  # from one look for escaping spaceships to the next
_LARGEST_SHIP = 22  # a tile with more cells is not worth such a look
_MARGINS = (1, 3, 6, 10)  # in each run: tiles around the ash from which no spaceship is taken
_MOST_ESCAPES = 256
_NO_TILES = (0, 0, 0, 0)
_CLUSTERS, _CELLS = range(2)


class Ash(NamedTuple):
    """The clusters of some soups, one soup after another."""

    clusters: NDArray[Any]
    cells: NDArray[np.int64]  # places, as in a survey
    used: NDArray[np.int64]  # how many of each
    history: NDArray[np.int64]  # the present soup's latest populations, in a ring


def empty_ash() -> Ash:
    clusters, cells = np.zeros(8 * MOST_CLUSTERS, CLUSTER), np.zeros(5 * MOST_TRACES, np.int64)
    return Ash(clusters, cells, np.zeros(2, np.int64), np.zeros(_SAMPLES_KEPT, np.int64))


@helper
def _has_room(ash: Ash, surveys: int) -> bool:
    clusters, cells = (
        ash.used[_CLUSTERS] + surveys * MOST_CLUSTERS,
        ash.used[_CELLS] + surveys * MOST_TRACES,
    )
    return bool(clusters <= len(ash.clusters) and cells <= len(ash.cells))


@helper
def _keep(ash: Ash, survey: Survey, cluster: Cluster) -> None:
    number, first = ash.used[_CLUSTERS], ash.used[_CELLS]
    ash.clusters[number] = cluster
    ash.clusters[number].first = first
    for cell in range(cluster.count):
        ash.cells[first + cell] = survey.cells[cluster.first + cell]
    ash.used[_CLUSTERS], ash.used[_CELLS] = number + 1, first + cluster.count


@helper
def _place(field: Field, soup: NDArray[np.bool_], top: int, left: int) -> None:
    rows, cols = soup.shape
    for tile in range(left // SIDE, (left + cols - 1) // SIDE + 1):
        offset = left - tile * SIDE
        for row in range(rows):
            bits = 0
            for col in range(max(-offset, 0), min(SIDE - offset, cols)):
                bits |= soup[row, col] << col + offset
            flip_cells(field, 0, top + row, tile, bits)


@helper
def _core(field: Field, generation: int) -> Box:
    """The box of the tiles that hold ash, or too much to be a spaceship."""
    rows, core_rows, core_cols = field.used[TILES], 0, 0
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols = field.occupied[row]
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            is_still = field.counted_at[row, col] != generation
            is_core = is_still | (field.populations[row, col] > _LARGEST_SHIP)
            core_rows, core_cols = core_rows | is_core << row, core_cols | is_core << col
    return box_of(core_rows, core_cols) if core_rows else _NO_TILES


@helper
def _is_past(ship: Cluster, generation: int, box: Box) -> bool:
    """Whether it is clear of a box of cells, on a side that it is flying away from."""
    top, left, bottom, right = box_at(ship, generation)
    is_above, is_below = ship.down < 0 and bottom + 2 < box[0], ship.down > 0 and top - 2 > box[2]
    is_left, is_right = (
        ship.across < 0 and right + 2 < box[1],
        ship.across > 0 and left - 2 > box[3],
    )
    return is_above or is_below or is_left or is_right


@helper
def _in_cells(tiles: Box) -> Box:
    return tiles[0] * SIDE, tiles[1] * SIDE, tiles[2] * SIDE, tiles[3] * SIDE


@helper
def _may_meet_any(ship: Cluster, others: NDArray[Any]) -> bool:
    for number in range(len(others)):
        if others[number].repeats and may_meet(ship, others[number]):
            return True
    return False


@helper
def _flip(field: Field, survey: Survey, ship: Cluster, generation: int) -> None:
    """Take it off the field, or put it back."""
    ship.is_off = not ship.is_off
    for place in survey.cells[ship.first : ship.first + ship.count]:
        col = place % CELLS
        flip_cells(field, generation, place // CELLS, col // SIDE, 1 << col % SIDE)


@helper
def _put_back_crowded(field: Field, survey: Survey, ships: NDArray[Any], generation: int) -> None:
    """Spaceships that fly close together must leave the field together."""
    number = 0
    while number < len(ships):
        ship, number = ships[number], number + 1
        if ship.is_off and not stays_clear(ship, field, generation, WATCH + SPAN):
            _flip(field, survey, ship, generation)
            number = 0


@kernel
def _sweep(
    circuit: Circuit,
    field: Field,
    survey: Survey,
    ash: Ash,
    first: int,
    generation: int,
    margin: int,
) -> int:
    """Take escaping spaceships off the field. It gives the generations that this took, or FAILED.

    The soup's clusters in the ash begin at `first`, and so far all are such spaceships.
    """
    core, escaped = _core(field, generation), ash.clusters[first : ash.used[_CLUSTERS]]
    if core == _NO_TILES:
        return 0
    near = (
        core[0] - margin,
        max(core[1] - margin, 0),
        core[2] + margin,
        min(core[3] + margin, TILES - 1),
    )
    has_outliers = False
    for row in range(TILES):
        has_outliers |= field.occupied[row] & outside(near, row) != 0
    if not has_outliers:
        return 0
    # A glider needs no lead. Every other sweep has one, for the spaceships that throw off sparks.
    lead = generation // (_SAMPLE * _SAMPLES_A_SWEEP) % 2 * SPAN
    count = take_survey(circuit, field, survey, escaped, generation, lead, SPAN, near)
    if count == FAILED or len(escaped) + count > _MOST_ESCAPES or not _has_room(ash, 2):
        return FAILED
    clusters, now = survey.clusters[:count], generation + lead + SPAN
    top, left, bottom, right = _in_cells(near)
    for number in range(count):
        cluster = clusters[number]
        if not (cluster.repeats and moves(cluster)):
            top, bottom = min(top, cluster.top - SIDE), max(bottom, cluster.bottom + SIDE)
            left, right = min(left, cluster.left - SIDE), max(right, cluster.right + SIDE)
    for number in range(count):
        ship = clusters[number]
        is_away = ship.repeats and _is_past(ship, now, (top, left, bottom, right))
        if is_away and not _may_meet_any(ship, clusters):
            _flip(field, survey, ship, now)
    _put_back_crowded(field, survey, clusters, now)
    for number in range(count):
        if clusters[number].is_off:
            if _may_meet_any(clusters[number], escaped):
                return FAILED
            _keep(ash, survey, clusters[number])
    return lead + SPAN


@kernel
def _verdict(survey: Survey, count: int, ash: Ash, first: int) -> int:
    """What a survey of the whole field shows. If the soup has settled, its clusters are kept."""
    if count == FAILED:
        return UNDECIDED
    clusters = survey.clusters[:count]
    for number in range(count):
        cluster = clusters[number]
        if not cluster.repeats or (moves(cluster) and _may_meet_any(cluster, clusters)):
            return _RUNNING
    for number in range(first, ash.used[_CLUSTERS]):
        if _may_meet_any(ash.clusters[number], clusters):
            return UNDECIDED
    for number in range(count):
        _keep(ash, survey, clusters[number])
    return SETTLED


@helper
def _period_in(history: NDArray[np.int64]) -> int:
    """The least number of samples after which all of these repeat, if up to half of them; or 0."""
    for period in range(1, len(history) // 2):
        sample = period
        while sample < len(history) and history[sample] == history[sample - period]:
            sample += 1
        if sample == len(history):
            return period
    return 0


@helper
def _survey_due(field: Field, ash: Ash, sample: int, steady: int) -> int:
    """The span of the survey that is worth taking now, or 0. Longer ones are taken seldom."""
    if not field.awake[BANDS] or steady == 2:
        return SPAN
    end = sample % _SAMPLES_KEPT + 1
    if end % _FEW_SAMPLES == 0:
        start = 0 if end == _SAMPLES_KEPT else end - _FEW_SAMPLES
        # An oscillator that turns or flips repeats its population 2 or 4 times in a period.
        turns = (2, 4, 1, 4)[end % _SAMPLES_KEPT // _FEW_SAMPLES]
        return _SAMPLE * _period_in(ash.history[start:end]) * turns
    return _SAMPLE if steady > 2 and not without_lowest(steady) else 0


@helper
def _settle(
    circuit: Circuit, field: Field, survey: Survey, ash: Ash, margin: int
) -> tuple[int, int]:
    """A soup's fate, and the generation at which that was known."""
    first = ash.used[_CLUSTERS]
    generation = population = steady = 0
    for sample in range(_MOST_SAMPLES):
        span = _SAMPLE - generation % _SAMPLE  # a survey may have gone part way
        escaped = ash.clusters[first : ash.used[_CLUSTERS]]
        if not run_passes(circuit, field, escaped, generation, span):
            return UNDECIDED, generation
        generation += span
        change = count_tiles(field, generation)
        population, steady = population + change, 0 if change else steady + 1
        ash.history[sample % _SAMPLES_KEPT] = population
        if population > MOST_CELLS:
            return EXPLODED, generation
        span = _survey_due(field, ash, sample, steady)
        if span:
            lead = _SAMPLE if span > SPAN else 0
            count = take_survey(circuit, field, survey, escaped, generation, lead, span, _NO_TILES)
            generation += lead + span
            verdict = _verdict(survey, count, ash, first)
            if verdict != _RUNNING:
                return verdict, generation
        elif sample % _SAMPLES_A_SWEEP == _SAMPLES_A_SWEEP - 1:
            taken = _sweep(circuit, field, survey, ash, first, generation, margin)
            if taken == FAILED:
                return UNDECIDED, generation
            generation += taken
    return UNDECIDED, generation


@kernel
def settle_soups(
    circuit: Circuit,
    field: Field,
    survey: Survey,
    ash: Ash,
    soups: NDArray[np.bool_],
    corner: Cell,
    fates: NDArray[np.int64],
    ends: NDArray[np.int64],
    ages: NDArray[np.int64],
) -> int:
    """Run as many soups as the ash has room for, each from this corner, and say how many.

    Each gets its fate, the end of its clusters in the ash, and the age at which it was left.
    Only one that has settled has any clusters.
    """
    ash.used[_CLUSTERS] = ash.used[_CELLS] = 0
    for number in range(len(soups)):
        if not _has_room(ash, 3):
            return number
        clusters, cells = ash.used[_CLUSTERS], ash.used[_CELLS]
        for margin in _MARGINS:
            _place(field, soups[number], *corner)
            fates[number], ages[number] = _settle(circuit, field, survey, ash, margin)
            clear(field)
            has_swept = ash.used[_CLUSTERS] > clusters
            if fates[number] != SETTLED:
                ash.used[_CLUSTERS], ash.used[_CELLS] = clusters, cells
            if fates[number] != UNDECIDED or not has_swept:
                break
        ends[number] = ash.used[_CLUSTERS]
    return len(soups)
