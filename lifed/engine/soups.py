"""Random cells. Stored games make their soups again, so a generator's soup must never change."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from lifed.base.budget import while_wanted
from lifed.base.geometry import Region
from lifed.engine.cells import States
from lifed.engine.rules.rule import Rule

_CELLS_AT_ONCE = 2**22


def soup_of(region: Region, density: float, random: Generator, rule: Rule) -> States:
    """One random number a cell decides whether it lives, and in which state."""
    chances = random.random((region.rows, region.cols))
    is_live = chances < density
    if rule.soup_states == 1 or not density:
        return is_live.view(np.uint8)
    states = np.minimum(chances / density * rule.soup_states + 1, rule.soup_states)
    return states.astype(np.uint8) * is_live


def soup_bands(region: Region, board_cols: int) -> Iterator[Region]:
    """The region from top to bottom, in pieces whose soup takes little memory to make."""
    rows = max(1, _CELLS_AT_ONCE // board_cols)
    for top in while_wanted(range(region.top, region.bottom, rows)):
        yield Region(top, region.left, min(rows, region.bottom - top), region.cols)
