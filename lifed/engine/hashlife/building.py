"""Making trees in a forest: from tiers, or from another tree with some cells changed."""

from collections.abc import Callable

import numpy as np

from lifed.engine.cells import Bitmap, Cells, Contents
from lifed.engine.hashlife.forest import LOWEST_ROOT, Forest, LeafRows, Numbers
from lifed.engine.hashlife.interning import add_branches, add_leaves
from lifed.engine.hashlife.quadtree import Tree
from lifed.engine.hashlife.tiers import Tiers

# Gives a tree whose forest has room for so many more squares, beside those that padding takes.
WithRoom = Callable[[int], Tree]


def tree_of(tiers: Tiers, forest: Forest) -> Tree:
    """The forest has room for the tiers, and for padding them."""
    tiers = tiers.padded_for_forest()
    squares = _leaves(forest, tiers.leaves)
    for level, quarters in enumerate(tiers.branches, tiers.leaf_level + 1):
        squares = _branches(forest, level, squares[quarters])
    return _trimmed(Tree(forest, int(squares[-1]), tiers.level))


def with_bits(tree: Tree, cells: Cells, alive: bool, with_room: WithRoom) -> Tree:
    rows, cols, bits = _as_leaf_rows(cells)

    def changed(leaves: LeafRows, leaf_of: Cells) -> LeafRows:
        change = np.zeros_like(leaves)
        np.bitwise_or.at(change.reshape(-1), leaf_of * 16 + (rows & 15), bits)
        return leaves | change if alive else leaves & ~change

    return _with_leaves(tree, rows, cols, changed, with_room)


def with_states(tree: Tree, contents: Contents, with_room: WithRoom) -> Tree:
    rows, cols = contents.cells.T

    def changed(leaves: LeafRows, leaf_of: Cells) -> LeafRows:
        leaves[leaf_of, 4 * (rows & 3) + (cols & 3)] = contents.states
        return leaves

    return _with_leaves(tree, rows, cols, changed, with_room)


def _with_leaves(
    tree: Tree,
    rows: Cells,
    cols: Cells,
    changed: Callable[[LeafRows, Cells], LeafRows],
    with_room: WithRoom,
) -> Tree:
    """Copies the paths from the root to the leaves at these places, a level at a time.

    `changed` gets copies of those leaves, and for each place the number of its leaf among them.
    """
    reach = max(int(rows.max()), int(cols.max()), ~int(rows.min()), ~int(cols.min()))
    top, leaf_level = max(tree.level, reach.bit_length() + 1), tree.forest.leaf_level
    paths, leaf_of = _paths_to(rows + (1 << top - 1), cols + (1 << top - 1), top, leaf_level)
    tree = with_room(sum(int(touched.sum()) for touched in paths))
    while tree.level < top:
        tree = _padded(tree)
    forest, squares, tiers = tree.forest, np.array([tree.root], np.uint32), []
    for touched in paths:
        tiers.append(forest.branches[squares, :4].reshape(-1))
        squares = tiers[-1][touched]
    squares = _leaves(forest, changed(forest.leaf_rows[squares], leaf_of))
    for level in range(leaf_level + 1, top + 1):
        quarters = tiers.pop()
        quarters[paths.pop()] = squares
        squares = _branches(forest, level, quarters)
    return _trimmed(Tree(forest, int(squares[0]), top))


def _as_leaf_rows(cells: Cells) -> tuple[Cells, Cells, LeafRows]:
    """Merges cells that follow one another in one row of a leaf: its row, a column, its bits."""
    rows, cols = cells.T
    is_first = np.ones(len(cells), np.bool_)
    is_first[1:] = (rows[1:] != rows[:-1]) | ((cols[1:] ^ cols[:-1]).view(np.uint64) >= 16)
    firsts = np.flatnonzero(is_first)
    bits = np.uint16(1) << (cols.astype(np.uint16) & 15)
    return rows[firsts], cols[firsts], np.bitwise_or.reduceat(bits, firsts)


def _paths_to(rows: Cells, cols: Cells, top: int, leaf_level: int) -> tuple[list[Bitmap], Cells]:
    """For each level, which quarters of the branches so far hold cells; and each cell's leaf."""
    holder, holders, paths = np.zeros(len(rows), np.int64), 1, []
    for level in range(top - 1, leaf_level - 1, -1):
        quarter = 4 * holder + 2 * (rows >> level & 1) + (cols >> level & 1)
        touched = np.zeros(4 * holders, np.bool_)
        touched[quarter] = True
        holder, holders = (np.cumsum(touched) - 1)[quarter], int(touched.sum())
        paths.append(touched)
    return paths, holder


def _leaves(forest: Forest, rows: LeafRows) -> Numbers:
    found = np.empty(len(rows), np.uint32)
    add_leaves(forest, np.array(rows, order="C").view(np.uint64), found)
    return found


def _branches(forest: Forest, level: int, quarters: Numbers) -> Numbers:
    found = np.empty(quarters.size // 4, np.uint32)
    add_branches(forest, level, np.array(quarters, order="C").reshape(-1, 4), found)
    return found


def _padded(tree: Tree) -> Tree:
    forest, root, level = tree
    around = _branches(forest, level, np.diag(forest.branches[root, :4])[:, ::-1])
    return Tree(forest, int(_branches(forest, level + 1, around)[0]), level + 1)


def _trimmed(tree: Tree) -> Tree:
    """The same cells under the lowest root that holds them."""
    forest, root, level = tree
    while level > LOWEST_ROOT:
        inner = forest.branches[forest.branches[root, :4], :4]
        middle = inner[:, ::-1].diagonal()
        if np.count_nonzero(inner) > np.count_nonzero(middle):
            break
        root, level = int(_branches(forest, level - 1, middle)[0]), level - 1
    return Tree(forest, root, level)
