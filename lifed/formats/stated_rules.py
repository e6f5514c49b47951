"""A rule that a comment names, in a format that has no field for one."""

import re
from dataclasses import replace

from lifed.base.budget import LINES_AT_ONCE, while_wanted
from lifed.base.errors import LifeError
from lifed.formats.pattern import Pattern
from lifed.formats.rule_finder import RuleFinder

_STATEMENT = re.compile(r"\s*+(?:#R\s|[#!/\s]*+rule\s*+[:=\s])\s*+(\S.{0,300})", re.IGNORECASE)
_LOOKS_LIKE_A_RULE = re.compile(r"[0-9]/|/[0-9s]|\bb[0-9]", re.IGNORECASE)


def with_stated_rule(pattern: Pattern, lines: list[str], rules: RuleFinder) -> Pattern:
    """The pattern under the first rule that a line such as `#R 23/36` or `!Rule: B2/S` gives."""
    for place, line in enumerate(while_wanted(lines, LINES_AT_ONCE), 1):
        statement = _STATEMENT.match(line)
        if not statement:
            continue
        try:
            rule, shape = rules.on_line(place, statement[1].strip())
        except LifeError as error:
            if _LOOKS_LIKE_A_RULE.search(statement[1]):
                warning = f"{error.message}; the cells were read without it"
                return replace(pattern, warnings=(*pattern.warnings, warning))
        else:
            return replace(pattern, rule=rule, shape=pattern.shape or shape)
    return pattern
