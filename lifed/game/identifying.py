"""What a board holds, or becomes: it is run until a shape comes round again."""

import hashlib
from collections import defaultdict
from collections.abc import Generator, Iterator

import numpy as np
from msgspec.structs import asdict, replace

from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board
from lifed.engine.cells import Cells, as_cells, at_origin, in_reading_order
from lifed.formats import apgcode
from lifed.game.queries import region_of
from lifed.game.state import Defaults, State
from lifed.protocol import commands
from lifed.protocol.messages import Identified

_MOST_CODED_CELLS = 2**18  # over all phases


def identify(
    state: State, command: commands.Identify, defaults: Defaults
) -> Generator[tuple[int, int], None, Identified]:
    """Yields its progress after each generation."""
    board = _specimen(state.board, region_of(command, state.board), defaults)
    limit = command.limit
    unknown = Identified(**asdict(state.result()), kind="unknown", searched=limit)
    seen: defaultdict[bytes, list[tuple[int, Cell]]] = defaultdict(list)
    for age in range(limit + 1):
        if not board.population and not board.rule.fills_space:
            return replace(unknown, kind="dies out", since=state.generation + age, searched=age)
        shape, corner = _shape(board)
        digest = hashlib.blake2b(shape.tobytes(), digest_size=16).digest()
        for first, earlier_corner in seen[digest]:
            period, moved = age - first, _displacement(earlier_corner, corner, board)
            if _is_travel(moved, period, board):
                found = replace(unknown, since=state.generation + first, searched=age)
                return (yield from _classified(found, board, period, moved))
        seen[digest].append((age, corner))
        done = 0
        while not done and age < limit:
            board, done, _ = board.advance(1)
            yield age, limit
    return unknown


def _specimen(board: Board, region: Region | None, defaults: Defaults) -> Board:
    """A board to step that is not the game's. A region gets room of its own, if the rule allows."""
    if not region:
        return board.with_rule(board.rule)
    roomy = board.is_bounded and not board.rule.fills_space
    empty = defaults.plane(board.rule) if roomy else board.cleared()
    return empty.with_cells(board.cells(region))


def _shape(board: Board) -> tuple[Cells, Cell]:
    """The cells from their own top left, and where that is."""
    cells = board.cells()
    if not len(cells):
        return cells, (0, 0)
    if board.edge != "wrap":
        top, left = cells.min(axis=0).tolist()
        return at_origin(cells), (top, left)
    size = board.extent.rows, board.extent.cols
    top, left = (_after_widest_gap(cells[:, axis], size[axis]) for axis in (0, 1))
    return in_reading_order((cells - as_cells([top, left])) % as_cells(size)), (top, left)


def _after_widest_gap(places: Cells, length: int) -> int:
    """Where a shape begins on a torus, though it may lie across the seam."""
    used = np.unique(places)
    return int(used[np.diff(used, prepend=used[-1] - length).argmax()])


def _displacement(start: Cell, end: Cell, board: Board) -> Cell:
    """The short way round, on a torus."""
    down, across = end[0] - start[0], end[1] - start[1]
    if board.edge != "wrap":
        return down, across
    rows, cols = board.extent.rows, board.extent.cols
    return (down + rows // 2) % rows - rows // 2, (across + cols // 2) % cols - cols // 2


def _is_travel(moved: Cell, period: int, board: Board) -> bool:
    """On a torus a shape can come back elsewhere without having gone there."""
    size = board.extent.rows, board.extent.cols
    halfway = any(2 * abs(cells) == length for cells, length in zip(moved, size, strict=True))
    return board.edge != "wrap" or (max(map(abs, moved)) <= period and not halfway)


def _classified(
    found: Identified, board: Board, period: int, moved: Cell
) -> Generator[tuple[int, int], None, Identified]:
    if not board.population and period == 1:
        return replace(found, kind="dies out")
    if any(moved):
        kind, prefix = "spaceship", f"xq{period}"
    elif period > 1:
        kind, prefix = "oscillator", f"xp{period}"
    else:
        kind, prefix = "still life", f"xs{board.population}"
    found = replace(found, kind=kind, period=period, displacement=moved)
    if any(moved) and board.edge in ("dead", "infertile"):
        found = replace(found, warnings=("on this board it flies only until it meets the edge",))
    if board.rule.fills_space or board.rule.name.endswith("H"):
        return found  # a code stands for every orientation of cells in empty space
    codes = []
    for shape in _phases(board, period):
        if shape.max() >= apgcode.LONGEST_SIDE or len(shape) * period > _MOST_CODED_CELLS:
            return found
        codes.append(apgcode.code_of(prefix, shape))
        yield found.searched, found.searched
    return replace(found, apgcode=apgcode.best(codes))


def _phases(board: Board, period: int) -> Iterator[Cells]:
    for _ in range(period):
        yield _shape(board)[0]
        board = board.after(1)
