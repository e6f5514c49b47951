"""Grids as an animated GIF, or a PNG."""

import io
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from lifed.base.errors import LifeError
from lifed.base.geometry import DEAD, LIVE, Region
from lifed.console.arguments import Parser, whole_number
from lifed.console.files import write_file

if TYPE_CHECKING:
    from PIL.Image import Image

FRAME_SECONDS = 0.1
_USUAL_SIDE = 1024  # pixels
_USUAL_CELL = 10
_SMALLEST_GRIDDED_CELL = 5
_MOST_PIXELS = 2**29  # in all frames together: Pillow holds a byte for each
_SHORTEST_FRAME_MILLISECONDS = 20  # browsers slow anything shorter down
_PALETTE = bytes.fromhex("14161a 45c793 1e2127")  # dead, live, grid
_AS_INDEXES = bytes.maketrans((DEAD + LIVE).encode(), b"\0\1")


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
        if (
            squares.area * self._cell**2 * frames > _MOST_PIXELS
            or max(squares.rows, squares.cols) * self._cell >= 2**16
        ):
            raise LifeError(
                "too_big",
                f"over the limit of {_MOST_PIXELS:,} pixels, 65,535 a side: "
                "use fewer --frames or a smaller --cell-size",
            )
        self._grids: list[tuple[list[str], float]] = []

    def __len__(self) -> int:
        return len(self._grids)

    def add(self, grid: list[str], at: float | None = None) -> None:
        """`at` is when it is shown, in seconds."""
        self._grids.append((grid, len(self) * FRAME_SECONDS if at is None else at))

    def save(self, path: Path) -> None:
        data = io.BytesIO()
        if is_animation(path):
            times = [round(at * 100) * 10 for _, at in self._grids]  # a GIF counts hundredths
            gaps = [
                max(_SHORTEST_FRAME_MILLISECONDS, min(end - start, 60_000))
                for start, end in pairwise(times)
            ]
            images = (self._image(grid) for grid, _ in self._grids)
            durations = [*gaps, gaps[-1] if gaps else 1000 * FRAME_SECONDS]
            next(images).save(
                data, "GIF", save_all=True, append_images=images, duration=durations, loop=0
            )
        else:
            self._image(self._grids[-1][0]).save(data, "PNG")
        write_file(path, data.getvalue())

    def _image(self, grid: list[str]) -> "Image":
        from PIL import Image  # slow to import, and seldom needed

        cell = self._cell
        image = Image.frombytes(
            "P", (len(grid[0]), len(grid)), "".join(grid).encode().translate(_AS_INDEXES)
        )
        image = image.resize((image.width * cell, image.height * cell), Image.Resampling.NEAREST)
        image.putpalette(_PALETTE)
        if cell >= _SMALLEST_GRIDDED_CELL:
            for left in range(0, image.width, cell):
                image.paste(2, (left, 0, left + 1, image.height))
            for top in range(0, image.height, cell):
                image.paste(2, (0, top, image.width, top + 1))
        return image
