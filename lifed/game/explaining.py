"""What happens to one cell next, and why."""

from msgspec.structs import asdict

from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import COMPASS
from lifed.game.state import State
from lifed.protocol.messages import Explained


def explain(state: State, cell: Cell) -> Explained:
    board, rule = state.board, state.board.rule
    board.check_holds(as_cells(cell))
    around = _around(board, cell)
    arrangement = sum(
        around[1 + ("S" in way) - ("N" in way)][1 + ("E" in way) - ("W" in way)] << place
        for place, way in enumerate(COMPASS)
    )
    alive, neighbours = around[1][1], (arrangement & rule.neighbourhood).bit_count()
    lives = arrangement in (rule.stays if alive else rule.born)
    fate = (("stays dead", "is born"), ("dies", "survives"))[alive][lives]
    extent = board.extent
    if board.edge == "infertile" and not Region(1, 1, extent.rows - 2, extent.cols - 2).holds(cell):
        lives, reason = False, f"{'dies' if alive else 'stays dead'}: nothing lives on the rim"
    elif rule != LIFE:
        reason = f"{fate} under {rule.name}"
    elif alive and not lives:
        reason = "dies of loneliness" if neighbours < 2 else "dies of overcrowding"
    else:
        reason = (
            f"{fate}: {'two or three keep it alive' if alive else 'a birth takes exactly three'}"
        )
    return Explained(
        **asdict(state.result()),
        at=cell,
        alive=alive,
        neighbours=neighbours,
        lives=lives,
        reason=reason,
    )


def _around(board: Board, cell: Cell) -> list[list[bool]]:
    if board.edge != "wrap":
        return list(board.bitmap(Region(cell[0] - 1, cell[1] - 1, 3, 3)).tolist())
    rows = [(cell[0] + down) % board.extent.rows for down in (-1, 0, 1)]
    cols = [(cell[1] + across) % board.extent.cols for across in (-1, 0, 1)]
    return [[board.bitmap(Region(row, col, 1, 1)).item() for col in cols] for row in rows]
