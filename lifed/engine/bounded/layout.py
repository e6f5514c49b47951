"""How a bounded board is cut into tiles."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Edge
from lifed.engine.cells import LINE_WORDS

TILE_ROWS = 512
TILE_WORDS = 22  # with a word of margin to either side, three cache lines
# Generations in a full pass: at most 64, the margin of one word. What repeats within it sleeps.
SPAN = 24


class Layout(NamedTuple):
    """A board's size, tiles and edge, as numbers that a kernel can take."""

    rows: int
    cols: int
    words: int  # in a row
    bands: int  # tiles from top to bottom; they share the rows evenly
    columns: int  # tiles from left to right
    wraps: bool
    infertile_rim: int  # how deep the rim is on which nothing lives

    @property
    def scratch_words(self) -> int:
        """For a tile and its margin, in whole cache lines."""
        stride = min(self.words, TILE_WORDS) + 2
        return (min(self.rows, TILE_ROWS) + 2 * SPAN + 2) * (stride + -stride % LINE_WORDS)


@lru_cache(256)
def layout_for(rows: int, cols: int, edge: Edge) -> Layout:
    words = -(-cols // 64)
    bands, columns = -(-rows // TILE_ROWS), -(-words // TILE_WORDS)
    return Layout(rows, cols, words, bands, columns, edge == "wrap", int(edge == "infertile"))


class ActiveTiles(NamedTuple):
    """The span of the last pass, and the tiles that another such pass could change."""

    span: int
    tiles: NDArray[np.int64]
