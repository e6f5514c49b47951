"""Where a file's cells go when it replaces the board."""

from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.base.text import counted
from lifed.engine.board import Board, Unbounded
from lifed.engine.cells import as_cells, inside
from lifed.formats.pattern import Pattern
from lifed.game.state import Defaults


def board_for(pattern: Pattern, present: Board, defaults: Defaults) -> Board:
    """The empty board that a file asks for. What it does not say stays as it is."""
    rule = pattern.rule or present.rule
    if pattern.shape:
        return defaults.shaped(pattern.shape, rule)
    return defaults.of_any_size(present.shape, rule)


def filled(board: Board, pattern: Pattern, defaults: Defaults) -> Board:
    """An empty board with a file's cells."""
    bounds, extent = pattern.bounds, board.extent
    if not bounds:
        return board
    if isinstance(board, Unbounded) and pattern.tree:
        return board.with_tiers(pattern.tree.tiers())
    if not board.is_bounded:
        return board.with_cells(pattern.cells)
    if not (pattern.anchored or pattern.shape):
        check_fits(bounds, extent)
        corner = ((extent.rows - bounds.rows) // 2, (extent.cols - bounds.cols) // 2)
        return board.with_cells(
            pattern.cells + as_cells(corner) - as_cells([bounds.top, bounds.left])
        )
    try:
        return board.with_cells(pattern.cells)
    except LifeError as error:
        strays = ~inside(pattern.cells, extent)
        line = "" if pattern.lines is None else f"line {pattern.lines[strays][0]}: "
        needed = Region.between(0, 0, bounds.bottom, bounds.right)
        needs = f"; the file needs {_size(needed)}" if needed.covers(bounds) else ""
        raise LifeError(error.code, f"{line}{error}{needs}") from None


def check_fits(size: Region, extent: Region) -> None:
    if size.rows > extent.rows or size.cols > extent.cols:
        raise LifeError(
            "out_of_bounds", f"the pattern needs {_size(size)}, but the board has {_size(extent)}"
        )


def _size(region: Region) -> str:
    return f"{counted(region.rows, 'row')} by {counted(region.cols, 'column')}"
