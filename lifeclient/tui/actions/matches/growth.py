"""How well a small pattern grows, for putting the best stamps first.

The engine is not used, since the terminal would then have to load its compiler.
"""

from collections import Counter
from functools import lru_cache

from lifed.base.geometry import Cell

_AROUND = tuple((down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across)


@lru_cache(maxsize=256)
def population_after(cells: frozenset[Cell], generations: int) -> int:
    """Under Life, alone on the plane."""
    for _ in range(generations):
        neighbours = Counter(
            (row + down, col + across) for row, col in cells for down, across in _AROUND
        )
        cells = frozenset(
            cell
            for cell, count in neighbours.items()
            if count == 3 or (count == 2 and cell in cells)
        )
    return len(cells)
