"""Telling formats apart by content."""

from itertools import islice

from lifed.formats import coords, picture
from lifed.formats.decoding import lines_of
from lifed.formats.pattern import Pattern
from lifed.protocol.errors import LifeError
from lifed.protocol.text import quoted


def read_pattern(content: str | bytes, format_name: str | None = None) -> Pattern:
    lines = lines_of(content)
    match format_name or _detect(lines):
        case "coords":
            return coords.read(lines)
        case "lab":
            return picture.read(lines)
        case unknown:
            raise LifeError("unsupported", f"unknown format {quoted(unknown)}: try coords, lab")


def _detect(lines: list[str]) -> str:
    start = list(islice(filter(str.strip, lines), 20))
    rows = sum(picture.is_row(line) and bool(line.strip("# ")) for line in start)
    return "lab" if rows and rows >= sum(map(coords.is_numbers, start)) else "coords"
