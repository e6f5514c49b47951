"""The rules that ship with lifed as .rule files. Their names are enough, so they have no source."""

from dataclasses import replace
from functools import cache
from importlib import resources

from lifed.engine.rules.files import read_rule
from lifed.engine.rules.rule import Rule

BUILT_IN = ("WireWorld", "Langtons-Ant", "Immigration", "QuadLife")


@cache
def built_in_rule(name: str) -> Rule:
    return replace(read_rule(_text(name)), source=None)


def rule_file_text(rule: Rule) -> str | None:
    """The .rule file of a rule that is built in or came as one, for another program to load."""
    if rule.source is None and rule.name in BUILT_IN:
        return _text(rule.name)
    return rule.source


def _text(name: str) -> str:
    return (resources.files("lifed.patterns") / "rules" / f"{name}.rule").read_text("utf-8")
