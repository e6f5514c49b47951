"""A two-state board with plain edges, one bit a cell. Bits past the last column are zero."""

import zlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from lifed.base.budget import current_budget
from lifed.base.caching import cached
from lifed.base.compiling import Compiler
from lifed.base.geometry import Edge, Region, Shape
from lifed.base.limits import TINY_BOARD_BYTES
from lifed.engine import stand_ins
from lifed.engine.board import Arrays, BadArrays, Board, Slice
from lifed.engine.cells import (
    FEW_CELLS,
    Bitmap,
    Cells,
    Words,
    check_listable,
    from_columns,
    pack,
    unpack,
)
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.soups import soup_bands, soup_of

if TYPE_CHECKING:
    from lifed.engine.bounded.passes import ActiveTiles


@dataclass(frozen=True, eq=False)
class BoundedBoard(Board):
    """Rows of 64-bit words. `active` only saves work: it says which tiles may still change."""

    rule: TwoStateRule
    shape: Shape
    words: Words
    active: "ActiveTiles | None" = None

    @classmethod
    def empty(cls, rows: int, cols: int, edge: Edge, rule: TwoStateRule) -> "BoundedBoard":
        words = -(-cols // 64)
        return cls(rule, Shape(rows, cols, edge), np.zeros((rows, words), np.uint64))

    @cached
    def population(self) -> int:
        if self.words.nbytes <= TINY_BOARD_BYTES:
            return int.from_bytes(self.words.data).bit_count()
        return int(np.bitwise_count(self.words).sum(dtype=np.int64))

    @cached
    def bounds(self) -> Region | None:
        if not self.population:
            return None
        rows = np.flatnonzero(np.bitwise_or.reduce(self.words, axis=1))
        cols = int.from_bytes(np.bitwise_or.reduce(self.words, axis=0).data, "little")
        left = (cols & -cols).bit_length() - 1
        return Region.between(int(rows[0]), left, int(rows[-1]) + 1, cols.bit_length())

    @property
    def nbytes(self) -> int:
        return self.words.nbytes

    def advance(self, generations: int, threads: int = 1) -> Slice:
        if stand_ins.serves("bits", self.rule, self.shape, generations):
            done, effort = stand_ins.slice_of(self.rule, self.shape, generations)
            words = stand_ins.bits_after(self.words, self.rule, self.shape, done)
            return Slice(self._holding(words), done, effort)
        Compiler.current.prepare_numba()
        from lifed.engine.bounded.passes import run_slice  # numba loads when it is first needed

        if Compiler.current.is_warming:
            threads = 1  # the others would not be impatient, and so would wait for their kernel
        words, active, done, effort = run_slice(
            self.words, self.shape, self.rule, self.active, generations, threads
        )
        return Slice(BoundedBoard(self.rule, self.shape, words, active), done, effort)

    def bitmap(self, region: Region, scale: int = 1) -> Bitmap:
        squares = region.scaled_down(scale)
        bitmap = np.zeros((squares.rows, squares.cols), np.bool_)
        part = squares.scaled_up(scale).overlap(self.extent)
        if not part.area:
            return bitmap
        words = self.words[part.top : part.bottom, part.left // 64 : -(-part.right // 64)]
        if scale > 1:
            words = np.bitwise_or.reduceat(words, np.arange(0, part.rows, scale), axis=0)
        cells = unpack(words)[:, part.left % 64 :][:, : part.cols]
        if scale > 1:
            cells = np.logical_or.reduceat(cells, np.arange(0, part.cols, scale), axis=1)
        top, left = part.top // scale - squares.top, part.left // scale - squares.left
        bitmap[top : top + cells.shape[0], left : left + cells.shape[1]] = cells
        return bitmap

    def cells(self, region: Region | None = None) -> Cells:
        if not region and self.words.nbytes <= TINY_BOARD_BYTES:
            check_listable(self.population)
            bitmap = unpack(self.words)
            return from_columns(*np.divmod(np.flatnonzero(bitmap), bitmap.shape[1]))
        part = self.extent.overlap(region or self.extent)
        current_budget().claim("words", part.rows * self.words[0].nbytes)
        band = self.words[part.top : part.top + part.rows] & self._column_mask(part)
        check_listable(int(np.bitwise_count(band).sum()))
        rows, words = np.nonzero(band)
        found = np.flatnonzero(unpack(band[rows, words]))
        holders = found >> 6
        return from_columns(part.top + rows[holders], words[holders] * 64 + (found & 63))

    def with_cells(self, cells: Cells, alive: bool = True) -> "BoundedBoard":
        self.check_holds(cells)
        words = self.words.copy()
        if len(cells) <= FEW_CELLS:
            for row, col in cells.tolist():
                word, bit = words.item(row, col >> 6), 1 << (col & 63)
                words[row, col >> 6] = word | bit if alive else word & ~bit
            return self._holding(words)
        rows, cols = cells.T
        places = rows * words.shape[1] + (cols >> 6)
        bits = np.uint64(1) << (cols & 63).astype(np.uint64)
        if alive:
            np.bitwise_or.at(words.reshape(-1), places, bits)
        else:
            np.bitwise_and.at(words.reshape(-1), places, ~bits)
        return self._holding(words)

    def with_soup(self, region: Region, density: float, random: Generator) -> "BoundedBoard":
        words = self.words.copy()
        kept = ~self._column_mask(region)
        for band in soup_bands(region, self.shape.cols):
            soup = np.zeros((band.rows, self.shape.cols), np.uint8)
            soup[:, band.left : band.right] = soup_of(band, density, random, self.rule)
            words[band.top : band.bottom] = words[band.top : band.bottom] & kept | pack(soup)
        return self._holding(words)

    def erased(self, region: Region) -> "BoundedBoard":
        part = region.overlap(self.extent)
        words = self.words.copy()
        words[part.top : part.bottom] &= ~self._column_mask(part)
        return self._holding(words)

    def cleared(self) -> "BoundedBoard":
        return self._holding(np.zeros(self.words.shape, np.uint64))

    def to_arrays(self) -> Arrays:
        """A bit for each word that says whether it holds a live cell, and then those words."""
        is_live = self.words != 0
        return [np.packbits(is_live), self.words[is_live]]

    def with_arrays(self, arrays: Arrays) -> "BoundedBoard":
        if [(array.dtype.name, array.ndim) for array in arrays] != [("uint8", 1), ("uint64", 1)]:
            raise BadArrays("its arrays are not a bounded board's")
        flags, live_words = arrays
        is_live = np.unpackbits(flags, count=self.words.size).view(np.bool_)
        if len(flags) != -(-self.words.size // 8) or np.count_nonzero(is_live) != len(live_words):
            raise BadArrays("its arrays do not fit the board")
        words = np.zeros(self.words.shape, np.uint64)
        words.reshape(-1)[is_live] = live_words
        return self._holding(words)

    def checksum(self) -> int:
        return zlib.crc32(self.words.data)

    def has_same_cells(self, other: Board) -> bool:
        if isinstance(other, BoundedBoard) and other.extent == self.extent:
            return np.array_equal(self.words, other.words)
        return super().has_same_cells(other)

    def _column_mask(self, region: Region) -> Words:
        columns = np.zeros((1, self.extent.cols), np.bool_)
        columns[0, region.left : region.right] = True
        return pack(columns)

    def _holding(self, words: Words) -> "BoundedBoard":
        return BoundedBoard(self.rule, self.shape, words)
