"""Which cell lies beyond a board's edge. Both kernels and Python call `cell_at`."""

from typing import NamedTuple

from lifed.base.geometry import Cell, Shape


class Seams(NamedTuple):
    """How a shape's edges are joined, as numbers that a kernel can take."""

    rows: int
    cols: int
    joined: bool  # otherwise nothing lives beyond the edge
    infertile: bool
    sphere: bool
    twisted_top: bool  # the top and the bottom meet in opposite directions
    twisted_sides: bool
    top_shift: int
    side_shift: int


def seams_of(shape: Shape) -> Seams:
    edge, sideways = shape.edge, shape.sideways
    return Seams(
        shape.rows,
        shape.cols,
        joined=shape.joins_edges,
        infertile=edge == "infertile",
        sphere=edge == "sphere",
        twisted_top=edge == "cross" or (edge == "klein" and not sideways),
        twisted_sides=edge == "cross" or (edge == "klein" and sideways),
        top_shift=0 if sideways else shape.shift,
        side_shift=shape.shift if sideways else 0,
    )


def cell_at(seams: Seams, row: int, col: int) -> Cell:
    """The cell that a place on or near the board stands for, given that its edges are joined."""
    rows, cols = seams.rows, seams.cols
    while True:
        if rows and not 0 <= row < rows:
            way = -1 if row < 0 else 1
            if seams.sphere:
                row, col = col, (-1 if row < 0 else 2 * rows - 1) - row
            elif seams.twisted_top:
                row, col = row - way * rows, cols - 1 - col - seams.top_shift
            else:
                row, col = row - way * rows, col + way * seams.top_shift
        elif cols and not 0 <= col < cols:
            way = -1 if col < 0 else 1
            if seams.sphere:
                row, col = (-1 if col < 0 else 2 * cols - 1) - col, row
            elif seams.twisted_sides:
                row, col = rows - 1 - row - seams.side_shift, col - way * cols
            else:
                row, col = row + way * seams.side_shift, col - way * cols
        else:
            return row, col
