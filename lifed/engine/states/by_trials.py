"""The kernel for `trials.py`.

Every cell of the board has a whole vector, with a bit for each trial, so a neighbour is one load
away and nothing shifts.

One *layer* of vectors marks the live cells. Immigration has one more, for its second colour.
QuadLife has three more: the two bits of a colour, and their exclusive or. In each colour layer a
newborn takes the bit that most of its parents have. Its parents are of three colours just when
they disagree in all three layers, and then the opposite bits are those of the fourth colour.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import States, Words, aligned_zeros
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.vectors import VECTOR_WORDS, Vector, load, spread, store

Integers = NDArray[np.int64]

_TRIALS_AT_ONCE = 64 * VECTOR_WORDS
_DIGITS_IN_REGISTERS = 4
_LIVE = 0  # the first layer
_LAYERS_OF_STATE = (0b0000, 0b0001, 0b1011, 0b1101, 0b0111)  # a bit for each layer that it is in


def tried(
    states: States,
    colours: int,
    wraps: bool,
    cells: Integers,
    added: Integers,
    generations: int,
    runs: int,
) -> tuple[Integers, Callable[[], States]]:
    """The counts, and a function that gives the board that a lone trial has left."""
    rows, cols = states.shape
    layers = aligned_zeros(2, colours, (rows + 2) * (cols + 2) * VECTOR_WORDS)
    mixed = aligned_zeros(layers.shape[2])
    digits = aligned_zeros(max(_DIGITS_IN_REGISTERS, states.size.bit_length()) * VECTOR_WORDS)
    counts = np.zeros((len(cells), colours), np.int64)
    states, cells = np.array(states, order="C"), np.ascontiguousarray(cells)
    _try_all(states, wraps, cells, added, generations, runs, layers, mixed, digits, counts)
    return counts, partial(_states_in, layers[generations * runs % 2], rows, cols)


def _states_in(layers: Words, rows: int, cols: int) -> States:
    bits = layers[:, ::VECTOR_WORDS].reshape(-1, rows + 2, cols + 2)[:, 1:-1, 1:-1] & 1
    states: States = (bits[_LIVE] + bits[1] + (2 * bits[2] if len(bits) == 4 else 0)).astype(
        np.uint8
    )
    return states


@kernel
def _try_all(
    states: States,
    wraps: bool,
    cells: Integers,
    added: Integers,
    generations: int,
    runs: int,
    layers: Words,
    mixed: Words,
    digits: Words,
    counts: Integers,
) -> None:
    """The two halves of `layers` take turns to hold the board."""
    rows, cols = states.shape
    for start in range(0, len(cells), _TRIALS_AT_ONCE):
        _lay_out(states, cells[start : start + _TRIALS_AT_ONCE], added, layers[0])
        half = 0
        for _ in range(runs):
            for _ in range(generations):
                _step(layers[half], layers[1 - half], mixed, rows, cols, wraps)
                half = 1 - half
            _count(layers[half], rows, cols, digits, counts[start : start + _TRIALS_AT_ONCE])


@helper
def _index_of(row: int, col: int, cols: int) -> int:
    """Where a cell's vector begins in a layer, which has a margin of one cell."""
    return ((row + 1) * (cols + 2) + col + 1) * VECTOR_WORDS


@helper
def _lay_out(states: States, cells: Integers, added: Integers, layers: Words) -> None:
    rows, cols = states.shape
    for layer in range(len(layers)):
        for row in range(rows):
            for col in range(cols):
                bit = _LAYERS_OF_STATE[states[row, col]] >> layer & 1
                store(layers[layer], _index_of(row, col, cols), spread(-bit))
    for trial in range(len(cells)):
        for place in range(len(added)):
            row, col = cells[trial, place, 0], cells[trial, place, 1]
            if not (0 <= row < rows and 0 <= col < cols):
                continue
            word = _index_of(row, col, cols) + trial // 64
            bit_if_dead = unsigned(1) << unsigned(trial % 64) & ~layers[_LIVE, word]
            for layer in range(len(layers)):
                if _LAYERS_OF_STATE[added[place]] >> layer & 1:
                    layers[layer, word] |= bit_if_dead


@helper
def _wrap(layer: Words, rows: int, cols: int) -> None:
    for row in range(rows):
        store(layer, _index_of(row, -1, cols), load(layer, _index_of(row, cols - 1, cols)))
        store(layer, _index_of(row, cols, cols), load(layer, _index_of(row, 0, cols)))
    for col in range(-1, cols + 1):
        store(layer, _index_of(-1, col, cols), load(layer, _index_of(rows - 1, col, cols)))
        store(layer, _index_of(rows, col, cols), load(layer, _index_of(0, col, cols)))


@helper
def _sum(first: Vector, second: Vector, third: Vector) -> tuple[Vector, Vector]:
    """The ones and the twos of three bits."""
    differ = first ^ second
    return differ ^ third, first & second | differ & third


@helper
def _column(layer: Words, row: int, col: int, cols: int) -> tuple[Vector, Vector]:
    """The sum of a cell and those above and below it."""
    north = load(layer, _index_of(row - 1, col, cols))
    south = load(layer, _index_of(row + 1, col, cols))
    return _sum(north, load(layer, _index_of(row, col, cols)), south)


@helper
def _step_live(now: Words, later: Words, mixed: Words, row: int, cols: int) -> None:
    """It marks every newborn as `mixed`. The sums include the cell itself."""
    west, middle = _column(now, row, -1, cols), _column(now, row, 0, cols)
    for col in range(cols):
        index = _index_of(row, col, cols)
        east = _column(now, row, col + 1, cols)
        ones, carry = _sum(west[0], middle[0], east[0])
        twos, fours = _sum(west[1], middle[1], east[1])
        is_three = ones & (twos ^ carry) & ~fours
        is_four = ~ones & ~(twos ^ carry) & (fours ^ carry)
        was_live = load(now, index)
        store(later, index, is_three | is_four & was_live)
        store(mixed, index, is_three & ~was_live)
        west, middle = middle, east


@helper
def _step_colour(now: Words, later: Words, mixed: Words, layer: int, row: int, cols: int) -> None:
    """A newborn is no longer `mixed` if its parents agree in this layer."""
    colour = now[layer]
    west, middle = _column(colour, row, -1, cols), _column(colour, row, 0, cols)
    for col in range(cols):
        index = _index_of(row, col, cols)
        east = _column(colour, row, col + 1, cols)
        is_odd, carry = _sum(west[0], middle[0], east[0])
        most = carry | west[1] | middle[1] | east[1]
        bit = load(colour, index) | most & ~load(now[_LIVE], index)
        store(later[layer], index, bit & load(later[_LIVE], index))
        store(mixed, index, load(mixed, index) & (is_odd ^ most))
        west, middle = middle, east


@helper
def _give_fourth_colour(later: Words, mixed: Words, row: int, cols: int) -> None:
    for layer in range(1, len(later)):
        for col in range(cols):
            index = _index_of(row, col, cols)
            store(later[layer], index, load(later[layer], index) ^ load(mixed, index))


@helper
def _step(now: Words, later: Words, mixed: Words, rows: int, cols: int, wraps: bool) -> None:
    if wraps:
        for layer in range(len(now)):
            _wrap(now[layer], rows, cols)
    for row in range(rows):
        _step_live(now[_LIVE], later[_LIVE], mixed, row, cols)
        for layer in range(1, len(now)):
            _step_colour(now, later, mixed, layer, row, cols)
        if len(now) == 4:
            _give_fourth_colour(later, mixed, row, cols)


@helper
def _in_state(layers: Words, index: int, state: int) -> Vector:
    found = spread(-1)
    for layer in range(len(layers)):
        bit = _LAYERS_OF_STATE[state] >> layer & 1
        found = found & (load(layers[layer], index) ^ spread(bit - 1))
    return found


@helper
def _count(layers: Words, rows: int, cols: int, digits: Words, counts: Integers) -> None:
    """`digits` is room for a binary counter, with a vector for each digit.

    Its lowest digits stay in registers. In 16 cells they carry at most once.
    """
    for colour in range(len(layers)):
        for digit in range(0, len(digits), VECTOR_WORDS):
            store(digits, digit, spread(0))
        ones = twos = fours = eights = spread(0)
        for row in range(rows):
            for first in range(0, cols, 16):
                sixteens = spread(0)
                for col in range(first, min(first + 16, cols)):
                    carry = _in_state(layers, _index_of(row, col, cols), colour + 1)
                    ones, carry = ones ^ carry, ones & carry
                    twos, carry = twos ^ carry, twos & carry
                    fours, carry = fours ^ carry, fours & carry
                    eights, sixteens = eights ^ carry, sixteens | eights & carry
                for digit in range(_DIGITS_IN_REGISTERS * VECTOR_WORDS, len(digits), VECTOR_WORDS):
                    before = load(digits, digit)
                    store(digits, digit, before ^ sixteens)
                    sixteens = sixteens & before
        for power, vector in enumerate((ones, twos, fours, eights)):
            store(digits, power * VECTOR_WORDS, vector)
        for trial in range(len(counts)):
            total = unsigned(0)
            for power in range(len(digits) // VECTOR_WORDS):
                word = digits[power * VECTOR_WORDS + trial // 64]
                total |= (word >> unsigned(trial % 64) & unsigned(1)) << unsigned(power)
            counts[trial, colour] += signed(total)
