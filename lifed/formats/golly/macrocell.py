"""Golly's quadtree format. On the plane, a tree is never expanded into its cells.

Its centre is one row below our origin. The format has no place for a rule file, so one travels in
the last of the comments, which Golly passes over.
"""

from dataclasses import replace

import numpy as np

from lifed.base.budget import LINES_AT_ONCE, current_budget, while_wanted
from lifed.base.geometry import Shape
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, leaf_level_for
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.parsing import LIFE, parse_rule
from lifed.engine.rules.rule import MAX_STATES, Rule
from lifed.formats.credits import NO_CREDITS, Credits, comments_from, tagged_lines
from lifed.formats.golly import nodes
from lifed.formats.golly.placing import enlarged, golly_corner, rule_with_shape
from lifed.formats.pattern import Pattern, generation_on_line
from lifed.formats.rule_finder import RuleFinder, RuleText, rule_name_in, text_to_carry

BYTES_A_NODE = 320  # at the peak of reading or writing one
_LONGEST_COMMENT = 2000  # Golly takes the rest of a much longer line for a node
_COMMENT, _CONTINUED = "#C ", "#C+"


def rule_for_tree(rule: Rule) -> Rule:
    """The rule, or if it cannot run on the plane, one that can and has room for its states."""
    if rule.plane_rules:
        return rule
    return parse_rule(f"B/S/{MAX_STATES}")


def read(lines: list[str], rules: RuleFinder) -> Pattern:
    from lifed.engine.hashlife.plane import Plane  # numba loads when it is first needed

    _claim_squares(len(lines))
    start = next((at + 1 for at, line in enumerate(lines[:5]) if "[M2]" in line), 0)
    tagged = [
        (place, line.lstrip())
        for place, line in enumerate(lines[start:], start + 1)
        if "#" in line and line.lstrip().startswith("#")
    ]
    pattern = _without_cells(tagged, rules)
    rule = pattern.rule or LIFE
    tree = Plane.from_tiers(_tiers(lines, start, rule), rule_for_tree(rule))
    if not pattern.shape and tree.rule in (rule, LIFE):
        return replace(pattern, tree=tree)
    cells, states = tree.contents()
    return replace(pattern, listed=cells - golly_corner(pattern.shape), states=states)


def _without_cells(tagged: list[tuple[int, str]], rules: RuleFinder) -> Pattern:
    """What the lines that begin with `#` say. Each comes with its number."""
    notes = [(place, line) for place, line in tagged if line[:2] not in ("#R", "#G")]
    names = [rule_name_in(line[2:]) for _, line in notes]
    end = next((at for at, name in enumerate(names) if name), len(notes))
    if notes[end:]:
        parts = (line[3:] if line[:3] == _CONTINUED else f"\n{line[3:]}" for _, line in notes[end:])
        origin = f"the rule from line {notes[end][0]}"
        rules.carry([RuleText(names[end] or "", "".join(parts).lstrip(), origin)])
    rule: Rule = LIFE
    shape, generation = None, 0
    for place, line in tagged:
        if line[:2] == "#R":
            rule, shape = rules.on_line(place, line[2:].strip())
        elif line[:2] == "#G":
            generation = generation_on_line(place, line[2:])
    shape, warnings = enlarged(shape, rule)
    comments = comments_from(line[2:] for _, line in notes[:end])
    first_by_tag = {line[:3]: line[3:] for _, line in reversed(notes[:end])}
    return Pattern(
        name=first_by_tag.get("#N "),
        discoverer=first_by_tag.get("#O "),
        comments=comments,
        rule=rule,
        shape=shape,
        generation=generation,
        warnings=warnings,
    )


def _tiers(lines: list[str], start: int, rule: Rule) -> Tiers:
    """The tree in the rule's kind of leaves. Under any rule, a file may draw its blocks."""
    body = list(map(str.strip, lines[start:]))
    leaf_level = leaf_level_for(rule)
    is_drawn = any(line.startswith((".", "*", "$")) for line in body)
    builder = nodes.TierBuilder(rule, BIT_LEAF_LEVEL if is_drawn else leaf_level)
    for place, line in enumerate(while_wanted(body, LINES_AT_ONCE), start + 1):
        if line and line[0] != "#":
            builder.add(place, line)
    tiers = builder.tiers().shifted(1)
    if tiers.leaf_level == leaf_level:
        return tiers
    return tiers.converted(np.arange(MAX_STATES, dtype=np.uint8), leaf_level)


def write(
    tiers: Tiers, rule: Rule, shape: Shape | None, generation: int, credits: Credits = NO_CREDITS
) -> str:
    _claim_squares(4 * len(tiers.leaves) + sum(map(len, tiers.branches)))
    header = ["[M2] (lifed)", f"#R {rule_with_shape(rule, shape)}"]
    if generation:
        header.append(f"#G {generation}")
    header += tagged_lines(credits).splitlines()
    for line in text_to_carry(rule).split("\n"):
        for start in range(0, len(line), _LONGEST_COMMENT):
            tag = _CONTINUED if start else _COMMENT
            header.append(tag + line[start : start + _LONGEST_COMMENT])
    return "\n".join([*header, *nodes.lines_for(tiers.shifted(-1)), ""])


def _claim_squares(count: int) -> None:
    current_budget().claim("tree", count * BYTES_A_NODE)
