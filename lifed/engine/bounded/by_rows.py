"""A pass that steps each tile as it was copied out, in rows. It suits any size and span."""

import numpy as np
from numpy.typing import NDArray

from lifed.engine.bounded.layout import Layout
from lifed.engine.bounded.tiles import (
    Tile,
    Woken,
    bits_below,
    copy_back,
    copy_out,
    tile_at,
    wake,
)
from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.jit import helper, kernel, unsigned


@helper
def _is_empty(lines: Words, start: int, tile: Tile) -> bool:
    cells = unsigned(0)
    for word in range(unsigned(tile.words + 2)):
        cells |= lines[unsigned(start) + word]
    return not cells


@helper
def _live_lines(
    circuit: Circuit, layout: Layout, tile: Tile, span: int, lines: Words
) -> tuple[int, int]:
    """The first and last line from which cells can spread, or a first that is after the last."""
    low, high = 1, tile.rows + 2 * span
    if circuit.fills_space:  # under B0 they appear in empty space
        return low, high
    while low <= high and _is_empty(lines, low * layout.stride, tile):
        low += 1
    while low < high and _is_empty(lines, high * layout.stride, tile):
        high -= 1
    return low, high


@helper
def _kill_outside(layout: Layout, tile: Tile, span: int, scratch: Words) -> None:
    """Kill what was born beyond the edge, or on an infertile rim."""
    stride, lines = layout.stride, tile.rows + 2 * span + 2
    row_zero = span + 1 - tile.top
    for line in (
        row_zero + layout.infertile_rim - 1,
        row_zero + layout.rows - layout.infertile_rim,
    ):
        if 0 <= line < lines:
            for word in range(unsigned(stride)):
                scratch[unsigned(line * stride) + word] = 0
    for word in (0, 1, tile.words, tile.words + 1):
        col = (tile.first_word + word - 1) * 64
        fertile = bits_below(layout.cols - layout.infertile_rim - col) & ~bits_below(
            layout.infertile_rim - col
        )
        if ~fertile:
            for line in range(lines):
                scratch[unsigned(line * stride + word)] &= fertile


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
    """Step some tiles into `target`, and mark in `woken` those that the next pass needs."""
    for number in tiles:
        tile = tile_at(layout, number)
        stride, lines = layout.stride, tile.rows + 2 * span + 2
        present, future = scratch[0], scratch[1]
        copy_out(source, layout, tile, span, present)
        low, high = _live_lines(circuit, layout, tile, span, present)
        if low <= high and (low > 1 or high < lines - 2):
            for index in range(unsigned(lines * stride)):
                future[index] = 0
        for spent in range(2, span + 2 if low <= high else 0):
            start, stop = max(spent, low - spent + 1), min(lines - spent, high + spent)
            evolve(circuit, present, future, start * stride, stop * stride, stride)
            if not layout.wraps:
                _kill_outside(layout, tile, span, future)
            present, future = future, present
        copy_back(target, layout, tile, span, present)
        wake(source, target, layout, tile, span, woken)
