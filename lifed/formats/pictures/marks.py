"""The characters that pictures are drawn with, and what one line of a picture can be."""

import re

from lifed.base.budget import check_wanted

LIVE = "Xx*Oo#@+"
DEAD = ".-_"
NOT_A_CELL = re.compile(f"[^{re.escape(LIVE + DEAD)}]")
_AS_CELLS = str.maketrans(
    {"\N{HORIZONTAL ELLIPSIS}": "...", "\N{MIDDLE DOT}": "."}
    | dict.fromkeys(' \t\N{NO-BREAK SPACE},;"', "")
)


def cells_of(line: str) -> str:
    """A line without what stands between its cells."""
    check_wanted()  # every pass over a picture comes by here
    return line.translate(_AS_CELLS)


def is_row(line: str) -> bool:
    cells = cells_of(line)
    return bool(cells) and not NOT_A_CELL.search(cells)


def live_columns(line: str) -> list[int]:
    return [col for col, char in enumerate(cells_of(line)) if char in LIVE]


def is_comment(line: str) -> bool:
    """`#` also draws a live cell, so it starts a comment only if the line is not a row."""
    line = line.strip()
    is_ruler = line[:2] == "# " and any(len(word) > 1 for word in line.split())
    return line.startswith(("#", "!", "//", "```")) and (is_ruler or not is_row(line))
