"""What a saved file leaves out, and what Golly would make of it."""

from lifed.base.geometry import Shape
from lifed.engine.rules.larger_than_life import LargerThanLifeRule
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.formats.golly.placing import enlarged


def loss_warnings(rule: Rule, shape: Shape | None, format_name: str) -> tuple[str, ...]:
    """`shape` is None for the plane and for a region."""
    edge = shape.edge if shape else None
    lost = []
    if format_name in ("rle", "macrocell"):
        holds_edge = edge != "infertile"
        notes = _limits_of_golly(rule, shape, format_name)
    else:  # what names no edge is taken for one where nothing comes back
        holds_edge = edge == ("infertile" if format_name == "lab" else "dead")
        notes = ()
        if rule != LIFE:
            lost.append(f"the rule {rule.name}")
        if rule.states > 2:
            lost.append("states, only which cells are live: save it as .rle or .mc to keep them")
    if edge and not holds_edge:
        lost.append(f"the {edge} edge")
    return (*(f"the {format_name} format cannot hold {what}" for what in lost), *notes)


def _limits_of_golly(rule: Rule, shape: Shape | None, format_name: str) -> tuple[str, ...]:
    if not isinstance(rule, LargerThanLifeRule):
        return ()
    notes = [f"on loading, {change}" for change in enlarged(shape, rule)[1]]
    if format_name == "macrocell":
        notes.append("Golly opens Larger than Life only from .rle")
    if shape and (shape.edge in ("klein", "cross", "sphere") or shape.shift or 0 in shape[:2]):
        notes.append("Golly does not run Larger than Life on this grid")
    return tuple(notes)
