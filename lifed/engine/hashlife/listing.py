"""Listing a small tree's live cells in a kernel, for a caller that needs them in no order."""

import numpy as np

from lifed.engine.cells import Cells, check_listable
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, DEEPEST_LEVEL, LeafRows, Numbers
from lifed.engine.hashlife.quadtree import LEAF_SIDE, Tree
from lifed.engine.kernels.jit import kernel, signed


def unordered_cells(tree: Tree, population: int) -> Cells:
    """The tree has leaves of bits, and so many live cells."""
    check_listable(population)
    forest, root, level = tree
    stack = np.empty((3 * DEEPEST_LEVEL + 1, 4), np.int64)
    stack[0] = root, level, -(1 << level - 1), -(1 << level - 1)
    found = np.empty((2, population), np.int64)
    _list(forest.branches, forest.leaf_rows, stack, found)
    return found.T


@kernel
def _list(branches: Numbers, leaf_rows: LeafRows, stack: Cells, found: Cells) -> None:
    """An entry of the stack is a square, its level, its top and its left."""
    waiting, count = 1, 0
    while waiting:
        waiting -= 1
        square, level = stack[waiting, 0], stack[waiting, 1]
        top, left = stack[waiting, 2], stack[waiting, 3]
        if level > BIT_LEAF_LEVEL:
            for quarter in range(4):
                stack[waiting, 0], stack[waiting, 1] = branches[square, quarter], level - 1
                stack[waiting, 2] = top + (quarter // 2 << level - 1)
                stack[waiting, 3] = left + (quarter % 2 << level - 1)
                waiting += branches[square, quarter] != 0
            continue
        for row in range(LEAF_SIDE):
            bits, col = signed(leaf_rows[square, row]), left
            while bits and count < found.shape[1]:
                found[0, count], found[1, count] = top + row, col
                count, bits, col = count + (bits & 1), bits >> 1, col + 1
