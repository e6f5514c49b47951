"""Places on a board. Rows come first and count downwards."""

from typing import Literal, NamedTuple, Self

from msgspec import Struct

from lifed.base.limits import MAX_COORDINATE

LIVE, DEAD = "X", "."  # how a grid shows a cell

Cell = tuple[int, int]
Edge = Literal["dead", "wrap", "infertile", "unbounded", "klein", "cross", "sphere"]


class Region(Struct, frozen=True):
    """A rectangle of cells."""

    top: int
    left: int
    rows: int
    cols: int

    @property
    def bottom(self) -> int:
        """The first row below the region."""
        return self.top + self.rows

    @property
    def right(self) -> int:
        """The first column to the right of the region."""
        return self.left + self.cols

    @property
    def area(self) -> int:
        return self.rows * self.cols

    @classmethod
    def between(cls, top: int, left: int, bottom: int, right: int) -> Self:
        return cls(top, left, max(0, bottom - top), max(0, right - left))

    def overlap(self, other: "Region") -> "Region":
        return Region.between(
            max(self.top, other.top),
            max(self.left, other.left),
            min(self.bottom, other.bottom),
            min(self.right, other.right),
        )

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top < self.rows and 0 <= cell[1] - self.left < self.cols

    def nearest(self, cell: Cell) -> Cell:
        return max(self.top, min(cell[0], self.bottom - 1)), max(
            self.left, min(cell[1], self.right - 1)
        )

    def moved(self, down: int, across: int) -> "Region":
        return Region(self.top + down, self.left + across, self.rows, self.cols)

    def grown(self, margin: int) -> "Region":
        return Region.between(
            self.top - margin, self.left - margin, self.bottom + margin, self.right + margin
        )

    def joined(self, other: "Region") -> "Region":
        """The smallest region that covers both."""
        return Region.between(
            min(self.top, other.top),
            min(self.left, other.left),
            max(self.bottom, other.bottom),
            max(self.right, other.right),
        )

    def covers(self, other: "Region") -> bool:
        return self.overlap(other) == other

    def scaled_down(self, scale: int) -> "Region":
        """The squares of `scale` cells a side that the region touches, counted in squares."""
        return Region.between(
            self.top // scale, self.left // scale, -(-self.bottom // scale), -(-self.right // scale)
        )

    def scaled_up(self, scale: int) -> "Region":
        return Region(self.top * scale, self.left * scale, self.rows * scale, self.cols * scale)


PLANE = Region.between(-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE)


class Shape(NamedTuple):
    """The size and edge of a board, which Golly calls a grid.

    A side of 0 is endless. The plane has two such sides, and a *tube* has one.
    """

    rows: int
    cols: int
    edge: Edge
    shift: int = 0  # of a torus or a Klein bottle, along the edges where it is joined
    sideways: bool = False  # the shift or twist is at the left and right, not the top and bottom

    @property
    def is_bounded(self) -> bool:
        return bool(self.rows and self.cols)

    @property
    def joins_edges(self) -> bool:
        """Whether a cell on the rim has neighbours elsewhere on the board."""
        return self.edge not in ("dead", "infertile", "unbounded")

    @property
    def extent(self) -> Region:
        """Where cells may be. A side that ends counts from 0."""
        top, left = 0 if self.rows else PLANE.top, 0 if self.cols else PLANE.left
        return Region(top, left, self.rows or PLANE.rows, self.cols or PLANE.cols)


UNBOUNDED = Shape(0, 0, "unbounded")
