"""Stepping a torus in a layout where every neighbour of a cell lies in another vector.

The cells are cut into 64 *strips* from top to bottom, and each strip into VECTOR_WORDS *pieces*.
One vector holds the same cell of every piece: a word's bit says which strip, and the word says
which piece of it. So nothing is shifted, except at a piece's rim.

The vectors lie column by column. Each generation is written over the last one, two columns further
west, so that it needs half as much of the processor's cache.

Turning rows into strips is a transposition of 64 × 64 bits, in six *levels*: level n exchanges bit
n of a vector's number with bit n of a bit's number. It is its own reverse.
"""

from typing import NamedTuple

from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add, under_life
from lifed.engine.kernels.machine_code import run_on_words
from lifed.engine.kernels.routines import IN_STRIPS
from lifed.engine.kernels.vectors import (
    VECTOR_WORDS,
    Vector,
    from_lane_after,
    from_lane_before,
    gather,
    load,
    scatter,
    spread,
    store,
)

# The bits of a word whose number has bit 0 clear, bit 1 clear, and so on.
_LOWER_BITS = tuple(
    sum(1 << bit for bit in range(64) if not bit >> level & 1) for level in range(6)
)

Four = tuple[Vector, Vector, Vector, Vector]


class Strips(NamedTuple):
    """Cells in this layout, within a scratch array that one thread owns."""

    words: Words
    start: int  # the word at which the first column begins
    rows: int  # of a piece
    cols: int  # of a piece: a multiple of 8


@helper
def _column_words(strips: Strips) -> int:
    return strips.rows * VECTOR_WORDS


@helper
def strips_for(words: Words, rows: int, row_bytes: int, generations: int) -> Strips:
    """Room for at least so many rows and bytes, which can be stepped so many times."""
    piece_rows, piece_cols = -(-rows // 64), -(-row_bytes // VECTOR_WORDS) * 8
    return Strips(words, 2 * generations * piece_rows * VECTOR_WORDS, piece_rows, piece_cols)


@helper
def _exchange(first: Vector, second: Vector, level: int) -> tuple[Vector, Vector]:
    distance = spread(1 << level)
    differing = (first >> distance ^ second) & spread(_LOWER_BITS[level])
    return first ^ differing << distance, second ^ differing


@helper
def _exchange_four(cells: Four, level: int) -> Four:
    """This level and the next."""
    first, second = _exchange(cells[0], cells[1], level)
    third, fourth = _exchange(cells[2], cells[3], level)
    first, third = _exchange(first, third, level + 1)
    second, fourth = _exchange(second, fourth, level + 1)
    return first, second, third, fourth


@helper
def _load_four(words: Words, index: int, apart: int) -> Four:
    return (
        load(words, index),
        load(words, index + apart),
        load(words, index + 2 * apart),
        load(words, index + 3 * apart),
    )


@helper
def _store_four(words: Words, index: int, apart: int, cells: Four) -> None:
    for place in range(4):
        store(words, index + place * apart, cells[place])


@helper
def _exchange_at(words: Words, start: int, column: int, level: int) -> None:
    apart = column << level
    for index in range(start, start + apart, VECTOR_WORDS):
        _store_four(words, index, apart, _exchange_four(_load_four(words, index, apart), level))


@helper
def _lower_levels(words: Words, start: int, column: int) -> None:
    """Levels 0 to 3 of 64 columns, sixteen at a time, which fit the processor's first cache."""
    for sixteen in range(start, start + 64 * column, 16 * column):
        _exchange_at(words, sixteen, column, 2)
        for four in range(sixteen, sixteen + 16 * column, 4 * column):
            _exchange_at(words, four, column, 0)


@helper
def read_rows(strips: Strips, source: Words, first_byte: int, stride_bytes: int) -> None:
    """Take in 64 × `strips.rows` rows. Up to 8 bytes are read past the pieces of each."""
    column, piece, quarter = _column_words(strips), strips.cols // 8, 16 * strips.rows
    for col in range(0, strips.cols, 64):
        start = strips.start + col * column
        for row in range(quarter):
            byte = first_byte + row * stride_bytes + col // 8
            cells = (
                gather(source, byte, piece),
                gather(source, byte + quarter * stride_bytes, piece),
                gather(source, byte + 2 * quarter * stride_bytes, piece),
                gather(source, byte + 3 * quarter * stride_bytes, piece),
            )
            index = start + row * VECTOR_WORDS
            _store_four(strips.words, index, 16 * column, _exchange_four(cells, 4))
        _lower_levels(strips.words, start, column)


@helper
def write_rows(strips: Strips, target: Words, first_byte: int, stride_bytes: int) -> None:
    """The reverse of `read_rows`. The strips are lost, and junk follows each row's last piece."""
    column, piece, quarter = _column_words(strips), strips.cols // 8, 16 * strips.rows
    # A piece's last word may run into the next piece, whose own word is therefore written later.
    for col in range((strips.cols - 1) // 64 * 64, -1, -64):
        start = strips.start + col * column
        _lower_levels(strips.words, start, column)
        for row in range(quarter):
            byte = first_byte + row * stride_bytes + col // 8
            index = start + row * VECTOR_WORDS
            cells = _exchange_four(_load_four(strips.words, index, 16 * column), 4)
            for place in range(4):
                scatter(target, byte + place * quarter * stride_bytes, piece, cells[place])


@helper
def kill_row(strips: Strips, row: int) -> None:
    """A row that the strips do not hold is left alone."""
    if 0 <= row < 64 * strips.rows:
        strip, piece_row = divmod(row, strips.rows)
        for col in range(strips.cols):
            index = strips.start + col * _column_words(strips) + piece_row * VECTOR_WORDS
            store(strips.words, index, load(strips.words, index) & ~spread(1 << strip))


@helper
def kill_column(strips: Strips, col: int) -> None:
    """A column that the strips do not hold is left alone."""
    if 0 <= col < VECTOR_WORDS * strips.cols:
        piece, piece_col = divmod(col, strips.cols)
        top = strips.start + piece_col * _column_words(strips) + piece
        for row in range(strips.rows):
            strips.words[top + row * VECTOR_WORDS] = 0


@helper
def _row_sum(words: Words, index: int, column: int) -> Sum:
    return add(load(words, index - column), load(words, index), load(words, index + column))


@helper
def _rotated(sums: Sum, distance: int) -> Sum:
    """Each strip's sums move down by so many strips, and round to the top."""
    down, up = spread(distance), spread(64 - distance)
    return sums[0] << down | sums[0] >> up, sums[1] << down | sums[1] >> up


@helper
def _count_down(words: Words, index: int, column: int) -> None:
    """Step one column under B3/S23. A row's sum serves three rows."""
    last, back = index + column - VECTOR_WORDS, 2 * column
    top, bottom = _row_sum(words, index, column), _row_sum(words, last, column)
    north, middle = _rotated(bottom, 1), top
    while index + VECTOR_WORDS < last:  # two rows at a time, since their blocks share two rows
        below = index + VECTOR_WORDS
        lower, south = _row_sum(words, below, column), _row_sum(words, below + VECTOR_WORDS, column)
        upper_row = under_life(load(words, index), middle, lower, north)
        lower_row = under_life(load(words, below), middle, lower, south)
        store(words, index - back, upper_row)
        store(words, below - back, lower_row)
        north, middle, index = lower, south, below + VECTOR_WORDS
    if index < last:
        store(words, index - back, under_life(load(words, index), middle, bottom, north))
        north = middle
    south = _rotated(top, 63)
    store(words, last - back, under_life(load(words, last), north, bottom, south))


@helper
def stepped(circuit: Circuit, strips: Strips) -> Strips:
    words, start, column = strips.words, strips.start, _column_words(strips)
    stop = start + strips.cols * column
    # Beyond a piece's side lies a column of the next piece.
    for offset in range(0, column, VECTOR_WORDS):
        store(words, start - column + offset, from_lane_before(load(words, stop - column + offset)))
        store(words, stop + offset, from_lane_after(load(words, start + offset)))
    if circuit.kind == CONWAY:
        for index in range(start, stop, column):
            _count_down(words, index, column)
    else:
        routine = circuit.routines[IN_STRIPS]
        for index in range(start, stop, column):
            run_on_words(routine, words, index, words, index - 2 * column, strips.rows, column)
    return Strips(words, start - 2 * column, strips.rows, strips.cols)
