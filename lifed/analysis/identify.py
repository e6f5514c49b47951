"""What a board holds, or becomes: it is run until the same cells come round again."""

import hashlib
from collections import defaultdict
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from lifed.base.budget import current_budget
from lifed.base.geometry import Cell, Region, Shape
from lifed.engine.board import COPIES_AT_ONCE, Board, Progress, Unbounded
from lifed.engine.cells import Cells, Contents, as_cells, at_origin
from lifed.engine.rules.history import HistoryRule
from lifed.formats import apgcode

_MOST_CODED_CELLS = 2**18  # over all phases
_CELLS_A_LISTED_ONE = 128  # listing a live cell takes about as long as a bitmap of so many
_CELLS_A_BAND = 2**19
_BYTES_A_GENERATION = 400  # to remember it by


class Classification(NamedTuple):
    """What a board turned out to be. Generations count from that board's."""

    kind: str  # dies out, still life, oscillator, spaceship, or unknown
    searched: int
    since: int | None = None
    period: int | None = None
    displacement: Cell | None = None
    apgcode: str | None = None
    warnings: tuple[str, ...] = ()


def identify(board: Board, limit: int) -> Generator[Progress, None, Classification]:
    """Yields its progress after each slice of work. Nobody else may be stepping the board."""
    seen: defaultdict[bytes, list[tuple[int, Cell]]] = defaultdict(list)
    board = yield from _without_marks(board, (0, limit))
    at_seam = [-1, -1]  # the last age at which cells could cross the top or bottom, and the sides
    for age in range(limit + 1):
        current_budget().claim("board", COPIES_AT_ONCE * board.nbytes + age * _BYTES_A_GENERATION)
        if not board.population and not board.rule.fills_space:
            return Classification("dies out", searched=age, since=age)
        digest, corner = yield from _fingerprint(board, (age, limit))
        for first, earlier_corner in seen[digest]:
            period, moved = age - first, _displacement(earlier_corner, corner, board)
            has_jumped = any(moved[axis] and at_seam[axis] >= first for axis in (0, 1))
            if not has_jumped and _is_travel(moved, period, board):
                found = Classification("unknown", searched=age, since=first)
                return (yield from _classified(found, board, period, moved))
        seen[digest].append((age, corner))
        for axis in _axes_at_seams(board):
            at_seam[axis] = age
        done = 0
        while not done and age < limit:
            board, done, _ = board.advance(1)
            yield age, limit
    return Classification("unknown", searched=limit)


def _without_marks(board: Board, progress: Progress) -> Generator[Progress, None, Board]:
    """A History board under its base rule, unless walls matter: a trail hides a spaceship."""
    rule = board.rule
    if not isinstance(rule, HistoryRule):
        return board
    if isinstance(board, Unbounded):
        if np.isin(board.tiers().leaves, rule.obstacles).any():
            return board
    else:
        for band in bands_of(board.extent):
            if np.isin(board.states(band), rule.obstacles).any():
                return board
            yield progress
    return board.with_rule(rule.base)


def _is_torus(board: Board) -> bool:
    return board.edge == "wrap" and board.is_bounded and not board.shape.shift


def _axes_at_seams(board: Board) -> list[int]:
    """The axes along which a cell is within reach of a joined edge.

    What crosses there comes back far away, and that distance is no displacement. A plain torus
    has no such place, since its distances are taken the short way round.
    """
    if not board.shape.joins_edges or _is_torus(board) or not board.bounds:
        return []
    near, extent = board.bounds.grown(board.rule.reach), board.extent
    crosses = (
        near.top < extent.top or near.bottom > extent.bottom,
        near.left < extent.left or near.right > extent.right,
    )
    return [axis for axis in (0, 1) if crosses[axis]]


def _fingerprint(board: Board, progress: Progress) -> Generator[Progress, None, tuple[bytes, Cell]]:
    """A digest that is the same for the same cells wherever they lie, and where they lie.

    Sparse cells are quickest as a list. Dense ones are read as bitmaps, a band at a time.
    """
    region = board.extent if _is_torus(board) else board.bounds
    if not region or region.area > board.population * _CELLS_A_LISTED_ONE:
        (cells, states), corner = _normalised(board)
        return hashlib.sha256(cells.tobytes() + states.tobytes()).digest(), corner
    top, left = region.top, region.left
    if _is_torus(board):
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
    return digest.digest(), (top, left)


def bands_of(region: Region) -> Iterator[Region]:
    """The region from top to bottom, in pieces that are quick to work on."""
    rows = max(1, _CELLS_A_BAND // max(region.cols, 1))
    for top in range(region.top, region.bottom, rows):
        yield Region(top, region.left, min(rows, region.bottom - top), region.cols)


def _normalised(board: Board) -> tuple[Contents, Cell]:
    """The cells from their own top left, and where that is."""
    cells, states = contents = board.contents()
    if not len(cells):
        return contents, (0, 0)
    if not _is_torus(board):
        top, left = cells.min(axis=0).tolist()
        return Contents(at_origin(cells), states), (top, left)
    size = board.extent.rows, board.extent.cols
    top, left = (_after_widest_gap(cells[:, axis], size[axis]) for axis in (0, 1))
    cells = (cells - as_cells([top, left])) % as_cells(size)
    order = np.lexsort((cells[:, 1], cells[:, 0]))
    return Contents(cells[order], states[order]), (top, left)


def _after_widest_gap(places: Cells, length: int) -> int:
    """Where a pattern begins on a torus, though it may lie across the seam."""
    used = np.unique(places)
    return int(used[np.diff(used, prepend=used[-1] - length).argmax()])


def _displacement(start: Cell, end: Cell, board: Board) -> Cell:
    """The short way round, on a torus."""
    down, across = end[0] - start[0], end[1] - start[1]
    if not _is_torus(board):
        return down, across
    rows, cols = board.extent.rows, board.extent.cols
    return (down + rows // 2) % rows - rows // 2, (across + cols // 2) % cols - cols // 2


def _is_travel(moved: Cell, period: int, board: Board) -> bool:
    """On a torus a pattern can come back elsewhere without having gone there."""
    size = board.extent.rows, board.extent.cols
    halfway = any(2 * abs(cells) == length for cells, length in zip(moved, size, strict=True))
    return not _is_torus(board) or (
        max(map(abs, moved)) <= period * board.rule.reach and not halfway
    )


def _classified(
    found: Classification, board: Board, period: int, moved: Cell
) -> Generator[Progress, None, Classification]:
    if not board.population and period == 1:
        return found._replace(kind="dies out")
    if any(moved):
        kind, prefix = "spaceship", f"xq{period}"
    elif period > 1:
        kind, prefix = "oscillator", f"xp{period}"
    else:
        kind, prefix = "still life", f"xs{board.population}"
    warnings = _edge_warnings(board.shape, moved)
    found = found._replace(kind=kind, period=period, displacement=moved, warnings=warnings)
    rule = board.rule
    if rule.states > 2 or rule.fills_space or not rule.is_isotropic:
        return found  # a code stands for every orientation of two-state cells in empty space
    if board.population > _MOST_CODED_CELLS:
        return found
    codes = []
    for cells in _phases(board, period):
        if cells.max() >= apgcode.LONGEST_SIDE or len(cells) * period > _MOST_CODED_CELLS:
            return found
        codes.append(apgcode.code_of(prefix, cells))
        yield found.searched, found.searched
    return found._replace(apgcode=apgcode.best(codes))


def _edge_warnings(shape: Shape, moved: Cell) -> tuple[str, ...]:
    """What becomes of a spaceship that is heading for a side that ends."""
    meets_edge = (moved[0] and shape.rows) or (moved[1] and shape.cols)
    if not meets_edge or shape.edge == "wrap":
        return ()
    if shape.joins_edges:
        return ("on this board its direction may change where it crosses an edge",)
    return ("on this board it flies only until it meets the edge",)


def _phases(board: Board, period: int) -> Iterator[Cells]:
    for _ in range(period):
        yield _normalised(board)[0].cells
        board = board.after(1)
