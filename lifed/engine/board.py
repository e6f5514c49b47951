"""The one interface over every engine.

A board is a value: stepping or editing it gives another board and leaves it as it was. So a
failed command has nothing to undo, and any thread may read a board while the game moves on.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

from numpy.random import Generator

from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, Edge, Region
from lifed.engine.cells import FEW_CELLS, Bitmap, Cells, bounds_of, inside
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.rule import Rule

# A board needs this many times its `nbytes`: for itself, its successor, and one to fall back on.
COPIES_AT_ONCE = 3


class Slice(NamedTuple):
    """A short stretch of stepping."""

    board: "Board"
    generations: int
    effort: float  # counted, not timed: 1 is a full slice, about 20 ms


class Board(ABC):
    rule: Rule
    edge: Edge
    extent: Region  # where cells may be

    @property
    @abstractmethod
    def population(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Region | None:
        """The smallest region that holds every live cell."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that it holds."""

    @abstractmethod
    def advance(self, generations: int, threads: int = 1) -> Slice:
        """Go as many of `generations` as one slice of work allows."""

    @abstractmethod
    def bitmap(self, region: Region, scale: int = 1) -> Bitmap:
        """For each square of `region.scaled_down(scale)`, whether any of its cells lives."""

    @abstractmethod
    def cells(self, region: Region | None = None) -> Cells:
        """The live cells, or those of a region, in reading order."""

    @abstractmethod
    def with_cells(self, cells: Cells, alive: bool = True) -> "Board": ...

    @abstractmethod
    def with_soup(self, region: Region, density: float, random: Generator) -> "Board":
        """With the region overwritten by random cells."""

    @abstractmethod
    def erased(self, region: Region) -> "Board": ...

    @abstractmethod
    def with_rule(self, rule: Rule) -> "Board":
        """The same cells in a board that shares nothing changeable with this one."""

    @abstractmethod
    def cleared(self) -> "Board": ...

    @property
    def is_bounded(self) -> bool:
        return self.edge != "unbounded"

    @property
    def whole(self) -> Region:
        """What a command means when it names no region."""
        return self.extent if self.is_bounded else self.bounds or Region(0, 0, 0, 0)

    def after(self, generations: int) -> "Board":
        """Go all the way, however long it takes."""
        board = self
        while generations:
            board, done, _ = board.advance(generations)
            generations -= done
        return board

    def check_holds(self, cells: Cells) -> None:
        if len(cells) <= FEW_CELLS and all(map(self.extent.holds, cells.tolist())):
            return
        if self.extent.covers(bounds_of(cells) or self.extent):
            return
        row, col = cells[~inside(cells, self.extent)][0]
        extent = self.extent
        noun, value, first, last = (
            ("column", col, extent.left, extent.right - 1)
            if extent.top <= row < extent.bottom
            else ("row", row, extent.top, extent.bottom - 1)
        )
        raise LifeError(
            "out_of_bounds", f"{noun} {value} is off the board: {noun}s run from {first} to {last}"
        )


class Unbounded(Board):
    edge: Edge = "unbounded"
    extent = PLANE

    @abstractmethod
    def tiers(self) -> Tiers: ...
