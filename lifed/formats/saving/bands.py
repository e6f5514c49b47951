"""A board's cells a few rows at a time: a save never lists them all at once, and a list can end."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from lifed.base.budget import current_budget, while_wanted
from lifed.base.geometry import Region
from lifed.engine.board import Board
from lifed.engine.cells import Cells, Contents, bounds_of, check_listable

_CELLS_A_BAND = 2**18  # in any state; a band has at least one row


def contents_in(board: Board, region: Region | None) -> Iterator[Contents]:
    """The cells above state 0 in reading order, in pieces of whole rows. No piece is empty."""
    if _is_one_piece(board):
        pieces = iter([board.contents(region)])
    else:
        current_budget().check_count(count_in(board, region))
        pieces = map(board.contents, _bands(board, region))
    return (piece for piece in pieces if len(piece.cells))


def listed(board: Board, region: Region | None) -> Contents:
    """As `Board.contents`, but a withdrawal ends it."""
    if not _CELLS_A_BAND < board.population <= current_budget().most_cells:
        return board.contents(region)
    part = board.whole.overlap(region or board.whole)
    if part.area <= _CELLS_A_BAND:
        return board.contents(region)
    pieces, count = [], 0
    for band in _cut(part, -(-part.rows // (board.population // _CELLS_A_BAND))):
        pieces.append(board.contents(band))
        count += len(pieces[-1].cells)
        check_listable(count)
    whole, start = Contents(np.empty((2, count), np.int64).T, np.empty(count, np.uint8)), 0
    for cells, states in while_wanted(pieces):
        place, start = slice(start, start + len(cells)), start + len(cells)
        whole.cells[place], whole.states[place] = cells, states
    return whole


def count_in(board: Board, region: Region | None) -> int:
    """How many cells are above state 0."""
    if not region and not _has_marks(board):
        return board.population
    if _is_one_piece(board):
        return len(board.contents(region).cells)
    return sum(int(np.count_nonzero(board.states(band))) for band in _bands(board, region))


def live_in(board: Board, region: Region | None) -> Cells:
    """As `Board.cells`, but a withdrawal ends it."""
    return board.cells(region) if _has_marks(board) else listed(board, region).cells


def in_pieces(contents: Contents) -> Iterator[Contents]:
    """Cells that are in reading order, as `contents_in` would give them."""
    cells, states = contents
    rows = cells[:, 0]
    cuts = sorted({*rows.searchsorted(rows[::_CELLS_A_BAND]).tolist(), len(rows)})
    for start, stop in while_wanted(pairwise(cuts)):
        yield Contents(cells[start:stop], states[start:stop])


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
    return _cut(part, max(1, _CELLS_A_BAND // part.cols)) if part.area else iter(())


def _cut(part: Region, rows: int) -> Iterator[Region]:
    for top in while_wanted(range(part.top, part.bottom, rows)):
        yield Region(top, part.left, min(rows, part.bottom - top), part.cols)
