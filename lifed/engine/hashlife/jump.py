"""The HashLife kernel.

A branch's *future* is its centre, 2^exponent generations on. It comes from the futures of nine
overlapping parts, one level down; those make four more parts, whose futures (or, for a short
jump, whose centres) are its quarters. Every future is remembered, so a jump that is paused and
started again soon gets back to where it was.

Finding a part means waiting for memory twice. So the branches of a level are worked on in batches,
whose parts are all waited for together.
"""

import numpy as np

from lifed.engine.cells import Words
from lifed.engine.hashlife.base_case import CompiledRule, Quarters, stepped_centre
from lifed.engine.hashlife.forest import (
    BATCH,
    BRANCHES,
    DEEPEST_LEVEL,
    EXPONENT,
    FULL,
    FUTURES,
    LOWEST_ROOT,
    MADE,
    NORTH_EAST,
    NORTH_WEST,
    PARTIAL,
    PARTS,
    SEEN,
    SIZE,
    SOUTH_EAST,
    SOUTH_WEST,
    STAGE,
    UNKNOWN,
    Forest,
    Numbers,
)
from lifed.engine.hashlife.interning import Square, join, prefetch_branch, prefetch_join
from lifed.engine.kernels.jit import helper, kernel, prefetch, signed, unsigned

SPARE_PLACES = 6 * DEEPEST_LEVEL  # enough to pad the root, or for one stage of a batch

# A batch's stages. Each waits for the futures of the parts that the one before it made.
_FIRST_PARTS, _LATER_PARTS, _OWN_FUTURES = range(3)


@helper
def _quarters(forest: Forest, branch: Square) -> Quarters:
    branches = forest.branches
    return branches[branch, 0], branches[branch, 1], branches[branch, 2], branches[branch, 3]


@helper
def _middle(forest: Forest, quarters: Quarters) -> Quarters:
    """The quarters of the branch in the middle of four branches."""
    branches = forest.branches
    return (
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
def _want(forest: Forest, number: int, quarters: Quarters, column: int) -> None:
    """Note a join for `_join_wanted`."""
    wanted, row = forest.wanted, unsigned(number)
    wanted[row, 0], wanted[row, 1], wanted[row, 2], wanted[row, 3] = quarters
    wanted[row, 4] = column
    prefetch_join(forest, quarters)


@helper
def _join_wanted(forest: Forest, batch: Numbers, level: int, count: int) -> None:
    wanted = forest.wanted
    for row in range(unsigned(count)):
        prefetch_branch(forest, (wanted[row, 0], wanted[row, 1], wanted[row, 2], wanted[row, 3]))
    for row in range(unsigned(count)):
        batch[wanted[row, 4]] = join(
            forest, level, wanted[row, 0], wanted[row, 1], wanted[row, 2], wanted[row, 3]
        )


@helper
def _want_first_parts(forest: Forest, batch: Numbers, member: int) -> None:
    """Four of the nine are the branch's quarters."""
    quarters, first = _quarters(forest, batch[unsigned(BRANCHES + member)]), PARTS + 9 * member
    west, east = _quarters(forest, quarters[NORTH_WEST]), _quarters(forest, quarters[NORTH_EAST])
    low_west = _quarters(forest, quarters[SOUTH_WEST])
    low_east = _quarters(forest, quarters[SOUTH_EAST])
    _want(forest, 5 * member, (west[1], east[0], west[3], east[2]), first + 1)
    _want(forest, 5 * member + 1, (west[2], west[3], low_west[0], low_west[1]), first + 3)
    _want(forest, 5 * member + 2, (west[3], east[2], low_west[1], low_east[0]), first + 4)
    _want(forest, 5 * member + 3, (east[2], east[3], low_east[0], low_east[1]), first + 5)
    _want(forest, 5 * member + 4, (low_west[1], low_east[0], low_west[3], low_east[2]), first + 7)
    for place in range(4):
        batch[unsigned(first + 6 * (place >> 1) + 2 * (place & 1))] = quarters[place]


@helper
def _four(batch: Numbers, column: int, down: int) -> Quarters:
    """From a column on, two squares side by side and the two that are `down` columns later."""
    return (
        batch[unsigned(column)],
        batch[unsigned(column + 1)],
        batch[unsigned(column + down)],
        batch[unsigned(column + down + 1)],
    )


@helper
def _futures(forest: Forest, branches: Quarters, level: int, exponent: int) -> Quarters:
    """They are all known."""
    column = FULL if exponent >= level - 2 else PARTIAL
    return (
        forest.branches[branches[0], column],
        forest.branches[branches[1], column],
        forest.branches[branches[2], column],
        forest.branches[branches[3], column],
    )


@helper
def _next_batch(forest: Forest, level: int, exponent: int) -> int:
    """Put the next parts whose futures are unknown on the stack, and say how many that is."""
    batch, below = forest.stack[level], forest.stack[level - 1]
    seen, made, size = signed(batch[SEEN]), signed(batch[MADE]), 0
    while seen < made and size < BATCH:
        part, seen = batch[unsigned(PARTS + seen)], seen + 1
        if _recalled(forest, part, level - 1, exponent) != UNKNOWN:
            continue
        for member in range(size):
            if below[BRANCHES + member] == part:
                break
        else:
            below[BRANCHES + size], size = part, size + 1
            for quarter in _quarters(forest, part):
                prefetch(forest.branches, quarter * forest.branches.shape[1])
    batch[SEEN] = seen
    if size:
        _begin(below, size)
    return size


@helper
def _begin(batch: Numbers, size: int) -> None:
    batch[SIZE], batch[STAGE], batch[MADE], batch[SEEN] = size, _FIRST_PARTS, 0, 0


@helper
def _do_stage(
    forest: Forest, rule: CompiledRule, scratch: Words, level: int, exponent: int
) -> None:
    """In a short jump, centres stand where the later parts would, and need no futures."""
    batch, is_short = forest.stack[level], exponent < level - 2
    size, stage = signed(batch[SIZE]), batch[STAGE]
    later, joins, joined_level = PARTS + 9 * size, 0, level - 1
    if stage == _FIRST_PARTS:
        for member in range(size):
            _want_first_parts(forest, batch, member)
        batch[MADE], joins = 9 * size, 5 * size
    elif stage == _LATER_PARTS:
        for part in range(4 * size):
            corner = PARTS + 9 * (part >> 2) + 3 * (part >> 1 & 1) + (part & 1)
            around = _futures(forest, _four(batch, corner, 3), level - 1, exponent)
            if is_short and level - 2 == forest.leaf_level:
                batch[later + part] = stepped_centre(forest, rule, scratch, around, 0)
            else:
                _want(forest, part, _middle(forest, around) if is_short else around, later + part)
                joins += 1
        batch[MADE], joined_level = (9 * size, level - 2) if is_short else (13 * size, level - 1)
    else:
        for member in range(size):
            four = _four(batch, later + 4 * member, 2)
            quarters = four if is_short else _futures(forest, four, level - 1, exponent)
            _want(forest, member, quarters, FUTURES + member)
        joins = size
    _join_wanted(forest, batch, joined_level, joins)
    batch[STAGE] = stage + 1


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
    level, room = top, len(forest.branches) - 2 * SPARE_PLACES
    forest.stack[top, BRANCHES] = root
    _begin(forest.stack[top], 1)
    while level <= top:
        batch = forest.stack[level]
        is_new = batch[STAGE] == _FIRST_PARTS
        if (is_new and budget <= 0) or max(forest.used[0], forest.used[1]) > room:
            return np.uint32(UNKNOWN), budget
        if level == forest.leaf_level + 1:  # stepped cell by cell
            generations = 1 << min(exponent, level - 2)
            for member in range(batch[SIZE]):
                quarters = _quarters(forest, batch[BRANCHES + member])
                batch[FUTURES + member] = stepped_centre(
                    forest, rule, scratch, quarters, generations
                )
        elif _next_batch(forest, level, exponent):
            level -= 1
            continue
        else:
            _do_stage(forest, rule, scratch, level, exponent)
            if batch[STAGE] <= _OWN_FUTURES:
                continue
        for member in range(batch[SIZE]):
            _remember(forest, batch[BRANCHES + member], level, exponent, batch[FUTURES + member])
        level, budget = level + 1, budget - signed(batch[SIZE])
    return forest.stack[top, FUTURES], budget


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
        future, level = (
            join(forest, level - 1, *_middle(forest, _quarters(forest, future))),
            level - 1,
        )
    return future, level, budget
