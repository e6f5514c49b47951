"""What a board holds, or becomes: it is run until the same cells come round again."""

from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from lifed.analysis.census.clusters import on_board, unwrapped
from lifed.analysis.fingerprints import fingerprint, is_torus
from lifed.analysis.scouting import scout
from lifed.analysis.stepping import Work, first_age, stepped, without_marks
from lifed.analysis.traits import with_traits
from lifed.base.budget import current_budget
from lifed.base.geometry import Cell, Shape
from lifed.engine.board import COPIES_AT_ONCE, Board, Progress
from lifed.engine.cells import Contents, as_cells, claim_cells, in_reading_order, inside
from lifed.protocol.messages import Identified

_MOST_CELLS_A_PHASE, _MOST_CELLS_A_PERIOD = 2**16, 2**22  # of what is given its traits
_BYTES_A_GENERATION = 400  # to remember it by


def identify(board: Board, limit: int) -> Work[Identified]:
    """Yields its progress after each slice of work. Nobody else may be stepping the board.

    Generations count from the board's.
    """
    found = Identified(generation=0, population=board.population, kind="unknown", searched=limit)
    seen: defaultdict[bytes, list[tuple[int, Cell]]] = defaultdict(list)
    start = yield from without_marks(board, (0, limit))
    at_seam = [-1, -1]  # the last age at which cells could cross the top or bottom, and the sides
    scouted = yield from scout(start, limit)
    if not scouted:
        return found
    scouted_age, board = scouted
    for age in range(scouted_age, limit + 1):
        progress = age, limit
        current_budget().claim("board", COPIES_AT_ONCE * board.nbytes + age * _BYTES_A_GENERATION)
        if not board.population and not board.fills_space:
            return replace(found, kind="dies out", searched=age, since=age)
        digest, corner = yield from fingerprint(board, progress)
        for first, earlier_corner in seen[digest]:
            period, moved = age - first, _displacement(earlier_corner, corner, board)
            has_jumped = any(moved[axis] and at_seam[axis] >= first for axis in (0, 1))
            if not has_jumped and _is_travel(moved, period, board):
                found = replace(found, searched=age, since=first)
                board = yield from stepped(scouted[1], first - scouted_age, progress)
                return (yield from _classified(found, start, board, period, moved, progress))
        seen[digest].append((age, corner))
        for axis in _axes_at_seams(board):
            at_seam[axis] = age
        if age < limit:
            board = yield from stepped(board, 1, progress)
    return found


def _axes_at_seams(board: Board) -> list[int]:
    """The axes along which a cell is within reach of a joined edge.

    What crosses there comes back far away, and that distance is no displacement. A plain torus
    has no such place, since its distances are taken the short way round.
    """
    if not board.shape.joins_edges or is_torus(board) or not board.bounds:
        return []
    near, extent = board.bounds.grown(board.rule.reach), board.extent
    crosses = (
        near.top < extent.top or near.bottom > extent.bottom,
        near.left < extent.left or near.right > extent.right,
    )
    return [axis for axis in (0, 1) if crosses[axis]]


def _displacement(start: Cell, end: Cell, board: Board) -> Cell:
    """The short way round, on a torus."""
    down, across = end[0] - start[0], end[1] - start[1]
    if not is_torus(board):
        return down, across
    rows, cols = board.extent.rows, board.extent.cols
    return (down + rows // 2) % rows - rows // 2, (across + cols // 2) % cols - cols // 2


def _is_travel(moved: Cell, period: int, board: Board) -> bool:
    """On a torus a pattern can come back elsewhere without having gone there."""
    size = board.extent.rows, board.extent.cols
    halfway = any(2 * abs(cells) == length for cells, length in zip(moved, size, strict=True))
    return not is_torus(board) or (
        max(map(abs, moved)) <= period * board.rule.reach and not halfway
    )


def _classified(
    found: Identified, start: Board, board: Board, period: int, moved: Cell, progress: Progress
) -> Work[Identified]:
    """The board is that of the generation `found.since`."""
    if not board.population and period == 1:
        return replace(found, kind="dies out")
    kind = "spaceship" if any(moved) else "oscillator" if period > 1 else "still life"
    warnings = _edge_warnings(board.shape, moved)
    found = replace(found, kind=kind, period=period, displacement=moved, warnings=warnings)
    if any(moved) and board.shape.joins_edges and found.since:
        since = yield from _start_of_flight(start, board, found.since, period, moved, progress)
        found = replace(found, since=since)
    phases, listed = [], 0
    for age in range(period + 1):
        listed += board.population
        if board.population > _MOST_CELLS_A_PHASE or listed > _MOST_CELLS_A_PERIOD:
            return found
        claim_cells(listed)
        phases.append(board.contents())
        board = yield from stepped(board, int(age < period), progress)
    whole = _in_one_piece(phases, board.shape, board.rule.reach)
    return (yield from with_traits(found, whole or phases, board.rule, bool(whole), progress))


def _start_of_flight(
    start: Board, board: Board, found_at: int, period: int, moved: Cell, progress: Progress
) -> Work[int]:
    """A ship is found only once it is clear of the seams, so it is flown back across them."""

    def is_flying(earlier: Board, age: int) -> Work[bool]:
        laps, phase = divmod(age - found_at, period)
        later = yield from stepped(board, phase, progress)
        if later.population != earlier.population:
            return False
        cells, states = later.contents()
        cells = on_board(cells + laps * as_cells(moved), board.shape)
        return earlier.has_same_cells(earlier.cleared().with_contents(Contents(cells, states)))

    if (yield from is_flying(start, 0)):
        return 0
    return (yield from first_age(start, range(found_at), is_flying, progress))[0]


def _in_one_piece(phases: list[Contents], shape: Shape, reach: int) -> list[Contents] | None:
    """The phases as they would lie on the plane, unless they go all round the board."""
    if not shape.joins_edges:
        return phases
    envelope = in_reading_order(np.concatenate([cells for cells, _ in phases]))
    if inside(envelope, shape.extent.grown(-reach)).all():
        return phases
    places = unwrapped(envelope, shape, reach)
    if not places:
        return None
    return [
        Contents(as_cells([places[row, col] for row, col in cells.tolist()]), states)
        for cells, states in phases
    ]


def _edge_warnings(shape: Shape, moved: Cell) -> tuple[str, ...]:
    """What becomes of a spaceship that is heading for a side that ends."""
    meets_edge = (moved[0] and shape.rows) or (moved[1] and shape.cols)
    if not meets_edge or shape.edge == "wrap":
        return ()
    if shape.joins_edges:
        risk = "" if shape.edge == "klein" else ", and it may break up at a corner"
        return (f"on this board its direction may change where it crosses an edge{risk}",)
    return ("on this board it flies only until it meets the edge",)
