"""The HashLife kernel.

A branch's *future* is its centre, 2^exponent generations on. It comes from the futures of nine
overlapping parts, one level down; those make four more parts, whose futures (or, for a short
jump, whose centres) are its quarters. Every future is remembered, so a jump that is paused and
started again soon gets back to where it was.
"""

import numpy as np

from lifed.engine.cells import Words
from lifed.engine.hashlife.base_case import CompiledRule, Quarters, stepped_centre
from lifed.engine.hashlife.forest import (
    BRANCH,
    DEEPEST_LEVEL,
    DONE,
    EXPONENT,
    FULL,
    FUTURES,
    LOWEST_ROOT,
    NORTH_EAST,
    NORTH_WEST,
    PARTIAL,
    PARTS,
    SOUTH_EAST,
    SOUTH_WEST,
    UNKNOWN,
    Forest,
)
from lifed.engine.hashlife.interning import Square, join, prefetch_branch, prefetch_join
from lifed.engine.kernels.jit import helper, kernel

SPARE_PLACES = 6 * DEEPEST_LEVEL  # enough to pad the root, or to finish what is on the stack


@helper
def _quarters(forest: Forest, branch: Square) -> Quarters:
    branches = forest.branches
    return branches[branch, 0], branches[branch, 1], branches[branch, 2], branches[branch, 3]


@helper
def _middle(forest: Forest, level: int, quarters: Quarters) -> Square:
    """The branch in the middle of four branches of its level."""
    branches = forest.branches
    return join(
        forest,
        level,
        branches[quarters[0], SOUTH_EAST],
        branches[quarters[1], SOUTH_WEST],
        branches[quarters[2], NORTH_EAST],
        branches[quarters[3], NORTH_WEST],
    )


@helper
def _recalled(forest: Forest, branch: Square, level: int, exponent: int) -> Square:
    if exponent >= level - 2 or not branch:
        return forest.branches[branch, FULL]
    known = forest.branches[branch, EXPONENT] == exponent
    return forest.branches[branch, PARTIAL] if known else np.uint32(UNKNOWN)


@helper
def _remember(forest: Forest, branch: Square, level: int, exponent: int, future: Square) -> None:
    if exponent >= level - 2:
        forest.branches[branch, FULL] = future
    else:
        forest.branches[branch, PARTIAL], forest.branches[branch, EXPONENT] = future, exponent


@helper
def _begin(forest: Forest, branch: Square, level: int) -> None:
    """Put a branch on the stack, with its nine parts."""
    stack = forest.stack
    stack[level, BRANCH], stack[level, DONE] = branch, 0
    quarters = _quarters(forest, branch)
    west, east = _quarters(forest, quarters[NORTH_WEST]), _quarters(forest, quarters[NORTH_EAST])
    low_west, low_east = (
        _quarters(forest, quarters[SOUTH_WEST]),
        _quarters(forest, quarters[SOUTH_EAST]),
    )
    between = (  # the five parts that are not quarters, in reading order
        (west[1], east[0], west[3], east[2]),
        (west[2], west[3], low_west[0], low_west[1]),
        (west[3], east[2], low_west[1], low_east[0]),
        (east[2], east[3], low_east[0], low_east[1]),
        (low_west[1], low_east[0], low_west[3], low_east[2]),
    )
    for each in between:
        prefetch_join(forest, each)
    for each in between:
        prefetch_branch(forest, each)
    for number, part in enumerate((1, 3, 4, 5, 7)):
        stack[level, PARTS + part] = join(forest, level - 1, *between[number])
    for number, part in enumerate((0, 2, 6, 8)):
        stack[level, PARTS + part] = quarters[number]


@helper
def _futures_around(forest: Forest, level: int, part: int) -> Quarters:
    """Of the first nine futures, the four that make one of the last four parts."""
    stack, first = forest.stack, FUTURES + (part - 9) + (part - 9) // 2
    return (
        stack[level, first],
        stack[level, first + 1],
        stack[level, first + 3],
        stack[level, first + 4],
    )


@helper
def _future_of(
    forest: Forest,
    rule: CompiledRule,
    scratch: Words,
    root: Square,
    top: int,
    exponent: int,
    budget: int,
) -> tuple[Square, int]:
    """The root's future, or UNKNOWN if the budget or the room ran out; and the budget left."""
    stack, level, entering = forest.stack, top + 1, root
    base_level = forest.leaf_level + 1  # stepped cell by cell
    room = len(forest.branches) - 2 * SPARE_PLACES
    while True:
        if entering:
            if budget <= 0 or max(forest.used[0], forest.used[1]) > room:
                return np.uint32(UNKNOWN), budget
            level -= 1
            _begin(forest, entering, level)
            entering = np.uint32(0)
        done = stack[level, DONE]
        if done == 13:
            last = FUTURES + 9
            future = join(
                forest,
                level - 1,
                stack[level, last],
                stack[level, last + 1],
                stack[level, last + 2],
                stack[level, last + 3],
            )
            _remember(forest, stack[level, BRANCH], level, exponent, future)
            budget -= 1
            if level == top:
                return future, budget
            level += 1
            done = stack[level, DONE]
        elif done >= 9 and exponent < level - 2:
            around = _futures_around(forest, level, done)
            if level - 1 == base_level:
                future = stepped_centre(forest, rule, scratch, around, 0)
            else:
                future = _middle(forest, level - 2, around)
        else:
            if done == 9:
                for later in range(9, 13):
                    prefetch_join(forest, _futures_around(forest, level, later))
                for later in range(9, 13):
                    prefetch_branch(forest, _futures_around(forest, level, later))
                for later in range(9, 13):
                    around = _futures_around(forest, level, later)
                    stack[level, PARTS + later] = join(forest, level - 1, *around)
            part = stack[level, PARTS + done]
            future = _recalled(forest, part, level - 1, exponent)
            if future == UNKNOWN and level - 1 > base_level:
                entering = part
                continue
            if future == UNKNOWN:
                quarters, generations = _quarters(forest, part), 1 << min(exponent, base_level - 2)
                future = stepped_centre(forest, rule, scratch, quarters, generations)
                _remember(forest, part, base_level, exponent, future)
                budget -= 1
        stack[level, FUTURES + done], stack[level, DONE] = future, done + 1


@helper
def _padded(forest: Forest, root: Square, level: int) -> Square:
    """The same cells in the middle of a branch one level up."""
    north_west, north_east, south_west, south_east = _quarters(forest, root)
    empty = np.uint32(0)
    return join(
        forest,
        level + 1,
        join(forest, level, empty, empty, empty, north_west),
        join(forest, level, empty, empty, north_east, empty),
        join(forest, level, empty, south_west, empty, empty),
        join(forest, level, south_east, empty, empty, empty),
    )


@helper
def _has_empty_rim(forest: Forest, root: Square) -> bool:
    for quarter in range(4):
        for inner in range(4):
            if inner != 3 - quarter and forest.branches[forest.branches[root, quarter], inner]:
                return False
    return True


@kernel
def jump(
    forest: Forest,
    rule: CompiledRule,
    scratch: Words,
    root: int,
    level: int,
    exponent: int,
    budget: int,
) -> tuple[int, int, int]:
    """The root and its level 2^exponent generations on, and the budget left.

    The root is UNKNOWN if the jump had to pause.
    """
    branch: Square = np.uint32(root)
    # Nothing travels faster than a cell a generation, so this much empty space is enough.
    for _ in range(max(2, exponent + 3 - level)):
        branch, level = _padded(forest, branch, level), level + 1
    future = _recalled(forest, branch, level, exponent)
    if future == UNKNOWN:
        future, budget = _future_of(forest, rule, scratch, branch, level, exponent, budget)
    level -= 1
    while future != UNKNOWN and level > LOWEST_ROOT and _has_empty_rim(forest, future):
        future, level = _middle(forest, level - 1, _quarters(forest, future)), level - 1
    return future, level, budget
