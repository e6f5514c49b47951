"""The square of 64 × 64 tiles on which one soup runs at a time.

A *pass* takes every tile that is awake four generations on, from one layer of cells to the other.
A tile stays awake only if it changed, or its neighbour did within four cells of it. So ash of
period 1, 2 or 4 costs nothing, and a sleeping tile is the same in both layers.

Each column of tiles lies in four runs of lanes, one for each vector of a tile. A tile's upper and
lower margins are therefore just the lanes before and after its own.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.ash.tile import SIDE, SPAN, traces_of
from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper, kernel
from lifed.engine.kernels.lanes import bits_in, zeros_above, zeros_below
from lifed.engine.kernels.square import Rows, next_generation, rows_at
from lifed.engine.kernels.vectors import Vector, spread_like

TILES = 64
CELLS = TILES * SIDE  # each way
TILE_LANES = SIDE // SPAN
RUN = TILES * TILE_LANES + 2 * lanes.LANES  # the spare lanes keep the runs apart in the cache
_COLUMN = SPAN * RUN
LAYER = TILES * _COLUMN + 3 * lanes.LANES
# After the two layers of cells: those at the start of a survey, and the traces left during it.
EARLIER, TRACES = 2 * LAYER, 3 * LAYER

_RIM = 1 | -(1 << TILES - 1)  # the tiles that are never stepped
_INNER_BITS, _WEST_BITS, _EAST_BITS = 0x0FFFFFF0, 0xF0, 0x0F000000
_INNER_LANES = 0x7E

TileSet = NDArray[np.int64]  # a word for each row of tiles; and one more, for the rows in use
Box = tuple[int, int, int, int]  # top, left, and the first row and column past it


class Field(NamedTuple):
    """One thread's working space."""

    cells: NDArray[np.uint32]  # the four layers
    awake: TileSet  # two sets: for the pass from each layer
    stepped: TileSet  # since the tiles were last counted
    used: TileSet  # since the soup was placed
    occupied: TileSet  # when they were last counted
    populations: NDArray[np.int32]  # of each tile, when it was last counted
    fewest_parents: int  # 2 or 3; no cell is born with fewer neighbours


def empty_field(fewest_parents: int) -> Field:
    sets = np.zeros((5, TILES + 1), np.int64)
    cells, populations = np.zeros(4 * LAYER, np.uint32), np.zeros((TILES, TILES), np.int32)
    return Field(cells, sets[:2], sets[2], sets[3], sets[4], populations, fewest_parents)


@helper
def side_at(generation: int) -> int:
    """Which of the two layers holds a generation."""
    return generation // SPAN & 1


@helper
def index_of(row: int, col: int) -> int:
    """Where a tile's first vector begins in a layer, its margin included."""
    return col * _COLUMN + row * TILE_LANES


@helper
def without_lowest(word: int) -> int:
    return word & word - 1


@helper
def _with_margin(cells: NDArray[np.uint32], index: int) -> Vector:
    own = lanes.load(cells, index)
    side = spread_like(own, SIDE)
    return (
        own
        | lanes.load(cells, index - _COLUMN) >> side
        | lanes.load(cells, index + _COLUMN) << side
    )


@helper
def _add_traces(field: Field, index: int, rows: Rows) -> None:
    for part, row in enumerate(traces_of(rows, field.fewest_parents)):
        at = TRACES + index + part * RUN
        lanes.store_inner(
            field.cells, at, lanes.load(field.cells, at) | row & spread_like(row, _INNER_BITS)
        )


@helper
def _step_tile(circuit: Circuit, field: Field, index: int, side: int, is_traced: bool) -> Vector:
    """Which cells changed, in any of the four vectors."""
    cells, source, target = field.cells, side * LAYER + index, (1 - side) * LAYER + index
    rows = (
        _with_margin(cells, source),
        _with_margin(cells, source + RUN),
        _with_margin(cells, source + 2 * RUN),
        _with_margin(cells, source + 3 * RUN),
    )
    for _ in range(SPAN):
        if is_traced:
            _add_traces(field, index, rows)
        rows = next_generation(circuit, rows)
    before, inner = rows_at(cells, source, RUN), spread_like(rows[0], _INNER_BITS)
    lanes.store_inner(cells, target, rows[0] & inner)
    lanes.store_inner(cells, target + RUN, rows[1] & inner)
    lanes.store_inner(cells, target + 2 * RUN, rows[2] & inner)
    lanes.store_inner(cells, target + 3 * RUN, rows[3] & inner)
    return (
        rows[0] ^ before[0] | rows[1] ^ before[1] | rows[2] ^ before[2] | rows[3] ^ before[3]
    ) & inner


@helper
def _to_wake(west: int, middle: int, east: int, some_lanes: int) -> int:
    """Three bits, for three tiles side by side: whether a change in these lanes concerns each."""
    return (
        (west & some_lanes != 0) | (middle & some_lanes != 0) << 1 | (east & some_lanes != 0) << 2
    )


@helper
def _pass(circuit: Circuit, field: Field, side: int, is_traced: bool) -> bool:
    awake, woken = field.awake[side], field.awake[1 - side]
    rows, woken_rows = awake[TILES], 0
    if rows & _RIM:
        return False
    awake[TILES] = 0
    field.stepped[TILES] |= rows
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols, above, level, below = awake[row], 0, 0, 0
        if cols & _RIM:
            return False
        awake[row] = 0
        field.stepped[row] |= cols
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            changes = _step_tile(circuit, field, index_of(row, col), side, is_traced)
            west = lanes.used_lanes(changes & spread_like(changes, _WEST_BITS))
            east = lanes.used_lanes(changes & spread_like(changes, _EAST_BITS))
            middle = lanes.used_lanes(changes)
            above |= _to_wake(west, middle, east, 1 << 1) << col - 1
            level |= _to_wake(west, middle, east, _INNER_LANES) << col - 1
            below |= _to_wake(west, middle, east, 1 << TILE_LANES) << col - 1
        woken[row - 1] |= above
        woken[row] |= level
        woken[row + 1] |= below
        woken_rows |= _to_wake(above, level, below, -1) << row - 1
    woken[TILES] = woken_rows
    return True


@kernel
def run_passes(circuit: Circuit, field: Field, generation: int, span: int, is_traced: bool) -> bool:
    """Go `span` generations on. False means that cells reached the rim, and the field is spoilt."""
    for now in range(generation, generation + span, SPAN):
        if circuit.kind == CONWAY and not is_traced:  # which is compiled with no other case in it
            is_within = _pass(circuit, field, side_at(now), False)
        else:
            is_within = _pass(circuit, field, side_at(now), is_traced)
        if not is_within:
            return False
    return True


@helper
def wake_around(field: Field, generation: int, row: int, cols: int) -> None:
    """Wake some tiles of a row that is not on the rim, and all their neighbours."""
    awake = field.awake[side_at(generation)]
    for near in range(row - 1, row + 2):
        awake[near] |= cols | cols << 1 | cols >> 1
    awake[TILES] |= 7 << row - 1


@helper
def flip_cell(field: Field, generation: int, row: int, col: int) -> None:
    """The caller wakes the tiles around it."""
    index = index_of(0, col // SIDE) + row % SPAN * RUN + row // SPAN + 1
    field.cells[side_at(generation) * LAYER + index] ^= 1 << col % SIDE + SPAN


@helper
def count_tiles(field: Field, generation: int) -> int:
    """Count the tiles that have been stepped. It gives the change in the population."""
    layer, change, rows = side_at(generation) * LAYER, 0, field.stepped[TILES]
    field.stepped[TILES] = 0
    field.used[TILES] |= rows
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols, field.stepped[row] = field.stepped[row], 0
        field.used[row] |= cols
        occupied = field.occupied[row] & ~cols
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            population, first = 0, layer + index_of(row, col) + 1
            for run in range(first, first + SPAN * RUN, RUN):
                for lane in range(0, TILE_LANES, 2):
                    low, high = (
                        field.cells[np.uint64(run + lane)],
                        field.cells[np.uint64(run + lane + 1)],
                    )
                    population += bits_in(np.int64(low) | np.int64(high) << 32)
            change += population - field.populations[row, col]
            field.populations[row, col] = population
            occupied |= (population > 0) << col
        field.occupied[row] = occupied
    return change


@helper
def copy_tile(field: Field, source: int, target: int, index: int) -> None:
    """From one layer to another, each given by where it begins."""
    for part, row in enumerate(rows_at(field.cells, source + index, RUN)):
        lanes.store_inner(field.cells, target + index + part * RUN, row)


@helper
def clear_tile(field: Field, layer: int, index: int) -> None:
    nothing = spread_like(lanes.load(field.cells, 0), 0)
    for part in range(SPAN):
        lanes.store_inner(field.cells, layer + index + part * RUN, nothing)


@kernel
def clear(field: Field) -> None:
    for row in range(TILES):
        cols = field.used[row] | field.stepped[row] | field.awake[0, row] | field.awake[1, row]
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            field.populations[row, col] = 0
            for layer in range(0, 4 * LAYER, LAYER):
                clear_tile(field, layer, index_of(row, col))
    for row in range(TILES + 1):
        field.awake[0, row] = field.awake[1, row] = 0
        field.stepped[row] = field.used[row] = field.occupied[row] = 0


@helper
def box_of(rows: int, cols: int) -> Box:
    """Of the tiles in some rows and columns, counted in tiles."""
    return (
        zeros_below(rows),
        zeros_below(cols),
        TILES - zeros_above(rows),
        TILES - zeros_above(cols),
    )
