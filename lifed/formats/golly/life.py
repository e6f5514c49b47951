"""Life 1.05 (blocks of dots and stars) and Life 1.06 (a list, column first). Golly mixes them."""

from array import array

import numpy as np

from lifed.base.text import quoted
from lifed.engine.cells import Cells, as_cells, check_listable
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.formats.credits import NO_CREDITS, Credits, comments_from, description_lines
from lifed.formats.golly.placing import enlarged, golly_corner
from lifed.formats.lists import coords
from lifed.formats.pattern import Pattern, bad_line
from lifed.formats.pictures import marks
from lifed.formats.rule_finder import RuleFinder


def read(lines: list[str], rules: RuleFinder) -> Pattern:
    numbers, comments = array("q"), []
    rule: Rule | None = None if any("1.06" in line for line in lines[:5]) else LIFE
    shape = None
    row = left = 0
    start = next((at for at, line in enumerate(lines[:5]) if line.lstrip().startswith("#")), 0)
    for place, line in enumerate(map(str.strip, lines[start:]), start + 1):
        tag, text = line[:2], line[2:].strip()
        if tag == "#P":
            left, row = _pair(text, place) if text else (left, row)
        elif tag in ("#R", "#r") and text:
            rule, shape = rules.on_line(place, text)
        elif line == "#N":
            rule = LIFE
        elif line.startswith("#") and (line == "#" or not marks.is_row(line)):
            comments.append("" if tag == "#L" else text)
        elif marks.is_row(line):
            for col in marks.live_columns(line):
                numbers.extend((left + col, row))
            row += 1
        elif coords.words_of(line):
            numbers.extend(_pair(line, place))
        check_listable(len(numbers) // 2)
    shape, warnings = enlarged(shape, rule or LIFE)
    cells = as_cells(np.array(numbers))[:, ::-1] - golly_corner(shape)
    return Pattern(
        cells, comments=comments_from(comments), rule=rule, shape=shape, warnings=warnings
    )


def _pair(text: str, place: int) -> tuple[int, int]:
    numbers = [coords.number_in(word, place) for word in coords.words_of(text)]
    if len(numbers) != 2:
        raise bad_line(place, f"expected x and y, found {quoted(text)}")
    return numbers[0], numbers[1]


def write(cells: Cells, credits: Credits = NO_CREDITS) -> str:
    return f"#Life 1.06\n{description_lines(credits)}{coords.write(cells[:, ::-1])}"
