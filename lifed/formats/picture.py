"""Character pictures. The lab's file is one, under a number of generations."""

import re
from collections import Counter

from lifed.engine.cells import Bitmap
from lifed.formats import coords, grids
from lifed.formats.pattern import Grid, Pattern, bad_line
from lifed.protocol.errors import LifeError
from lifed.protocol.text import counted, quoted

_LIVE = "Xx*Oo#@"
_DEAD = ".-_"
_LOOKALIKES = str.maketrans({"\N{HORIZONTAL ELLIPSIS}": "...", "\N{MIDDLE DOT}": "."})
_BETWEEN = str.maketrans("", "", ' \t\N{NO-BREAK SPACE},;"')
_NOT_A_CELL = re.compile(f"[^{re.escape(_LIVE + _DEAD)}]")

Row = tuple[int, str]  # a line's number, and its cells


def _cells_of(line: str) -> str:
    return line.translate(_LOOKALIKES).translate(_BETWEEN)


def is_row(line: str) -> bool:
    cells = _cells_of(line)
    return bool(cells) and not _NOT_A_CELL.search(cells)


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "!", "//")) and not is_row(line)


def read(lines: list[str]) -> Pattern:
    numbered = [
        (place, line)
        for place, line in enumerate(lines, 1)
        if _cells_of(line) and not _is_comment(line)
    ]
    counts = [at for at, (_, line) in enumerate(numbered[:5]) if coords.is_numbers(line)]
    if not counts:
        place, line = numbered[0] if numbered else (1, "")
        raise bad_line(place, f"expected the number of generations, found {quoted(line.strip())}")
    rows = [(place, _cells_of(line)) for place, line in numbered[counts[0] + 1 :]]
    run_for = _generations(*numbered[counts[0]])
    if not rows:
        raise LifeError("bad_pattern", "no rows follow the number of generations")
    live = _live_characters(rows)
    return Pattern(
        grids.cells_in([cells for _, cells in rows], live),
        grid=Grid(len(rows), _width(rows), "infertile"),
        run_for=run_for,
    )


def _generations(place: int, line: str) -> int:
    numbers = [coords.number_in(word, place) for word in coords.words_of(line)]
    if len(numbers) != 1 or numbers[0] < 0:
        raise bad_line(place, f"expected one number of generations, found {quoted(line.strip())}")
    return numbers[0]


def _live_characters(rows: list[Row]) -> str:
    used: set[str] = set()
    for place, cells in rows:
        if stray := _NOT_A_CELL.search(cells):
            raise bad_line(place, f"{quoted(stray[0])} is not a cell: use X for live, . for dead")
        used.update(cells.upper())
        if len(live := sorted(used.intersection(_LIVE))) > 1:
            raise bad_line(place, f"both {live[0]} and {live[1]} occur: write dead cells as dots")
    return _LIVE


def _width(rows: list[Row]) -> int:
    [(width, _)] = Counter(len(cells) for _, cells in rows).most_common(1)
    for place, cells in rows:
        if len(cells) != width:
            raise bad_line(
                place, f"this row has {counted(len(cells), 'cell')}, others have {width}"
            )
    return width


def write(bitmap: Bitmap) -> str:
    return "\n".join(["0", *grids.draw(bitmap), ""])
