"""Edges, for the kernels that step a byte a cell.

A kernel works on the board with a margin all round it, as deep as its rule reaches. Before each
generation the margin takes the cells that lie beyond each edge, so the inner loop knows of none.
"""

import numpy as np

from lifed.engine import seams
from lifed.engine.cells import Cells, States
from lifed.engine.kernels.jit import helper, kernel

cell_at = helper(seams.cell_at)


def with_margins(states: States, depth: int) -> States:
    """Two boards with margins, for a kernel to step between. The first holds these states."""
    rows, cols = states.shape
    pair = np.zeros((2, rows + 2 * depth, cols + 2 * depth), np.uint8)
    pair[0, depth:-depth, depth:-depth] = states
    return pair


@helper
def fill_margin(cells: States, edges: seams.Seams, depth: int) -> None:
    if not edges.joined:
        return
    for row in range(-depth, edges.rows + depth):
        col = -depth
        while col < edges.cols + depth:
            from_row, from_col = cell_at(edges, row, col)
            cells[row + depth, col + depth] = cells[from_row + depth, from_col + depth]
            col = edges.cols if col == -1 and 0 <= row < edges.rows else col + 1


@helper
def clear_infertile_rim(cells: States, edges: seams.Seams, depth: int) -> None:
    if not edges.infertile:
        return
    for row in range(depth, edges.rows + depth):
        cells[row, depth] = cells[row, depth + edges.cols - 1] = 0
    for col in range(depth, edges.cols + depth):
        cells[depth, col] = cells[depth + edges.rows - 1, col] = 0


@kernel
def bring_on_board(edges: seams.Seams, places: Cells) -> None:
    """Put in each place's stead the cell that it stands for."""
    for place in places:
        place[0], place[1] = cell_at(edges, place[0], place[1])
