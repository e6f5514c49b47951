"""A bounded board with a byte a cell. Every byte is a state that its rule has."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from lifed.base.caching import cached
from lifed.base.compiling import Compiler
from lifed.base.geometry import Region, Shape
from lifed.engine import stand_ins
from lifed.engine.board import Arrays, BadArrays, Board, Slice
from lifed.engine.cells import (
    Bitmap,
    Cells,
    Contents,
    States,
    as_cells,
    check_listable,
    from_columns,
    in_state,
    translated,
)
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.trees import TreeRule
from lifed.engine.soups import soup_bands, soup_of
from lifed.engine.states.zooming import ranking_for

_SPAN = 24  # what repeats within so many generations is not stepped again
_LEAST_AREA_TO_CROP = 2**14


@dataclass(frozen=True, eq=False)
class StateBoard(Board):
    """Rows of states. It also holds two-state Life within edges that the bit board lacks."""

    rule: Rule
    shape: Shape
    array: States

    @cached
    def population(self) -> int:
        return int(np.count_nonzero(self.rule.live_among(self.array)))

    @cached
    def bounds(self) -> Region | None:
        rows = np.flatnonzero(self.array.max(axis=1))
        if not len(rows):
            return None
        cols = np.flatnonzero(self.array[rows[0] : rows[-1] + 1].max(axis=0))
        return Region.between(int(rows[0]), int(cols[0]), int(rows[-1]) + 1, int(cols[-1]) + 1)

    @property
    def nbytes(self) -> int:
        """With the margin that stepping adds."""
        margins = 2 * self.rule.reach
        return (self.shape.rows + margins) * (self.shape.cols + margins)

    def advance(self, generations: int, threads: int = 1) -> Slice:
        rule = self.rule
        tree_rule = rule if isinstance(rule, TreeRule) and not rule.tree.blocks else None
        if tree_rule and stand_ins.serves("trees", rule, self.shape, generations):
            done, effort = stand_ins.slice_of(rule, self.shape, generations)
            array = stand_ins.states_after(self.array, tree_rule, self.shape, done)
            return Slice(self._holding(array), done, effort)
        Compiler.current.prepare_numba()
        from lifed.engine.states.stepping import cost_of, stepped  # numba loads when it is needed

        span = min(generations, max(1, _SPAN // self.rule.reach))
        window = self._window(span)
        shape = Shape(window.rows, window.cols, "dead") if window else self.shape
        cost = cost_of(self.rule, shape)
        affordable = max(1, int(1 / cost))
        if not window and affordable >= _SPAN:
            span = generations if generations <= affordable else affordable // _SPAN * _SPAN
        done = min(span, affordable)
        if window:
            array = self.array.copy()
            array[_within(window)] = stepped(array[_within(window)], self.rule, shape, done)
        else:
            array = stepped(self.array, self.rule, shape, done)
        effort = done * cost
        if done < generations and np.array_equal(array, self.array):
            done *= generations // done
        return Slice(self._holding(array), done, effort)

    def bitmap(self, region: Region, scale: int = 1) -> Bitmap:
        return self.rule.live_among(self.states(region, scale))

    def states(self, region: Region, scale: int = 1) -> States:
        squares = region.scaled_down(scale)
        shown = np.zeros((squares.rows, squares.cols), np.uint8)
        part = squares.scaled_up(scale).overlap(self.extent)
        if not part.area:
            return shown
        states = self.array[_within(part)]
        if scale > 1:
            ranking = ranking_for(self.rule)
            ranks = translated(states, ranking.ranks)
            states = translated(_highest(_highest(ranks, scale).T, scale).T, ranking.states)
        shown[_within(part.scaled_down(scale).moved(-squares.top, -squares.left))] = states
        return shown

    def cells(self, region: Region | None = None) -> Cells:
        cells, states = self.contents(region)
        return cells[self.rule.live_among(states)]

    def contents(self, region: Region | None = None) -> Contents:
        part = self.extent.overlap(region or self.extent)
        states = self.array[_within(part)]
        check_listable(int(np.count_nonzero(states)))
        rows, cols = np.nonzero(states)
        return Contents(from_columns(rows + part.top, cols + part.left), states[rows, cols])

    def with_cells(self, cells: Cells, alive: bool = True) -> "StateBoard":
        return self.with_contents(in_state(cells, alive))

    def with_contents(self, contents: Contents) -> "StateBoard":
        self.check_holds(contents.cells)
        self.check_states(contents.states)
        array = self.array.copy()
        rows, cols = as_cells(contents.cells).T
        array[rows, cols] = contents.states
        return self._holding(array)

    def with_soup(self, region: Region, density: float, random: Generator) -> "StateBoard":
        array = self.array.copy()
        for band in soup_bands(region, self.shape.cols):
            array[_within(band)] = soup_of(band, density, random, self.rule)
        return self._holding(array)

    def erased(self, region: Region) -> "StateBoard":
        array = self.array.copy()
        array[_within(region.overlap(self.extent))] = 0
        return self._holding(array)

    def cleared(self) -> "StateBoard":
        return self._holding(np.zeros(self.array.shape, np.uint8))

    def to_arrays(self) -> Arrays:
        """A bit for each cell that says whether it is above state 0, and then those states."""
        is_used = self.array != 0
        return [np.packbits(is_used), self.array[is_used]]

    def with_arrays(self, arrays: Arrays) -> "StateBoard":
        if [(array.dtype.name, array.ndim) for array in arrays] != [("uint8", 1)] * 2:
            raise BadArrays("its arrays are not those of a board with states")
        flags, states = arrays
        is_used = np.unpackbits(flags, count=self.array.size).view(np.bool_)
        if len(flags) != -(-self.array.size // 8) or np.count_nonzero(is_used) != len(states):
            raise BadArrays("its arrays do not fit the board")
        if int(states.max(initial=0)) >= self.rule.states:
            raise BadArrays("it has a state that its rule lacks")
        array = np.zeros(self.array.shape, np.uint8)
        array.reshape(-1)[is_used] = states
        return self._holding(array)

    def checksum(self) -> int:
        return zlib.crc32(self.array.data)

    def has_same_cells(self, other: Board) -> bool:
        if isinstance(other, StateBoard) and other.extent == self.extent:
            return np.array_equal(self.array, other.array)
        return super().has_same_cells(other)

    def _window(self, span: int) -> Region | None:
        """A small part of the board, clear of its rim, outside which nothing changes in `span`."""
        extent = self.extent
        if extent.area < _LEAST_AREA_TO_CROP or self.rule.fills_space:
            return None
        middle = Region(extent.rows // 2, extent.cols // 2, 1, 1)
        window = (self.bounds or middle).grown(span * self.rule.reach)
        if self.rule.is_triangular:  # each triangle has to point the same way within the window
            window = window.scaled_down(2).scaled_up(2)
        return window if extent.grown(-1).covers(window) and 2 * window.area < extent.area else None

    def _holding(self, array: States) -> "StateBoard":
        return StateBoard(self.rule, self.shape, array)


def _within(region: Region) -> tuple[slice, slice]:
    return slice(region.top, region.bottom), slice(region.left, region.right)


def _highest(ranks: States, rows: int) -> States:
    """Column by column, the highest of each band of so many rows. The last band may be short."""
    whole = len(ranks) - len(ranks) % rows
    bands = [ranks[:whole].reshape(-1, rows, ranks.shape[1]).max(axis=1)] if whole else []
    if whole < len(ranks):
        bands.append(ranks[whole:].max(axis=0, keepdims=True))
    return np.vstack(bands)
