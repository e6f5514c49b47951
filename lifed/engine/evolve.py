"""One generation, 64 cells a word.

Cells lie in one flat array, `stride` words a row. Each loop here is flat and has unsigned
indices, which is what lets LLVM vectorise it. The first and last bit of a row take a neighbour
from the wrong row, so callers keep a margin: the error moves inwards one cell a generation.
"""

from typing import Any

from lifed.engine.cells import Words
from lifed.engine.jit import helper, unsigned

Word = Any  # 64 cells


@helper
def _beside(cells: Words, index: int) -> tuple[Word, Word, Word]:
    """For each cell of a word: its western neighbour, itself and its eastern neighbour."""
    one, last = unsigned(1), unsigned(63)
    word = cells[index]
    return (
        word << one | cells[index - one] >> last,
        word,
        word >> one | cells[index + one] << last,
    )


@helper
def _add(first: Word, second: Word, third: Word) -> tuple[Word, Word]:
    """The low and high bits of 64 sums."""
    odd = first ^ second
    return odd ^ third, first & second | odd & third


@helper
def evolve(source: Words, target: Words, start: int, stop: int, stride: int) -> None:
    """Write the next generation of `source[start:stop]` to `target`."""
    first, row = unsigned(start), unsigned(stride)
    for offset in range(unsigned(stop - start)):
        index = first + offset
        north_west, north, north_east = _beside(source, index - row)
        west, alive, east = _beside(source, index)
        south_west, south, south_east = _beside(source, index + row)
        north_ones, north_twos = _add(north_west, north, north_east)
        south_ones, south_twos = _add(south_west, south, south_east)
        ones, carry = _add(north_ones, south_ones, west ^ east)
        twos, fours = _add(north_twos, south_twos, west & east)
        # Two or three neighbours make exactly one pair; two will do only for a live cell.
        target[index] = (twos ^ carry) & ~fours & (ones | alive)
