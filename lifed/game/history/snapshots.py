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
from numpy.typing import NDArray

from lifed.base.errors import LifeError
from lifed.base.geometry import Edge, Region, Shape
from lifed.base.limits import MAX_SIDE
from lifed.engine.board import Arrays, BadArrays, Board
from lifed.engine.boards import empty_board
from lifed.engine.cells import Cells, as_cells
from lifed.engine.rules.parsing import parse_rule
from lifed.game.state import Defaults

_MOST_COMPRESSED_BYTES = 2**20  # more would take too long, and is mostly soup anyway

_Length = Annotated[int, Meta(ge=0)]
_Side = Annotated[int, Meta(ge=0, le=MAX_SIDE)]


class BadRecord(Exception):
    """Stored bytes that lifed cannot have written."""


class Patch(NamedTuple):
    """An edit that is smaller than the board: erase a region, then set cells."""

    cells: Cells
    alive: bool = True
    erase: Region | None = None

    def applied_to(self, board: Board) -> Board:
        if self.erase:
            board = board.erased(self.erase)
        return board.with_cells(self.cells, self.alive)


class _Header(Struct, kw_only=True, omit_defaults=True):
    """The line of JSON. It gives the type and dimensions of each array that follows."""

    arrays: list[tuple[Literal["|u1", "<u2", "<u4", "<u8", "<i8"], list[_Length]]]


class _PatchHeader(_Header):
    alive: bool
    erase: Region | None


class _BoardHeader(_Header):
    rule: str
    edge: Edge
    rows: _Side = 0  # the plane has neither
    cols: _Side = 0


HeaderT = TypeVar("HeaderT", bound=_Header)


def pack_patch(patch: Patch) -> bytes:
    arrays = [patch.cells]
    return _pack(_PatchHeader(patch.alive, patch.erase, arrays=_layouts(arrays)), arrays)


def unpack_patch(packed: bytes) -> Patch:
    header, arrays = _unpack(packed, _PatchHeader)
    if len(arrays) != 1 or arrays[0].shape[1:] != (2,):
        raise BadRecord("an edit does not hold cells")
    return Patch(as_cells(arrays[0]), header.alive, header.erase)


def pack_board(board: Board) -> bytes:
    arrays = board.to_arrays()
    rows, cols = (board.extent.rows, board.extent.cols) if board.is_bounded else (0, 0)
    header = _BoardHeader(board.rule.name, board.edge, rows, cols, arrays=_layouts(arrays))
    return _pack(header, arrays)


def unpack_board(packed: bytes, defaults: Defaults) -> Board:
    header, arrays = _unpack(packed, _BoardHeader)
    try:
        return _empty_board(header, defaults).with_arrays(arrays)
    except BadArrays as error:
        raise BadRecord(f"a snapshot makes no sense: {error}") from error


def _empty_board(header: _BoardHeader, defaults: Defaults) -> Board:
    """A stored board needs its memory, but opens even if the size limit has since been lowered."""
    try:
        rule = parse_rule(header.rule)
    except LifeError as error:
        raise BadRecord(f"in a snapshot, {error}") from error
    if header.edge == "unbounded":
        return defaults.plane(rule)
    if not (header.rows and header.cols):
        raise BadRecord("a snapshot has no size")
    defaults.check_memory(header.rows, header.cols)
    return empty_board(Shape(header.rows, header.cols, header.edge), rule)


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
