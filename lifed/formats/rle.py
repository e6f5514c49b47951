"""Run-length encoding, with Golly's extensions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from lifed.base.errors import LifeError
from lifed.base.geometry import Cell, Region, Shape
from lifed.engine.cells import Cells, as_cells, bounds_of
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.formats import runs
from lifed.formats.lists.coords import number_in
from lifed.formats.pattern import (
    Pattern,
    bad_line,
    comments_from,
    generation_on_line,
    golly_corner,
    rule_on_line,
)

HEADER = re.compile(r"\s*x\s*=", re.IGNORECASE)
_SIZE = re.compile(r"\s*x\s*=\s*([0-9]{1,18})[\s,;]*y\s*=\s*([0-9]{1,18})", re.IGNORECASE)
_RULE = re.compile(r"rule\s*=\s*(.*?)[\s,;]*(?:[,;\s]\w+\s*=.*)?$", re.IGNORECASE)
_POSITION = re.compile(r"Pos\s*=\s*([^\s,]*)\s*,\s*(\S*)")
_GENERATION = re.compile(r"Gen\s*=\s*(\S*)")
_LONGEST_HEADER = 1000


@dataclass
class _Preamble:
    """Collects what the comments and the header say, above the cells."""

    name: str | None = None
    comments: list[str] = field(default_factory=list)
    rule: tuple[int, str] | None = None  # its line, and its text
    size: Cell = (0, 0)
    position: Cell | None = None
    generation: int = 0

    def take_comment(self, place: int, line: str) -> None:
        tag, text = line[1:2], line[2:].strip()
        if line.startswith("#CXRLE"):
            if match := _POSITION.search(line):
                self.position = number_in(match[2], place), number_in(match[1], place)
            if match := _GENERATION.search(line):
                self.generation = generation_on_line(place, match[1])
        elif tag == "N" and not self.name:
            self.name = text or None
        elif line[2:3].isspace() and (tag == "r" or (tag == "R" and "/" in text)):
            self.rule = self.rule or (place, text)
        elif tag not in "PR":
            self.comments.append(text if tag in "CcDON" else line[1:])

    def take_header(self, place: int, line: str) -> None:
        if not (size := _SIZE.match(line)):
            raise bad_line(place, "expected a header like x = 3, y = 3, rule = B3/S23")
        self.size = int(size[2]), int(size[1])
        if (rule := _RULE.search(" ".join(line.split()))) and rule[1]:
            self.rule = place, rule[1]


def read(lines: list[str]) -> Pattern:
    preamble, start = _preamble(lines)
    rule, shape = rule_on_line(*preamble.rule) if preamble.rule else (LIFE, None)
    marked = bool(preamble.rule and re.search("history|super", preamble.rule[1], re.IGNORECASE))
    body = "\n".join(lines[start:])
    if "#" in body:
        body = "\n".join("" if line.lstrip().startswith("#") else line for line in lines[start:])
    data, end, _ = body.partition("!")
    if not data.strip() and not end:
        raise bad_line(start, "no cells follow the header")
    cells = runs.decode(data, start + 1, marked)
    warnings = [] if end else ["there is no closing !, so the file may be cut short"]
    if marked and "F" in data:
        warnings.append("LifeHistory's walls (state 6) are read as dead cells")
    return Pattern(
        cells + _offset(preamble, shape),
        name=preamble.name,
        comments=comments_from(preamble.comments),
        rule=rule,
        shape=shape,
        generation=preamble.generation,
        warnings=tuple(warnings),
    )


def _preamble(lines: list[str]) -> tuple[_Preamble, int]:
    """What comes before the cells, and how many lines that takes."""
    preamble = _Preamble()
    header = next((at for at, line in enumerate(lines) if HEADER.match(line)), None)
    if any(map(_is_last_line_of_cells, lines[:header])):
        header = None  # that one belongs to a second pattern
    for place, whole in enumerate(lines, 1):
        line = whole.strip()[:_LONGEST_HEADER]
        if line.startswith("#"):
            preamble.take_comment(place, line)
        elif header == place - 1:
            preamble.take_header(place, line)
            return preamble, place
        elif header is None and line:
            return preamble, place - 1
        else:
            preamble.comments.append(line)
    raise LifeError("bad_pattern", "there are comments, but no cells")


def _is_last_line_of_cells(line: str) -> bool:
    return "!" in line and bool(re.match(r"[0-9bo$\s]*!", line)) and not line.startswith("!")


def _offset(preamble: _Preamble, shape: Shape | None) -> Cells:
    """Where Golly puts the first cell of the data."""
    if preamble.position:
        return as_cells(preamble.position) - (golly_corner(shape) if shape else 0)
    rows, cols = preamble.size
    if shape and 0 < rows <= shape.rows and 0 < cols <= shape.cols:
        return as_cells([-(rows // 2), -(cols // 2)]) - golly_corner(shape)
    return np.zeros((1, 2), np.int64)


def stated_size(text: str) -> Cell:
    """The rows and columns in the header of a file that `write` gave."""
    size = _SIZE.search(text)
    assert size
    return int(size[2]), int(size[1])


def rule_with_shape(rule: Rule, shape: Shape | None) -> str:
    if not shape:
        return rule.name
    return f"{rule.name}:{'T' if shape.edge == 'wrap' else 'P'}{shape.cols},{shape.rows}"


def write(cells: Cells, rule: Rule, shape: Shape | None, generation: int) -> str:
    return write_pieces([cells] if len(cells) else [], bounds_of(cells), rule, shape, generation)


def write_pieces(
    pieces: Iterable[Cells], bounds: Region | None, rule: Rule, shape: Shape | None, generation: int
) -> str:
    """Each piece holds whole rows, and `bounds` are those of them all."""
    bounds = bounds or Region(0, 0, 0, 0)
    corner = as_cells([bounds.top, bounds.left])
    [[top, left]] = corner + (golly_corner(shape) if shape else 0)
    return (
        f"#CXRLE Pos={left},{top}{f' Gen={generation}' if generation else ''}\n"
        f"x = {bounds.cols}, y = {bounds.rows}, rule = {rule_with_shape(rule, shape)}\n"
        f"{runs.encode(cells - corner for cells in pieces)}"
    )
