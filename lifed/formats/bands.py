"""A bounded board's cells a few rows at a time, so that a save never lists them all at once."""

from collections.abc import Iterator

import numpy as np

from lifed.base.budget import current_budget
from lifed.base.geometry import Region
from lifed.engine.board import Board
from lifed.engine.cells import Cells, bounds_of

_CELLS_A_BAND = 2**18  # live or dead; a band has at least one row


def cells_in(board: Board, region: Region | None) -> Iterator[Cells]:
    """The live cells in reading order, in pieces of whole rows. No piece is empty."""
    if _is_one_piece(board):
        pieces = iter([board.cells(region)])
    else:
        current_budget().check_count(population_in(board, region))
        pieces = map(board.cells, _bands(board, region))
    return filter(len, pieces)


def population_in(board: Board, region: Region | None) -> int:
    if not region:
        return board.population
    if _is_one_piece(board):
        return len(board.cells(region))
    return sum(int(np.count_nonzero(board.bitmap(band))) for band in _bands(board, region))


def bounds_in(board: Board, region: Region | None) -> Region | None:
    if not region:
        return board.bounds
    parts = list(filter(None, map(bounds_of, cells_in(board, region))))
    if not parts:
        return None
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    return Region.between(parts[0].top, left, parts[-1].bottom, right)


def _is_one_piece(board: Board) -> bool:
    return not board.is_bounded or board.population <= _CELLS_A_BAND


def _bands(board: Board, region: Region | None) -> Iterator[Region]:
    part = board.extent.overlap(region or board.extent)
    if not part.area:
        return
    rows = max(1, _CELLS_A_BAND // part.cols)
    for top in range(part.top, part.bottom, rows):
        yield Region(top, part.left, min(rows, part.bottom - top), part.cols)
