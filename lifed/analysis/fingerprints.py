"""Telling whether two boards hold the same cells, wherever on them they lie."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from lifed.analysis.stepping import Work, bands_of
from lifed.base.geometry import Cell, Region
from lifed.base.limits import TINY_BOARD_BYTES
from lifed.engine.board import Board, Progress
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.cells import Cells, Contents, as_cells, bounds_of

_CELLS_A_LISTED_ONE = 128  # listing a live cell takes about as long as a bitmap of so many
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FEW_CELLS = 2**11  # a tree lists so many sooner than it finds their bounds
_FEW_UNORDERED_CELLS = 2**16  # likewise, in no order

# A *key* is a cell with its state as one number. Keys sort in reading order, and move by addition.
Keys = NDArray[np.int64]
_STATE_BITS, _AXIS_BITS = 8, 27
_MIDDLE = 1 << _AXIS_BITS - 1
KEYED = Region(0, 0, 0, 0).grown(_MIDDLE // 2)  # cells in here have keys, with room to move


def keys_of(contents: Contents, origin: Cell = (0, 0)) -> Keys:
    rows, cols = (contents.cells - origin + _MIDDLE).T
    keys: Keys = (rows << _AXIS_BITS | cols) << _STATE_BITS | contents.states
    return keys


def offset_of(move: Cell) -> int:
    return (move[0] << _AXIS_BITS) + move[1] << _STATE_BITS


def places_of(keys: Keys) -> Cells:
    return as_cells(np.stack(np.divmod(keys >> _STATE_BITS, 1 << _AXIS_BITS), axis=1) - _MIDDLE)


def contents_of(keys: Keys) -> Contents:
    return Contents(places_of(keys), keys.astype(np.uint8))


def is_torus(board: Board) -> bool:
    return board.edge == "wrap" and board.is_bounded and not board.shape.shift


def fingerprint(board: Board, progress: Progress) -> Work[tuple[bytes, Cell]]:
    """A digest that is the same for the same cells wherever they lie, and where they lie.

    Sparse cells are quickest as a list, and a tiny board as one number. Dense ones are read as
    bitmaps, a band at a time.
    """
    region: Region | None = board.extent
    if not is_torus(board):
        is_few = not board.is_bounded and board.population <= _FEW_CELLS
        region = None if is_few else board.bounds
        if region and isinstance(board, BoundedBoard) and board.nbytes <= TINY_BOARD_BYTES:
            rows, corner = board.words[region.top : region.bottom], (region.top, region.left)
            bits = int.from_bytes(rows.data, "little") >> region.left
            octets = bits.to_bytes(rows.nbytes, "little")
            return hashlib.sha256(octets).digest() + setting_of(board, corner), corner
    if not region or region.area > board.population * _CELLS_A_LISTED_ONE:
        (cells, states), corner = normalised(board)
        return hashlib.sha256(cells.tobytes() + states.tobytes()).digest() + setting_of(
            board, corner
        ), corner
    top, left = region.top, region.left
    if is_torus(board):
        used_rows, used_cols = [], np.zeros(region.cols, np.bool_)
        for band in bands_of(region):
            states = board.states(band)
            used_rows.append(states.any(axis=1))
            used_cols |= states.any(axis=0)
            yield progress
        top = _after_widest_gap(np.flatnonzero(np.concatenate(used_rows)), region.rows)
        left = _after_widest_gap(np.flatnonzero(used_cols), region.cols)
    digest = hashlib.sha256(b"%d" % region.cols)
    for first, last in ((top, region.bottom), (region.top, top)):
        for band in bands_of(Region.between(first, region.left, last, region.right)):
            states = board.states(band)
            if left != region.left:
                states = np.roll(states, -left, axis=1)
            digest.update((states if board.rule.states > 2 else np.packbits(states, 1)).tobytes())
            yield progress
    return digest.digest() + setting_of(board, (top, left)), (top, left)


def setting_of(board: Board, corner: Cell) -> bytes:
    """What else the future of the cells there depends on: the background, and how triangles lie."""
    if not board.rule.is_triangular:
        return bytes([board.rule.is_odd and not board.is_bounded])
    has_odd_seam = board.shape.joins_edges and (board.shape.rows | board.shape.cols) % 2
    return repr((board.rule.is_odd, corner if has_odd_seam else sum(corner) % 2)).encode()


def _unordered_cells(board: Board) -> Cells:
    from lifed.engine.hashlife.listing import unordered_cells  # numba loads when it is needed
    from lifed.engine.hashlife.plane import Plane

    if isinstance(board, Plane) and not board.tree.has_states:
        return unordered_cells(board.tree, board.population)
    return board.cells()


def quick_bounds(board: Board) -> Region | None:
    """Of a plane."""
    if board.rule.states == 2 and 0 < board.population <= _FEW_UNORDERED_CELLS:
        return bounds_of(_unordered_cells(board))
    return board.bounds


def hash_of_shape(board: Board) -> bytes:
    """A quicker and weaker digest, for some live cells of two states on the plane."""
    cells = _unordered_cells(board)
    mixed = np.zeros(len(cells), np.uint64)
    for axis in (*cells.T, cells[:, 0]):
        mixed += (axis - axis.min() + 1).view(np.uint64)
        mixed *= _MIXER
        mixed ^= mixed >> 29
    return bytes(mixed.sum().tobytes())


def normalised(board: Board) -> tuple[Contents, Cell]:
    """The cells from their own top left, and where that is."""
    cells, states = contents = board.contents()
    if not len(cells):
        return contents, (0, 0)
    if not is_torus(board):
        corner = cells.min(axis=0)
        top, left = corner.tolist()
        return Contents(cells - corner, states), (top, left)
    size = board.extent.rows, board.extent.cols
    top, left = (_after_widest_gap(cells[:, axis], size[axis]) for axis in (0, 1))
    cells = (cells - as_cells([top, left])) % as_cells(size)
    order = np.lexsort((cells[:, 1], cells[:, 0]))
    return Contents(cells[order], states[order]), (top, left)


def _after_widest_gap(places: Cells, length: int) -> int:
    """Where a pattern begins on a torus, though it may lie across the seam."""
    used = np.unique(places)
    return int(used[np.diff(used, prepend=used[-1] - length).argmax()])
