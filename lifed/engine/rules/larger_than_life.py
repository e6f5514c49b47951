"""Larger than Life: births and survivals by the count of cells in state 1 within a wide range.

With more than two states, a cell dies as under Generations.
"""

import math
import re
from dataclasses import dataclass, field
from typing import Literal, cast

from lifed.base.caching import cached
from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.engine.rules.palettes import fading
from lifed.engine.rules.rule import MAX_STATES, Rule

MAX_RANGE = 500

_SPELLING = r"R(\d+),C(\d+),M([01]),S(\d+)\.\.(\d+),B(\d+)\.\.(\d+),N([MNC])"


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

    @property
    def is_isotropic(self) -> bool:
        return True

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


def parse(text: str) -> LargerThanLifeRule | None:
    """The rule, if it is such as `R5,C0,M1,S34..58,B34..45,NM`, or `5,34,45,34,58` for short."""
    spelling = text.upper()
    if re.fullmatch(r"\d+(,\d+){4}", spelling):
        spelling = "R{0},C0,M1,S{3}..{4},B{1}..{2},NM".format(*spelling.split(","))
    match = re.fullmatch(_SPELLING, spelling)
    if not match:
        if re.match(r"R\d+,", spelling):
            raise _fault(text, "write Larger than Life like R5,C0,M1,S34..58,B34..45,NM")
        return None
    radius, states, middle, *counts = map(int, match.groups()[:-1])
    if not 1 <= radius <= MAX_RANGE:
        raise _fault(text, f"the range is from 1 to {MAX_RANGE}")
    if states > MAX_STATES:
        raise _fault(text, f"a rule has up to {MAX_STATES} states")
    ranges = "S{}..{},B{}..{}".format(*counts)
    rule = LargerThanLifeRule(
        name=f"R{radius},C{states if states > 2 else 0},M{middle},{ranges},N{match[8]}",
        palette=fading(max(states, 2)),
        radius=radius,
        neighbourhood=cast(Literal["M", "N", "C"], match[8]),
        counts_itself=bool(middle),
        survival=(counts[0], counts[1]),
        birth=(counts[2], counts[3]),
    )
    most = sum(2 * half + 1 for half in rule.half_widths) - 1 + middle
    if not all(low <= high <= most for low, high in (rule.survival, rule.birth)):
        raise _fault(text, f"S and B each run from a lower count to a higher, of at most {most:,}")
    return rule


def _fault(text: str, cause: str) -> LifeError:
    return LifeError("bad_rule", f"{quoted(text)}: {cause}")
