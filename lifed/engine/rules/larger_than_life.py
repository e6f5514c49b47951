"""Larger than Life: births and survivals by the count of cells in state 1 within a wide range.

With more than two states, a cell dies as under Generations.
"""

import math
from dataclasses import dataclass, field
from typing import Literal

from lifed.base.caching import cached
from lifed.engine.rules.rule import Rule

MAX_RANGE = 500


@dataclass(frozen=True, kw_only=True)
class LargerThanLifeRule(Rule):
    """The counts include both of their ends."""

    radius: int = field(compare=False)
    neighbourhood: Literal["M", "N", "C"] = field(compare=False)  # a square, a diamond, a circle
    counts_itself: bool = field(compare=False)
    survival: tuple[int, int] = field(compare=False)
    birth: tuple[int, int] = field(compare=False)

    @property
    def reach(self) -> int:
        return self.radius

    @property
    def fills_space(self) -> bool:
        return self.birth[0] == 0

    @cached
    def half_widths(self) -> tuple[int, ...]:
        """For each row of the neighbourhood, from the top, how far it reaches to either side."""
        radius = self.radius
        rows = range(-radius, radius + 1)
        if self.neighbourhood == "M":
            return (radius,) * len(rows)
        if self.neighbourhood == "N":
            return tuple(radius - abs(row) for row in rows)
        return tuple(math.isqrt(radius * radius + radius - row * row) for row in rows)
