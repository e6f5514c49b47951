"""Cells that were made under one rule, as they go under another."""

from collections.abc import Sequence

import numpy as np

from lifed.engine.board import Board, Unbounded
from lifed.engine.cells import Contents
from lifed.engine.rules.history import WALL, HistoryRule
from lifed.engine.rules.rule import MAX_STATES, Rule
from lifed.formats.pattern import Pattern

_MOST_STATES_NAMED = 6


def contents_under(rule: Rule, pattern: Pattern) -> Contents:
    """A pattern's cells in the states that a rule gives them, without those that become 0."""
    contents = pattern.contents
    if not pattern.rule or not _states_changed(pattern.rule, rule):
        return contents
    states = rule.states_from(pattern.rule)[contents.states]
    stays = states != 0
    return Contents(contents.cells[stays], states[stays])


def fitting_warnings(source: Board | Pattern, rule: Rule) -> tuple[str, ...]:
    """Says which of the states that are in use change under another rule, if any do."""
    if not source.rule or not (changed := _states_changed(source.rule, rule)):
        return ()
    in_use, table = states_in_use(source), rule.states_from(source.rule)
    changes = []
    for outcome in (1, 0):
        states = [state for state in changed if state in in_use and table[state] == outcome]
        if states:
            changes.append(f"{_named(states)} became {outcome}")
    return (f"to fit {rule.name}, {', and '.join(changes)}",) if changes else ()


def states_in_use(source: Board | Pattern) -> set[int]:
    """The states above 0 that any cell has. A tree's cells are not listed for this."""
    if isinstance(source, Pattern) and source.tree:
        return states_in_use(source.tree)
    is_used = np.zeros(MAX_STATES, np.bool_)
    if isinstance(source, Pattern):
        is_used[source.contents.states] = True
    elif source.rule.states == 2:
        is_used[1] = not source.is_empty
    elif isinstance(source, Unbounded):
        is_used[source.tiers().leaves] = True
    else:
        is_used[source.states(source.extent)] = True
    return set(np.flatnonzero(is_used).tolist()) - {0}


def base_of(rule: Rule) -> Rule:
    """The rule that live cells follow: a History or Super rule's base, or else the rule itself."""
    return rule.base if isinstance(rule, HistoryRule) else rule


def lives_alike_under(rule: Rule, pattern: Pattern) -> bool:
    """Whether a pattern's live cells go on under this rule as they do under its own."""
    if not pattern.rule or base_of(pattern.rule) != base_of(rule):
        return False
    if isinstance(rule, HistoryRule) or not isinstance(pattern.rule, HistoryRule):
        return True
    return WALL not in states_in_use(pattern)


def _states_changed(old: Rule, new: Rule) -> list[int]:
    table = new.states_from(old)
    return [state for state in range(old.states) if table[state] != state]


def _named(states: Sequence[int]) -> str:
    *first, last = map(str, states)
    if len(states) > _MOST_STATES_NAMED:
        return f"{len(states)} states from {first[0]} to {last}"
    return f"states {', '.join(first)} and {last}" if first else f"state {last}"
