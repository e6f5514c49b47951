"""Kernels that find a square in a forest, or add it. The caller has made room.

Nearly all of HashLife's time goes to waiting for memory. So a table's entry holds a square's number
in its low bits and a *tag*, more bits of its hash, above them: a square is read only if it agrees.
"""

from typing import Any

import numpy as np

from lifed.engine.cells import Words
from lifed.engine.hashlife.forest import (
    BIT_LEAF_LEVEL,
    COUNTED,
    EXPONENT,
    FULL,
    LEVEL,
    NORTH_EAST,
    NORTH_WEST,
    SOUTH_EAST,
    SOUTH_WEST,
    UNKNOWN,
    Forest,
    Numbers,
)
from lifed.engine.kernels.jit import helper, kernel, prefetch, unsigned

Square = Any  # the number of a leaf or a branch

_LOOK_AHEAD = 16


@helper
def _slot_and_tag(table: Numbers, first: Any, second: Any, third: Any, fourth: Any) -> Any:
    mixed = unsigned(0)
    for part in (unsigned(first), unsigned(second), unsigned(third), unsigned(fourth)):
        mixed = (mixed ^ mixed >> unsigned(32) ^ part) * unsigned(0x9E3779B97F4A7C15)
    slot = (mixed >> unsigned(32)) * unsigned(len(table)) >> unsigned(32)
    return slot, np.uint32(mixed & ~unsigned(len(table) - 1))


@helper
def _number_at(table: Numbers, slot: Any, tag: Any) -> Square:
    """The square in a slot if it has this tag, and otherwise the empty one."""
    number = np.uint32(table[slot] ^ tag)
    return number if number < len(table) else np.uint32(0)


@helper
def _next_slot(table: Numbers, slot: Any) -> Any:
    return (slot + unsigned(1)) & unsigned(len(table) - 1)


@helper
def leaf(forest: Forest, first: Any, second: Any, third: Any, fourth: Any) -> Square:
    """The leaf of these words, four rows each."""
    if not first | second | third | fourth:
        return np.uint32(0)
    leaves, table = forest.leaves, forest.leaf_table
    slot, tag = _slot_and_tag(table, first, second, third, fourth)
    while table[slot]:
        found = _number_at(table, slot, tag)
        if not (
            leaves[found, 0] ^ first
            | leaves[found, 1] ^ second
            | leaves[found, 2] ^ third
            | leaves[found, 3] ^ fourth
        ):
            return found
        slot = _next_slot(table, slot)
    new = np.uint32(forest.used[0])
    table[slot] = new | tag
    forest.used[0] += 1
    leaves[new, 0], leaves[new, 1], leaves[new, 2], leaves[new, 3] = first, second, third, fourth
    return new


@helper
def join(
    forest: Forest,
    level: int,
    north_west: Square,
    north_east: Square,
    south_west: Square,
    south_east: Square,
) -> Square:
    """The branch of these quarters."""
    if not north_west | north_east | south_west | south_east:
        return np.uint32(0)
    branches, table = forest.branches, forest.branch_table
    slot, tag = _slot_and_tag(table, north_west, north_east, south_west, south_east)
    while table[slot]:
        found = _number_at(table, slot, tag)
        if branches[found, LEVEL] == level and not (
            branches[found, NORTH_WEST] ^ north_west
            | branches[found, NORTH_EAST] ^ north_east
            | branches[found, SOUTH_WEST] ^ south_west
            | branches[found, SOUTH_EAST] ^ south_east
        ):
            return found
        slot = _next_slot(table, slot)
    new = np.uint32(forest.used[1])
    table[slot] = new | tag
    forest.used[1] += 1
    branches[new, NORTH_WEST], branches[new, NORTH_EAST] = north_west, north_east
    branches[new, SOUTH_WEST], branches[new, SOUTH_EAST] = south_west, south_east
    branches[new, LEVEL], branches[new, FULL], branches[new, EXPONENT] = level, UNKNOWN, UNKNOWN
    return new


@helper
def prefetch_join(forest: Forest, quarters: tuple[Square, Square, Square, Square]) -> None:
    """A `join` is coming. Most of one is waiting for memory, and several can wait together."""
    prefetch(forest.branch_table, _slot_and_tag(forest.branch_table, *quarters)[0])


@helper
def prefetch_branch(forest: Forest, quarters: tuple[Square, Square, Square, Square]) -> None:
    """What follows `prefetch_join`: start to load the branch that the `join` will probably find."""
    slot, tag = _slot_and_tag(forest.branch_table, *quarters)
    prefetch(forest.branches, _number_at(forest.branch_table, slot, tag) * forest.branches.shape[1])


@kernel
def add_leaves(forest: Forest, words: Words, found: Numbers) -> None:
    for at in range(len(words)):
        found[at] = leaf(forest, words[at, 0], words[at, 1], words[at, 2], words[at, 3])


@kernel
def add_branches(forest: Forest, level: int, quarters: Numbers, found: Numbers) -> None:
    for at in range(len(quarters)):
        found[at] = join(
            forest, level, quarters[at, 0], quarters[at, 1], quarters[at, 2], quarters[at, 3]
        )


@helper
def _enter_all(table: Numbers, squares: Any, used: int) -> None:
    for number in range(1, used):
        later = squares[min(number + _LOOK_AHEAD, used - 1)]
        prefetch(table, _slot_and_tag(table, later[0], later[1], later[2], later[3])[0])
        slot, tag = _slot_and_tag(
            table, squares[number, 0], squares[number, 1], squares[number, 2], squares[number, 3]
        )
        while table[slot]:
            slot = _next_slot(table, slot)
        table[slot] = number | tag


@kernel
def fill_tables(forest: Forest) -> None:
    """Enter squares that were copied into a new forest."""
    _enter_all(forest.leaf_table, forest.leaves, forest.used[0])
    _enter_all(forest.branch_table, forest.branches, forest.used[1])


@helper
def _live_in(forest: Forest, word: Any) -> Any:
    count = unsigned(0)
    if forest.leaf_level == BIT_LEAF_LEVEL:
        while word:  # LLVM knows this loop as a population count
            word &= word - unsigned(1)
            count += unsigned(1)
    else:
        for shift in range(0, 64, 16):
            count += unsigned(forest.liveness[word >> unsigned(shift) & unsigned(0xFF)])
    return count


@kernel
def count_cells(forest: Forest, root: int, path: Numbers) -> None:
    """Fill in the population of a branch, and of those below it that have none yet."""
    branches, populations = forest.branches, forest.populations
    path[0], depth, counted = root, 0, unsigned(COUNTED)
    while depth >= 0:
        branch = path[depth]
        low = high = unsigned(0)
        for place in range(4):
            quarter = branches[branch, place]
            if branches[branch, LEVEL] == forest.leaf_level + 1:
                for word in range(4):
                    low += _live_in(forest, forest.leaves[quarter, word])
            elif quarter and not populations[quarter, 1]:
                depth += 1
                path[depth] = quarter
                break
            else:
                low += populations[quarter, 0]
                high += (populations[quarter, 1] & ~counted) + unsigned(
                    low < populations[quarter, 0]
                )
        else:
            populations[branch, 0], populations[branch, 1] = low, high | counted
            depth -= 1
