"""Lists of row and column numbers, as people and spreadsheets save them."""

import re
from array import array
from fractions import Fraction

import numpy as np

from lifed.base.budget import LINES_AT_ONCE, check_wanted, while_wanted
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_COORDINATE
from lifed.base.text import counted, quoted
from lifed.engine.cells import Cells, check_listable
from lifed.formats.credits import comments_from
from lifed.formats.lists import list_headers
from lifed.formats.pattern import Pattern, bad_line

_SEPARATORS = str.maketrans(dict.fromkeys(",;|()[]{}\"'", " ") | {"\N{MINUS SIGN}": "-"})
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}(\.[0-9]{0,20})?([eE][-+]?[0-9]{1,2})?")
# A spreadsheet's error, such as #VALUE!, is no comment.
_COMMENT = re.compile(r"(#(?![A-Z/0]+[!?]|N/A)|//|```).*")
_NAME = re.compile(r"#+\s*name\s*:\s*(.*\S)", re.IGNORECASE)
_ROW_WORDS = frozenset({"r", "row", "rows", "y", "i"})
_COLUMN_WORDS = frozenset({"c", "col", "cols", "column", "columns", "x", "j"})
_MOST_TITLES = 3


def words_of(line: str) -> list[str]:
    """A line without its separators and its comment."""
    return _COMMENT.sub("", line).translate(_SEPARATORS).split()


def is_numbers(line: str) -> bool:
    words = words_of(line)
    return bool(words) and all(_NUMBER.fullmatch(word) for word in words)


def number_in(word: str, line: int) -> int:
    match = _NUMBER.fullmatch(word)
    is_plain = match is not None and match.lastindex is None  # no point, and no exponent
    if not match or not (is_plain or Fraction(word).denominator == 1):
        raise bad_line(line, f"{quoted(word)} is not a whole number")
    number = int(word) if is_plain else int(Fraction(word))
    if abs(number) > MAX_COORDINATE:
        raise bad_line(line, f"{number} is beyond the coordinate limit of 2^52")
    return number


def read(lines: list[str]) -> Pattern:
    numbers, places = array("q"), array("q")
    titles: list[tuple[int, list[str]]] = []
    header = None
    for place, line in enumerate(while_wanted(lines, LINES_AT_ONCE), 1):
        words = words_of(line)
        if not words:
            continue
        if not (numbers or header) and (header := _header(words)):
            continue
        if header and len(words) != 2:
            raise bad_line(place, f"expected a row and a column, found {quoted(line.strip())}")
        if not (numbers or header) and len(titles) < _MOST_TITLES and is_title(words):
            titles.append((place, words))
        else:
            numbers.extend([number_in(word, place) for word in words])
            places.extend([place] * len(words))
    if titles and not numbers:
        raise bad_line(titles[0][0], f"{quoted(titles[0][1][0])} is not a whole number")
    if not (numbers or header) and any(line.strip() and not _NAME.match(line) for line in lines):
        raise LifeError("bad_pattern", "there are comments, but no cells")
    check_listable(len(numbers) // 2)
    above, cells, cell_lines = _paired(np.array(numbers, np.int64), np.array(places, np.int64))
    check_wanted()
    comments = [line.strip() for line in lines[:100] if line.lstrip().startswith("#")]
    warnings = [f"line {place} was read as a title" for place, _ in titles]
    if not header:
        warnings += list_headers.doubts(above, cells, cell_lines, lines)
    return Pattern(
        cells[:, ::-1] if header == "column first" else cells,
        name=next((match[1] for match in map(_NAME.match, comments) if match), None),
        comments=comments_from(line.lstrip("# ") for line in comments if not _NAME.match(line)),
        anchored=True,
        lines=cell_lines,
        warnings=tuple(warnings if numbers else ["the file lists no cells"]),
    )


def _header(words: list[str]) -> str | None:
    columns = row_and_column(words) if len(words) == 2 else None
    if not columns:
        return None
    return "row first" if columns == (0, 1) else "column first"


def row_and_column(names: list[str]) -> tuple[int, int] | None:
    """Which of the names stands for the row, and which for the column, if just one does each."""
    rows = [at for at, name in enumerate(names) if name.lower() in _ROW_WORDS]
    cols = [at for at, name in enumerate(names) if name.lower() in _COLUMN_WORDS]
    return (rows[0], cols[0]) if len(rows) == len(cols) == 1 else None


def is_title(words: list[str]) -> bool:
    """Words, and nothing that could be a mistyped pair."""
    if not words or not words[0][0].isalpha() or (len(words) == 2 and _NUMBER.fullmatch(words[1])):
        return False
    return words[0] == "sep=" or any(re.match(r"[^\W\d]{3}", word) for word in words)


def _paired(numbers: Cells, places: Cells) -> tuple[Cells, Cells, Cells]:
    """The numbers above the pairs, the cells, and the line of each cell."""
    start = list_headers.length(numbers, np.unique(places, return_counts=True)[1])
    is_counted = len(numbers) % 2 and numbers[0] == len(numbers) // 2
    if not start and is_counted and _may_be_count(places):
        start = 1
    above, numbers, places = numbers[:start], numbers[start:], places[start:]
    check_wanted()
    lines, counts = np.unique(places, return_counts=True)
    odd = np.flatnonzero(counts % 2)
    if len(odd) and (counts > 1).any():
        if odd[0] == 0 and counts[0] == 1 and len(odd) == 1:
            cause = f"{numbers[0]} is not the count of the {len(numbers) // 2} pairs that follow"
        else:
            cause = f"expected a row and a column, found {counted(counts[odd[0]], 'number')}"
        raise bad_line(lines[odd[0]], cause)
    if len(numbers) % 2:
        raise bad_line(places[-1], f"row {numbers[-1]} has no column")
    return above, numbers.reshape(-1, 2), places[::2]


def _may_be_count(places: Cells) -> bool:
    """The first number is alone on its line, or the whole list is one long line."""
    return (
        len(places) == 1 or places[0] != places[1] or (len(places) > 3 and places[0] == places[-1])
    )


def write(cells: Cells) -> str:
    return "".join(
        "".join([f"{row} {col}\n" for row, col in cells[start : start + 1024].tolist()])
        for start in while_wanted(range(0, len(cells), 1024))
    )
