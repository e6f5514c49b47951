"""Two-state rules of the 3 × 3 neighbourhood, and their spellings.

An *arrangement* is the set of a cell's live neighbours, one bit each in the order of `COMPASS`.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from types import MappingProxyType

from lifed.base.errors import LifeError
from lifed.base.geometry import Grid
from lifed.base.limits import NAMED_RULES
from lifed.base.text import quoted

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")

# One arrangement for each of Hensel's letters. Its rotations and reflections share the letter,
# and five to seven neighbours are the complements of three to one.
_HENSEL = (
    "",
    "c NE, e N",
    "a N NE, c NE SE, e N E, i N S, k N SE, n NE SW",
    "a N NE E, c NE SE SW, e N E S, i N NE NW, j N NE W, k N E SW, n N NE SE, q N NE SW, "
    "r N NE S, y N SE SW",
    "a N NE E SE, c NE SE SW NW, e N E S W, i N NE SE S, j N NE S W, k N NE SE W, "
    "n N NE SE NW, q N NE E SW, r N NE E S, t N NE S NW, w N NE SW W, y N NE SE SW, z N NE S SW",
)
_NEIGHBOURHOODS = MappingProxyType({"": " ".join(COMPASS), "v": "N E S W", "h": "N E SE S W NW"})

_HALF = r"((?:\d-?[ac-fi-rt-z]*)*)"
_SPELLINGS = (  # and whether birth comes first
    (re.compile(f"b{_HALF}(?:[/_]?s|[/_]|){_HALF}"), True),
    (re.compile(f"s{_HALF}(?:[/_]?b|[/_]|){_HALF}"), False),
    (re.compile(f"{_HALF}[/_]b?{_HALF}"), False),
    (re.compile(f"{_HALF}[/_]s{_HALF}"), True),
)
_OTHER_FAMILIES = (
    (r"[bs]?[\w-]*/[bs]?[\w-]*/[cg]?\d+[vh]?|g\d+b.*|brian'?sbrain|starwars", "a Generations rule"),
    (r"r\d+,c\d+,.*|\d+(,\d+){4}", "a Larger than Life rule"),
    (r"map[a-z0-9+/=]{6,}", "a MAP rule"),
    (r"w\d+", "a one-dimensional rule"),
    (r"(?![bs]\d)[a-z][a-z0-9_+.&'-]{2,}", "not a name that lifed knows: it may be a rule table"),
)


@dataclass(frozen=True)
class Rule:
    name: str  # as Golly writes it
    born: frozenset[int] = field(compare=False, repr=False)  # arrangements
    stays: frozenset[int] = field(compare=False, repr=False)

    @property
    def fills_space(self) -> bool:
        """B0: empty space comes alive."""
        return 0 in self.born

    @property
    def neighbourhood(self) -> int:
        """The arrangement of all the neighbours that count."""
        return _arrangement(_NEIGHBOURHOODS[self.name[-1].lower() if self.name[-1] in "VH" else ""])


def _arrangement(directions: str) -> int:
    return sum(1 << COMPASS.index(direction) for direction in directions.split())


def _symmetries(arrangement: int) -> frozenset[int]:
    return frozenset(
        sum(1 << (sign * place + turn) % 8 for place in range(8) if arrangement >> place & 1)
        for sign in (1, -1)
        for turn in (0, 2, 4, 6)
    )


@cache
def _letters(count: int) -> MappingProxyType[str, frozenset[int]]:
    complement = 255 if count > 4 else 0
    examples = filter(None, _HENSEL[min(count, 8 - count)].split(", "))
    return MappingProxyType(
        {example[0]: _symmetries(_arrangement(example[1:]) ^ complement) for example in examples}
    )


def with_count(count: int, neighbourhood: int = 255) -> frozenset[int]:
    return frozenset(each for each in range(256) if (each & neighbourhood).bit_count() == count)


@lru_cache(256)
def parse_rule(text: str) -> Rule:
    spelling = "".join(text.lower().split())
    if ":" in spelling:
        parse_rule(text.partition(":")[0])
        parse_grid(text)
        raise LifeError("bad_rule", "give the grid as rows, cols and edge, not after the rule")
    spelling = re.sub("(history|super)$", "", spelling)  # the same rule, with markings
    spelling = _rule_named(spelling) or spelling
    suffix = spelling[-1] if spelling.endswith(("v", "h")) else ""
    for form, birth_first in _SPELLINGS:
        if len(spelling) < 200 and (match := form.fullmatch(spelling.removesuffix(suffix))):
            birth, survival = match.groups() if birth_first else reversed(match.groups())
            born, stays = (_arrangements(half, suffix, text) for half in (birth, survival))
            name = f"B{_spelled(born, suffix)}/S{_spelled(stays, suffix)}{suffix.upper()}"
            return Rule(name, born, stays)
    for family, description in _OTHER_FAMILIES:
        if re.fullmatch(family, spelling):
            raise LifeError(
                "unsupported",
                f"{quoted(text)} is {description}; lifed runs two-state rules such as B3/S23",
            )
    raise LifeError("bad_rule", f"{quoted(text)} is not a rule: write one like B3/S23")


def _rule_named(name: str) -> str | None:
    def bare(title: str) -> str:
        return re.sub(r"\W|_|and", "", title.lower())

    if bare(name) in {"conway", "conwayslife"}:
        name = "life"
    return next((rule.lower() for title, rule in NAMED_RULES if bare(title) == bare(name)), None)


def _arrangements(half: str, suffix: str, text: str) -> frozenset[int]:
    neighbourhood = _arrangement(_NEIGHBOURHOODS[suffix])
    found: set[int] = set()
    for digit, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", half):
        count = int(digit)
        if count > neighbourhood.bit_count():
            raise LifeError("bad_rule", f"{quoted(text)}: a cell cannot have {count} neighbours")
        if letters and suffix:
            raise LifeError("unsupported", f"{quoted(text)}: Hensel letters with V or H")
        if minus and not letters:
            raise LifeError("bad_rule", f"{quoted(text)}: no letters follow {count}-")
        if unknown := set(letters) - set(_letters(count)):
            raise LifeError("bad_rule", f"{quoted(text)}: {count} has no letter {min(unknown)}")
        named = {each for letter in letters for each in _letters(count)[letter]}
        found |= named if letters and not minus else with_count(count, neighbourhood) - named
    return frozenset(found)


def _spelled(arrangements: frozenset[int], suffix: str) -> str:
    neighbourhood = _arrangement(_NEIGHBOURHOODS[suffix])
    parts = []
    for count in range(neighbourhood.bit_count() + 1):
        if with_count(count, neighbourhood) <= arrangements:
            parts.append(str(count))
        elif not suffix and with_count(count) & arrangements:
            kept = [letter for letter, each in _letters(count).items() if each <= arrangements]
            dropped = ["-", *(letter for letter in _letters(count) if letter not in kept)]
            parts += [str(count), *(kept if len(kept) <= len(dropped) else dropped)]
    return "".join(parts)


def parse_grid(text: str) -> Grid | None:
    """The board that a rule such as `B3/S23:T80,40` asks for; None for the plane."""
    spelling = "".join(text.partition(":")[2].upper().split())
    if not spelling:
        return None
    if match := re.fullmatch(r"([PT])(\d{1,10})(?:,(\d{1,10}))?", spelling):
        cols, rows = int(match[2]), int(match[3] or match[2])
        if rows and cols:
            return Grid(rows, cols, "wrap" if match[1] == "T" else "dead")
        if rows == cols:
            return None
    exotic = {
        "K": "a Klein bottle",
        "C": "a cross-surface",
        "S": "a sphere",
        "T": "an endless tube" if match else "a shifted torus",
        "P": "an endless strip",
    }
    if not re.fullmatch(r"[KCSTP][\d,*+-]+", spelling):
        raise LifeError("bad_rule", f"{quoted(spelling)} is not a grid: write one like T80,40")
    raise LifeError(
        "unsupported",
        f"the grid {quoted(spelling)} is {exotic[spelling[0]]}, which lifed does not run",
    )


LIFE = parse_rule("B3/S23")
