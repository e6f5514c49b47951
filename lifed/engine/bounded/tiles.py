"""The bounded board's kernel.

The board is cut into tiles that fit the processor's cache. A *pass* copies each tile out with
a margin, steps it `span` generations there, and copies it back. Edges are handled entirely by
what goes into the margin and by which cells are allowed to live.

If a pass changed nothing within `span` cells of a tile, another pass of the same span cannot
change the tile, so it sleeps.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.bounded.layout import Layout
from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.jit import helper, kernel, unsigned
from lifed.engine.kernels.vectors import VECTOR_WORDS


class _Tile(NamedTuple):
    """Where one tile lies on the board."""

    top: int
    rows: int
    first_word: int
    words: int
    stride: int  # in the scratch: a word of margin to either side, filled up to whole vectors


@helper
def _tile(layout: Layout, band: int, column: int) -> _Tile:
    top, bottom = layout.rows * band // layout.bands, layout.rows * (band + 1) // layout.bands
    first = layout.words * column // layout.columns
    words = layout.words * (column + 1) // layout.columns - first
    return _Tile(top, bottom - top, first, words, words + 2 + -(words + 2) % VECTOR_WORDS)


@helper
def _word_around(board: Words, row: int, col: int, cols: int) -> Any:
    """64 cells from `col` on, going round the torus as often as it takes."""
    word, filled = unsigned(0), 0
    while filled < 64:
        word |= board[row, col >> 6] >> unsigned(col & 63) << unsigned(filled)
        taken = min(64 - (col & 63), cols - col)
        filled += taken
        col = col + taken if col + taken < cols else 0
    return word


@helper
def _copy_out(board: Words, layout: Layout, tile: _Tile, span: int, scratch: Words) -> None:
    """Rows of the scratch: one spare, `span` of margin, the tile, the margin, one spare."""
    stride = tile.stride
    start = max(tile.first_word - 1, 0)
    stop = min(tile.first_word + tile.words + 1, layout.words)
    west_col = -64 % layout.cols
    for line in range(tile.rows + 2 * span):
        row = tile.top - span + line
        word_zero = (line + 1) * stride + 1 - tile.first_word
        if not 0 <= row < layout.rows:
            if not layout.wraps:
                for word in range(unsigned(stride)):
                    scratch[unsigned((line + 1) * stride) + word] = 0
                continue
            row %= layout.rows
        for word in range(unsigned(stop - start)):
            scratch[unsigned(word_zero + start) + word] = board[row, unsigned(start) + word]
        if tile.first_word == 0:
            west = _word_around(board, row, west_col, layout.cols)
            scratch[word_zero - 1] = west if layout.wraps else unsigned(0)
        if tile.first_word + tile.words == layout.words:
            scratch[word_zero + stop] = 0
            if layout.wraps:
                east, used = _word_around(board, row, 0, layout.cols), (layout.cols - 1) % 64 + 1
                scratch[word_zero + stop - 1] |= east << unsigned(used - 1) << unsigned(1)
                scratch[word_zero + stop] = east >> unsigned(64 - used)


@helper
def _is_empty(scratch: Words, line: int, tile: _Tile) -> bool:
    cells = unsigned(0)
    for word in range(unsigned(tile.words + 2)):
        cells |= scratch[unsigned(line * tile.stride) + word]
    return not cells


@helper
def _live_lines(scratch: Words, lines: int, tile: _Tile) -> tuple[int, int]:
    """The first and the last; or, if there are none, a first that is after the last."""
    low, high = 1, lines - 2
    while low <= high and _is_empty(scratch, low, tile):
        low += 1
    while low < high and _is_empty(scratch, high, tile):
        high -= 1
    return low, high


@helper
def _bits_below(count: int) -> Any:
    if count >= 64:
        return ~unsigned(0)
    return (unsigned(1) << unsigned(max(count, 0))) - unsigned(1)


@helper
def _kill_outside(layout: Layout, tile: _Tile, span: int, scratch: Words) -> None:
    """Kill what was born beyond the edge, or on an infertile rim."""
    stride, lines = tile.stride, tile.rows + 2 * span + 2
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
        fertile = _bits_below(layout.cols - layout.infertile_rim - col) & ~_bits_below(
            layout.infertile_rim - col
        )
        if ~fertile:
            for line in range(lines):
                scratch[unsigned(line * stride + word)] &= fertile


@helper
def _copy_back(
    source: Words, target: Words, layout: Layout, tile: _Tile, span: int, scratch: Words
) -> tuple[bool, bool, bool, bool, bool]:
    """Say whether the tile changed at all, and near its north, south, west and east sides."""
    stride, last = tile.stride, tile.words - 1
    on_board = _bits_below(layout.cols - (tile.first_word + last) * 64)
    first = unsigned(tile.first_word)
    anywhere = north = south = west = east = unsigned(0)
    for line in range(tile.rows):
        row, start = unsigned(tile.top + line), (line + span + 1) * stride + 1
        scratch[start + last] &= on_board
        changed = unsigned(0)
        for word in range(unsigned(tile.words)):
            cells = scratch[unsigned(start) + word]
            changed |= cells ^ source[row, first + word]
            target[row, first + word] = cells
        anywhere |= changed
        north |= changed if line < span else unsigned(0)
        south |= changed if line >= tile.rows - span else unsigned(0)
        west |= scratch[start] ^ source[row, first]
        for near in (max(last - 1, 0), last):  # the board's last word may hold a single cell
            east |= scratch[start + near] ^ source[row, tile.first_word + near]
    return anywhere != 0, north != 0, south != 0, west != 0, east != 0


@kernel
def run_pass(
    circuit: Circuit,
    source: Words,
    target: Words,
    layout: Layout,
    span: int,
    tiles: NDArray[np.int64],
    woken: NDArray[np.bool_],
    scratch: Words,
) -> None:
    """Step some tiles into `target`, and mark in `woken` those that the next pass needs."""
    for number in tiles:
        band, column = divmod(number, layout.columns)
        tile = _tile(layout, band, column)
        stride, lines = tile.stride, tile.rows + 2 * span + 2
        present, future = scratch[0], scratch[1]
        _copy_out(source, layout, tile, span, present)
        # Empty space stays empty, so the work spreads out from the lines that hold cells.
        low, high = (1, lines - 2) if circuit.born & 1 else _live_lines(present, lines, tile)
        if low > 1 or high < lines - 2:
            for index in range(unsigned(lines * stride)):
                future[index] = 0
        for spent in range(2, span + 2 if low <= high else 0):
            start, stop = max(spent, low - spent + 1), min(lines - spent, high + spent)
            evolve(circuit, present, future, start * stride, stop * stride, stride)
            if not layout.wraps:
                _kill_outside(layout, tile, span, future)
            present, future = future, present
        changed, north, south, west, east = _copy_back(source, target, layout, tile, span, present)
        if changed:
            for near_band in range(band - north, band + south + 1):
                for near_column in range(column - west, column + east + 1):
                    woken[near_band % layout.bands, near_column % layout.columns] = True
