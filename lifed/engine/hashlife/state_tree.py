"""Reading a tree whose leaves hold states. Nothing here changes the forest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifed.base.budget import current_budget
from lifed.base.geometry import Region
from lifed.engine.cells import (
    Contents,
    States,
    check_listable,
    from_columns,
    inside,
    translated,
)
from lifed.engine.hashlife.forest import STATE_LEAF_LEVEL, Numbers
from lifed.engine.hashlife.quadtree import Tree
from lifed.engine.rules.rule import MAX_STATES
from lifed.engine.states.zooming import Ranking

_SIDE = 1 << STATE_LEAF_LEVEL


def states_in(tree: Tree, region: Region, scale: int, ranking: Ranking) -> States:
    shown = region.scaled_down(scale)
    side = max(scale, _SIDE)
    level, outer, each = side.bit_length() - 1, region.scaled_down(side), side // scale
    squares, places = tree.squares_in(outer.scaled_up(side), level)
    if scale == 1:
        states = tree.forest.leaf_rows.take(squares, axis=0).astype(np.uint8)
    elif scale < _SIDE:
        ranks = ranking.ranks[tree.forest.leaf_rows[squares]].reshape(-1, each, scale, each, scale)
        states = translated(ranks.max(axis=(2, 4)), ranking.states)
    else:
        ranks = _folded(tree, squares, level, ranking.ranks, np.maximum)
        states = translated(ranks, ranking.states)
    # A square's row of states moves as one number, which is several times as quick.
    lines = states.reshape(-1).view(f"u{each}").reshape(-1, each)
    corners = (places[:, 0] - outer.top) * each * outer.cols + places[:, 1] - outer.left
    blocks = np.zeros(outer.area * each, lines.dtype)
    for line in range(each):
        blocks[corners + line * outer.cols] = lines[:, line]
    whole = blocks.view(np.uint8).reshape(outer.rows * each, outer.cols * each)
    return whole[shown.top % each :, shown.left % each :][: shown.rows, : shown.cols]


def _folded(
    tree: Tree, squares: Numbers, level: int, values: NDArray[Any], combine: np.ufunc
) -> NDArray[Any]:
    """For each square, the values of its cells' states, combined. Equal squares are read once."""
    level = min(level, tree.level - 1)
    distinct, numbers = np.unique(squares, return_inverse=True)
    if level == STATE_LEAF_LEVEL:
        parts = values[tree.forest.leaf_rows[distinct]]
    else:
        quarters = tree.forest.branches[distinct, :4].reshape(-1)
        parts = _folded(tree, quarters, level - 1, values, combine).reshape(-1, 4)
    combined: NDArray[Any] = combine.reduce(parts, axis=1)[numbers]
    return combined


def _least_count(tree: Tree, region: Region) -> int:
    """How many cells above state 0 lie in the large squares that are wholly within the region."""
    half = 1 << tree.level - 1
    region = region.overlap(Region(-half, -half, 2 * half, 2 * half))
    level = max(STATE_LEAF_LEVEL, (max(region.rows, region.cols) // 64).bit_length())
    inner = region.grown(1 - (1 << level))
    if not inner.area:
        return 0
    squares, _ = tree.squares_in(inner, level)
    is_used = np.minimum(np.arange(MAX_STATES, dtype=float), 1)
    return int(_folded(tree, squares, level, is_used, np.add).sum())


def contents_in(tree: Tree, region: Region) -> Contents:
    """A population leaves out marks, so the cells are counted before and while they are found."""
    if min(region.area, 4**tree.level) > current_budget().most_cells:
        current_budget().check_count(_least_count(tree, region))
    leaves, places = tree.squares_in(region, STATE_LEAF_LEVEL, check_listable)
    check_listable(len(leaves))
    states = tree.forest.leaf_rows[leaves].astype(np.uint8)
    check_listable(int(np.count_nonzero(states)))
    leaf, place = np.nonzero(states)
    rows, cols = places[leaf, 0] * _SIDE + place // _SIDE, places[leaf, 1] * _SIDE + place % _SIDE
    order = np.lexsort((cols, rows))
    order = order[inside(from_columns(rows, cols), region)[order]]
    return Contents(from_columns(rows[order], cols[order]), states[leaf, place][order])
