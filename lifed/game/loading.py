"""Where a file's cells go when it replaces the board."""

from lifed.engine.board import Board
from lifed.engine.bounded import BoundedBoard
from lifed.engine.cells import inside
from lifed.formats.pattern import Pattern
from lifed.protocol.errors import LifeError


def loaded(pattern: Pattern, present: Board) -> Board:
    board = BoundedBoard.empty(*pattern.grid, present.rule) if pattern.grid else present.cleared()
    try:
        return board.with_cells(pattern.cells)
    except LifeError as error:
        if pattern.lines is None:
            raise
        line = pattern.lines[~inside(pattern.cells, board.extent)][0]
        raise LifeError(error.code, f"line {line}: {error}") from None
