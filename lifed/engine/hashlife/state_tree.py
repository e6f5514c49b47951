"""Reading a tree whose leaves hold states. Nothing here changes the forest."""

import numpy as np

from lifed.base.geometry import Region
from lifed.engine.cells import (
    Contents,
    States,
    as_cells,
    check_listable,
    from_columns,
    inside,
    translated,
)
from lifed.engine.hashlife.forest import STATE_LEAF_LEVEL, Forest, Numbers
from lifed.engine.hashlife.quadtree import Tree
from lifed.engine.states.zooming import Ranking

_SIDE = 1 << STATE_LEAF_LEVEL


def states_in(tree: Tree, region: Region, scale: int, ranking: Ranking) -> States:
    shown = region.scaled_down(scale)
    side = max(scale, _SIDE)
    level, outer, each = side.bit_length() - 1, region.scaled_down(side), side // scale
    squares, places = tree.squares_in(outer.scaled_up(side), level)
    if scale == 1:
        states = tree.forest.leaf_rows[squares].astype(np.uint8)
    elif scale < _SIDE:
        ranks = ranking.ranks[tree.forest.leaf_rows[squares]].reshape(-1, each, scale, each, scale)
        states = translated(ranks.max(axis=(2, 4)), ranking.states)
    else:
        ranks = _highest_ranks(tree.forest, squares, min(level, tree.level - 1), ranking)
        states = translated(ranks, ranking.states)
    rows, cols = (places - as_cells([outer.top, outer.left])).T
    blocks = np.zeros((outer.rows, each, outer.cols, each), np.uint8)
    blocks[rows, :, cols, :] = states.reshape(-1, each, each)
    whole = blocks.reshape(outer.rows * each, outer.cols * each)
    return whole[shown.top % each :, shown.left % each :][: shown.rows, : shown.cols]


def _highest_ranks(forest: Forest, squares: Numbers, level: int, ranking: Ranking) -> States:
    """For each square, the highest rank among its cells. Each distinct square is read once."""
    distinct, numbers = np.unique(squares, return_inverse=True)
    if level == STATE_LEAF_LEVEL:
        parts = ranking.ranks[forest.leaf_rows[distinct]]
    else:
        quarters = forest.branches[distinct, :4].reshape(-1)
        parts = _highest_ranks(forest, quarters, level - 1, ranking).reshape(-1, 4)
    highest: States = parts.max(axis=1)[numbers]
    return highest


def contents_in(tree: Tree, region: Region) -> Contents:
    """Marks are not in a tree's population, so the count is checked level by level."""
    leaves, places = tree.squares_in(region, STATE_LEAF_LEVEL, check_listable)
    check_listable(len(leaves))
    states = tree.forest.leaf_rows[leaves].astype(np.uint8)
    check_listable(int(np.count_nonzero(states)))
    leaf, place = np.nonzero(states)
    rows, cols = places[leaf, 0] * _SIDE + place // _SIDE, places[leaf, 1] * _SIDE + place % _SIDE
    order = np.lexsort((cols, rows))
    order = order[inside(from_columns(rows, cols), region)[order]]
    return Contents(from_columns(rows[order], cols[order]), states[leaf, place][order])
