"""JSON: a list of pairs or of rows, alone or inside an object."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from lifed.base.budget import LINES_AT_ONCE, while_wanted
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_COORDINATE
from lifed.base.text import counted, quoted
from lifed.engine.cells import as_cells, check_listable
from lifed.formats.lists import coords
from lifed.formats.pattern import Pattern
from lifed.formats.pictures import marks, picture
from lifed.formats.rule_finder import RuleFinder

_OPENING = re.compile(r'\[\s*[\[{"]|\{\s*"')
_TRAILING_COMMA = re.compile(r",(?=\s*[\]}])")
_MAY_BE_ROWS = "the list was read as pairs; the format 'cells' reads it as rows of 0 and 1"


def is_json(lines: list[str]) -> bool:
    """A flat list of numbers is left to the reader of lists, as is anything that is not JSON."""
    first = next(filter(None, map(str.strip, _uncommented(lines))), "")
    if not first.startswith(("[", "{")):
        return False
    if not _OPENING.match("".join(_uncommented(lines)).lstrip()):
        return False
    try:
        document = _decoded(lines)
    except LifeError:
        return False
    is_strings = isinstance(document, list) and isinstance(document[0], str)
    return not (is_strings and coords.is_numbers(document[0]) and len(document[0]) < 3)


def read(lines: list[str], rules: RuleFinder, as_rows: bool = False) -> Pattern:
    document = _decoded(lines)
    if isinstance(document, dict):
        return _from_object(document, rules, as_rows)
    if not isinstance(document, list):
        raise LifeError("bad_pattern", "expected a JSON list of pairs or of rows")
    return _from_list(document, as_rows)


def _uncommented(lines: list[str]) -> Iterator[str]:
    return (line for line in lines if not marks.is_comment(line))


def _decoded(lines: list[str]) -> Any:
    """Comment lines and trailing commas are allowed, as in a program's source."""
    text = "\n".join(_uncommented(lines))
    try:
        return msgspec.json.decode(_TRAILING_COMMA.sub("", text))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise LifeError("bad_pattern", f"this is not valid JSON: {error}") from None


def _from_object(document: dict[str, Any], rules: RuleFinder, as_rows: bool) -> Pattern:
    lists = [key for key, value in document.items() if isinstance(value, list)]
    if "cells" not in lists and len(lists) != 1:
        raise LifeError("bad_pattern", 'expected a JSON object with a list named "cells"')
    key = "cells" if "cells" in lists else lists[0]
    pattern = _from_list(document.pop(key), as_rows)
    if isinstance(document.get("rule"), str):
        rule, shape = rules.on_line(1, document.pop("rule"))
        pattern = replace(pattern, rule=rule, shape=shape)
    if document:
        unused = f"{quoted(key)} was read as the cells, and {quoted(', '.join(document))} left out"
        pattern = replace(pattern, warnings=(*pattern.warnings, unused))
    return pattern


def _numbered(items: list[Any]) -> Iterator[tuple[int, Any]]:
    return enumerate(while_wanted(items, LINES_AT_ONCE), 1)


def _from_list(items: list[Any], as_rows: bool) -> Pattern:
    if items and all(isinstance(item, str) for item in items):
        return picture.read(items)
    if items and isinstance(items[0], dict):
        return _from_pairs([_named_pair(item, place) for place, item in _numbered(items)])
    for place, item in _numbered(items):
        if not isinstance(item, list):
            raise _bad_item(place, "expected a list, as a pair or a row")
        if len(item) != len(items[0]):
            found = counted(len(item), "value")
            raise _bad_item(place, f"it has {found}, but the first has {len(items[0])}")
    if items and (as_rows or len(items[0]) != 2 or isinstance(items[0][0], bool)):
        return picture.read([_row(item, place) for place, item in _numbered(items)])
    pattern = _from_pairs(items)
    if len(items) > 1 and np.isin(pattern.cells, (0, 1)).all():
        return replace(pattern, warnings=(_MAY_BE_ROWS,))
    return pattern


def _named_pair(item: Any, place: int) -> list[Any]:
    names = list(item) if isinstance(item, dict) else []
    columns = coords.row_and_column(names)
    if not columns or len(names) != 2:
        raise _bad_item(place, 'expected only "row" and "col", or "x" and "y"')
    return [item[names[column]] for column in columns]


def _from_pairs(pairs: list[list[Any]]) -> Pattern:
    check_listable(len(pairs))
    numbers = [_number(value, place) for place, pair in _numbered(pairs) for value in pair]
    return Pattern(as_cells(numbers), anchored=True)


def _number(value: Any, place: int) -> int:
    if type(value) is int and abs(value) <= MAX_COORDINATE:
        return value
    try:
        return coords.number_in(str(value), place)
    except LifeError as error:
        raise _bad_item(place, error.message.partition(": ")[2]) from None


def _row(values: list[Any], place: int) -> str:
    cells = []
    for value in values:
        if value in (0, 1, "0", "1"):
            cells.append("X" if int(value) else ".")
        elif isinstance(value, str) and len(value) == 1 and marks.is_row(value):
            cells.append(value)
        else:
            cause = f"it is no pair, and {quoted(str(value))} is not a cell of a row: use 0 and 1"
            raise _bad_item(place, cause)
    return "".join(cells)


def _bad_item(place: int, cause: str) -> LifeError:
    return LifeError("bad_pattern", f"item {place}: {cause}")
