"""The bottom of a jump: four leaves, stepped cell by cell."""

from typing import Any

from numba.extending import overload

from lifed.engine.cells import Words
from lifed.engine.hashlife.forest import NORTH_EAST, NORTH_WEST, SOUTH_EAST, SOUTH_WEST, Forest
from lifed.engine.hashlife.interning import Square, leaf
from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.jit import HELPER_OPTIONS, helper, unsigned
from lifed.engine.kernels.lookup import look_up
from lifed.engine.kernels.square import after
from lifed.engine.kernels.vectors import Vector, spread_like
from lifed.engine.rules.trees import RuleTree

Quarters = tuple[Square, Square, Square, Square]
CompiledRule = Circuit | RuleTree  # the first for leaves of bits, the second for leaves of states

SCRATCH_WORDS = 64  # for 8 × 8 states


def stepped_centre(
    forest: Forest, rule: Any, scratch: Words, quarters: Quarters, generations: int
) -> Square:
    """The middle of four leaves, up to half a leaf's side of generations on.

    Only kernels call it, and they are compiled with the function below that suits their rule.
    """


@overload(stepped_centre, jit_options=dict(HELPER_OPTIONS), strict=False)  # type: ignore[untyped-decorator]
def _choose(forest: Any, rule: Any, scratch: Any, quarters: Any, generations: Any) -> Any:
    return _centre_of_bits if rule.instance_class is Circuit else _centre_of_states


@helper
def _leaf_lanes(forest: Forest, number: Square) -> Vector:
    """A leaf of bits, with two rows in each lane."""
    return lanes.load(forest.leaves, 4 * number)


@helper
def _side_by_side(west: Vector, east: Vector) -> tuple[Vector, Vector]:
    """From two rows of 16 cells a lane in each, the first and the second row of 32 cells."""
    low, half = spread_like(west, 0xFFFF), spread_like(west, 16)
    return west & low | east << half, west >> half | east & ~low


@helper
def _middles(first: Vector, second: Vector) -> Vector:
    """In each lane, the middle 16 cells of two rows."""
    low, quarter = spread_like(first, 0xFFFF), spread_like(first, 8)
    return first >> quarter & low | second << quarter & ~low


def _centre_of_bits(
    forest: Forest, rule: Any, scratch: Words, quarters: Quarters, generations: int
) -> Square:
    west = _leaf_lanes(forest, quarters[NORTH_WEST]), _leaf_lanes(forest, quarters[SOUTH_WEST])
    east = _leaf_lanes(forest, quarters[NORTH_EAST]), _leaf_lanes(forest, quarters[SOUTH_EAST])
    first, second = _side_by_side(lanes.even_lanes(*west), lanes.even_lanes(*east))
    third, fourth = _side_by_side(lanes.odd_lanes(*west), lanes.odd_lanes(*east))
    rows = after(rule, (first, second, third, fourth), generations)
    upper, lower = _middles(rows[0], rows[1]), _middles(rows[2], rows[3])
    words = scratch[0]
    lanes.store(words, 0, lanes.middle_lanes_in_turn(upper, lower))
    return leaf(forest, words[0], words[1], words[2], words[3])


def _centre_of_states(
    forest: Forest, rule: Any, scratch: Words, quarters: Quarters, generations: int
) -> Square:
    present, future = scratch[0], scratch[1]
    for place in range(4):
        corner = 32 * (place >> 1) + 4 * (place & 1)
        for row in range(4):
            states = forest.leaves[quarters[place], row]
            for col in range(4):
                present[corner + 8 * row + col] = states >> unsigned(16 * col) & unsigned(0xFF)
    if generations == 2:
        for start in range(9, 57, 8):
            look_up(rule, present, future, start, start + 6, 8)
        present, future = future, present
    if generations:
        for start in range(18, 50, 8):
            look_up(rule, present, future, start, start + 4, 8)
        present, future = future, present
    for row in range(4):
        future[row] = 0
        for col in range(4):
            future[row] |= present[18 + 8 * row + col] << unsigned(16 * col)
    return leaf(forest, future[0], future[1], future[2], future[3])
