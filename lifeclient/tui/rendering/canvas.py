"""From the model to the glyphs on the screen.

A square's state is a byte of flags, and a row of squares a row of bytes. Whole rows are combined
as big integers: a loop over cells would be too slow for a large terminal.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.glyphs import ALIVE, AREA, BORN, CURSOR, DIED, GHOST, SELECTED, Key
from lifeclient.tui.rendering.styles import BRAILLE, Style
from lifed.base.geometry import DEAD, LIVE, Cell, Region
from lifed.protocol.messages import Frame

_AS_FLAGS = bytes.maketrans((DEAD + LIVE).encode(), bytes([0, ALIVE]))
_WITH_CHANGE = bytes([0, ALIVE | BORN, DIED, ALIVE]).ljust(256)  # by now + 2 × before
_BRAILLE_BITS = ((0, 3), (1, 4), (2, 5), (6, 7))  # by row and column of a glyph
_MOST_GHOST_CELLS = 5000  # of a larger one, a sample is drawn


@cache
def _adding(flag: int) -> bytes:
    """A table for `translate`."""
    return bytes(flags | flag for flags in range(256))


def _extent(frame: Frame) -> Region:
    """In squares."""
    cols = len(frame.grid[0]) if frame.grid else 0
    return Region(frame.top // frame.scale, frame.left // frame.scale, len(frame.grid), cols)


class Canvas:
    """The squares of a region."""

    def __init__(self, region: Region, scale: int) -> None:
        self._scale = scale
        self._squares = region.scaled_down(scale)
        self.rows = [bytearray(self._squares.cols) for _ in range(self._squares.rows)]

    def draw_frame(self, frame: Frame, earlier: Frame | None) -> None:
        """The view may have moved since the frame was made."""
        extent = _extent(frame)
        flags = "".join(frame.grid).encode().translate(_AS_FLAGS)
        if earlier and earlier.scale == frame.scale == 1 and _extent(earlier) == extent:
            before = "".join(earlier.grid).encode().translate(_AS_FLAGS)
            both = int.from_bytes(flags) + 2 * int.from_bytes(before)
            flags = both.to_bytes(len(flags)).translate(_WITH_CHANGE)
        part = self._squares.overlap(extent)
        for row, columns in self._rows_of(part):
            start = (row - extent.top) * extent.cols + part.left - extent.left
            self.rows[row - self._squares.top][columns] = flags[start : start + part.cols]

    def mark_region(self, region: Region, flag: int) -> None:
        for row, columns in self._rows_of(self._squares.overlap(region.scaled_down(self._scale))):
            line = self.rows[row - self._squares.top]
            line[columns] = line[columns].translate(_adding(flag))

    def mark(self, cells: Iterable[Cell], flags: int, keep: int = 255) -> None:
        squares = self._squares
        for cell in cells:
            row, col = cell[0] // self._scale - squares.top, cell[1] // self._scale - squares.left
            if 0 <= row < squares.rows and 0 <= col < squares.cols:
                self.rows[row][col] = self.rows[row][col] & keep | flags

    def keys(self, style: Style) -> Iterator[Iterable[Key]]:
        """A line of keys for each line of the screen."""
        for top in range(0, len(self.rows), style.down):
            band = self.rows[top : top + style.down]
            yield _braille(band) if style is BRAILLE else zip(band[0], band[-1], strict=True)

    def _rows_of(self, part: Region) -> Iterator[tuple[int, slice]]:
        columns = slice(part.left - self._squares.left, part.right - self._squares.left)
        return ((row, columns) for row in range(part.top, part.bottom) if part.cols)


def _braille(band: list[bytearray]) -> Iterable[Key]:
    width = len(band[0]) // 2
    ones = int.from_bytes(b"\1" * width)
    dots = together = 0
    for row, bits in zip(band, _BRAILLE_BITS, strict=True):
        for col, bit in enumerate(bits):
            flags = int.from_bytes(row[col::2])
            dots |= ((flags | flags // GHOST) & ones) << bit
            together |= flags
    return zip(dots.to_bytes(width), together.to_bytes(width), strict=True)


def sample(cells: list[Cell]) -> list[Cell]:
    return cells[:: 1 + len(cells) // _MOST_GHOST_CELLS]


def painted(model: Model) -> Canvas:
    viewport = model.camera.viewport
    canvas = Canvas(viewport.region, viewport.scale)
    if model.frame and model.frame.scale == viewport.scale:
        canvas.draw_frame(model.frame, model.earlier_frame if model.appearance.colour else None)
    for stroke in model.strokes:
        canvas.mark(stroke.cells, ALIVE if stroke.alive else 0, keep=0)
    if model.status.task and model.status.task.area:
        canvas.mark_region(model.status.task.area, AREA)
    if model.selection:
        canvas.mark_region(model.selection, SELECTED)
    if model.ghost:
        at = model.ghost.region_at(model.focus(), model.board)
        canvas.mark(
            ((at.top + row, at.left + col) for row, col in sample(model.ghost.cells)), GHOST
        )
    elif model.cursor:
        canvas.mark([model.cursor], CURSOR)
    return canvas
