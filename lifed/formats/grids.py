"""Cells drawn as rows of characters."""

import msgspec
import numpy as np

from lifed.base.budget import check_wanted, current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import DEAD, LIVE, Region, Shape
from lifed.base.limits import MAX_TEXT_BYTES
from lifed.engine.cells import Bitmap, Cells, States, Words, check_listable, from_columns, unpack

_CHARACTERS = (DEAD + LIVE * 255).encode()  # by the byte that a bitmap has for a cell
_COPIES_AT_THE_PEAK = 6  # of a picture, from its bitmap to the message that carries it


def draw(bitmap: Bitmap) -> list[str]:
    rows, cols = bitmap.shape
    text = bitmap.tobytes().translate(_CHARACTERS).decode()
    return [text[row * cols : (row + 1) * cols] for row in range(rows)]


class Stencil:
    """Draws one region of boards of bits as a grid in JSON, whose punctuation it writes once."""

    def __init__(self, shape: Shape, region: Region) -> None:
        self.shape = shape
        self._blank = msgspec.json.encode([DEAD * region.cols] * region.rows)
        part = region.overlap(shape.extent)
        self._rows = slice(part.top, part.bottom)
        self._words = slice(part.left // 64, -(-part.right // 64))
        self._bits = slice(part.left % 64, part.left % 64 + part.cols)
        line = region.cols + len('"",')
        start = len('["') + (part.top - region.top) * line + part.left - region.left
        self._layout = ((part.rows, part.cols), start, (line, 1)) if part.area else None

    def drawn(self, words: Words) -> bytes | bytearray:
        if not self._layout:
            return self._blank
        text, (size, start, strides) = bytearray(self._blank), self._layout
        bits = unpack(words[self._rows, self._words]).view(np.uint8)
        bits *= ord(LIVE) - ord(DEAD)
        bits += ord(DEAD)
        np.ndarray(size, np.uint8, text, start, strides)[:] = bits[:, self._bits]
        return text


def draw_states(states: States) -> list[str]:
    """Rows with two lower-case hexadecimal digits for each cell."""
    rows, cols = states.shape
    text, width = states.tobytes().hex(), 2 * cols
    return [text[row * width : (row + 1) * width] for row in range(rows)]


def as_text(heading: str, bitmap: Bitmap, live: str = LIVE) -> str:
    """A heading, and the rows below it. It is built in place, as it may be large."""
    encoded = heading.encode()
    start = len(encoded) + 1
    rows, cols = bitmap.shape
    text = np.full(start + rows * (cols + 1), ord("\n"), np.uint8)
    text[: start - 1] = list(encoded)
    characters = text[start:].reshape(rows, cols + 1)[:, :cols]
    characters[:] = ord(DEAD)
    np.copyto(characters, ord(live), where=bitmap)
    return str(text.data, "utf-8")


def check_drawable(region: Region) -> None:
    if region.area > MAX_TEXT_BYTES:
        raise LifeError(
            "too_big",
            f"{region.rows:,} rows of {region.cols:,} characters are over the file limit "
            f"of {MAX_TEXT_BYTES >> 20} MiB: save it as .rle or .mc",
        )
    current_budget().claim("picture", _COPIES_AT_THE_PEAK * region.area)


def cells_in(rows: list[str], live: str) -> Cells:
    """Where the `live` characters are. Rows may differ in length."""
    text = np.frombuffer("\n".join(["", *rows]).encode("ascii", "replace"), np.uint8)
    is_live = np.zeros(256, np.bool_)
    is_live[list(live.encode())] = True
    marks = is_live[text]
    check_listable(int(np.count_nonzero(marks)))
    found, breaks = np.flatnonzero(marks), np.flatnonzero(text == ord("\n"))
    check_wanted()
    lengths = np.diff(np.searchsorted(found, breaks), append=len(found))
    found -= np.repeat(breaks + 1, lengths)
    check_wanted()
    return from_columns(np.repeat(np.arange(len(breaks)), lengths), found)
