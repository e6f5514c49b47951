"""`lifed run`: a file's generations, without a daemon."""

import sys
from pathlib import Path

from lifed.engine.board import Board
from lifed.engine.rules import Rule
from lifed.formats import grids
from lifed.formats.pattern import Pattern
from lifed.formats.reading import read_pattern
from lifed.formats.writing import write_board
from lifed.game.loading import filled
from lifed.game.state import Defaults
from lifed.protocol.errors import LifeError
from lifed.protocol.files import format_for, read_file, save_text
from lifed.protocol.geometry import Edge
from lifed.protocol.limits import Limits
from lifed.protocol.progress import progress_bar
from lifed.protocol.shell import complain

_BETWEEN_BOARDS = "\n\n\n"


def run_file(
    path: Path,
    generations: int | None,
    rows: int | None,
    cols: int | None,
    edge: Edge | None,
    rule: Rule | None,
    output: Path | None,
) -> None:
    content = read_file(path)
    try:
        pattern = read_pattern(content)
        defaults = _defaults(pattern, bool(rows or cols))
        empty = defaults.board(rows, cols, edge, rule or pattern.rule)
        board = filled(empty, pattern, defaults)
    except LifeError as error:
        raise LifeError(error.code, f"{path}: {error}") from None
    _warn(pattern.warnings)
    generations = pattern.run_for if generations is None else generations
    if output:
        board, generation = _advanced(board, generations), pattern.generation + generations
        text, warnings = write_board(board, generation, format_for(output))
        save_text(output, text)
        _warn(warnings)
        print(f"generation {generation} population {board.population}")
        return
    _print(board)
    for _ in range(generations):
        board = board.after(1)
        sys.stdout.write(_BETWEEN_BOARDS)
        _print(board)


def _defaults(pattern: Pattern, sized: bool) -> Defaults:
    if pattern.grid:
        return Defaults(*pattern.grid)
    return Defaults() if sized else Defaults(edge="unbounded")


def _advanced(board: Board, generations: int) -> Board:
    done = 0
    with progress_bar("generations") as report:
        while done < generations:
            board, count, _ = board.advance(generations - done, Defaults.threads)
            done += count
            report(done, generations)
    return board


def _warn(warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        complain("lifed", f"warning: {warning}")


def _print(board: Board) -> None:
    region = board.whole
    if region.area > Limits.view_cells:
        raise LifeError(
            "too_big",
            f"{region.rows:,} rows by {region.cols:,} columns is too large to print: "
            "save it with --output FILE",
        )
    sys.stdout.writelines(f"{row}\n" for row in grids.draw(board.bitmap(region)))
