"""What a pass does around stepping: it copies a tile out, copies it back, and wakes its neighbours.

The board is cut into tiles that fit the processor's cache. A *pass* copies each tile out with
a margin, steps it `span` generations there, and copies it back. Edges are handled entirely by
what goes into the margin and by which cells are allowed to live.

The copy is in *lines* of `layout.stride` words: a word of margin, a row of the tile, and more
margin. Line 0 is spare, and then come `span` lines of margin, the tile, the margin and a spare one.

If a pass changed nothing within `span` cells of a tile, another pass of the same span cannot
change the tile, so it sleeps.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.bounded.layout import Layout
from lifed.engine.cells import Words
from lifed.engine.kernels.jit import helper, unsigned
from lifed.engine.kernels.vectors import VECTOR_WORDS, load, store

Woken = NDArray[np.bool_]  # for each band and column of tiles


class Tile(NamedTuple):
    """Where one tile lies on the board."""

    band: int
    column: int
    top: int
    rows: int
    first_word: int
    words: int


@helper
def tile_at(layout: Layout, number: int) -> Tile:
    band, column = divmod(number, layout.columns)
    top, bottom = layout.rows * band // layout.bands, layout.rows * (band + 1) // layout.bands
    first = layout.words * column // layout.columns
    words = layout.words * (column + 1) // layout.columns - first
    return Tile(band, column, top, bottom - top, first, words)


@helper
def bits_below(count: int) -> Any:
    if count >= 64:
        return ~unsigned(0)
    return (unsigned(1) << unsigned(max(count, 0))) - unsigned(1)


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
def _copy(source: Words, start: int, target: Words, place: int, count: int) -> None:
    """Both arrays count as flat. The compiler's own loop is slow for so few words."""
    if count < VECTOR_WORDS:
        for word in range(count):
            target.flat[place + word] = source.flat[start + word]
        return
    last = count - VECTOR_WORDS
    for word in range(0, last, VECTOR_WORDS):
        store(target, place + word, load(source, start + word))
    store(target, place + last, load(source, start + last))


@helper
def copy_out(board: Words, layout: Layout, tile: Tile, span: int, lines: Words) -> None:
    stride = layout.stride
    start = max(tile.first_word - 1, 0)
    stop = min(tile.first_word + tile.words + 1, layout.words)
    west_col = -64 % layout.cols
    for line in range(1, tile.rows + 2 * span + 1):
        row = tile.top - span + line - 1
        word_zero = line * stride + 1 - tile.first_word
        if not 0 <= row < layout.rows:
            if not layout.wraps:
                for word in range(unsigned(stride)):
                    lines[unsigned(line * stride) + word] = 0
                continue
            row %= layout.rows
        _copy(board, row * layout.words + start, lines, word_zero + start, stop - start)
        if tile.first_word == 0:
            west = _word_around(board, row, west_col, layout.cols)
            lines[word_zero - 1] = west if layout.wraps else unsigned(0)
        if tile.first_word + tile.words == layout.words:
            lines[word_zero + stop] = 0
            if layout.wraps:
                east, used = _word_around(board, row, 0, layout.cols), (layout.cols - 1) % 64 + 1
                lines[word_zero + stop - 1] |= east << unsigned(used - 1) << unsigned(1)
                lines[word_zero + stop] = east >> unsigned(64 - used)


@helper
def copy_back(board: Words, layout: Layout, tile: Tile, span: int, lines: Words) -> None:
    last = tile.first_word + tile.words - 1
    on_board = bits_below(layout.cols - last * 64)
    for row in range(tile.top, tile.top + tile.rows):
        start = (row - tile.top + span + 1) * layout.stride + 1
        _copy(lines, start, board, row * layout.words + tile.first_word, tile.words)
        board[unsigned(row), unsigned(last)] = lines[unsigned(start + tile.words - 1)] & on_board


@helper
def _differ(before: Words, after: Words, rows: tuple[int, int], words: tuple[int, int]) -> bool:
    for row in range(unsigned(rows[0]), unsigned(rows[1])):
        changed = unsigned(0)
        for word in range(unsigned(words[0]), unsigned(words[1])):
            changed |= before[row, word] ^ after[row, word]
        if changed:
            return True
    return False


@helper
def wake(before: Words, after: Words, layout: Layout, tile: Tile, span: int, woken: Woken) -> None:
    """Mark the tile if it has changed, and each neighbour if it has changed near that side."""
    rows = top, bottom = tile.top, tile.top + tile.rows
    words = first, stop = tile.first_word, tile.first_word + tile.words
    if not _differ(before, after, rows, words):
        return
    north = _differ(before, after, (top, min(top + span, bottom)), words)
    south = _differ(before, after, (max(bottom - span, top), bottom), words)
    west = _differ(before, after, rows, (first, first + 1))
    east = _differ(before, after, rows, (max(stop - 2, first), stop))  # a last word may be short
    for band in range(tile.band - north, tile.band + south + 1):
        for column in range(tile.column - west, tile.column + east + 1):
            woken[band % layout.bands, column % layout.columns] = True
