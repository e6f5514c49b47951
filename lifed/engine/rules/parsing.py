"""From a rule as people write it to the rule, and to the board that it may ask for."""

import re
from functools import lru_cache

from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.base.limits import NAMED_RULES
from lifed.base.text import quoted
from lifed.engine.rules import life_like
from lifed.engine.rules.rule import Rule

_OTHER_FAMILIES = (
    (r"[bs]?[\w-]*/[bs]?[\w-]*/[cg]?\d+[vh]?|g\d+b.*|brian'?sbrain|starwars", "a Generations rule"),
    (r"r\d+,c\d+,.*|\d+(,\d+){4}", "a Larger than Life rule"),
    (r"map[a-z0-9+/=]{6,}", "a MAP rule"),
    (r"w\d+", "a one-dimensional rule"),
    (r"(?![bs]\d)[a-z][a-z0-9_+.&'-]{2,}", "not a name that lifed knows: it may be a rule table"),
)


@lru_cache(256)
def parse_rule(text: str) -> Rule:
    spelling = "".join(text.lower().split())
    if ":" in spelling:
        parse_rule(text.partition(":")[0])
        parse_shape(text)
        raise LifeError("bad_rule", "give the grid as rows, cols and edge, not after the rule")
    spelling = re.sub("(history|super)$", "", spelling)  # the same rule, with markings
    spelling = _rule_named(spelling) or spelling
    if rule := life_like.parse(spelling, text):
        return rule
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


def parse_shape(text: str) -> Shape | None:
    """The board that a rule such as `B3/S23:T80,40` asks for; None for the plane."""
    spelling = "".join(text.partition(":")[2].upper().split())
    if not spelling:
        return None
    if match := re.fullmatch(r"([PT])(\d{1,10})(?:,(\d{1,10}))?", spelling):
        cols, rows = int(match[2]), int(match[3] or match[2])
        if rows and cols:
            return Shape(rows, cols, "wrap" if match[1] == "T" else "dead")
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
