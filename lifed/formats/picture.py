"""Character pictures: `.cells` files, bare drawings, and the lab's file.

The lab's file is a picture under a number of generations.
"""

import re
from collections import Counter

from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.base.text import counted, quoted
from lifed.engine.cells import Bitmap
from lifed.formats import coords, grids
from lifed.formats.pattern import Pattern, bad_line, comments_from

_LIVE = "Xx*Oo#@"
_DEAD = ".-_"
_AS_CELLS = str.maketrans(
    {"\N{HORIZONTAL ELLIPSIS}": "...", "\N{MIDDLE DOT}": "."}
    | dict.fromkeys(' \t\N{NO-BREAK SPACE},;"', "")
)
_NOT_A_CELL = re.compile(f"[^{re.escape(_LIVE + _DEAD)}]")
_MOST_TITLES = 3

Row = tuple[int, str]  # a line's number, and its cells


def is_row(line: str) -> bool:
    cells = line.translate(_AS_CELLS)
    return bool(cells) and not _NOT_A_CELL.search(cells)


def live_columns(line: str) -> list[int]:
    return [col for col, char in enumerate(line.translate(_AS_CELLS)) if char in _LIVE]


def is_binary(lines: list[str]) -> bool:
    """Rows of 0 and 1 that cannot be a list of numbers."""
    words = [found for line in lines if (found := coords.words_of(line))]
    rows = ["".join(row) for row in words]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or any(row.strip("01") for row in rows):
        return False
    if all(len(row) == 1 for row in words):
        return len(rows[0]) > 1 and any(row[0] == "0" for row in rows)
    return len(rows[0]) > 2 and all(len(word) == 1 for row in words for word in row)


def is_comment(line: str) -> bool:
    """`#` also draws a live cell, so it starts a comment only if the line is not a row."""
    line = line.strip()
    is_ruler = line[:2] == "# " and any(len(word) > 1 for word in line.split())
    return line.startswith(("#", "!", "//")) and (is_ruler or not is_row(line))


def _tidied(lines: list[str]) -> list[str]:
    """Rewrites what only the whole picture can explain."""
    if is_binary(lines[:20]):
        return [line.translate(str.maketrans("01", ".*")) for line in lines]
    drawn = set("".join(line for line in lines if is_row(line) and not is_comment(line)))
    if drawn & set(_LIVE.replace("#", "")):  # then a line of nothing but # is a banner
        lines = ["//" if set(line.strip()) == {"#"} else line for line in lines]
    if drawn & set(",;\t") and not drawn & set(_DEAD):  # a spreadsheet, whose dead cells are empty
        return [
            line
            if is_comment(line) or not line
            else "".join(cell.strip() or "." for cell in re.split("[,;\t]", line))
            for line in lines
        ]
    return lines


def read(lines: list[str]) -> Pattern:
    lines = _tidied(lines)
    notes = [line.strip().lstrip("#!/") for line in lines if is_comment(line)]
    rows = [
        (place, line.translate(_AS_CELLS))
        for place, line in enumerate(lines, 1)
        if not is_comment(line)
    ]
    filled = [(place, cells) for place, cells in rows if cells]
    if not filled:
        raise LifeError("bad_pattern", "there are no rows of cells")
    above = next((at for at, (_, cells) in enumerate(filled) if is_row(cells)), len(filled))
    heading = filled[: min(above, _MOST_TITLES + 1)]
    for at, (place, _) in enumerate(heading):
        if coords.is_numbers(lines[place - 1]):
            return _lab(filled[at + 1 :], place, lines[place - 1])
    _check_titles(heading, filled[len(heading) :], lines)
    return _drawing([row for row in rows if not heading or row[0] > heading[-1][0]], notes, lines)


def _check_titles(titles: list[Row], rows: list[Row], lines: list[str]) -> None:
    """Words may stand above a drawing, but not where the lab's count belongs."""
    drawn = set("".join(cells for _, cells in rows))
    is_drawing = "." in drawn and drawn & set(_LIVE)
    for place, _ in titles:
        line = lines[place - 1].strip()
        if drawn <= set("X.") and len(line.split()) == 1 and "." not in line:
            raise bad_line(place, f"expected the number of generations, found {quoted(line)}")
        if not coords.is_title(coords.words_of(line)) or len(rows) < 2 or not is_drawing:
            raise bad_line(place, f"{quoted(line)} is not a row of cells")


def _drawing(rows: list[Row], notes: list[str], lines: list[str]) -> Pattern:
    places = [place for place, cells in rows if cells]
    rows = [row for row in rows if places and places[0] <= row[0] <= places[-1]]
    _check_cells(rows)
    drawn = set("".join(cells for _, cells in rows))
    spaced = [place for place in places if " " in lines[place - 1].rstrip()]
    if spaced and not drawn & set(_DEAD):
        raise bad_line(spaced[0], "a space may be a dead cell or a gap: write dead cells as dots")
    warnings = []
    blank = [place for place, cells in rows if not cells]
    if blank and len({len(cells) for _, cells in rows if cells}) == 1 and drawn & set(_DEAD):
        # Every other row is written out in full. Only `.cells` gives an empty line a meaning.
        if "O" in drawn or any(line.startswith("!") for line in lines):
            warnings.append(f"line {blank[0]} is empty, and was read as a row of dead cells")
        else:
            rows = [row for row in rows if row[1]]
    named = [note[5:].strip() for note in notes if note[:5].lower() == "name:"]
    return Pattern(
        grids.cells_in([cells for _, cells in rows], _LIVE),
        name=next(iter(named + [note.strip() for note in notes]), None) or None,
        comments=comments_from(notes[bool(named) :]),
        warnings=tuple(warnings),
    )


def _lab(rows: list[Row], place: int, line: str) -> Pattern:
    numbers = [coords.number_in(word, place) for word in coords.words_of(line)]
    if len(numbers) != 1 or numbers[0] < 0:
        raise bad_line(place, f"expected one number of generations, found {quoted(line.strip())}")
    if not rows:
        raise bad_line(place, "no rows follow the number of generations")
    _check_cells(rows)
    [(width, _)] = Counter(len(cells) for _, cells in rows).most_common(1)
    for place, cells in rows:
        if len(cells) != width:
            raise bad_line(
                place, f"this row has {counted(len(cells), 'cell')}, others have {width}"
            )
    return Pattern(
        grids.cells_in([cells for _, cells in rows], _LIVE),
        shape=Shape(len(rows), width, "infertile"),
        run_for=numbers[0],
    )


def _check_cells(rows: list[Row]) -> None:
    used: set[str] = set()
    for place, cells in rows:
        if stray := _NOT_A_CELL.search(cells):
            raise bad_line(place, f"{quoted(stray[0])} is not a cell: use X for live, . for dead")
        used.update(cells.upper())
        if len(live := sorted(used.intersection(_LIVE))) > 1:
            raise bad_line(place, f"both {live[0]} and {live[1]} occur: write dead cells as dots")


def write_lab(bitmap: Bitmap) -> str:
    return "\n".join(["0", *grids.draw(bitmap), ""])


def write_cells(bitmap: Bitmap) -> str:
    return "\n".join(["!Name: lifed board", *grids.draw(bitmap, live="O"), ""])
