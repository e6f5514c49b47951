"""Stepping a field. A *pass* goes four generations on, from one layer of cells to the other.

It steps only the lanes that changed in the pass before, or have a change within four cells, and
covers those with as few windows as it can. So ash of period 1, 2 or 4 costs nothing. Windows may
overlap, since they read one layer and write the other.
"""

from typing import Any

from numpy.typing import NDArray

from lifed.engine.ash.field import (
    BAND_LANES,
    BANDS,
    COLUMN,
    INNER_BITS,
    INNER_LANES,
    LAYER,
    RIM,
    RUN,
    TILE_LANES,
    TILES,
    Field,
    layer_at,
    quotient,
    square_at,
    store_tile,
    without_lowest,
)
from lifed.engine.ash.paths import stays_clear
from lifed.engine.ash.tile import SPAN
from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper, kernel, unsigned
from lifed.engine.kernels.lanes import zeros_below
from lifed.engine.kernels.square import Rows, next_generation, rows_at
from lifed.engine.kernels.vectors import Vector, spread_like

WATCH = 3 * SPAN  # generations from one look around each escaped spaceship to the next

_WEST_BITS, _EAST_BITS = 0xF0, 0x0F000000  # the cells that are in a neighbour's margin
# For each band, the bits of the lanes at which a window would lie on the rim.
_RIM_LANES = tuple(
    sum(
        1 << bit
        for bit in range(63)
        if not TILE_LANES <= band * BAND_LANES + bit - 1 <= (TILES - 2) * TILE_LANES
    )
    for band in range(BANDS)
)
_AT_RIM = -1


@helper
def _list_windows(field: Field) -> int:
    """Turn the changes into windows. It gives their number, or _AT_RIM."""
    count, is_at_rim = 0, False
    bands, field.awake[BANDS] = field.awake[BANDS], 0
    while bands:
        band, bands = zeros_below(bands), without_lowest(bands)
        cols, field.awake[band] = field.awake[band], 0
        is_at_rim |= cols & RIM != 0
        while cols:
            col, cols = zeros_below(cols), without_lowest(cols)
            changes, field.changes[band, col] = field.changes[band, col], 0
            uncovered = changes | changes << 1 | changes >> 1
            is_at_rim |= uncovered & _RIM_LANES[band] != 0
            while uncovered:
                for _ in range(3):  # with no branch, since their number could not be predicted
                    first = zeros_below(uncovered) & 63
                    field.windows[unsigned(count)] = (band * BAND_LANES + first - 1) * TILES + col
                    count += uncovered != 0
                    uncovered &= -(1 << TILE_LANES) << first
    return _AT_RIM if is_at_rim else count


@helper
def _lane_and_col(field: Field, window: int) -> tuple[int, int]:
    place = field.windows[unsigned(window)]
    return quotient(place, TILES), place & TILES - 1


@helper
def _held(field: Field, window: int) -> Rows:
    return rows_at(field.squares, window * SPAN * lanes.LANES, lanes.LANES)


@helper
def _hold(field: Field, window: int, rows: Rows) -> None:
    first = window * SPAN * lanes.LANES
    lanes.store(field.squares, first, rows[0])
    lanes.store(field.squares, first + lanes.LANES, rows[1])
    lanes.store(field.squares, first + 2 * lanes.LANES, rows[2])
    lanes.store(field.squares, first + 3 * lanes.LANES, rows[3])


@helper
def _lanes_with(cells: Vector, bits: int) -> int:
    return lanes.used_lanes(cells & spread_like(cells, bits)) & INNER_LANES


@helper
def _note_changes(field: Field, lane: int, col: int, old: Rows, new: Rows) -> tuple[int, int]:
    """Of one window. It gives the bands and the rows of tiles that now have changes, as bits."""
    changes = old[0] ^ new[0] | old[1] ^ new[1] | old[2] ^ new[2] | old[3] ^ new[3]
    west, east = _lanes_with(changes, _WEST_BITS), _lanes_with(changes, _EAST_BITS)
    own = _lanes_with(changes, INNER_BITS)
    band, row = quotient(lane, BAND_LANES), quotient(lane, TILE_LANES)
    words, shift = field.changes[unsigned(band)], lane - band * BAND_LANES
    words[unsigned(col - 1)] |= west << shift
    words[unsigned(col)] |= own << shift
    words[unsigned(col + 1)] |= east << shift
    field.awake[unsigned(band)] |= ((west != 0) | (own != 0) << 1 | (east != 0) << 2) << col - 1
    in_tiles = own << lane - row * TILE_LANES
    field.changed[unsigned(row)] |= (in_tiles & INNER_LANES != 0) << col
    field.changed[unsigned(row + 1)] |= (in_tiles > INNER_LANES) << col
    return (own != 0) << band, 3 << row


@helper
def _pass(circuit: Circuit, field: Field, count: int, source: int) -> None:
    """All the windows take each generation in turn, so none waits for its own last result."""
    for window in range(count):
        lane, col = _lane_and_col(field, window)
        rows = square_at(field.cells, source + col * COLUMN + lane)
        _hold(field, window, next_generation(circuit, rows))
    for _ in range(SPAN - 2):
        for window in range(count):
            _hold(field, window, next_generation(circuit, _held(field, window)))
    all_bands = all_rows = 0
    for window in range(count):
        lane, col = _lane_and_col(field, window)
        index, rows = col * COLUMN + lane, next_generation(circuit, _held(field, window))
        before = rows_at(field.cells, source + index, RUN)
        store_tile(field.cells, LAYER - source + index, rows)
        bands, tile_rows = _note_changes(field, lane, col, before, rows)
        all_bands, all_rows = all_bands | bands, all_rows | tile_rows
    field.awake[BANDS] = all_bands
    field.changed[TILES] |= all_rows


@kernel
def run_passes(
    circuit: Circuit, field: Field, escaped: NDArray[Any], generation: int, span: int
) -> bool:
    """Go `span` generations on. False means that the field is spoilt.

    That is when cells reach the rim, or come near a spaceship that has been taken off the field.
    """
    for now in range(generation, generation + span, SPAN):
        for number in range(0 if now % WATCH else len(escaped)):
            if not stays_clear(escaped[number], field, now, WATCH):
                return False
        count = _list_windows(field)
        if count == _AT_RIM:
            return False
        if circuit.kind == CONWAY:  # which is compiled with no other case in it
            _pass(circuit, field, count, layer_at(now))
        else:
            _pass(circuit, field, count, layer_at(now))
    return True
