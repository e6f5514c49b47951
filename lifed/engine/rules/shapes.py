"""Golly's names for the shapes of boards, which follow a rule's colon: `B3/S23:T80,40`.

A name is a letter, the width and then the height. A star marks the side that is twisted, and a
signed number the side that is shifted.
"""

import re
from types import MappingProxyType

from lifed.base.errors import LifeError
from lifed.base.geometry import Edge, Shape
from lifed.base.text import quoted

_EDGES: MappingProxyType[str, Edge] = MappingProxyType(
    {"P": "dead", "T": "wrap", "K": "klein", "C": "cross", "S": "sphere"}
)
_LETTERS = MappingProxyType({edge: letter for letter, edge in _EDGES.items()} | {"infertile": "P"})
_SIDE = r"(\d{1,10})(\*?)([+-]\d{1,10}|)"
_GRID = re.compile(f"([PTKCS]){_SIDE}(?:,{_SIDE})?", re.ASCII)


def parse_shape(text: str) -> Shape | None:
    """The board that a rule such as `B3/S23:T80,40` asks for; None for the plane."""
    spelling = "".join(text.partition(":")[2].upper().split())
    if spelling in ("", "P", "T"):
        return None
    match = _GRID.fullmatch(spelling)
    if not match:
        raise _not_a_grid(spelling, "write one like T80,40")
    letter, width, width_star, width_shift, height, height_star, height_shift = match.groups("")
    rows, cols = int(height or width), int(width)
    shift = int(width_shift or height_shift or 0)
    sideways = not width_star if letter == "K" else bool(height_shift)
    faults = {
        "only P and T may have an endless side": letter not in "PT" and not (rows and cols),
        "a sphere is square": letter == "S" and rows != cols,
        "only K takes a star": letter != "K" and (width_star or height_star),
        "only one side takes a star": width_star and height_star,
        "only T and K take a shift": letter not in "TK" and shift,
        "only one side takes a shift": width_shift and height_shift,
        "a shift needs both sides to end": shift and not (rows and cols),
        "the shift goes on the side with the star": shift and sideways != bool(height_shift),
    }
    for fault, is_found in faults.items():
        if is_found:
            raise _not_a_grid(spelling, fault)
    if not rows and not cols:
        return None
    if shift:
        shift = _reduced(shift, rows if sideways else cols, letter)
    return Shape(rows, cols, _EDGES[letter], shift, sideways and (letter == "K" or shift != 0))


def shape_name(shape: Shape) -> str | None:
    """What follows the colon for this board, such as `K40*,20`; None for the plane."""
    if shape.edge == "unbounded":
        return None
    letter = _LETTERS[shape.edge]
    if letter == "S":
        return f"S{shape.cols}"
    marks = "*" if letter == "K" else ""
    if shape.shift:
        marks += f"{shape.shift:+}"
    if shape.sideways:
        return f"{letter}{shape.cols},{shape.rows}{marks}"
    return f"{letter}{shape.cols}{marks},{shape.rows}"


def _reduced(shift: int, side: int, letter: str) -> int:
    """A torus's shift keeps its sign. A Klein bottle's is 1 on an even side, and else nothing."""
    distance = abs(shift) % side
    if letter == "K":
        return int(distance != 0 and side % 2 == 0)
    return distance if shift > 0 else -distance


def _not_a_grid(spelling: str, fault: str) -> LifeError:
    return LifeError("bad_rule", f"{quoted(spelling)} is not a grid: {fault}")
