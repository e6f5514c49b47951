"""The library's patterns as moves, each tried on the board as it stands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from msgspec.structs import asdict

from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell, Region
from lifed.base.limits import MAX_MOVE_CELLS
from lifed.engine.cells import Cells, States, at_origin
from lifed.engine.states.trials import counts_after
from lifed.formats.library import Library
from lifed.formats.library.index import Index
from lifed.game.state import State
from lifed.matches.feature import match_in
from lifed.matches.reports import board_with_own_moves
from lifed.matches.rules import seating
from lifed.protocol import commands
from lifed.protocol.messages import MENU_FILES, Listing, Result, Stamp, StampList
from lifed.server.calls import Call, handles

_MOST_PATTERNS = 120  # of the library's top folder
_FARTHEST_LOOK = 120  # generations
_MOST_WORK = 2 * 10**7  # cells × generations
_BYTES_A_CELL = 600  # that the trials take
_NOWHERE = -1


@handles
async def stamps(command: commands.Stamps, call: Call) -> Result:
    state, library = call.game.state, call.services.library
    return await call.run(lambda: _ranked(state, call.sender.key, command, library))


@lru_cache(maxsize=1)
def _patterns(library: Library, index: Index) -> list[tuple[Listing, Cells]]:
    """The small ones for Life. lifed's own, which all say their kind, come first."""
    listings = [
        each for each in index.search("", "") if not each.rule and each.key not in MENU_FILES
    ]
    found = []
    for listing in sorted(listings, key=lambda listing: not listing.kind)[:_MOST_PATTERNS]:
        with suppress(LifeError):  # the library says what is wrong with it
            pattern = library.get(listing.key)
            if not pattern.tree and 0 < len(pattern.cells) <= MAX_MOVE_CELLS:
                found.append((listing, at_origin(pattern.cells)))
    return found


def _ranked(state: State, key: str, command: commands.Stamps, library: Library) -> StampList:
    match = match_in(state)
    terms, seat = match.terms, match.seat_of(key)
    assert seat
    board, territory = board_with_own_moves(state, key, command.cells), terms.territory(seat.team)
    room = seating.cells_left(match, seat, state.generation)
    if command.cells is not None:
        room = max(0, room + len(seat.move) - len(set(command.cells)))
    if terms.kind == "arena":  # where a stamp may be picked before its cells are earned
        room = terms.budget
    middle = command.at or (
        territory.top + territory.rows // 2,
        territory.left + territory.cols // 2,
    )
    states = board.states(board.extent)
    placed = [
        (listing, cells, corner)
        for listing, cells in _patterns(library, library.index())
        if len(cells) <= room and (corner := _free_place(cells, states, territory, middle))
    ]
    generations = min(terms.run, _FARTHEST_LOOK, _MOST_WORK // states.size)
    current_budget().claim("trials", states.size * _BYTES_A_CELL)
    moves = _padded([cells + corner for _, cells, corner in placed])
    added = np.full(moves.shape[1], seat.team)
    colours, wraps = terms.rule.states - 1, terms.edge == "wrap"
    counts = counts_after(states, colours, wraps, moves, added, generations)
    found = [
        Stamp(
            each.key,
            each.name,
            each.kind,
            *_size(cells),
            cells.tolist(),
            corner,
            own,
            sum(more) - own,
        )
        for (each, cells, corner), more in zip(
            placed, (counts[:-1] - counts[-1]).tolist(), strict=True
        )
        for own in [more[seat.team - 1]]
    ]
    found.sort(key=lambda stamp: (stamp.rival - stamp.gain, len(stamp.cells)))
    return StampList(**asdict(state.result()), stamps=found, room=room, generations=generations)


def _size(cells: Cells) -> tuple[int, int]:
    rows, cols = (cells.max(axis=0) + 1).tolist()
    return rows, cols


def _free_place(cells: Cells, states: States, territory: Region, middle: Cell) -> Cell | None:
    """The top left, nearest to that middle, at which they cover only its dead cells."""
    rows, cols = _size(cells)
    corners = Region.between(
        territory.top, territory.left, territory.bottom - rows + 1, territory.right - cols + 1
    )
    if not corners.area:
        return None
    is_blocked = np.zeros((corners.rows, corners.cols), np.bool_)
    for row, col in cells.tolist():
        under = corners.moved(row, col)
        is_blocked |= states[under.top : under.bottom, under.left : under.right] != 0
    free = np.argwhere(~is_blocked) + np.array([corners.top, corners.left])
    if not len(free):
        return None
    wanted = corners.nearest((middle[0] - rows // 2, middle[1] - cols // 2))
    top, left = free[((free - wanted) ** 2).sum(axis=1).argmin()].tolist()
    return top, left


def _padded(moves: Sequence[Cells]) -> Cells:
    """The moves as one array, and last a move of no cells."""
    padded = np.full((len(moves) + 1, max(map(len, moves), default=1), 2), _NOWHERE)
    for row, move in zip(padded, moves, strict=False):
        row[: len(move)] = move
    return padded
