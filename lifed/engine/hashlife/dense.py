"""The plane, for as long as it is a compact soup that goes a few generations at a time.

HashLife gains nothing there, so the cells lie on a bounded board with empty space around them.
Whatever that cannot do exactly is left to the same cells as a tree.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from lifed.base.caching import cached
from lifed.base.geometry import Region
from lifed.engine.board import Board, Slice, Unbounded
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.cells import Bitmap, Cells, as_cells, inside, pack
from lifed.engine.hashlife.forest import LEAF_SIDE
from lifed.engine.hashlife.tiers import Tiers, tiers_of
from lifed.engine.rules.rule import Rule

LONGEST_STEP = 32  # for more at once, HashLife may find something to repeat
_MARGIN = 2 * LONGEST_STEP
_ALIGNMENT = 64  # of the covered region; squares up to this size line up with the plane's
_MOST_CELLS = 2**26


def dense_region_for(bounds: Region) -> Region | None:
    """The region that a dense plane would cover for these bounds, unless it is too large."""
    roomy = bounds.grown(_MARGIN).scaled_down(_ALIGNMENT).scaled_up(_ALIGNMENT)
    return roomy if roomy.area <= _MOST_CELLS and Unbounded.extent.covers(roomy) else None


@dataclass(frozen=True, eq=False)
class DensePlane(Unbounded):
    """The plane's cells on a bounded board, `inner`, which lies over the region `covered`."""

    rule: Rule
    covered: Region
    inner: BoundedBoard
    slack: int  # no live cell is nearer than this to the edge of `inner`
    as_tree: Callable[[Tiers, Rule], Board]

    @classmethod
    def onto(
        cls, board: Board, covered: Region, as_tree: Callable[[Tiers, Rule], Board]
    ) -> "DensePlane":
        extent = Region(0, 0, covered.rows, covered.cols)
        inner = BoundedBoard(board.rule, "dead", extent, pack(board.bitmap(covered)))
        return cls(board.rule, covered, inner, _MARGIN, as_tree)

    @property
    def population(self) -> int:
        return self.inner.population

    @property
    def bounds(self) -> Region | None:
        return self.inner.bounds and self.inner.bounds.moved(self.covered.top, self.covered.left)

    @property
    def nbytes(self) -> int:
        return self.inner.nbytes

    def advance(self, generations: int, threads: int = 1) -> Slice:
        if generations > LONGEST_STEP:
            return self._tree.advance(generations)
        if generations >= self.slack:
            covered = dense_region_for(self.bounds) if self.bounds else None
            if not covered:
                return self._tree.advance(generations)
            return DensePlane.onto(self, covered, self.as_tree).advance(generations, threads)
        inner, done, effort = self.inner.advance(generations, threads)
        return Slice(self._holding(inner, self.slack - done), done, effort)

    def bitmap(self, region: Region, scale: int = 1) -> Bitmap:
        fine = min(scale, _ALIGNMENT)
        if fine == scale:
            return self.inner.bitmap(self._within(region), scale)
        live = np.argwhere(self.inner.bitmap(self.inner.extent, fine)) * fine + self._corner
        shown = region.scaled_down(scale)
        squares = live // scale
        rows, cols = (squares[inside(squares, shown)] - as_cells([shown.top, shown.left])).T
        bitmap = np.zeros((shown.rows, shown.cols), np.bool_)
        bitmap[rows, cols] = True
        return bitmap

    def cells(self, region: Region | None = None) -> Cells:
        return self.inner.cells(region and self._within(region)) + self._corner

    def tiers(self) -> Tiers:
        rows = self.inner.words.view(np.uint16)
        leaves = rows.reshape(-1, LEAF_SIDE, rows.shape[1]).swapaxes(1, 2)
        is_live = leaves.any(axis=2)
        return tiers_of(leaves[is_live], np.argwhere(is_live) + self._corner // LEAF_SIDE)

    def with_tiers(self, tiers: Tiers) -> Board:
        return self.as_tree(tiers, self.rule)

    def with_cells(self, cells: Cells, alive: bool = True) -> Board:
        if not inside(cells, self.covered.grown(-self.slack)).all():
            return self._tree.with_cells(cells, alive)
        return self._holding(self.inner.with_cells(cells - self._corner, alive), self.slack)

    def with_soup(self, region: Region, density: float, random: Generator) -> Board:
        return self._tree.with_soup(region, density, random)

    def erased(self, region: Region) -> Board:
        return self._holding(self.inner.erased(self._within(region)), self.slack)

    def with_rule(self, rule: Rule) -> Board:
        return self.as_tree(self.tiers(), rule)

    def cleared(self) -> Board:
        return self.as_tree(tiers_of(np.zeros((0, LEAF_SIDE), np.uint16), as_cells([])), self.rule)

    @property
    def _corner(self) -> Cells:
        return as_cells([self.covered.top, self.covered.left])

    @cached
    def _tree(self) -> Board:
        return self.with_rule(self.rule)

    def _within(self, region: Region) -> Region:
        return region.moved(-self.covered.top, -self.covered.left)

    def _holding(self, inner: Board, slack: int) -> "DensePlane":
        assert isinstance(inner, BoundedBoard)
        return replace(self, inner=inner, slack=slack)
