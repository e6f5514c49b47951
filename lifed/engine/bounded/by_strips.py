"""A pass that steps each tile in strips. The change of layout pays in a large, busy board."""

import numpy as np
from numpy.typing import NDArray

from lifed.engine.bounded.layout import Layout
from lifed.engine.bounded.strips import (
    kill_column,
    kill_row,
    read_rows,
    stepped,
    strips_for,
    write_rows,
)
from lifed.engine.bounded.tiles import Tile, Woken, copy_back, copy_out, tile_at, wake
from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.jit import helper, kernel


@helper
def _step(circuit: Circuit, layout: Layout, tile: Tile, span: int, scratch: Words) -> None:
    # Strips are a torus themselves, so they need no margin where they go exactly round the board.
    wraps_down = layout.wraps and layout.bands == 1 and layout.rows % 64 == 0
    wraps_across = layout.wraps and layout.columns == 1 and layout.cols % 64 == 0
    margin_rows = 0 if wraps_down else span
    margin_bytes = 0 if wraps_across else -(-span // 8)
    rows, row_bytes = tile.rows + 2 * margin_rows, 8 * tile.words + 2 * margin_bytes
    strips = strips_for(scratch[1], rows, row_bytes, span)
    lines, stride_bytes = scratch[0], 8 * layout.stride
    first_byte = (1 + span - margin_rows) * stride_bytes + 8 - margin_bytes
    read_rows(strips, lines, first_byte, stride_bytes)
    top, left = tile.top - margin_rows, 64 * tile.first_word - 8 * margin_bytes
    rim = layout.infertile_rim
    for _ in range(span):
        strips = stepped(circuit, strips)
        if not layout.wraps:  # nothing that is born further out can cross this border
            kill_row(strips, rim - 1 - top)
            kill_row(strips, layout.rows - rim - top)
            kill_column(strips, rim - 1 - left)
            kill_column(strips, layout.cols - rim - left)
    write_rows(strips, lines, first_byte, stride_bytes)


@kernel
def run_pass(
    circuit: Circuit,
    source: Words,
    target: Words,
    layout: Layout,
    span: int,
    tiles: NDArray[np.int64],
    woken: Woken,
    scratch: Words,
) -> None:
    """As `by_rows.run_pass`."""
    for number in tiles:
        tile = tile_at(layout, number)
        copy_out(source, layout, tile, span, scratch[0])
        _step(circuit, layout, tile, span, scratch)
        copy_back(target, layout, tile, span, scratch[0])
        wake(source, target, layout, tile, span, woken)
