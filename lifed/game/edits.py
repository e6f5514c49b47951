"""What each edit does to a board."""

from dataclasses import dataclass

from numpy.random import Generator, default_rng

from lifed.engine.board import Board
from lifed.engine.cells import as_cells, bounds_of, oriented
from lifed.engine.rules import parse_rule
from lifed.formats.pattern import Pattern
from lifed.game.loading import loaded
from lifed.game.queries import region_of
from lifed.game.state import Defaults
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.geometry import Cell, Region
from lifed.protocol.text import counted


@dataclass(frozen=True)
class Edit:
    board: Board
    restart_at: int | None = None  # the generation of a fresh start, which stops the clock
    at: Cell | None = None
    warnings: tuple[str, ...] = ()


def clear(board: Board) -> Edit:
    return Edit(board.cleared(), restart_at=0)


def new(command: commands.New, defaults: Defaults) -> Edit:
    rule = None if command.rule is None else parse_rule(command.rule)
    return Edit(defaults.board(command.rows, command.cols, command.edge, rule), restart_at=0)


def set_cells(board: Board, command: commands.Set) -> Edit:
    return Edit(board.with_cells(as_cells(command.cells), command.alive))


def place(board: Board, command: commands.Place, pattern: Pattern, random: Generator) -> Edit:
    cells = oriented(pattern.cells, command.flip, command.rotate)
    size, extent = bounds_of(cells) or Region(0, 0, 1, 1), board.extent
    if size.rows > extent.rows or size.cols > extent.cols:
        raise LifeError(
            "out_of_bounds", f"the pattern needs {_size(size)}, but the board has {_size(extent)}"
        )
    at = command.at or (
        int(random.integers(extent.rows - size.rows + 1)),
        int(random.integers(extent.cols - size.cols + 1)),
    )
    warnings = pattern.warnings
    if pattern.grid:
        warnings += ("the file's grid is ignored: load it to take that too",)
    base = board.cleared() if command.replace else board
    return Edit(base.with_cells(cells + as_cells(at)), 0 if command.replace else None, at, warnings)


def _size(region: Region) -> str:
    return f"{counted(region.rows, 'row')} by {counted(region.cols, 'column')}"


def soup(board: Board, command: commands.Random, random: Generator) -> Edit:
    region = region_of(command, board) or board.extent
    board.check_holds(as_cells([region.top, region.left, region.bottom - 1, region.right - 1]))
    source = random if command.seed is None else default_rng(command.seed)
    return Edit(board.with_soup(region, command.density, source))


def load(board: Board, pattern: Pattern) -> Edit:
    return Edit(loaded(pattern, board), restart_at=0, warnings=pattern.warnings)
