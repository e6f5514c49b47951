"""Lists with named columns beside the row and the column, as a spreadsheet saves them."""

import csv
from dataclasses import replace

from lifed.base.budget import LINES_AT_ONCE, while_wanted
from lifed.base.text import quoted
from lifed.formats.lists import coords
from lifed.formats.pattern import Pattern, bad_line
from lifed.formats.pictures import marks

_STATE_NAMES = frozenset({"alive", "is_alive", "live", "state", "status", "value", "on"})
_LIVE = frozenset({"1", "1.0", "true", "yes", "alive", "live", "on", "x"})
_DEAD = frozenset({"0", "0.0", "false", "no", "dead", "off", "."})
_LINES_LOOKED_AT = 20


def header_in(lines: list[str]) -> int | None:
    """Where the line is that names a row, a column and more, above lines that are as wide."""
    start = lines[:_LINES_LOOKED_AT]
    for at, line in enumerate(start):
        if coords.is_numbers(line) or marks.is_row(line):
            return None
        if marks.is_comment(line):
            continue
        separator = _separator(line)
        names = _fields(line, separator)
        if len(names) > 2 and coords.row_and_column(names):
            below = (row.partition("#")[0] for row in start[at + 1 :] if coords.words_of(row))
            if any(len(_fields(row, separator)) >= len(names) for row in below):
                return at
    return None


def read(lines: list[str], header: int) -> Pattern:
    """Each line is cut down to its pair, so that the reader of lists can still name it."""
    separator = _separator(lines[header])
    names = _fields(lines[header], separator)
    columns = coords.row_and_column(names)
    assert columns
    state = next((at for at, name in enumerate(names) if name.lower() in _STATE_NAMES), None)
    pairs = [*lines[:header], "row col"]
    filled: set[int] = set()
    for place, line in enumerate(while_wanted(lines[header + 1 :], LINES_AT_ONCE), header + 2):
        if not coords.words_of(line):
            pairs.append(line)
            continue
        fields = _fields(line, separator)
        fields += [""] * (len(names) - len(fields))
        filled.update(at for at, field in enumerate(fields) if field)
        pair = [coords.number_in(fields[column], place) for column in columns]
        is_live = state is None or _is_live(fields[state], place)
        pairs.append(f"{pair[0]} {pair[1]}" if is_live else "")
    pattern = coords.read(pairs)
    unused = sorted(filled - {*columns, state})
    if not unused:
        return pattern
    labels = [names[at] if at < len(names) and names[at] else f"column {at + 1}" for at in unused]
    warning = f"line {header + 1}: what is under {quoted(', '.join(labels))} was left out"
    return replace(pattern, warnings=(*pattern.warnings, warning))


def _separator(header: str) -> str:
    return next((char for char in "\t;,|" if char in header), " ")


def _fields(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    try:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a field is longer than the csv module takes
        fields = line.split(separator)
    return [field.strip() for field in fields]


def _is_live(state: str, place: int) -> bool:
    if state.lower() not in _LIVE | _DEAD:
        raise bad_line(place, f"{quoted(state)} is not a state: use 1 for live, 0 for dead")
    return state.lower() in _LIVE
