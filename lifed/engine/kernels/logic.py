"""A two-state rule as logic on vectors of any kind, in which each bit is a cell."""

from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.vectors import Vector, spread_like

Sum = tuple[Vector, Vector]  # for each cell, the low and the high bit of a number


@helper
def pick(choice: Vector, if_dead: Vector, if_live: Vector) -> Vector:
    return if_dead ^ (choice & (if_dead ^ if_live))


@helper
def add(first: Vector, second: Vector, third: Vector) -> Sum:
    odd = first ^ second
    return odd ^ third, pick(odd, first, third)


@helper
def _fate(circuit: Circuit, alive: Vector, count: int) -> Vector:
    """The next generation, if every 3 × 3 block held `count` live cells."""
    born, stays = circuit.born >> count & 1, circuit.stays << 1 >> count & 1
    return pick(alive, spread_like(alive, -born), spread_like(alive, -stays))


@helper
def _either_fate(circuit: Circuit, alive: Vector, ones: Vector, count: int) -> Vector:
    return pick(ones, _fate(circuit, alive, count), _fate(circuit, alive, count + 1))


@helper
def by_count(circuit: Circuit, alive: Vector, north: Sum, middle: Sum, south: Sum) -> Vector:
    """Each 3 × 3 block holds `ones + 2 * (carry + twos) + 4 * fours` live cells."""
    ones, carry = add(north[0], middle[0], south[0])
    twos, fours = add(north[1], middle[1], south[1])
    if circuit.kind == CONWAY:
        # A block of three gives a live centre; a block of four leaves the centre as it is.
        three_or_four = ~(ones ^ carry ^ twos) & (fours ^ (ones | carry))
        return three_or_four & (ones | alive)
    pair, two_pairs = twos ^ carry, twos & carry
    few = pick(pair, _either_fate(circuit, alive, ones, 0), _either_fate(circuit, alive, ones, 2))
    many = pick(pair, _either_fate(circuit, alive, ones, 4), _either_fate(circuit, alive, ones, 6))
    under_eight = pick(fours ^ two_pairs, few, many)
    return pick(fours & two_pairs, under_eight, _either_fate(circuit, alive, ones, 8))
