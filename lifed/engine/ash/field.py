"""The square of 64 × 64 tiles on which one soup runs at a time.

Each column of tiles lies in four runs of lanes, one for each vector of a tile. A tile's upper and
lower margins are therefore just the lanes before and after its own. So a *window*, which is as
large as a tile, can begin at any lane of a column.

There are two layers of cells, for every other fourth generation. They differ only where a *change*
is noted. A word of changes has a bit for each lane of one column that a window may cover if it
begins in one *band* of lanes. So the words of two bands overlap, and a window writes to only one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.ash.tile import SIDE, SPAN
from lifed.engine.cells import aligned_zeros
from lifed.engine.kernels import lanes
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.lanes import bits_in, zeros_above, zeros_below
from lifed.engine.kernels.square import Rows, rows_at
from lifed.engine.kernels.vectors import Vector, spread_like

TILES = 64
CELLS = TILES * SIDE  # each way
TILE_LANES = SIDE // SPAN
RUN = TILES * TILE_LANES + 2 * lanes.LANES  # the spare lanes keep the runs apart in the cache
COLUMN = SPAN * RUN
LAYER = TILES * COLUMN + 3 * lanes.LANES
# After the two layers of cells: those at the start of a survey, and the traces left during it.
EARLIER, TRACES = 2 * LAYER, 3 * LAYER

RIM = 1 | -(1 << TILES - 1)  # the tiles that are never stepped
INNER_BITS, INNER_LANES = 0x0FFFFFF0, 0x7E  # of a vector, without its margin
BAND_LANES = 56  # a soup begins in the middle of a band
BANDS = -(-TILES * TILE_LANES // BAND_LANES)
_MOST_WINDOWS = BANDS * TILES * (64 // TILE_LANES + 1)

TileSet = NDArray[np.int64]  # a word for each row of tiles; and one more, for the rows in use
Box = tuple[int, int, int, int]  # top, left, and the first row and column past it


class Field(NamedTuple):
    """One thread's working space."""

    cells: NDArray[np.uint32]  # the four layers
    changes: NDArray[np.int64]  # by band and column; bit 1 is the band's first lane
    awake: NDArray[np.int64]  # for each band, the columns with changes; then the bands with any
    windows: NDArray[np.int64]  # of a pass: each one's first lane times TILES, plus its column
    squares: NDArray[np.uint32]  # their cells during it
    changed: TileSet  # since the tiles were last counted
    used: TileSet  # since the soup was placed
    occupied: TileSet  # when they were last counted
    traced: TileSet  # in the present survey
    populations: NDArray[np.int32]  # of each tile, when it was last counted
    counted_at: NDArray[np.int32]  # the generation of that
    fewest_parents: int  # 2 or 3; no cell is born with fewer neighbours


def empty_field(fewest_parents: int) -> Field:
    changed, used, occupied, traced = np.zeros((4, TILES + 1), np.int64)
    populations, counted_at = np.zeros((2, TILES, TILES), np.int32)
    return Field(
        np.zeros(4 * LAYER, np.uint32),
        np.zeros((BANDS, TILES), np.int64),
        np.zeros(BANDS + 1, np.int64),
        np.zeros(_MOST_WINDOWS, np.int64),
        aligned_zeros(_MOST_WINDOWS * SPAN * lanes.LANES // 2).view(np.uint32),
        changed,
        used,
        occupied,
        traced,
        populations,
        counted_at,
        fewest_parents,
    )


@helper
def layer_at(generation: int) -> int:
    """Where the layer that holds a generation begins."""
    return (generation // SPAN & 1) * LAYER


@helper
def index_of(row: int, col: int) -> int:
    """Where a tile's first vector begins in a layer, its margin included."""
    return col * COLUMN + row * TILE_LANES


@helper
def without_lowest(word: int) -> int:
    return word & word - 1


@helper
def quotient(number: int, divisor: int) -> int:
    """Of a number that is not negative, which is far quicker to divide."""
    whole: int = signed(unsigned(number) // unsigned(divisor))
    return whole


@helper
def _with_margin(cells: NDArray[np.uint32], index: int) -> Vector:
    own = lanes.load(cells, index)
    side = spread_like(own, SIDE)
    return (
        own | lanes.load(cells, index - COLUMN) >> side | lanes.load(cells, index + COLUMN) << side
    )


@helper
def square_at(cells: NDArray[np.uint32], index: int) -> Rows:
    """A tile or a window, with its margin."""
    return (
        _with_margin(cells, index),
        _with_margin(cells, index + RUN),
        _with_margin(cells, index + 2 * RUN),
        _with_margin(cells, index + 3 * RUN),
    )


@helper
def store_tile(cells: NDArray[np.uint32], index: int, rows: Rows) -> None:
    """A tile or a window, without its margin."""
    inner = spread_like(rows[0], INNER_BITS)
    lanes.store_inner(cells, index, rows[0] & inner)
    lanes.store_inner(cells, index + RUN, rows[1] & inner)
    lanes.store_inner(cells, index + 2 * RUN, rows[2] & inner)
    lanes.store_inner(cells, index + 3 * RUN, rows[3] & inner)


@helper
def _index_of_row(generation: int, row: int, tile_col: int) -> int:
    return layer_at(generation) + tile_col * COLUMN + row % SPAN * RUN + row // SPAN + 1


@helper
def has_cells_in(field: Field, generation: int, box: Box) -> bool:
    """The box is of cells, lies on the field, and is not empty."""
    top, left, bottom, right = box
    near = (2 << quotient(right - 1, SIDE)) - (1 << quotient(left, SIDE))
    for tile_row in range(quotient(top, SIDE), quotient(bottom - 1, SIDE) + 1):
        cols = (field.occupied[tile_row] | field.changed[tile_row]) & near
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            bits = (1 << min(right - col * SIDE, SIDE)) - (1 << max(left - col * SIDE, 0))
            for row in range(max(top, tile_row * SIDE), min(bottom, (tile_row + 1) * SIDE)):
                if field.cells[unsigned(_index_of_row(generation, row, col))] >> SPAN & bits:
                    return True
    return False


@helper
def flip_cells(field: Field, generation: int, row: int, tile_col: int, bits: int) -> None:
    """Some cells of one row of a tile that is not on the rim. The lowest bit is the first."""
    lane = quotient(row, SPAN)
    band, tile_row = quotient(lane, BAND_LANES), quotient(lane, TILE_LANES)
    field.cells[unsigned(_index_of_row(generation, row, tile_col))] ^= bits << SPAN
    for col in range(tile_col - 1, tile_col + 2):
        field.changes[band, col] |= 2 << lane - band * BAND_LANES
    field.awake[band] |= 7 << tile_col - 1
    field.awake[BANDS] |= 1 << band
    field.changed[tile_row] |= 1 << tile_col
    field.changed[TILES] |= 1 << tile_row


@helper
def count_tiles(field: Field, generation: int) -> int:
    """Count the tiles that have changed. It gives the change in the population."""
    layer, change, rows = layer_at(generation), 0, field.changed[TILES]
    field.changed[TILES] = 0
    field.used[TILES] |= rows
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols, field.changed[row] = field.changed[row], 0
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
            field.populations[row, col], field.counted_at[row, col] = population, generation
            occupied |= (population > 0) << col
        field.occupied[row] = occupied
    return change


@helper
def copy_tile(field: Field, source: int, target: int, index: int) -> None:
    """From one layer to another, each given by where it begins."""
    store_tile(field.cells, target + index, rows_at(field.cells, source + index, RUN))


@helper
def clear_tile(field: Field, layer: int, index: int) -> None:
    nothing = spread_like(lanes.load(field.cells, 0), 0)
    store_tile(field.cells, layer + index, (nothing, nothing, nothing, nothing))


@kernel
def clear(field: Field) -> None:
    rows = field.used[TILES] | field.changed[TILES]
    field.used[TILES] = field.changed[TILES] = 0
    while rows:
        row, rows = zeros_below(rows), without_lowest(rows)
        cols = field.used[row] | field.changed[row]
        field.used[row] = field.changed[row] = field.occupied[row] = 0
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            field.populations[row, col] = 0
            clear_tile(field, 0, index_of(row, col))
            clear_tile(field, LAYER, index_of(row, col))
    for band in range(BANDS):
        cols, field.awake[band] = field.awake[band], 0
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            field.changes[band, col] = 0
    field.awake[BANDS] = 0


@helper
def box_of(rows: int, cols: int) -> Box:
    """Of the tiles in some rows and columns, counted in tiles."""
    return (
        zeros_below(rows),
        zeros_below(cols),
        TILES - zeros_above(rows),
        TILES - zeros_above(cols),
    )
