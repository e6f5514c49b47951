"""One generation, 64 cells a word.

Cells lie in one flat array, `stride` words a row. Each loop here is flat and has unsigned
indices, which is what lets LLVM vectorise it. The first and last bit of a row take a neighbour
from the wrong row, so callers keep a margin: the error moves inwards one cell a generation.
"""

from typing import Any

from lifed.engine.cells import Words
from lifed.engine.circuits import (
    CENTRE,
    CHUNK,
    CONWAY,
    COUNTING,
    FIRST_GATE,
    FIRST_NEIGHBOUR,
    Circuit,
)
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
def _count(cells: Words, index: int, stride: int) -> tuple[Word, Word, Word, Word]:
    """Each cell's neighbours number `ones + 2 * (carry + twos) + 4 * fours`."""
    north_west, north, north_east = _beside(cells, index - stride)
    west, _, east = _beside(cells, index)
    south_west, south, south_east = _beside(cells, index + stride)
    north_ones, north_twos = _add(north_west, north, north_east)
    south_ones, south_twos = _add(south_west, south, south_east)
    ones, carry = _add(north_ones, south_ones, west ^ east)
    twos, fours = _add(north_twos, south_twos, west & east)
    return ones, carry, twos, fours


@helper
def _conway(source: Words, target: Words, first: int, length: int, stride: int) -> None:
    for offset in range(length):
        index = first + offset
        ones, carry, twos, fours = _count(source, index, stride)
        # Two or three neighbours make exactly one pair; two will do only for a live cell.
        target[index] = (twos ^ carry) & ~fours & (ones | source[index])


@helper
def _pick(choice: Word, if_dead: Word, if_live: Word) -> Word:
    return if_dead ^ (choice & (if_dead ^ if_live))


@helper
def _fate(circuit: Circuit, alive: Word, count: int) -> Word:
    """The next generation, if every cell had `count` neighbours."""
    return _pick(
        alive, unsigned(-(circuit.born >> count & 1)), unsigned(-(circuit.stays >> count & 1))
    )


@helper
def _either_fate(circuit: Circuit, alive: Word, ones: Word, count: int) -> Word:
    return _pick(ones, _fate(circuit, alive, count), _fate(circuit, alive, count + 1))


@helper
def _counting(
    circuit: Circuit, source: Words, target: Words, first: int, length: int, stride: int
) -> None:
    for offset in range(length):
        index = first + offset
        alive = source[index]
        ones, carry, twos, fours = _count(source, index, stride)
        pair, two_pairs = twos ^ carry, twos & carry
        few = _pick(
            pair, _either_fate(circuit, alive, ones, 0), _either_fate(circuit, alive, ones, 2)
        )
        many = _pick(
            pair, _either_fate(circuit, alive, ones, 4), _either_fate(circuit, alive, ones, 6)
        )
        under_eight = _pick(fours ^ two_pairs, few, many)
        target[index] = _pick(fours & two_pairs, under_eight, _fate(circuit, alive, 8))


@helper
def _gates(
    circuit: Circuit, source: Words, target: Words, first: int, length: int, stride: int
) -> None:
    """Any rule at all, for at most CHUNK words: each gate is one loop over them."""
    registers, gates = circuit.registers, circuit.gates
    # Each row of the neighbourhood goes to three registers; they run in the order of the compass.
    for row, west, middle, east in (
        (-1, 7, 0, 1),
        (0, 6, CENTRE - FIRST_NEIGHBOUR, 2),
        (1, 5, 4, 3),
    ):
        start = first + unsigned(row) * stride
        for offset in range(length):
            cells = _beside(source, start + offset)
            registers[unsigned((FIRST_NEIGHBOUR + west) * CHUNK) + offset] = cells[0]
            registers[unsigned((FIRST_NEIGHBOUR + middle) * CHUNK) + offset] = cells[1]
            registers[unsigned((FIRST_NEIGHBOUR + east) * CHUNK) + offset] = cells[2]
    output = unsigned(0)
    for gate in range(len(gates)):
        choice, output = unsigned(gates[gate, 0] * CHUNK), unsigned((FIRST_GATE + gate) * CHUNK)
        if_dead, if_live = unsigned(gates[gate, 1] * CHUNK), unsigned(gates[gate, 2] * CHUNK)
        for offset in range(length):
            registers[output + offset] = _pick(
                registers[choice + offset], registers[if_dead + offset], registers[if_live + offset]
            )
    for offset in range(length):
        target[first + offset] = registers[output + offset]


@helper
def evolve(
    circuit: Circuit, source: Words, target: Words, start: int, stop: int, stride: int
) -> None:
    """Write the next generation of `source[start:stop]` to `target`."""
    if circuit.kind == CONWAY:
        _conway(source, target, unsigned(start), unsigned(stop - start), unsigned(stride))
    elif circuit.kind == COUNTING:
        _counting(
            circuit, source, target, unsigned(start), unsigned(stop - start), unsigned(stride)
        )
    else:
        for first in range(start, stop, CHUNK):
            length = unsigned(min(CHUNK, stop - first))
            _gates(circuit, source, target, unsigned(first), length, unsigned(stride))
