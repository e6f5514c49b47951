"""Which cells are on the screen, and where."""

from dataclasses import dataclass, replace
from typing import Self

from lifeclient.tui.looks import HALF, Style
from lifed.protocol.geometry import Cell, Region


@dataclass(frozen=True)
class Viewport:
    height: int = 1  # in characters
    width: int = 1
    style: Style = HALF
    scale: int = 1
    top: int = 0  # in glyphs from the origin
    left: int = 0

    @property
    def glyph(self) -> tuple[int, int]:
        """The rows and columns of cells in a glyph."""
        return self.style.down * self.scale, self.style.across * self.scale

    @property
    def glyphs_across(self) -> int:
        return max(1, self.width // self.style.width)

    @property
    def region(self) -> Region:
        rows, cols = self.glyph
        return Region(
            self.top * rows, self.left * cols, self.height * rows, self.glyphs_across * cols
        )

    def glyphs_of(self, region: Region) -> Region:
        """The glyphs that a region touches, counted from the top left of the screen."""
        rows, cols = self.glyph
        return Region.between(
            region.top // rows - self.top,
            region.left // cols - self.left,
            -(-region.bottom // rows) - self.top,
            -(-region.right // cols) - self.left,
        )

    def cell_at(self, line: int, column: int) -> Cell:
        """The top left cell of the glyph at a place on the screen."""
        rows, cols = self.glyph
        return (self.top + line) * rows, (self.left + column // self.style.width) * cols

    def can_hold(self, region: Region) -> bool:
        glyphs = self.glyphs_of(region)
        return glyphs.rows <= self.height and glyphs.cols <= self.glyphs_across

    def panned(self, down: int, across: int) -> Self:
        return replace(self, top=self.top + down, left=self.left + across)

    def kept_on(self, board: Region) -> Self:
        """A board that fits is centred. A larger one scrolls until its edge shows."""
        glyphs = self.glyphs_of(board)
        return self.panned(
            _correction(glyphs.top, glyphs.rows, self.height),
            _correction(glyphs.left, glyphs.cols, self.glyphs_across),
        )


def _correction(start: int, length: int, room: int) -> int:
    if length <= room:
        return start - (room - length) // 2
    return max(start - 1, min(0, start + length + 1 - room))
