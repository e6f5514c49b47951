"""B3/S23 as logic on vectors of any kind, in which each bit is a cell."""

from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.vectors import Vector

Sum = tuple[Vector, Vector]  # for each cell, the low and the high bit of a number


@helper
def add(first: Vector, second: Vector, third: Vector) -> Sum:
    odd = first ^ second
    return odd ^ third, first ^ odd & (first ^ third)


@helper
def under_life(alive: Vector, first: Sum, second: Sum, third: Sum) -> Vector:
    """The next generation, given the sums of a block's three rows, in any order.

    Two calls that have the same `first` and `second` share the work on those.

    A block of three gives a live centre, and a block of four leaves the centre as it is.
    Either way, exactly two of five bits are set: the three rows' high bits, the carry of two rows'
    low bits, and whether any low bit is left beside that.
    """
    low, carry = first[0] ^ second[0], first[0] & second[0]
    highs_differ = first[1] ^ second[1]
    is_odd, is_mixed = highs_differ ^ carry, highs_differ | first[1] ^ carry  # of those three
    any_low = low | third[0]
    has_two = ~(is_odd ^ third[1] ^ any_low) & (is_mixed ^ third[1] & any_low)
    return has_two & (low ^ third[0] | alive)
