"""Reading a tree in a forest, a whole level at a time. Nothing here changes the forest."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from lifed.base.geometry import PLANE, Region
from lifed.engine.cells import (
    Bitmap,
    Cells,
    as_cells,
    from_columns,
    inside,
)
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, Forest, LeafRows, Numbers
from lifed.engine.hashlife.tiers import Tiers

LEAF_SIDE = 1 << BIT_LEAF_LEVEL
_QUARTERS = as_cells([[0, 0], [0, 1], [1, 0], [1, 1]])
_SIDES = (((0, 1), (2, 3)), ((0, 2), (1, 3)))  # by axis: the near quarters, and the far ones


def _unpacked(rows: LeafRows) -> Bitmap:
    octets = np.ascontiguousarray(rows).view(np.uint8)
    return np.unpackbits(octets, bitorder="little").view(np.bool_).reshape(*rows.shape, LEAF_SIDE)


class Tree(NamedTuple):
    """A branch with the origin at its centre.

    `bitmap`, `population_in` and `cells` read leaves of bits; `state_tree` reads those of states.
    """

    forest: Forest
    root: int
    level: int

    @property
    def has_states(self) -> bool:
        return self.forest.leaf_level != BIT_LEAF_LEVEL

    def squares_in(
        self, region: Region, level: int, check_count: Callable[[int], None] | None = None
    ) -> tuple[Numbers, Cells]:
        """The squares of a level that hold cells and touch a region, with their places."""
        squares, places = self.forest.branches[self.root, :4], _QUARTERS - 1
        for present in range(self.level - 1, self.forest.leaf_level - 1, -1):
            wanted = (squares != 0) & inside(places, region.scaled_down(1 << present))
            squares, places = squares.compress(wanted), places.compress(wanted, axis=0)
            if present <= level:
                break
            if check_count:
                check_count(len(squares))
            squares = self.forest.branches.take(squares, axis=0)[:, :4].reshape(-1)
            places = (np.tile(2 * places, 4) + _QUARTERS.reshape(-1)).reshape(-1, 2)
        return squares, places >> (level - present)

    def bitmap(self, region: Region, scale: int) -> Bitmap:
        shown = region.scaled_down(scale)
        side = max(scale, LEAF_SIDE)
        outer, each = region.scaled_down(side), side // scale
        squares, places = self.squares_in(outer.scaled_up(side), side.bit_length() - 1)
        rows, cols = (places - as_cells([outer.top, outer.left])).T
        bitmap = np.zeros((outer.rows, each, outer.cols, each), np.bool_)
        if scale >= LEAF_SIDE:
            bitmap[rows, :, cols, :] = True
        else:
            lines = self.forest.leaf_rows[squares].reshape(-1, each, scale)
            cells = _unpacked(np.bitwise_or.reduce(lines, axis=2))
            bitmap[rows, :, cols, :] = cells.reshape(-1, each, each, scale).any(axis=3)
        whole = bitmap.reshape(outer.rows * each, outer.cols * each)
        return whole[shown.top % each :, shown.left % each :][: shown.rows, : shown.cols]

    def population_in(self, region: Region) -> int:
        """Only the distinct squares on the region's edge are visited. The tree has been counted."""
        forest = self.forest

        @cache
        def count(square: int, level: int, part: Region) -> int:
            """`part` is counted from the square's own top left."""
            if level == BIT_LEAF_LEVEL:
                mask = (1 << part.right) - (1 << part.left)
                rows = forest.leaf_rows[square, part.top : part.bottom].tolist()
                return sum((row & mask).bit_count() for row in rows)
            if part.area == 4**level:
                return forest.population_of(square)
            half, total = 1 << level - 1, 0
            for number, quarter in enumerate(forest.branches[square, :4].tolist()):
                inner = part.moved(-half * (number // 2), -half * (number % 2))
                inner = inner.overlap(Region(0, 0, half, half))
                if quarter and inner.area:
                    total += count(quarter, level - 1, inner)
            return total

        side = 1 << self.level
        whole = Region(0, 0, side, side)
        return count(self.root, self.level, region.moved(side // 2, side // 2).overlap(whole))

    def cells(self, region: Region) -> Cells:
        """It unpacks every leaf that the region touches, so count their cells first."""
        leaves, places = self.squares_in(region, BIT_LEAF_LEVEL)
        rows = self.forest.leaf_rows[leaves]
        # Sorting the leaves' rows is far less work than sorting their cells.
        leaf, line = np.nonzero(rows)
        tops, lefts = places[leaf, 0] * LEAF_SIDE + line, places[leaf, 1] * LEAF_SIDE
        order = np.lexsort((lefts, tops))
        runs = rows[leaf, line][order]
        counts = np.bitwise_count(runs)
        cols = np.repeat(lefts[order], counts) + (np.flatnonzero(_unpacked(runs)) & 15)
        cells = from_columns(np.repeat(tops[order], counts), cols)
        return cells if region == PLANE else cells[inside(cells, region)]

    def bounds(self) -> Region | None:
        if not self.root:
            return None
        top, left = (self._depth(axis, 1) for axis in (0, 1))
        bottom, right = (self._depth(axis, -1) for axis in (0, 1))
        half = 1 << self.level - 1
        return Region.between(top - half, left - half, half - bottom, half - right)

    def _depth(self, axis: int, direction: int) -> int:
        """How far the first cell above state 0 is from one side."""
        near, far = _SIDES[axis][::direction]
        squares, depth = np.array([self.root], np.uint32), 0
        for level in range(self.level - 1, self.forest.leaf_level - 1, -1):
            quarters = self.forest.branches[squares]
            if not (found := quarters[:, near]).any():
                found, depth = quarters[:, far], depth + (1 << level)
            squares = np.unique(found)
        leaf = np.bitwise_or.reduce(self.forest.leaf_rows[squares], axis=0)
        together = leaf.reshape(4, 4) != 0 if self.has_states else _unpacked(leaf)
        return depth + int(np.logical_or.reduce(together, axis=1 - axis)[::direction].argmax())

    def tiers(self) -> Tiers:
        squares, branches = np.array([0, self.root], np.uint32), []
        for _ in range(self.level, self.forest.leaf_level, -1):
            squares, quarters = np.unique(self.forest.branches[squares, :4], return_inverse=True)
            branches.append(quarters.reshape(-1, 4).astype(np.uint32))
        return Tiers(
            self.forest.leaf_rows[squares], tuple(reversed(branches)), self.forest.leaf_level
        )
