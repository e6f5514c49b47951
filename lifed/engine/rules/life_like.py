"""Two-state rules that are written as births and survivals, such as B3/S23 or B2-a/S12."""

import re
from collections import defaultdict
from functools import cache
from types import MappingProxyType

from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.engine.rules.two_state import NEIGHBOURHOODS, TwoStateRule, arrangement_of, with_count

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

_LONGEST_SPELLING = 199
_HALF = r"((?:\d-?[ac-fi-rt-z]*)*)"
_SPELLINGS = (  # and whether birth comes first
    (re.compile(f"b{_HALF}(?:[/_]?s|[/_]|){_HALF}"), True),
    (re.compile(f"s{_HALF}(?:[/_]?b|[/_]|){_HALF}"), False),
    (re.compile(f"{_HALF}[/_]b?{_HALF}"), False),
    (re.compile(f"{_HALF}[/_]s{_HALF}"), True),
)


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
        {example[0]: _symmetries(arrangement_of(example[1:]) ^ complement) for example in examples}
    )


def parse(spelling: str, text: str) -> TwoStateRule | None:
    """The rule, if it is of this family. `spelling` is `text` in lower case, without spaces."""
    if len(spelling) > _LONGEST_SPELLING:
        return None
    suffix = spelling[-1] if spelling.endswith(("v", "h")) else ""
    for form, birth_first in _SPELLINGS:
        if match := form.fullmatch(spelling.removesuffix(suffix)):
            birth, survival = match.groups() if birth_first else reversed(match.groups())
            born, stays = (_arrangements(half, suffix, text) for half in (birth, survival))
            name = f"B{_spelled(born, suffix)}/S{_spelled(stays, suffix)}{suffix.upper()}"
            return TwoStateRule(
                name=name, born=born, stays=stays, neighbourhood=NEIGHBOURHOODS[suffix]
            )
    return None


def _arrangements(half: str, suffix: str, text: str) -> frozenset[int]:
    """As in Golly, a digit that is repeated has all of its letters together."""
    neighbourhood = NEIGHBOURHOODS[suffix]
    written: defaultdict[int, list[str]] = defaultdict(list)
    for digit, rest in re.findall(r"(\d)(-?[a-z]*)", half):
        written[int(digit)].append(rest)
    found: set[int] = set()
    for count, parts in written.items():
        rest = "".join(parts)
        letters = rest.replace("-", "")
        if count > neighbourhood.bit_count():
            raise LifeError("bad_rule", f"{quoted(text)}: a cell cannot have {count} neighbours")
        if rest and suffix:
            raise LifeError("unsupported", f"{quoted(text)}: Hensel notation with V or H")
        if unknown := set(letters) - set(_letters(count)):
            raise LifeError("bad_rule", f"{quoted(text)}: {count} has no letter {min(unknown)}")
        if "-" in rest and any(part.isalpha() for part in parts):
            raise LifeError("bad_rule", f"{quoted(text)}: {count} has letters with and without -")
        named = {each for letter in letters for each in _letters(count)[letter]}
        if "-" in rest:
            found |= with_count(count, neighbourhood) - named
        else:
            found |= named if parts[0] else with_count(count, neighbourhood)
    return frozenset(found)


def _spelled(arrangements: frozenset[int], suffix: str) -> str:
    neighbourhood = NEIGHBOURHOODS[suffix]
    parts = []
    for count in range(neighbourhood.bit_count() + 1):
        if with_count(count, neighbourhood) <= arrangements:
            parts.append(str(count))
        elif not suffix and with_count(count) & arrangements:
            kept = [letter for letter, each in _letters(count).items() if each <= arrangements]
            dropped = ["-", *(letter for letter in _letters(count) if letter not in kept)]
            parts += [str(count), *(kept if len(kept) <= len(dropped) else dropped)]
    return "".join(parts)
