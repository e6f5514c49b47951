"""The bottom of a jump: four leaves, stepped cell by cell."""

from typing import Any

from numba.extending import overload

from lifed.engine.cells import LINE_WORDS, Words
from lifed.engine.hashlife.forest import Forest
from lifed.engine.hashlife.interning import Square, leaf
from lifed.engine.kernels.circuits import Circuit
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.jit import HELPER_OPTIONS, unsigned
from lifed.engine.kernels.lookup import look_up
from lifed.engine.rules.trees import RuleTree

Quarters = tuple[Square, Square, Square, Square]
CompiledRule = Circuit | RuleTree  # the first for leaves of bits, the second for leaves of states

_TOP = LINE_WORDS  # where 32 rows of bits begin in the scratch
SCRATCH_WORDS = 64  # enough for those with a margin, or for 8 × 8 states


def stepped_centre(
    forest: Forest, rule: Any, scratch: Words, quarters: Quarters, generations: int
) -> Square:
    """The middle of four leaves, up to half a leaf's side of generations on.

    Only kernels call it, and they are compiled with the function below that suits their rule.
    """


@overload(stepped_centre, jit_options=dict(HELPER_OPTIONS), strict=False)  # type: ignore[untyped-decorator]
def _choose(forest: Any, rule: Any, scratch: Any, quarters: Any, generations: Any) -> Any:
    return _centre_of_bits if rule.instance_class is Circuit else _centre_of_states


def _centre_of_bits(
    forest: Forest,
    rule: Any,
    scratch: Words,
    quarters: Quarters,
    generations: int,
) -> Square:
    present, future = scratch[0], scratch[1]
    row_mask = unsigned(0xFFFF)
    for half in range(2):
        west, east = quarters[2 * half], quarters[2 * half + 1]
        for row in range(16):
            shift = unsigned(16 * (row & 3))
            left = forest.leaves[west, row >> 2] >> shift & row_mask
            right = forest.leaves[east, row >> 2] >> shift & row_mask
            present[_TOP + 16 * half + row] = left | right << unsigned(16)
    for _ in range(generations):
        evolve(rule, present, future, _TOP, _TOP + 32, 1)
        present, future = future, present
    for word in range(4):
        future[word] = 0
        for row in range(4):
            middle = present[_TOP + 8 + 4 * word + row] >> unsigned(8) & row_mask
            future[word] |= middle << unsigned(16 * row)
    return leaf(forest, future[0], future[1], future[2], future[3])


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
