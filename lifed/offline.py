"""`lifed run`: a file's generations, without a daemon."""

import sys
from dataclasses import replace
from pathlib import Path

from lifed.engine.board import Board
from lifed.engine.rules import Rule
from lifed.formats import grids
from lifed.formats.reading import read_pattern
from lifed.formats.writing import write_board
from lifed.game.loading import loaded
from lifed.game.state import Defaults
from lifed.protocol.errors import LifeError
from lifed.protocol.files import read_file, write_file
from lifed.protocol.geometry import Edge
from lifed.protocol.limits import MAX_VIEW_CELLS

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
        defaults = Defaults(*pattern.grid) if pattern.grid else Defaults()
        board = loaded(replace(pattern, grid=None), defaults.board(rows, cols, edge, rule))
    except LifeError as error:
        raise LifeError(error.code, f"{path}: {error}") from None
    generations = pattern.run_for if generations is None else generations
    if output:
        board = board.after(generations)
        write_file(output, write_board(board, "coords").encode())
        print(f"generation {generations} population {board.population}")
        return
    _print(board)
    for _ in range(generations):
        board = board.after(1)
        sys.stdout.write(_BETWEEN_BOARDS)
        _print(board)


def _print(board: Board) -> None:
    region = board.extent
    if region.area > MAX_VIEW_CELLS:
        raise LifeError(
            "too_big",
            f"{region.rows:,} rows by {region.cols:,} columns is too large to print: "
            "save it with --output FILE",
        )
    sys.stdout.writelines(f"{row}\n" for row in grids.draw(board.bitmap(region)))
