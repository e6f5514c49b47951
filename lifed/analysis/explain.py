"""What happens to one cell next, and why."""

from typing import NamedTuple

from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import LIFE

# A neighbour's row and column in the 3 × 3 block around a cell, in the order of COMPASS.
_PLACES = ((0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0))


class Explanation(NamedTuple):
    """A cell now, and in the next generation."""

    alive: bool
    neighbours: int
    lives: bool  # in the next generation
    reason: str


def explain(board: Board, cell: Cell) -> Explanation:
    board.check_holds(as_cells(cell))
    rule, block = board.rule, _around(board, cell)
    arrangement = sum(1 << bit for bit, (row, col) in enumerate(_PLACES) if block[row][col])
    alive, neighbours = block[1][1], (arrangement & rule.neighbourhood).bit_count()
    if board.edge == "infertile" and not board.extent.grown(-1).holds(cell):
        reason = f"{_fate(alive, lives=False)}: nothing lives on the rim"
        return Explanation(alive, neighbours, False, reason)
    lives = arrangement in (rule.stays if alive else rule.born)
    if rule != LIFE:
        reason = f"{_fate(alive, lives)} under {rule.name}"
    elif not alive:
        reason = f"{_fate(alive, lives)}: a birth takes exactly three"
    elif lives:
        reason = "survives: two or three keep it alive"
    else:
        reason = "dies of loneliness" if neighbours < 2 else "dies of overcrowding"
    return Explanation(alive, neighbours, lives, reason)


def _fate(alive: bool, lives: bool) -> str:
    if alive:
        return "survives" if lives else "dies"
    return "is born" if lives else "stays dead"


def _around(board: Board, cell: Cell) -> list[list[bool]]:
    if board.edge != "wrap":
        return list(board.bitmap(Region(cell[0] - 1, cell[1] - 1, 3, 3)).tolist())
    rows = [(cell[0] + down) % board.extent.rows for down in (-1, 0, 1)]
    cols = [(cell[1] + across) % board.extent.cols for across in (-1, 0, 1)]
    return [[board.bitmap(Region(row, col, 1, 1)).item() for col in cols] for row in rows]
