"""Grids as an animated GIF, or a PNG."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lifed.base.budget import check_wanted, while_wanted
from lifed.base.errors import LifeError
from lifed.base.geometry import DEAD, LIVE, Region
from lifed.console.arguments import Parser, whole_number
from lifed.console.files import write_file
from lifed.console.states import MOST_STATES, distance, rgb_of

if TYPE_CHECKING:
    from PIL.Image import Image

FRAME_SECONDS = 0.1
_USUAL_SIDE = 1024  # pixels
_USUAL_CELL = 10
_SMALLEST_GRIDDED_CELL = 5
_MOST_PIXELS = 2**29  # in all frames together: Pillow holds a byte for each
_SHORTEST_FRAME_MILLISECONDS = 20  # browsers slow anything shorter down
_LONGEST_FRAME_MILLISECONDS = 60_000
_GRID_CONTRAST = 12  # between the grid's lines and the background, in each of red, green and blue
_LINE_PIXELS, _LEAST_CAPTION_PIXELS = 14, 160
_AS_INDEXES = bytes.maketrans((DEAD + LIVE).encode(), b"\0\1")


Caption = Sequence[Sequence[tuple[str, int]]]  # lines of words, each in the colour of a state


class _Colours(NamedTuple):
    """An image's colour table, and the index in it of the grid's lines."""

    table: bytes
    grid: int


_TWO_STATES = _Colours(bytes.fromhex("14161a 45c793 1e2127"), 2)


@lru_cache(maxsize=8)
def _colours_of(palette: tuple[str, ...]) -> _Colours:
    """A table holds 256 colours, so with as many states the lines take the closest of theirs."""
    colours = [rgb_of(palette, state) for state in range(MOST_STATES)]
    shift = _GRID_CONTRAST if max(colours[0]) < 128 else -_GRID_CONTRAST
    red, green, blue = (max(0, part + shift) for part in colours[0])
    grid = MOST_STATES - 1
    if len(palette) < MOST_STATES:
        colours[grid] = red, green, blue
    else:
        grid = min(range(MOST_STATES), key=lambda at: distance(colours[at], (red, green, blue)))
    return _Colours(b"".join(map(bytes, colours)), grid)


class _Picture(NamedTuple):
    """One frame, with a byte for each square: its index among the colours."""

    indexes: bytes
    rows: int
    colours: _Colours
    at: float
    caption: Caption


class _Output(io.BytesIO):
    """Pillow writes all the frames in one call, which a withdrawal ends from here."""

    def write(self, data: Any) -> int:
        check_wanted()
        return super().write(data)


def is_image(path: Path) -> bool:
    return path.suffix.lower() in (".gif", ".png")


def is_animation(path: Path) -> bool:
    return path.suffix.lower() == ".gif"


def add_options(parser: Parser, frames: int) -> None:
    parser.add_argument(
        "--cell-size", type=whole_number(1, 256), metavar="PIXELS", help="(up to 10)"
    )
    parser.add_argument(
        "--frames",
        type=whole_number(1, 100_000),
        default=frames,
        metavar="N",
        help="at most (%(default)s)",
    )


def scale_for(region: Region) -> int:
    """The smallest scale that keeps an image within its usual size."""
    scale, squares = 1, region
    while max(squares.rows, squares.cols) > _USUAL_SIDE:
        scale *= 2
        squares = region.scaled_down(scale)
    return scale


class ImageWriter:
    """Collects grids of one size, and saves them as a GIF, or the last one as a PNG."""

    def __init__(self, squares: Region, cell_size: int | None, frames: int) -> None:
        self._cell = cell_size or max(
            1, min(_USUAL_CELL, _USUAL_SIDE // max(squares.rows, squares.cols))
        )
        self.pixels = squares.area * self._cell**2  # of a frame
        if (
            self.pixels * frames > _MOST_PIXELS
            or max(squares.rows, squares.cols) * self._cell >= 2**16
        ):
            raise LifeError(
                "too_big",
                f"over the limit of {_MOST_PIXELS:,} pixels, 65,535 a side: "
                "ask for fewer frames, or smaller cells",
            )
        self._pictures: list[_Picture] = []

    def __len__(self) -> int:
        return len(self._pictures)

    def add(self, grid: list[str], at: float | None = None) -> None:
        """`at` is when it is shown, in seconds."""
        self._add("".join(grid).encode().translate(_AS_INDEXES), len(grid), _TWO_STATES, at)

    def add_states(
        self,
        states: list[str],
        palette: Sequence[str],
        at: float | None = None,
        caption: Caption = (),
    ) -> None:
        """Add rows of two hex digits a cell, as in a frame, in the colours of their rule."""
        self._add(
            bytes.fromhex("".join(states)), len(states), _colours_of(tuple(palette)), at, caption
        )

    def _add(
        self, indexes: bytes, rows: int, colours: _Colours, at: float | None, caption: Caption = ()
    ) -> None:
        shown_at = len(self) * FRAME_SECONDS if at is None else at
        self._pictures.append(_Picture(indexes, rows, colours, shown_at, caption))

    def save(self, path: Path) -> None:
        write_file(path, self.encoded(is_animation(path)))

    def encoded(self, as_animation: bool) -> bytes:
        data = _Output()
        if as_animation:
            pictures, durations = zip(*while_wanted(self._changes()), strict=True)
            images = map(self._image, while_wanted(pictures))
            next(images).save(
                data, "GIF", save_all=True, append_images=images, duration=list(durations), loop=0
            )
        else:
            self._image(self._pictures[-1]).save(data, "PNG")
        return data.getvalue()

    def _changes(self) -> Iterator[tuple[_Picture, int]]:
        """Each picture that looks unlike the last, and its milliseconds.

        Pillow would join like pictures too, but into a longer time than a GIF can hold.
        """
        times = [round(each.at * 100) * 10 for each in self._pictures]  # in whole hundredths
        gaps = [max(_SHORTEST_FRAME_MILLISECONDS, end - start) for start, end in pairwise(times)]
        gaps.append(gaps[-1] if gaps else round(1000 * FRAME_SECONDS))
        for _, alike in groupby(zip(self._pictures, gaps, strict=True), lambda at: _look(at[0])):
            pictures, spans = zip(*alike, strict=True)
            yield pictures[0], min(sum(spans), _LONGEST_FRAME_MILLISECONDS)

    def _image(self, picture: _Picture) -> "Image":
        from PIL import Image  # slow to import, and seldom needed

        cell, image = self._cell, _small_image(picture)
        image = image.resize((image.width * cell, image.height * cell), Image.Resampling.NEAREST)
        if cell >= _SMALLEST_GRIDDED_CELL:
            for left in range(0, image.width, cell):
                image.paste(picture.colours.grid, (left, 0, left + 1, image.height))
            for top in range(0, image.height, cell):
                image.paste(picture.colours.grid, (0, top, image.width, top + 1))
        return _captioned(image, picture.caption) if picture.caption else image


def _small_image(picture: _Picture) -> "Image":
    from PIL import Image

    size = len(picture.indexes) // picture.rows, picture.rows
    image = Image.frombytes("P", size, picture.indexes)
    image.putpalette(picture.colours.table)
    return image


def _look(picture: _Picture) -> tuple[bytes, Caption]:
    return _small_image(picture).convert("RGB").tobytes(), picture.caption


def _captioned(image: "Image", caption: Caption) -> "Image":
    from PIL import ImageDraw, ImageFont

    width = max(image.width, _LEAST_CAPTION_PIXELS * len(caption[0]) // 2)
    taller = image.crop((0, 0, width, image.height + _LINE_PIXELS * len(caption) + 2))
    pen, font = ImageDraw.Draw(taller), ImageFont.load_default_imagefont()
    for line, words in enumerate(caption):
        for place, (text, state) in enumerate(words):
            left = width * (place + 0.5) / len(words) - pen.textlength(text, font) / 2
            pen.text((round(left), image.height + 2 + line * _LINE_PIXELS), text, state, font)
    return taller
