"""Cells as arrays."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.budget import current_budget
from lifed.base.geometry import Cell, Region

Cells = NDArray[np.int64]  # one (row, col) pair a live cell
Bitmap = NDArray[np.bool_]  # one element a cell
States = NDArray[np.uint8]  # one element a cell: its state
Words = NDArray[np.uint64]  # one bit a cell; the lowest bit of a word is its leftmost cell

LINE_WORDS = 8  # in a cache line, and in the widest vector
FEW_CELLS = 16  # up to this many, a Python loop is quicker than calling numpy
BYTES_A_LISTED_CELL = 136  # at the peak of reading, placing or writing a list
_SORTED_AS_PAIRS = 2**10  # more cells are sorted far sooner as one number each


class Contents(NamedTuple):
    """Cells with their states."""

    cells: Cells
    states: States  # one for each cell


def in_state(cells: Cells, state: int) -> Contents:
    return Contents(cells, np.full(len(cells), state, np.uint8))


def as_cells(pairs: object) -> Cells:
    return np.asarray(pairs, dtype=np.int64).reshape(-1, 2)


def as_set(cells: Cells) -> set[Cell]:
    return set(zip(*cells.T.tolist(), strict=True))


def from_columns(rows: Cells, cols: Cells) -> Cells:
    """Each column stays in one piece in memory, which makes all that follows quicker."""
    return np.array((rows, cols)).T


def bounds_of(cells: Cells) -> Region | None:
    if not len(cells):
        return None
    rows, cols = cells.T
    return Region.between(
        int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1
    )


def at_origin(cells: Cells) -> Cells:
    """The same shape with its top left at row 0, column 0."""
    bounds = bounds_of(cells)
    return cells - as_cells([bounds.top, bounds.left]) if bounds else cells


def inside(cells: Cells, region: Region) -> NDArray[np.bool_]:
    rows, cols = cells.T
    found: NDArray[np.bool_] = (rows >= region.top) & (rows < region.bottom)
    found &= (cols >= region.left) & (cols < region.right)
    return found


def in_reading_order(cells: Cells) -> Cells:
    """Sorted by row, then column, without repeats."""
    bounds = bounds_of(cells) if len(cells) > _SORTED_AS_PAIRS else None
    if bounds and bounds.area < 2**63:
        places = np.sort((cells[:, 0] - bounds.top) * bounds.cols + (cells[:, 1] - bounds.left))
        rows, cols = np.divmod(places[np.diff(places, prepend=-1) > 0], bounds.cols)
        return np.column_stack((rows + bounds.top, cols + bounds.left))
    ordered = cells[np.lexsort((cells[:, 1], cells[:, 0]))]
    fresh = np.ones(len(ordered), dtype=bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return ordered[fresh]


def oriented(cells: Cells, flip: str | None, rotate: int) -> Cells:
    """Flipped, then turned clockwise, with its top left at the origin."""
    rows, cols = cells.T
    if flip == "horizontal":
        cols = -cols
    elif flip == "vertical":
        rows = -rows
    for _ in range(rotate // 90):
        rows, cols = cols, -rows
    return at_origin(np.column_stack((rows, cols)))


def check_listable(count: int) -> None:
    """Call it before listing so many cells. It claims the memory for working on them."""
    current_budget().check_count(count)
    claim_cells(count)


def claim_cells(count: int) -> None:
    current_budget().claim("cells", count * BYTES_A_LISTED_CELL)


def translated(states: States, table: States) -> States:
    """Each state's entry in a table of 256. This is several times as quick as numpy's indexing."""
    return np.frombuffer(states.tobytes().translate(table.tobytes()), np.uint8).reshape(
        states.shape
    )


def pack(bitmap: Bitmap | States) -> Words:
    """Rows of cells as rows of words, the last one padded with dead cells."""
    rows, cols = bitmap.shape
    octets = np.zeros((rows, -(-cols // 64) * 8), dtype=np.uint8)
    octets[:, : -(-cols // 8)] = np.packbits(bitmap, axis=1, bitorder="little")
    return octets.view(np.uint64)


def unpack(words: Words | NDArray[np.uint16]) -> Bitmap:
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little").view(np.bool_)


def aligned_zeros(*shape: int) -> Words:
    """Words that begin on a cache line: a vector that straddles two takes twice as long."""
    count = math.prod(shape)
    words = np.zeros(count + LINE_WORDS, np.uint64)
    return words[-words.ctypes.data // words.itemsize % LINE_WORDS :][:count].reshape(shape)
