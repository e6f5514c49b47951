"""A board as a PNG for a notebook."""

import io

import numpy as np
from PIL import Image

from lifed.base.geometry import PLANE, Region
from lifed.console.images import scale_for
from lifed.engine.board import Board

_USUAL_SIDE = 480  # pixels
_LARGEST_CELL = 12
_SMALLEST_SPACED_CELL = 5


def png_of(board: Board) -> bytes:
    """A pattern that is too large for a pixel a cell is zoomed out."""
    region = (board.bounds or Region(0, 0, 1, 1)).grown(1).overlap(PLANE)
    states = board.states(region, scale_for(region))
    cell = max(1, min(_LARGEST_CELL, _USUAL_SIDE // max(states.shape)))
    square = np.ones((cell, cell), np.uint8)
    if cell >= _SMALLEST_SPACED_CELL:
        square[0] = square[:, 0] = 0
    pixels = np.kron(states, square)
    image = Image.frombytes("P", pixels.shape[::-1], pixels.tobytes())
    image.putpalette(bytes.fromhex("".join(board.rule.palette).replace("#", "")))
    data = io.BytesIO()
    image.save(data, "PNG")
    return data.getvalue()
