"""Which cells are on the screen, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from lifeclient.tui.rendering.styles import HALF, Style, Zoom
from lifed.base.geometry import Cell, Region


@dataclass(frozen=True)
class Viewport:
    """The part of the board that is on the screen, and the style and scale that it is drawn in."""

    height: int = 1  # in characters
    width: int = 1
    style: Style = HALF
    scale: int = 1
    top: int = 0  # in glyphs from the origin
    left: int = 0

    @property
    def zoom(self) -> Zoom:
        return self.style, self.scale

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

    def place_of(self, cell: Cell) -> tuple[int, int]:
        """A cell's line and column on the screen."""
        rows, cols = self.glyph
        return cell[0] // rows - self.top, (cell[1] // cols - self.left) * self.style.width

    def cell_at(self, line: int, column: int) -> Cell:
        """The top left cell of the glyph at a place on the screen."""
        rows, cols = self.glyph
        return (self.top + line) * rows, (self.left + column // self.style.width) * cols

    def can_hold(self, region: Region) -> bool:
        glyphs = self.glyphs_of(region)
        return glyphs.rows <= self.height and glyphs.cols <= self.glyphs_across

    def panned(self, down: int, across: int) -> Self:
        return replace(self, top=self.top + down, left=self.left + across)

    def centred_on(self, region: Region) -> Self:
        glyphs = self.glyphs_of(region)
        return self.panned(
            glyphs.top - (self.height - glyphs.rows) // 2,
            glyphs.left - (self.glyphs_across - glyphs.cols) // 2,
        )

    def showing(self, cell: Cell) -> Self:
        """Moved just far enough for a cell to be in sight."""
        glyph = self.glyphs_of(Region(*cell, 1, 1))
        return self.panned(
            min(glyph.top, 0) + max(glyph.bottom - self.height, 0),
            min(glyph.left, 0) + max(glyph.right - self.glyphs_across, 0),
        )

    def zoomed(self, zoom: Zoom, about: Cell) -> Self:
        """With the cell `about` where it was on the screen."""
        line, column = self.place_of(about)
        other = replace(self, style=zoom[0], scale=zoom[1])
        glyph = other.glyphs_of(Region(*about, 1, 1))
        return other.panned(glyph.top - line, glyph.left - column // other.style.width)

    def fitted(self, region: Region, zooms: Sequence[Zoom]) -> Self:
        """Centred on a region, at the first zoom that holds it, or else the last."""
        choices = [replace(self, style=style, scale=scale) for style, scale in zooms]
        return next((each for each in choices if each.can_hold(region)), choices[-1]).centred_on(
            region
        )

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
