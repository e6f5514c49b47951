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
    INNER_BITS,
    INNER_LANES,
    RIM,
    RUN,
    TILE_LANES,
    TILES,
    TRACES,
    Box,
    Field,
    TileSet,
    clear_tile,
    copy_tile,
    index_of,
    layer_at,
    square_at,
    store_tile,
    without_lowest,
)
from lifed.engine.ash.passes import run_passes
from lifed.engine.ash.paths import CLUSTER, Cluster
from lifed.engine.ash.tile import SIDE, SPAN, with_traces
from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.lanes import zeros_below
from lifed.engine.kernels.square import next_generation, rows_at
from lifed.engine.kernels.vectors import spread_like

FAILED = -1  # in place of a number of clusters: the field is spoilt, or they are too many
MOST_CLUSTERS = 2**12
MOST_TRACES = 2**16

_TRACED, _WAS_LIVE, _IS_LIVE, _FOUND = 1, 2, 4, 8
_NEIGHBOURS = (-CELLS - 1, -CELLS, -CELLS + 1, -1, 1, CELLS - 1, CELLS, CELLS + 1)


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
def _trace_tile(circuit: Circuit, field: Field, now: int, index: int) -> bool:
    """Add the traces of a tile's next pass to those that it has. False means that none were."""
    rows = square_at(field.cells, now + index)
    if not lanes.used_lanes(rows[0] | rows[1] | rows[2] | rows[3]):
        return False
    traces = with_traces(rows_at(field.cells, TRACES + index, RUN), rows, field.fewest_parents)
    for _ in range(SPAN - 1):
        rows = next_generation(circuit, rows)
        traces = with_traces(traces, rows, field.fewest_parents)
    store_tile(field.cells, TRACES + index, traces)
    together = traces[0] | traces[1] | traces[2] | traces[3]
    return lanes.used_lanes(together & spread_like(together, INNER_BITS)) & INNER_LANES != 0


@kernel
def _trace(circuit: Circuit, field: Field, generation: int, tiles: TileSet, left_out: Box) -> bool:
    """Trace a pass in some tiles and their neighbours. False means that these reach the rim."""
    rows = field.used[TILES] | field.changed[TILES]
    rows = (rows | rows << 1 | rows >> 1) & ~RIM
    if tiles[1] | tiles[TILES - 2]:
        return False
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols = tiles[row - 1] | tiles[row] | tiles[row + 1]
        cols = (cols | cols << 1 | cols >> 1) & outside(left_out, row)
        if cols & RIM:
            return False
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            if _trace_tile(circuit, field, layer_at(generation), index_of(row, col)):
                field.traced[row] |= 1 << col
                field.traced[TILES] |= 1 << row
    return True


@helper
def _copy_cells(field: Field, now: int) -> None:
    """A live cell is a trace, so only the tiles that have been traced hold any."""
    rows = field.traced[TILES]
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols = field.traced[row]
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            copy_tile(field, now, EARLIER, index_of(row, col))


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
    escaped: NDArray[Any],
    generation: int,
    lead: int,
    span: int,
    left_out: Box,
) -> int:
    """Go `lead + span` generations on, and list the clusters, but for those in a box of tiles.

    Clusters are compared over the last `span`. The lead lets a spark's trace join that of its
    maker. The tiles have just been counted. It gives the number of clusters, or FAILED.
    """
    start, end, is_within = generation + lead, generation + lead + span, True
    for now in range(generation, end, SPAN):
        # After the first pass, a tile with no change near it would leave the same traces again.
        tiles = field.occupied if now == generation else field.changed
        is_within = is_within and _trace(circuit, field, now, tiles, left_out)
        if now == start:
            _copy_cells(field, layer_at(now))
        is_within = is_within and run_passes(circuit, field, escaped, now, SPAN)
    traces, rows, field.traced[TILES] = 0, field.traced[TILES], 0
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols, field.traced[row] = field.traced[row], 0
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            traces = _mark_tile(field, survey, layer_at(end), row, col, traces)
            clear_tile(field, EARLIER, index_of(row, col))
            clear_tile(field, TRACES, index_of(row, col))
    count = cells = 0
    for place in survey.traces[:traces]:
        if traces == MOST_TRACES or count == MOST_CLUSTERS:
            survey.marks[place] = 0
        elif survey.marks[unsigned(place)]:
            cluster = survey.clusters[count]
            _describe(survey, cluster, _gather(survey, place), cells)
            cluster.generation, cluster.span, cluster.is_off = start, span, False
            cells += cluster.count
            count += cluster.count > 0 or not cluster.repeats  # a spark that has gone is nothing
    return count if is_within and traces < MOST_TRACES and count < MOST_CLUSTERS else FAILED
