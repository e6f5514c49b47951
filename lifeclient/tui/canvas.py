"""From a frame to the glyphs on the screen.

A row of squares is a row of bytes, so that whole rows can be combined as big integers: a loop
over cells would be too slow for a large terminal.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from lifeclient.tui.looks import BLOCKS, BRAILLE, HALF, Looks, Style
from lifeclient.tui.viewport import Viewport
from lifed.protocol.geometry import Region
from lifed.protocol.messages import DEAD, LIVE, Frame

ALIVE = 1
_AS_BYTES = bytes.maketrans((DEAD + LIVE).encode(), bytes([0, ALIVE]))
_BRAILLE_BITS = ((0, 3), (1, 4), (2, 5), (6, 7))  # by row and column of a glyph

Key = tuple[int, int]  # what a glyph shows; `glyph` turns it into text


def squares(frame: Frame | None, viewport: Viewport) -> list[bytearray]:
    """The frame's squares where they fall in the viewport, which may have moved since."""
    wanted = viewport.region.scaled_down(viewport.scale)
    rows = [bytearray(wanted.cols) for _ in range(wanted.rows)]
    if frame and frame.grid and frame.scale == viewport.scale:
        top, left = frame.top // frame.scale, frame.left // frame.scale
        part = wanted.overlap(Region(top, left, len(frame.grid), len(frame.grid[0])))
        for row in range(part.top, part.bottom if part.cols else part.top):
            text = frame.grid[row - top][part.left - left : part.right - left]
            rows[row - wanted.top][part.left - wanted.left : part.right - wanted.left] = (
                text.encode().translate(_AS_BYTES)
            )
    return rows


def keys(rows: list[bytearray], style: Style) -> Iterator[Iterable[Key]]:
    """A line of keys for each line of the screen."""
    for top in range(0, len(rows), style.down):
        band = rows[top : top + style.down]
        yield _braille(band) if style is BRAILLE else zip(band[0], band[-1], strict=True)


def _braille(band: list[bytearray]) -> Iterable[Key]:
    width = len(band[0]) // 2
    dots = 0
    for row, bits in zip(band, _BRAILLE_BITS, strict=True):
        for col, bit in enumerate(bits):
            dots |= int.from_bytes(row[col::2]) << bit
    return zip(dots.to_bytes(width), bytes(width), strict=True)


@cache
def glyph(key: Key, style: Style, looks: Looks) -> tuple[str, str]:
    """A glyph's character, and its colours."""
    first, second = key
    if style is BRAILLE:
        return chr(0x2800 + first) if first else " ", ""
    if style is HALF:
        return (" ▀▄█" if looks.unicode else " '.:")[first + 2 * second], ""
    if style is BLOCKS:
        return (" █" if looks.unicode else " #")[first], ""
    return (looks.live, "") if first else (looks.dead, "class:faint")
