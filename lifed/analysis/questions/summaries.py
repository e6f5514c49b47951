"""A collision in words: "eater 1 survives, the glider is gone"."""

import re
from collections import Counter

from lifed.analysis.census.names import HELD_BY_EDGE, name_of
from lifed.engine.rules.rule import Rule

NEEDS_EDGE = ", with help from the edge"  # ends an answer that the plane would not give

_KINDS_NAMED = 3  # in one list
_LONGEST_APGCODE = 24  # that is spelt out
_KINDS = {"s": "still life of {} cells", "p": "oscillator of period {}", "q": "ship of period {}"}


def summary_of(survivors: Counter[str], gone: Counter[str], made: Counter[str], rule: Rule) -> str:
    """Objects are counted, and named, by apgcode."""
    clauses = []
    if survivors.keys() & gone.keys():
        clauses.append("the piece survives")
    elif survivors:
        clauses.append(_clause(survivors, "survives", "survive", rule))
    if gone and made:
        clauses.append(f"{_clause(gone, 'becomes', 'become', rule)} {_listed(made, 'a', rule)}")
    elif gone:
        clauses.append(_clause(gone, "is gone", "are gone", rule))
    elif made:
        clauses.append(f"it adds {_listed(made, 'a', rule)}")
    return ", ".join(clauses) or "nothing new is left"


def summary_of_mess(survivors: Counter[str], rest: Counter[str], rule: Rule) -> str:
    """For a start that is not all objects, so that what has gone cannot be named."""
    whole = "the rest" if survivors else "it all"
    end = f"{whole} settles into {_listed(rest, 'a', rule)}" if rest else f"{whole} dies out"
    return f"{_clause(survivors, 'survives', 'survive', rule)}, {end}" if survivors else end


def summary_of_miss(ash: Counter[str] | None, rule: Rule) -> str:
    """There is no ash to tell of if everything had settled already."""
    left = "nothing is left" if not ash else f"the board settles into {_listed(ash, 'a', rule)}"
    return "the piece meets nothing" + ("" if ash is None else f", and {left}")


def _clause(objects: Counter[str], of_one: str, of_many: str, rule: Rule) -> str:
    return f"{_listed(objects, 'the', rule)} {of_one if objects.total() == 1 else of_many}"


def _listed(objects: Counter[str], article: str, rule: Rule) -> str:
    counts = objects.most_common()
    words = [_so_many(_noun_for(code, rule), count, article) for code, count in counts]
    if len(counts) > _KINDS_NAMED:
        words[_KINDS_NAMED:] = [f"{sum(count for _, count in counts[_KINDS_NAMED:])} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def _noun_for(apgcode: str, rule: Rule) -> str:
    if name := name_of(apgcode, rule):
        return f"shape {name}" if apgcode == HELD_BY_EDGE else name
    kind = re.match(r"(?:x|ov_)([spq])(\d+)", apgcode)
    if (len(apgcode) <= _LONGEST_APGCODE and apgcode[0] == "x") or not kind:
        return apgcode
    return _KINDS[kind[1]].format(kind[2])


def _so_many(name: str, count: int, article: str) -> str:
    if count > 1:
        is_word = name.isalpha()
        return f"{count} {re.sub('f$', 've', name)}s" if is_word else f"{count} × {name}"
    if re.search(r"_|^eater \d", name):  # as in "eater 1", or an apgcode
        return name
    return re.sub("^a (?=[aeiou])", "an ", f"{article} {name}")
