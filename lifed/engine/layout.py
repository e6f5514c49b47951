"""How a bounded board is cut into tiles."""

from typing import NamedTuple

from lifed.protocol.geometry import Edge

TILE_ROWS = 256
TILE_WORDS = 32
# Generations in a full pass: at most 64, the margin of one word. What repeats within it sleeps.
SPAN = 24
SCRATCH_WORDS = (TILE_ROWS + 2 * SPAN + 2) * (TILE_WORDS + 2)


class Layout(NamedTuple):
    rows: int
    cols: int
    words: int  # in a row
    bands: int  # tiles from top to bottom; they share the rows evenly
    columns: int  # tiles from left to right
    wraps: bool
    barren: int  # how deep the rim is on which nothing lives


def layout_for(rows: int, cols: int, edge: Edge) -> Layout:
    words = -(-cols // 64)
    bands, columns = -(-rows // TILE_ROWS), -(-words // TILE_WORDS)
    return Layout(rows, cols, words, bands, columns, edge == "wrap", int(edge == "infertile"))
