"""How a bounded board is cut into tiles."""

from functools import lru_cache
from typing import NamedTuple

from lifed.base.geometry import Shape
from lifed.engine.cells import LINE_WORDS
from lifed.engine.kernels.vectors import VECTOR_WORDS

# Generations in a full pass: at most 64, the margin of one word. What repeats within it sleeps.
SPAN, SPAN_IN_STRIPS = 24, 48
_TILE_WORDS = 22  # with a word of margin to either side, three cache lines
# Strips have a deeper margin, and need no second copy to step into, so their tiles are taller.
_TILE_ROWS, _TILE_ROWS_IN_STRIPS = 512, 2048


class Layout(NamedTuple):
    """A board's size, tiles and edge, as numbers that a kernel can take."""

    rows: int
    cols: int
    words: int  # in a row
    bands: int  # tiles from top to bottom; they share the rows evenly
    columns: int  # tiles from left to right
    wraps: bool
    infertile_rim: int  # how deep the rim is on which nothing lives
    stride: int  # words in a line of a tile's copy
    scratch_words: int  # for either of the two arrays in which a tile is stepped


@lru_cache(256)
def layout_for(shape: Shape, in_strips: bool) -> Layout:
    rows, cols, words = shape.rows, shape.cols, -(-shape.cols // 64)
    bands = -(-rows // (_TILE_ROWS_IN_STRIPS if in_strips else _TILE_ROWS))
    columns = -(-words // _TILE_WORDS)
    lines = -(-rows // bands) + 2 * (SPAN_IN_STRIPS if in_strips else SPAN) + 2
    stride = -(-words // columns) + 2
    if in_strips:
        stride += 2  # strips read and write whole words, which may run past a line's margin
        # The lines are rounded up to 64. Measured in words of a line, the strips take VECTOR_WORDS
        # more for each 64 columns of a piece beyond its cells: 96 through which they move west, up
        # to 72 by rounding up, and one of rim.
        scratch_words = (lines + 64) * (stride + 4 * VECTOR_WORDS)
    else:
        stride += -stride % VECTOR_WORDS
        scratch_words = lines * stride
    scratch_words += -scratch_words % LINE_WORDS
    edges = shape.edge == "wrap", int(shape.edge == "infertile")
    return Layout(rows, cols, words, bands, columns, *edges, stride, scratch_words)
