"""Telling formats apart by content."""

import re
from itertools import islice
from types import MappingProxyType

from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.formats import apgcode, coords, life, macrocell, picture, rle
from lifed.formats.decoding import lines_of
from lifed.formats.pattern import Pattern

_READERS = MappingProxyType(
    {
        "coords": coords.read,
        "lab": picture.read,
        "cells": picture.read,
        "rle": rle.read,
        "life105": life.read,
        "life106": life.read,
        "macrocell": macrocell.read,
        "apgcode": apgcode.read,
    }
)
_LINES_LOOKED_AT = 20


def read_pattern(content: str | bytes, format_name: str | None = None) -> Pattern:
    if format_name and format_name not in _READERS:
        raise LifeError(
            "unsupported", f"unknown format {quoted(format_name)}: try {', '.join(_READERS)}"
        )
    lines = lines_of(content)
    return _READERS[format_name or _detect(lines)](lines)


def _detect(lines: list[str]) -> str:
    start = list(islice(filter(None, map(str.strip, lines)), _LINES_LOOKED_AT))
    body = (line for line in map(str.strip, lines) if line and not _is_comment(line))
    content = list(islice(body, _LINES_LOOKED_AT))
    if any(line.startswith("[M2]") for line in start[:5]):
        return "macrocell"
    if any(line.startswith("#MCell") for line in start[:5]):
        raise LifeError("unsupported", "this is an MCell file, which lifed does not read")
    if any(map(rle.HEADER.match, content[:5])) or _is_bare_rle(content):
        return "rle"
    if any(line.lower().startswith("#life 1.0") for line in start[:5]):
        return "life105"
    if content and apgcode.CODE.fullmatch(content[0]):
        return "apgcode"
    rows = sum(map(picture.is_row, content))
    if rows and any(re.match(r"#P\b", line) for line in lines):
        return "life105"
    if rows and rows >= sum(map(coords.is_numbers, content)):
        return "cells"
    if picture.is_binary(content) or (start and not content and _is_drawing(start)):
        return "cells"
    return "coords"


def _is_comment(line: str) -> bool:
    """Also a row that is all `#`: that alone does not make a picture."""
    return picture.is_comment(line) or (line.startswith("#") and "." not in line)


def _is_drawing(comments: list[str]) -> bool:
    return comments[0].startswith("!") or all(map(picture.is_row, comments))


def _is_bare_rle(content: list[str]) -> bool:
    data, _, _ = "".join(content).partition("!")
    has_runs = "$" in data or re.search("[0-9][bo]", data)
    return bool(has_runs and "o" in data and re.fullmatch(r"[0-9bo$\s]*", data))
