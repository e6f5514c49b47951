"""Watching a field for some generations, to find its clusters and how each one moves.

A cell leaves a *trace* if it is live, or has enough live neighbours for a birth. Cells whose traces
touch are one *cluster*. No cluster can affect another, so one that ends as it began, perhaps
elsewhere, would go on repeating alone. If all do, and none will meet, the soup has settled.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.ash.field import (
    CELLS,
    EARLIER,
    LAYER,
    RUN,
    TILE_LANES,
    TILES,
    TRACES,
    Box,
    Field,
    clear_tile,
    copy_tile,
    index_of,
    run_passes,
    side_at,
    wake_around,
    without_lowest,
)
from lifed.engine.ash.tile import SIDE, SPAN
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.lanes import zeros_below

# The box holds its traces. If it `repeats`, it does so `span` generations after `generation`,
# moved `down` and `across`. Its `count` live cells at the end are listed from `first` on, and the
# `key` is a hash of their shape.
_FIELDS = "top left bottom right repeats generation span down across first count key"
CLUSTER = np.dtype([(name, np.int64) for name in _FIELDS.split()])
Cluster = Any

FAILED = -1  # in place of a number of clusters: the field is spoilt, or they are too many
MOST_CLUSTERS = 2**12
MOST_TRACES = 2**16

_TRACED, _WAS_LIVE, _IS_LIVE, _FOUND = 1, 2, 4, 8
_NEIGHBOURS = (-CELLS - 1, -CELLS, -CELLS + 1, -1, 1, CELLS - 1, CELLS, CELLS + 1)
_REACH = 2  # cells that are further apart than this have no neighbour in common


class Survey(NamedTuple):
    """One thread's working space. A cell's *place* is its row times CELLS, plus its column."""

    marks: NDArray[np.uint8]  # by place; all are 0 between two surveys
    traces: NDArray[np.int64]  # places
    members: NDArray[np.int64]  # the places of one cluster
    clusters: NDArray[Any]
    cells: NDArray[np.int64]  # the places of the clusters' live cells


def empty_survey() -> Survey:
    traces, members, cells = np.zeros((3, MOST_TRACES), np.int64)
    marks, clusters = np.zeros(CELLS * CELLS, np.uint8), np.zeros(MOST_CLUSTERS, CLUSTER)
    return Survey(marks, traces, members, clusters, cells)


@helper
def outside(box: Box, row: int) -> int:
    """A bit for each tile of a row that is not in a box of tiles."""
    top, left, bottom, right = box
    return ~((1 << right - left) - 1 << left) if top <= row < bottom else -1


@helper
def _mark_tile(field: Field, survey: Survey, now: int, row: int, col: int, count: int) -> int:
    """List a tile's traces after `count` others, as far as there is room, and mark their places."""
    cells = field.cells
    for part in range(SPAN):
        for lane in range(TILE_LANES):
            index = index_of(row, col) + part * RUN + lane + 1
            traces = signed(cells[TRACES + index])
            corner = (row * SIDE + lane * SPAN + part) * CELLS + col * SIDE - SPAN
            while traces and count < MOST_TRACES:
                bit, traces = zeros_below(traces), without_lowest(traces)
                was_live, is_live = cells[EARLIER + index] >> bit & 1, cells[now + index] >> bit & 1
                survey.marks[corner + bit] = _TRACED | was_live * _WAS_LIVE | is_live * _IS_LIVE
                survey.traces[count] = corner + bit
                count += 1
    return count


@helper
def _gather(survey: Survey, start: int) -> int:
    """List the members of the cluster that has this place, and say how many they are."""
    marks, members = survey.marks, survey.members
    members[0], count, visited = start, 1, 0
    marks[start] ^= _TRACED | _FOUND
    while visited < count:
        place, visited = members[unsigned(visited)], visited + 1
        for step in _NEIGHBOURS:  # with no branch, since none could be predicted
            near = unsigned(place + step)
            is_new = marks[near] & _TRACED
            members[unsigned(count)] = near
            marks[near] ^= is_new * (_TRACED | _FOUND)
            count += is_new
    return count


@helper
def _shape(survey: Survey, members: int, mark: int) -> tuple[int, int]:
    """The first place of the members that have a mark, and a hash of the others' places from it."""
    first, key = CELLS * CELLS, unsigned(0)
    for place in survey.members[:members]:
        first = min(first, place if survey.marks[unsigned(place)] & mark else first)
    for place in survey.members[:members]:
        mixed = unsigned(place - first + 1) * unsigned(0x9E3779B97F4A7C15)
        mixed = (mixed ^ mixed >> unsigned(29)) * unsigned(0xBF58476D1CE4E5B9)
        key += (
            mixed ^ mixed >> unsigned(32) if survey.marks[unsigned(place)] & mark else unsigned(0)
        )
    return first, signed(key)


@helper
def _describe(survey: Survey, cluster: Cluster, members: int, first_cell: int) -> None:
    start, old_key = _shape(survey, members, _WAS_LIVE)
    end, cluster.key = _shape(survey, members, _IS_LIVE)
    cluster.repeats = cluster.key == old_key
    cluster.down, cluster.across = end // CELLS - start // CELLS, end % CELLS - start % CELLS
    top, left, bottom, right, listed = CELLS, CELLS, 0, 0, first_cell
    for place in survey.members[:members]:
        row, col = (
            signed(unsigned(place) // unsigned(CELLS)),
            signed(unsigned(place) % unsigned(CELLS)),
        )
        top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
        survey.cells[unsigned(listed)] = place
        listed += survey.marks[unsigned(place)] & _IS_LIVE != 0
        survey.marks[unsigned(place)] = 0
    cluster.top, cluster.left, cluster.bottom, cluster.right = top, left, bottom + 1, right + 1
    cluster.first, cluster.count = first_cell, listed - first_cell


@kernel
def take_survey(
    circuit: Circuit,
    field: Field,
    survey: Survey,
    generation: int,
    lead: int,
    span: int,
    left_out: Box,
) -> int:
    """Go `lead + span` generations on, and list the clusters, but for those in a box of tiles.

    Clusters are compared over the last `span`. The lead lets a spark's trace join that of its
    maker. The tiles have just been counted. It gives the number of clusters, or FAILED.
    """
    for row in range(1, TILES - 1):
        cols = field.occupied[row] & outside(left_out, row)
        if cols:
            wake_around(field, generation, row, cols)
    if not run_passes(circuit, field, generation, lead, True):
        return FAILED
    generation += lead
    for row in range(1, TILES - 1):
        cols = (field.occupied[row] | field.stepped[row]) & outside(left_out, row)
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            copy_tile(field, side_at(generation) * LAYER, EARLIER, index_of(row, col))
    if not run_passes(circuit, field, generation, span, True):
        return FAILED
    traces, now = 0, side_at(generation + span) * LAYER
    for row in range(1, TILES - 1):
        cols = field.stepped[row]
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            if outside(left_out, row) >> col & 1:
                traces = _mark_tile(field, survey, now, row, col, traces)
            clear_tile(field, EARLIER, index_of(row, col))
            clear_tile(field, TRACES, index_of(row, col))
    count = cells = 0
    for place in survey.traces[:traces]:
        if traces == MOST_TRACES or count == MOST_CLUSTERS:
            survey.marks[place] = 0
        elif survey.marks[unsigned(place)]:
            cluster = survey.clusters[count]
            _describe(survey, cluster, _gather(survey, place), cells)
            cluster.generation, cluster.span = generation, span
            cells += cluster.count
            count += cluster.count > 0 or not cluster.repeats  # a spark that has gone is nothing
    return FAILED if traces == MOST_TRACES or count == MOST_CLUSTERS else count


@helper
def moves(cluster: Cluster) -> bool:
    return bool(cluster.down | cluster.across)


@helper
def _path(
    low: int, high: int, step: int, cluster: Cluster, generation: int
) -> tuple[float, float, float]:
    """Along one axis: two ends that a cluster lies between at a generation, and their speed."""
    speed = step / cluster.span
    moved = speed * (generation - cluster.generation)
    return low - max(step, 0) + moved, high - min(step, 0) + moved, speed


@helper
def box_at(cluster: Cluster, generation: int) -> tuple[float, float, float, float]:
    top, bottom, _ = _path(cluster.top, cluster.bottom, cluster.down, cluster, generation)
    left, right, _ = _path(cluster.left, cluster.right, cluster.across, cluster, generation)
    return top, left, bottom, right


@helper
def _when_near(
    one: tuple[float, float, float], other: tuple[float, float, float]
) -> tuple[float, float]:
    """From how many generations on, and until how many, two paths are within reach."""
    least, most = other[0] - one[1] - _REACH, other[1] - one[0] + _REACH
    closing = one[2] - other[2]
    if closing:
        return min(least / closing, most / closing), max(least / closing, most / closing)
    return (0.0, np.inf) if least < 0 < most else (np.inf, 0.0)


@helper
def may_meet(one: Cluster, other: Cluster) -> bool:
    """Whether two clusters that repeat may ever affect each other, going by their boxes."""
    if (one.down * other.span, one.across * other.span) == (
        other.down * one.span,
        other.across * one.span,
    ):
        return False
    start = max(one.generation, other.generation)
    rows = _when_near(
        _path(one.top, one.bottom, one.down, one, start),
        _path(other.top, other.bottom, other.down, other, start),
    )
    cols = _when_near(
        _path(one.left, one.right, one.across, one, start),
        _path(other.left, other.right, other.across, other, start),
    )
    return max(rows[0], cols[0], 0.0) < min(rows[1], cols[1])
