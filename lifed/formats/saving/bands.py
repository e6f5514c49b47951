"""A bounded board's cells a few rows at a time, so that a save never lists them all at once."""

from collections.abc import Iterator

import numpy as np

from lifed.base.budget import current_budget
from lifed.base.geometry import Region
from lifed.engine.board import Board
from lifed.engine.cells import Contents, bounds_of

_CELLS_A_BAND = 2**18  # in any state; a band has at least one row


def contents_in(board: Board, region: Region | None) -> Iterator[Contents]:
    """The cells above state 0 in reading order, in pieces of whole rows. No piece is empty."""
    if _is_one_piece(board):
        pieces = iter([board.contents(region)])
    else:
        current_budget().check_count(count_in(board, region))
        pieces = map(board.contents, _bands(board, region))
    return (piece for piece in pieces if len(piece.cells))


def count_in(board: Board, region: Region | None) -> int:
    """How many cells are above state 0."""
    if not region and not _has_marks(board):
        return board.population
    if _is_one_piece(board):
        return len(board.contents(region).cells)
    return sum(int(np.count_nonzero(board.states(band))) for band in _bands(board, region))


def bounds_in(board: Board, region: Region | None) -> Region | None:
    if not region:
        return board.bounds
    parts = list(filter(None, (bounds_of(piece.cells) for piece in contents_in(board, region))))
    if not parts:
        return None
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    return Region.between(parts[0].top, left, parts[-1].bottom, right)


def _has_marks(board: Board) -> bool:
    """Whether its rule has states above 0 that the population does not count."""
    return not board.rule.liveness[1 : board.rule.states].all()


def _is_one_piece(board: Board) -> bool:
    return not board.is_bounded or (board.population <= _CELLS_A_BAND and not _has_marks(board))


def _bands(board: Board, region: Region | None) -> Iterator[Region]:
    part = board.extent.overlap(region or board.extent)
    if not part.area:
        return
    rows = max(1, _CELLS_A_BAND // part.cols)
    for top in range(part.top, part.bottom, rows):
        yield Region(top, part.left, min(rows, part.bottom - top), part.cols)
