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
    FIRST_GATE,
    FIRST_NEIGHBOUR,
    GATES,
    HIGH_BITS,
    SUMMED_WORDS,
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
def _sum_rows(source: Words, sums: Words, first: int, length: int) -> None:
    """Each cell plus its western and eastern neighbours. Three rows will use each sum."""
    for offset in range(length):
        west, middle, east = _beside(source, first + offset)
        sums[offset], sums[unsigned(HIGH_BITS) + offset] = _add(west, middle, east)


@helper
def _count(sums: Words, north: int, stride: int) -> tuple[Word, Word, Word, Word]:
    """Each 3 × 3 block holds `ones + 2 * (carry + twos) + 4 * fours` live cells."""
    middle, south, high = north + stride, north + stride + stride, unsigned(HIGH_BITS)
    ones, carry = _add(sums[north], sums[middle], sums[south])
    twos, fours = _add(sums[high + north], sums[high + middle], sums[high + south])
    return ones, carry, twos, fours


@helper
def _conway(
    sums: Words, source: Words, target: Words, first: int, length: int, stride: int
) -> None:
    for offset in range(length):
        ones, carry, twos, fours = _count(sums, offset, stride)
        # A block of three gives a live centre; a block of four leaves the centre as it is.
        three_or_four = ~(ones ^ carry ^ twos) & (fours ^ (ones | carry))
        target[first + offset] = three_or_four & (ones | source[first + offset])


@helper
def _pick(choice: Word, if_dead: Word, if_live: Word) -> Word:
    return if_dead ^ (choice & (if_dead ^ if_live))


@helper
def _fate(circuit: Circuit, alive: Word, count: int) -> Word:
    """The next generation, if every block held `count` live cells."""
    born, stays = circuit.born >> count & 1, circuit.stays << 1 >> count & 1
    return _pick(alive, unsigned(-born), unsigned(-stays))


@helper
def _either_fate(circuit: Circuit, alive: Word, ones: Word, count: int) -> Word:
    return _pick(ones, _fate(circuit, alive, count), _fate(circuit, alive, count + 1))


@helper
def _counting(
    circuit: Circuit, source: Words, target: Words, first: int, length: int, stride: int
) -> None:
    sums = circuit.registers
    for offset in range(length):
        alive = source[first + offset]
        ones, carry, twos, fours = _count(sums, offset, stride)
        pair, two_pairs = twos ^ carry, twos & carry
        few = _pick(
            pair, _either_fate(circuit, alive, ones, 0), _either_fate(circuit, alive, ones, 2)
        )
        many = _pick(
            pair, _either_fate(circuit, alive, ones, 4), _either_fate(circuit, alive, ones, 6)
        )
        under_eight = _pick(fours ^ two_pairs, few, many)
        target[first + offset] = _pick(
            fours & two_pairs, under_eight, _either_fate(circuit, alive, ones, 8)
        )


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
    at_once, row = CHUNK if circuit.kind == GATES else SUMMED_WORDS, unsigned(stride)
    for index in range(start, stop, at_once):
        first, length = unsigned(index), unsigned(min(at_once, stop - index))
        if circuit.kind == GATES:
            _gates(circuit, source, target, first, length, row)
            continue
        _sum_rows(source, circuit.registers, first - row, length + row + row)
        if circuit.kind == CONWAY:
            _conway(circuit.registers, source, target, first, length, row)
        else:
            _counting(circuit, source, target, first, length, row)
