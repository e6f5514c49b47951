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
def _under_life(alive: Vector, first: Sum, second: Sum, third: Sum) -> Vector:
    """A block of three gives a live centre, and a block of four leaves the centre as it is.

    Either way, exactly two of five bits are set: the three rows' high bits, the carry of two rows'
    low bits, and whether any low bit is left beside that.
    """
    low, carry = first[0] ^ second[0], first[0] & second[0]
    highs_differ = first[1] ^ second[1]
    is_odd, is_mixed = highs_differ ^ carry, highs_differ | first[1] ^ carry  # of those three
    any_low = low | third[0]
    has_two = ~(is_odd ^ third[1] ^ any_low) & (is_mixed ^ third[1] & any_low)
    return has_two & (low ^ third[0] | alive)


@helper
def by_count(circuit: Circuit, alive: Vector, first: Sum, second: Sum, third: Sum) -> Vector:
    """The next generation, given the sums of a block's three rows, in any order.

    Two calls that have the same `first` and `second` share the work on those.
    """
    if circuit.kind == CONWAY:
        return _under_life(alive, first, second, third)
    # Each block holds `ones + 2 * (carry + twos) + 4 * fours` live cells.
    ones, carry = add(first[0], second[0], third[0])
    twos, fours = add(first[1], second[1], third[1])
    pair, two_pairs = twos ^ carry, twos & carry
    few = pick(pair, _either_fate(circuit, alive, ones, 0), _either_fate(circuit, alive, ones, 2))
    many = pick(pair, _either_fate(circuit, alive, ones, 4), _either_fate(circuit, alive, ones, 6))
    under_eight = pick(fours ^ two_pairs, few, many)
    return pick(fours & two_pairs, under_eight, _either_fate(circuit, alive, ones, 8))
