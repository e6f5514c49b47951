"""How Golly sizes a grid and counts its cells."""

from lifed.base.geometry import Shape
from lifed.engine.cells import Cells, as_cells
from lifed.engine.rules.larger_than_life import LargerThanLifeRule
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import shape_name


def golly_corner(shape: Shape | None) -> Cells:
    """Where Golly has our row 0, column 0. Its origin is in the middle of each side that ends."""
    rows, cols = shape[:2] if shape else (0, 0)
    return as_cells([-(rows // 2), -(cols // 2)])


def rule_with_shape(rule: Rule, shape: Shape | None) -> str:
    return f"{rule.name}:{shape_name(shape)}" if shape else rule.name


def enlarged(shape: Shape | None, rule: Rule) -> tuple[Shape | None, tuple[str, ...]]:
    """The grid that Golly makes when a file asks for this one, and a warning if they differ."""
    if not shape or not isinstance(rule, LargerThanLifeRule):
        return shape, ()
    least = 2 * rule.reach
    rows, cols = (max(side, least) if side else 0 for side in shape[:2])
    if (rows, cols) == shape[:2]:
        return shape, ()
    larger = shape._replace(rows=rows, cols=cols)
    change = f"the grid {shape_name(shape)} is enlarged to {shape_name(larger)}"
    return larger, (f"{change}, as in Golly: each side is at least twice the rule's range",)
