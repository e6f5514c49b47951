"""Boards and edits as bytes. This is part of the store's format: old bytes must keep opening.

Each is a line of JSON and then little-endian arrays, compressed by zlib, whose checksum finds
damage.
"""

import math
import zlib
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.random import Generator
from numpy.typing import NDArray

from lifed.base.budget import check_wanted, while_wanted
from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Edge, Region, Shape
from lifed.base.limits import MAX_LISTED_CELLS, MAX_SIDE
from lifed.engine.board import Arrays, BadArrays, Board
from lifed.engine.cells import Cells, Contents, States, as_cells, bounds_of
from lifed.engine.rules.book import stored_rule
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import parse_shape, shape_name
from lifed.engine.soups import soup_bands
from lifed.formats.saving.bands import listed
from lifed.game.defaults import Defaults

_MOST_COMPRESSED_BYTES = 2**20  # more would take too long, and is mostly soup anyway
_CELLS_AT_ONCE = 2**20  # between two checks that an edit is still wanted
_MOST_SQUARES_A_CELL = 16  # up to this, drawing a region is quicker than sorting its cells
_MOST_WIDE_CELLS = 2**16  # a larger patch takes four bytes a cell if it can, to be saved sooner

_Length = Annotated[int, Meta(ge=0)]
_Side = Annotated[int, Meta(ge=0, le=MAX_SIDE)]


class BadRecord(Exception):
    """Stored bytes that lifed cannot have written."""


class Patch(NamedTuple):
    """An edit that is smaller than the board: erase up to two regions, then set cells."""

    cells: Cells
    alive: bool = True
    erase: Region | None = None
    states: States | None = None  # one for each cell, in place of `alive`
    toggles: bool = False  # a cell is cleared if it has that state already, or both are live
    lift: Region | None = None  # where the cells were taken from, which is erased too

    @classmethod
    def of(cls, contents: Contents) -> "Patch":
        """The patch that gives these cells their states."""
        cells, states = contents
        return cls(cells) if (states == 1).all() else cls(cells, states=states)

    def suits(self, rule: Rule) -> bool:
        """Whether the rule has all of its states."""
        return self.states is None or int(self.states.max(initial=0)) < rule.states

    def applied_to(self, board: Board) -> Board:
        for region in (self.lift, self.erase):
            if region and region.area:
                board = erased(board, region)
        states = self._toggled_on(board) if self.toggles else self.states
        for start in while_wanted(range(0, max(1, len(self.cells)), _CELLS_AT_ONCE)):
            part = slice(start, start + _CELLS_AT_ONCE)
            if states is None:
                board = board.with_cells(self.cells[part], self.alive)
            else:
                board = board.with_contents(Contents(self.cells[part], states[part]))
        return board

    def _toggled_on(self, board: Board) -> States:
        states = np.ones(len(self.cells), np.uint8) if self.states is None else self.states
        present, is_live = states_at(board, self.cells), board.rule.liveness
        cancels = (present == states) | (is_live[present] & is_live[states])
        return np.where(cancels, np.uint8(0), states)


def erased(board: Board, region: Region) -> Board:
    """As `Board.erased`, but a withdrawal ends it where the cells have to be listed."""
    if board.is_bounded or board.population <= _CELLS_AT_ONCE or region.covers(board.whole):
        return board.erased(region)
    return Patch(listed(board, region).cells, alive=False).applied_to(board)


def with_soup(board: Board, region: Region, density: float, random: Generator) -> Board:
    """As `Board.with_soup`, but a withdrawal ends it on the plane too."""
    if board.is_bounded or not _CELLS_AT_ONCE < region.area <= MAX_LISTED_CELLS:
        return board.with_soup(region, density, random)
    for band in soup_bands(region, region.cols):
        board = board.with_soup(band, density, random)
    return board


def states_at(board: Board, cells: Cells) -> States:
    """The state that each of these cells has on the board."""
    bounds = bounds_of(cells)
    if not bounds:
        return np.zeros(0, np.uint8)
    if bounds.area <= _MOST_SQUARES_A_CELL * len(cells) and board.extent.covers(bounds):
        drawn, found = board.states(bounds), np.empty(len(cells), np.uint8)
        for start in while_wanted(range(0, len(cells), _CELLS_AT_ONCE)):
            rows, cols = cells[start : start + _CELLS_AT_ONCE].T
            found[start : start + _CELLS_AT_ONCE] = drawn[rows - bounds.top, cols - bounds.left]
        return found
    present = listed(board, bounds.overlap(board.extent))
    if not len(present.cells):
        return np.zeros(len(cells), np.uint8)
    both = np.concatenate((present.cells, cells))
    states = np.concatenate((present.states, np.zeros(len(cells), np.uint8)))
    # The sort is stable, so the board's own cell comes first among equal ones.
    order = np.lexsort(both.T)
    check_wanted()
    is_first = np.ones(len(both), np.bool_)
    is_first[1:] = np.diff(both[order], axis=0).any(axis=1)
    states[order] = states[order[is_first]][np.cumsum(is_first) - 1]
    return states[len(present.cells) :]


class _Header(Struct, kw_only=True, omit_defaults=True):
    """The line of JSON. It gives the type and dimensions of each array that follows."""

    arrays: list[tuple[Literal["|u1", "<u2", "<u4", "<u8", "<i8"], list[_Length]]]


class _PatchHeader(_Header):
    alive: bool
    erase: Region | None
    toggles: bool = False
    lift: Region | None = None


class _BoardHeader(_Header):
    rule: str
    edge: Edge
    rows: _Side = 0  # as in `Shape`
    cols: _Side = 0
    shift: int = 0
    sideways: bool = False
    source: str | None = None  # the rule's file


HeaderT = TypeVar("HeaderT", bound=_Header)


def pack_patch(patch: Patch) -> bytes:
    cells: NDArray[Any] = patch.cells
    if len(cells) > _MOST_WIDE_CELLS and 0 <= cells.min() <= cells.max() < 2**16:
        cells = cells.astype("<u2", order="C")
    arrays: Arrays = [cells] if patch.states is None else [cells, patch.states]
    header = _PatchHeader(
        patch.alive, patch.erase, patch.toggles, patch.lift, arrays=_layouts(arrays)
    )
    return _pack(header, arrays)


def unpack_patch(packed: bytes) -> Patch:
    header, arrays = _unpack(packed, _PatchHeader)
    if len(arrays) not in (1, 2) or arrays[0].shape[1:] != (2,):
        raise BadRecord("an edit does not hold cells")
    cells, states = as_cells(arrays[0]), arrays[1] if len(arrays) == 2 else None
    if states is not None and (states.dtype != np.uint8 or states.shape != (len(cells),)):
        raise BadRecord("an edit does not hold a state for each cell")
    return Patch(cells, header.alive, header.erase, states, header.toggles, header.lift)


def pack_board(board: Board) -> bytes:
    arrays = board.to_arrays()
    header = _BoardHeader(
        rule=board.rule.name,
        source=board.rule.source,
        arrays=_layouts(arrays),
        **board.shape._asdict(),
    )
    return _pack(header, arrays)


def unpack_board(packed: bytes, defaults: Defaults) -> Board:
    header, arrays = _unpack(packed, _BoardHeader)
    try:
        return _empty_board(header, defaults).with_arrays(arrays)
    except BadArrays as error:
        raise BadRecord(f"a snapshot makes no sense: {error}") from error


def unpack_rule(name: str, source: str | None) -> Rule:
    try:
        return stored_rule(name, source)
    except LifeError as error:
        if error.code == "too_big":  # there is no memory to compile it just now
            raise
        raise BadRecord(f"in a stored rule, {error}") from error


def _empty_board(header: _BoardHeader, defaults: Defaults) -> Board:
    """A stored board needs its memory, but opens even if the size limit has since been lowered."""
    shape = Shape(header.rows, header.cols, header.edge, header.shift, header.sideways)
    if not _is_sound(shape):
        raise BadRecord("a snapshot's size and edge make no grid")
    return defaults.of_any_size(shape, unpack_rule(header.rule, header.source))


def _is_sound(shape: Shape) -> bool:
    """Whether it is one that a name can give, which the kernels rely on."""
    if shape.edge == "unbounded":
        return shape == UNBOUNDED
    if shape.edge == "infertile":
        return shape.is_bounded and not (shape.shift or shape.sideways)
    try:
        return parse_shape(f":{shape_name(shape)}") == shape
    except LifeError:
        return False


def _layouts(arrays: Arrays) -> list[Any]:
    return [(array.dtype.str, list(array.shape)) for array in arrays]


def _pack(header: _Header, arrays: Arrays) -> bytes:
    data = b"".join([msgspec.json.encode(header), b"\n", *(array.tobytes() for array in arrays)])
    level = 1 if len(data) <= _MOST_COMPRESSED_BYTES else 0
    return zlib.compress(data, level)


def _unpack(packed: bytes, kind: type[HeaderT]) -> tuple[HeaderT, list[NDArray[Any]]]:
    try:
        data = zlib.decompress(packed)
        start = data.find(b"\n") + 1
        header = msgspec.json.decode(data[:start], type=kind)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadRecord(error) from error
    arrays = []
    for dtype, dimensions in header.arrays:
        count = math.prod(dimensions)
        end = start + count * np.dtype(dtype).itemsize
        if end > len(data):
            raise BadRecord("an array is cut short")
        arrays.append(np.frombuffer(data, dtype, count, start).reshape(dimensions))
        start = end
    return header, arrays
