"""A two-state rule of the 3 × 3 neighbourhood.

An *arrangement* is the set of a cell's live neighbours, one bit each in the order of `COMPASS`.
"""

from dataclasses import dataclass, field, replace
from functools import cache
from math import comb
from types import MappingProxyType

from lifed.base.caching import cached
from lifed.engine.rules.palettes import TWO_STATES
from lifed.engine.rules.rule import Rule

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


def arrangement_of(directions: str) -> int:
    """The arrangement with a live neighbour in each direction, such as "N SE"."""
    return sum(1 << COMPASS.index(direction) for direction in directions.split())


# The neighbours that count, by the letter that ends a rule: Moore, von Neumann and hexagonal.
NEIGHBOURHOODS = MappingProxyType(
    {"": 255, "v": arrangement_of("N E S W"), "h": arrangement_of("N E SE S W NW")}
)


@cache
def with_count(count: int, neighbourhood: int = 255) -> frozenset[int]:
    """Every arrangement that has so many live neighbours within the neighbourhood."""
    return frozenset(each for each in range(256) if (each & neighbourhood).bit_count() == count)


@cache
def images_of(arrangement: int) -> frozenset[int]:
    """The arrangement under each rotation and reflection of the square."""
    return frozenset(
        sum(1 << (sign * place + turn) % 8 for place in range(8) if arrangement >> place & 1)
        for sign in (1, -1)
        for turn in (0, 2, 4, 6)
    )


@dataclass(frozen=True, kw_only=True)
class TwoStateRule(Rule):
    """The arrangements under which a dead cell is born, and those under which a live one stays."""

    born: frozenset[int] = field(compare=False, repr=False)
    stays: frozenset[int] = field(compare=False, repr=False)
    neighbourhood: int = field(compare=False, repr=False)  # all the neighbours that count
    palette: tuple[str, ...] = field(default=TWO_STATES, compare=False, repr=False)

    @property
    def fills_space(self) -> bool:
        return 0 in self.born

    @cached
    def outcomes(self) -> int:
        """A bit for each arrangement around a dead cell, and then around a live one: its fate."""
        return sum(1 << each for each in self.born) | sum(1 << 256 + each for each in self.stays)

    @cached
    def only_counts(self) -> bool:
        """Whether nothing but the number of live neighbours matters."""
        return all(
            len(half) == sum(comb(8, count) for count in set(map(int.bit_count, half)))
            for half in (self.born, self.stays)
        )

    @cached
    def plane_rules(self) -> tuple[Rule, ...]:
        if not self.fills_space:
            return (self,)
        every = frozenset(range(256))
        halves = [frozenset(255 - each for each in half) for half in (self.stays, self.born)]
        if 255 in self.stays:
            turns = [[every - half for half in halves]]
        else:
            turns = [[every - self.born, every - self.stays], halves]
        return tuple(
            replace(self, name=f"{self.name} in turn {turn}", born=born, stays=stays)
            for turn, (born, stays) in enumerate(turns)
        )

    @property
    def is_hexagonal(self) -> bool:
        return self.neighbourhood == NEIGHBOURHOODS["h"]

    @property
    def is_isotropic(self) -> bool:
        return all(images_of(each) <= half for half in (self.born, self.stays) for each in half)
