"""Character pictures: `.cells` files, bare drawings, and the lab's file.

The lab's file is a picture under a number of generations. A picture under its size keeps its
position.
"""

import re
from collections import Counter
from dataclasses import replace

from lifed.base.budget import while_wanted
from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.base.text import counted, quoted
from lifed.engine.cells import Bitmap
from lifed.formats import grids
from lifed.formats.credits import NO_CREDITS, Credits, comments_from, plaintext_lines
from lifed.formats.lists import coords
from lifed.formats.pattern import Pattern, bad_line
from lifed.formats.pictures import digits, marks, sizes

Row = tuple[int, str]  # a line's number, and its cells

_AS_DOTS = str.maketrans("Oo", "..")


def read(lines: list[str]) -> Pattern:
    lines = _tidied(digits.redrawn(lines))
    live = _live_beside_o(lines)
    if not live:
        return _read_marks(lines)
    pattern = _read_marks([line.translate(_AS_DOTS) if _is_drawn(line) else line for line in lines])
    return replace(pattern, warnings=(*pattern.warnings, f"O was read as dead, and {live} as live"))


def _is_drawn(line: str) -> bool:
    return marks.is_row(line) and not marks.is_comment(line)


def _live_beside_o(lines: list[str]) -> str | None:
    """The other mark, if the rows are filled out with O and just one other that can be live."""
    rows = [marks.cells_of(line).upper() for line in lines if _is_drawn(line)]
    drawn = set("".join(rows))
    if len(drawn) != 2 or "O" not in drawn or drawn & set(marks.DEAD):
        return None
    [other] = drawn - {"O"}
    return other if len(set(map(len, rows))) == 1 else None


def _tidied(lines: list[str]) -> list[str]:
    """Rewrites what only the whole picture can explain."""
    drawn = set("".join(filter(_is_drawn, lines)))
    if "#" in drawn and drawn & set(marks.LIVE) != {"#"} and not _live_beside_o(lines):
        lines = ["//" if set(line.strip()) == {"#"} else line for line in lines]  # banners
    if drawn & set(",;\t") and not drawn & set(marks.DEAD):
        return list(map(_from_spreadsheet, lines))
    return lines


def _from_spreadsheet(line: str) -> str:
    """A spreadsheet's dead cells are empty."""
    if not line or marks.is_comment(line) or coords.is_numbers(line):
        return line
    return "".join(cell.strip() or "." for cell in re.split("[,;\t]", line))


def _read_marks(lines: list[str]) -> Pattern:
    notes = [line.strip().lstrip("#!/") for line in lines if marks.is_comment(line)]
    rows = [
        (place, marks.cells_of(line))
        for place, line in enumerate(lines, 1)
        if not marks.is_comment(line)
    ]
    filled = [(place, cells) for place, cells in rows if cells]
    if not filled:
        raise LifeError("bad_pattern", "there are no rows of cells")
    above = next((at for at, (_, cells) in enumerate(filled) if marks.is_row(cells)), len(filled))
    heading = filled[: min(above, sizes.MOST_LINES)]
    drawn, words = _before_notes(heading, filled[len(heading) :], lines)
    if heading and (sized := _sized(heading, drawn, lines[: drawn[-1][0]] if words else lines)):
        noted = _with_notes(sized, notes)
        return replace(noted, comments=comments_from([*noted.comments, *words]))
    for at, (place, _) in enumerate(heading):
        if coords.is_numbers(lines[place - 1]):
            return _lab(filled[at + 1 :], place, lines)
    _check_titles(heading, filled[len(heading) :], lines)
    below = [row for row in rows if not heading or row[0] > heading[-1][0]]
    return _with_notes(_drawing(below, lines), notes)


def _before_notes(
    heading: list[Row], rows: list[Row], lines: list[str]
) -> tuple[list[Row], list[str]]:
    """The rows, and the lines of any notes that follow as many rows as the heading states."""
    count = next((at for at, (_, cells) in enumerate(rows) if not marks.is_row(cells)), 0)
    if count and re.search(r"[^\W\dXxOo_]{2}", rows[count][1]):
        numbers = sizes.numbers_in([lines[place - 1] for place, _ in heading])
        widest = max(len(cells) for _, cells in rows[:count])
        if sizes.beside_size(numbers, count, widest) is not None:
            return rows[:count], [lines[place - 1] for place, _ in rows[count:]]
    return rows, []


def _sized(heading: list[Row], rows: list[Row], lines: list[str]) -> Pattern | None:
    """The picture, if its heading holds its size. One more number there counts generations."""
    texts = [lines[place - 1] for place, _ in heading]
    numbers = sizes.numbers_in(texts)
    is_bare = any(map(coords.is_numbers, texts))
    if not rows or len(numbers) < 2 or (len(numbers) > 2 and not is_bare):
        return None
    _check_cells(rows)
    readings = [[cells for _, cells in rows]]
    if _first_space(rows, lines):  # the size tells whether spaces are dead cells or gaps
        below = [line for line in lines[heading[-1][0] :] if line and not marks.is_comment(line)]
        readings = [each for each in (below, *readings) if len(set(map(len, each))) == 1]
    for reading in readings:
        others = sizes.beside_size(numbers, len(reading), max(map(len, reading)))
        if others is not None and len(others) < 2:
            return Pattern(
                grids.cells_in(reading, marks.LIVE),
                anchored=True,
                run_for=others[0] if others else 0,
                warnings=tuple(f"{count} was read as a number of generations" for count in others),
            )
    if not is_bare:
        return None
    widest = max(len(cells) for _, cells in rows)
    raise bad_line(
        heading[0][0],
        f"expected one number of generations, or the size of the {counted(len(rows), 'row')} of "
        f"{counted(widest, 'cell')} below, found {quoted(' '.join(texts).strip())}",
    )


def _first_space(rows: list[Row], lines: list[str]) -> int | None:
    """The first line with a space, where no dead character shows that spaces are only gaps."""
    if any(mark in cells for _, cells in rows for mark in marks.DEAD):
        return None
    return next((place for place, _ in rows if " " in lines[place - 1].rstrip()), None)


def _with_notes(pattern: Pattern, notes: list[str]) -> Pattern:
    named = [note[5:].strip() for note in notes if note[:5].lower() == "name:"]
    return replace(
        pattern,
        name=next(iter(named + [note.strip() for note in notes]), None) or None,
        comments=comments_from(notes[bool(named) :]),
    )


def _check_titles(titles: list[Row], rows: list[Row], lines: list[str]) -> None:
    """Words may stand above a drawing, but not where the lab's count belongs."""
    drawn = set("".join(cells for _, cells in rows))
    is_drawing = "." in drawn and drawn & set(marks.LIVE)
    for place, _ in titles:
        line = lines[place - 1].strip()
        if drawn <= set("X.") and len(line.split()) == 1 and "." not in line:
            raise bad_line(place, f"expected the number of generations, found {quoted(line)}")
        if not coords.is_title(coords.words_of(line)) or len(rows) < 2 or not is_drawing:
            raise bad_line(place, f"{quoted(line)} is not a row of cells")


def _drawing(rows: list[Row], lines: list[str]) -> Pattern:
    places = [place for place, cells in rows if cells]
    rows = [row for row in rows if places and places[0] <= row[0] <= places[-1]]
    _check_cells(rows)
    drawn = set("".join(cells for _, cells in rows))
    if spaced := _first_space(rows, lines):
        raise bad_line(spaced, "a space may be a dead cell or a gap: write dead cells as dots")
    warnings = []
    blank = [place for place, cells in rows if not cells]
    if blank and len({len(cells) for _, cells in rows if cells}) == 1 and drawn & set(marks.DEAD):
        # Every other row is written out in full. Only `.cells` gives an empty line a meaning.
        if "O" in drawn or any(line.startswith("!") for line in lines):
            warnings.append(f"line {blank[0]} is empty, and was read as a row of dead cells")
        else:
            rows = [row for row in rows if row[1]]
    listed = grids.cells_in([cells for _, cells in rows], marks.LIVE)
    return Pattern(listed, warnings=tuple(warnings))


def _lab(rows: list[Row], place: int, lines: list[str]) -> Pattern:
    line = lines[place - 1]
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
    spaced = _first_space(rows, lines)
    return Pattern(
        grids.cells_in([cells for _, cells in rows], marks.LIVE),
        shape=Shape(len(rows), width, "infertile"),
        run_for=numbers[0],
        warnings=(f"line {spaced}: spaces were read as gaps, not as dead cells",) if spaced else (),
    )


def _check_cells(rows: list[Row]) -> None:
    used: set[str] = set()
    for place, cells in while_wanted(rows, 16):
        if stray := marks.NOT_A_CELL.search(cells):
            raise bad_line(place, f"{quoted(stray[0])} is not a cell: use X for live, . for dead")
        used.update(cells.upper())
        if len(live := sorted(used.intersection(marks.LIVE))) > 1:
            raise bad_line(place, f"both {live[0]} and {live[1]} occur: write dead cells as dots")


def write_lab(bitmap: Bitmap) -> str:
    return grids.as_text("0", bitmap)


def write_cells(bitmap: Bitmap, credits: Credits = NO_CREDITS) -> str:
    return grids.as_text(plaintext_lines(credits).removesuffix("\n"), bitmap, live="O")
