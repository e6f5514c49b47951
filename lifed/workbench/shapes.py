"""Recognising a listed pattern wherever it lies, however it is turned, and in any phase."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifed.analysis.identify import identify
from lifed.analysis.stepping import finished
from lifed.analysis.turns import Turn, turns_of
from lifed.engine.cells import Cells, Contents, as_cells, as_set, at_origin
from lifed.engine.rules.history import HistoryRule
from lifed.engine.rules.rule import Rule
from lifed.workbench import bodies, lists

_LONGEST_PERIOD = 4000


class Form(NamedTuple):
    """A pattern after so many generations, and then a turn."""

    contents: Contents
    age: int
    turn: Turn


def bare(contents: Contents, rule: Rule) -> Contents:
    """Without a History rule's trails, marks and colours, which change nothing that lives."""
    if not isinstance(rule, HistoryRule):
        return contents
    cells, states = contents
    states = np.where(np.isin(states, rule.obstacles), states, states & 1)
    return Contents(cells[states != 0], states[states != 0])


def later(contents: Contents, rule: Rule, generations: int) -> Contents:
    return bodies.contents_of(bodies.after(contents, rule, generations))


def forms_of(contents: Contents, rule: Rule) -> list[Form]:
    """Its different looks, the earliest first. Only what repeats from the start has phases."""
    phase, turns = bare(contents, rule), turns_of(rule)
    found = finished(identify(bodies.board_of(phase, rule), _LONGEST_PERIOD))
    repeats = found.since == 0 and found.kind in ("oscillator", "spaceship")
    forms: dict[bytes, Form] = {}
    stride = 2 if rule.flashes else 1  # every form has the same background
    for age in range(0, (found.period or 1) if repeats else 1, stride):
        for turn in turns:
            turned = lists.in_order(turn.of(phase))
            look = _at_home(turned.cells, rule).tobytes() + turned.states.tobytes()
            forms.setdefault(look, Form(turned, age, turn))
        phase = bare(later(phase, rule, stride), rule)
    return list(forms.values())


def _at_home(cells: Cells, rule: Rule) -> Cells:
    """At the origin, or a column to its right if that would turn triangles over."""
    moved = at_origin(cells)
    return moved + as_cells([0, rule.is_triangular * (moved[:1] - cells[:1]).sum() % 2])


def canonical(contents: Contents, rule: Rule) -> Contents:
    looks = (form.contents for form in forms_of(contents, rule))
    return min(
        (Contents(_at_home(cells, rule), states) for cells, states in looks),
        key=lambda look: (len(look.cells), look.cells.tolist(), look.states.tolist()),
    )


def copies(part: Contents, whole: Contents, rule: Rule) -> Iterator[tuple[Form, Cells]]:
    """Each form of the part that is in the whole, with the move that puts it there."""
    whole = bare(whole, rule)
    for form in forms_of(part, rule):
        for offset in lists.offsets_of(form.contents, whole, rule):
            yield form, offset


def replaced(old: Contents, new: Contents, whole: Contents, rule: Rule) -> Contents:
    """A copy that shares cells with one that was replaced already is passed over."""
    taken: set[tuple[int, ...]] = set()
    removed, added, phases = [], [], {0: new}
    for form, offset in copies(old, whole, rule):
        copy = lists.shifted(form.contents, offset)
        cells = as_set(copy.cells)
        if taken.isdisjoint(cells):
            taken |= cells
            if form.age not in phases:
                phases[form.age] = later(new, rule, form.age)
            removed.append(copy)
            added.append(lists.shifted(form.turn.of(phases[form.age]), offset))
    rest = lists.combined(whole, lists.joined(removed), lists.Kept(True, False, False))
    return lists.joined([rest, *added])
