"""Boards and edits as bytes. This is part of the store's format: old bytes must keep opening.

Each is zlib, whose checksum finds damage, of a line of JSON and then little-endian arrays.
"""

import zlib
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Region
from lifed.engine.board import Board, Unbounded
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.cells import Cells, as_cells
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.parsing import parse_rule
from lifed.game.state import Defaults

_MOST_COMPRESSED_BYTES = 2**20  # more would take too long, and is mostly soup anyway


class Patch(NamedTuple):
    """An edit that is smaller than the board: erase a region, then set cells."""

    cells: Cells
    alive: bool = True
    erase: Region | None = None

    def applied_to(self, board: Board) -> Board:
        return (board.erased(self.erase) if self.erase else board).with_cells(
            self.cells, self.alive
        )


def _pack(facts: dict[str, Any], *arrays: NDArray[Any]) -> bytes:
    header = facts | {"arrays": [(array.dtype.str, array.shape) for array in arrays]}
    data = b"".join([msgspec.json.encode(header), b"\n", *(array.tobytes() for array in arrays)])
    return zlib.compress(data, int(len(data) <= _MOST_COMPRESSED_BYTES))


def _unpack(packed: bytes) -> tuple[dict[str, Any], list[NDArray[Any]]]:
    data = zlib.decompress(packed)
    start = data.index(b"\n") + 1
    facts, arrays = msgspec.json.decode(data[:start]), []
    for dtype, shape in facts["arrays"]:
        arrays.append(np.frombuffer(data, dtype, int(np.prod(shape)), start).reshape(shape))
        start += arrays[-1].nbytes
    return facts, arrays


def pack_patch(patch: Patch) -> bytes:
    return _pack({"alive": patch.alive, "erase": patch.erase}, patch.cells)


def unpack_patch(packed: bytes) -> Patch:
    facts, [cells] = _unpack(packed)
    return Patch(as_cells(cells), facts["alive"], facts["erase"] and Region(**facts["erase"]))


def pack_board(board: Board) -> bytes:
    facts = {"rule": board.rule.name, "edge": board.edge}
    if isinstance(board, BoundedBoard):
        live = board.words != 0
        size = {"rows": board.extent.rows, "cols": board.extent.cols}
        return _pack(facts | size, np.packbits(live), board.words[live])
    assert isinstance(board, Unbounded)
    tiers = board.tiers()
    return _pack(facts, tiers.leaves, *tiers.branches)


def unpack_board(packed: bytes, defaults: Defaults) -> Board:
    facts, arrays = _unpack(packed)
    rule = parse_rule(facts["rule"])
    if facts["edge"] == "unbounded":
        return defaults.plane(rule, Tiers(arrays[0], tuple(arrays[1:])))
    extent = Region(0, 0, facts["rows"], facts["cols"])
    defaults.check_memory(extent.rows, extent.cols)
    words = np.zeros((extent.rows, -(-extent.cols // 64)), np.uint64)
    words.reshape(-1)[np.unpackbits(arrays[0], count=words.size).view(np.bool_)] = arrays[1]
    return BoundedBoard(rule, facts["edge"], extent, words)
