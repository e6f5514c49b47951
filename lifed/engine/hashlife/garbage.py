"""Making room: a larger forest, or one without the garbage."""

import numpy as np
from numpy.typing import NDArray

from lifed.engine.hashlife.forest import (
    EXPONENT,
    FULL,
    LEVEL,
    MADE,
    PARTIAL,
    PARTS,
    UNKNOWN,
    Forest,
    Numbers,
    empty_forest,
)
from lifed.engine.hashlife.interning import fill_tables


def grown(forest: Forest, capacity: int) -> Forest:
    """The same squares under the same numbers."""
    leaves, branches = forest.used
    larger = empty_forest(capacity, forest.leaf_level, forest.liveness)
    larger.leaves[:leaves] = forest.leaves[:leaves]
    larger.branches[:branches] = forest.branches[:branches]
    larger.populations[:branches] = forest.populations[:branches]
    larger.used[:], larger.stack[:] = forest.used, forest.stack
    fill_tables(larger)
    return larger


def collected(forest: Forest, root: int, keep_futures: bool) -> tuple[Forest, int]:
    """What the root needs, and its new number; with futures, also what a paused jump needs."""
    parts = forest.stack[:, PARTS:]
    is_made = np.arange(parts.shape[1]) < forest.stack[:, [MADE]]
    roots = np.append(parts[is_made] if keep_futures else [], root)
    leaves, branches = _reachable(forest, roots.astype(np.uint32), keep_futures)
    leaf_numbers, branch_numbers = (
        np.cumsum(kept, dtype=np.uint32) - 1 for kept in (leaves, branches)
    )
    kept = forest.branches[np.flatnonzero(branches)]
    above_leaves = kept[:, LEVEL] == forest.leaf_level + 1
    for column in (0, 1, 2, 3, FULL, PARTIAL):
        old = kept[:, column]
        new = np.where(
            above_leaves, leaf_numbers.take(old, mode="clip"), branch_numbers.take(old, mode="clip")
        )
        kept[:, column] = np.where(old == UNKNOWN, old, new)
    if not keep_futures:
        kept[1:, [FULL, PARTIAL, EXPONENT]] = UNKNOWN, 0, UNKNOWN
    fresh = empty_forest(forest.capacity, forest.leaf_level, forest.liveness)
    fresh.used[:] = np.count_nonzero(leaves), len(kept)
    fresh.leaves[: fresh.used[0]] = forest.leaves[np.flatnonzero(leaves)]
    fresh.branches[: len(kept)] = kept
    fill_tables(fresh)
    return fresh, int(branch_numbers[root])


def _reachable(
    forest: Forest, roots: Numbers, keep_futures: bool
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    leaves, branches = (np.zeros(used, np.bool_) for used in forest.used)
    leaves[0] = branches[0] = True
    columns = [0, 1, 2, 3, FULL, PARTIAL] if keep_futures else [0, 1, 2, 3]
    frontier = roots
    while len(frontier):
        before = branches.copy()
        branches[frontier] = True
        found = forest.branches[np.flatnonzero(branches ^ before)]
        above_leaves = found[:, LEVEL] == forest.leaf_level + 1
        lowest, frontier = found[above_leaves][:, columns], found[~above_leaves][:, columns]
        leaves[lowest[lowest != UNKNOWN]] = True
        frontier = frontier[frontier != UNKNOWN]
    return leaves, branches
