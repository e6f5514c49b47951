"""Finding the patterns in a post or a message, among its prose, quotations and code."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lifed.base.budget import LINES_AT_ONCE, while_wanted
from lifed.formats import apgcode

_LONGEST_PROSE = 2**17  # between two patterns. A search holds up every other thread
_FENCE = re.compile(r"^[ \t]*+```\w*+[ \t]*+$|```|\[/?code\b[^\]\n]{0,40}\]", re.I | re.M)
_SIZE = r"x[ \t]*+=[ \t]*+[0-9]++[ \t,;]*+y[ \t]*+="
_START = re.compile(
    r"(?P<comment>^[ \t]*+(?:[#!]|//).*+|\[\[[^\]]{0,9999}+\]\])"
    r"|(?P<rule>^[ \t]*+@RULE\b)"
    rf"|(?P<header>^[ \t]*+{_SIZE}|(?<![^\s\]`]){_SIZE}(?=.{{0,999}}(?:[$!]|\n[\w.]*+[$!])))"
    r"|(?P<bare>(?<![^\s`])(?=[0-9b$]{0,99}o)[0-9bo]*+\$[0-9bo$]*+(?:\n[0-9bo$]++)*+(?P<end>!)?)"
    rf"|(?P<code>(?<![\w-]){apgcode.WITH_RULE.pattern})",
    re.M,
)
# Beginning with a set of characters, it passes over a long RLE three times as fast.
_END = re.compile(rf"[\n!](?:(?<=!)|[ \t]*+(?:(?P<comment>#.*+)|{_SIZE}))")


class Part(NamedTuple):
    """A stretch of a text."""

    line: int  # how many lines come before it
    text: str
    kind: str  # prose or block; or, once it is known to be one, rle, apgcode or rule

    def between(self, start: int, end: int, kind: str) -> "Part":
        return Part(self.line + self.text.count("\n", 0, start), self.text[start:end], kind)


def blocks_in(lines: list[str]) -> Iterator[Part]:
    """The text, cut where code or a quotation begins or ends, and without their marks."""
    line = 0
    for is_quoted, group in groupby(
        while_wanted(lines, LINES_AT_ONCE), lambda each: each.lstrip().startswith(">")
    ):
        run = (each.lstrip("> \t") if is_quoted else each for each in group)
        text, start, is_code = "\n".join(run), 0, False
        has_fences = "```" in text or "[/" in text
        for fence in _FENCE.finditer(text) if has_fences else ():
            before = text[max(start, fence.start() - 500) : fence.start()].rpartition("\n")[2]
            if is_code or not before.startswith(("#", "!")):
                yield Part(line, text[start : fence.start()], _kind(is_code or is_quoted))
                line += text.count("\n", start, fence.start())
                start, is_code = fence.end(), not is_code and not fence[0].startswith("[/")
        yield Part(line, text[start:], _kind(is_code or is_quoted))
        line += text.count("\n", start) + 1


def _kind(is_set_apart: bool) -> str:
    return "block" if is_set_apart else "prose"


def parts_of(block: Part) -> Iterator[Part]:
    """Each RLE with the comments around it, each apgcode, and the rule files that end the text."""
    if block.text.lstrip()[:1] == "#" and "\n" not in block.text.strip():  # its breaks were lost
        block = block._replace(text=re.sub(rf" (?=#[CNO] |{_SIZE})", "\n", block.text))
    text, place = block.text, 0
    top = bottom = None  # of the last RLE, whose comments may go on below its `!`
    end, may_hold_any = len(text), any(mark in text for mark in "=$_@")
    while may_hold_any and (found := _START.search(text, place, place + _LONGEST_PROSE)):
        place = found.end()
        if found["rule"]:
            end = found.start()
            break
        if found["code"]:
            yield block.between(*found.span(), "apgcode")
        elif found["header"] or found["end"]:
            start = _top_of(text, bottom, found)
            if top is not None:
                yield block.between(top, start, "rle")
            top, bottom = start, _bottom_of(text, place) if found["header"] else place
            place = bottom
    if top is not None:
        yield block.between(top, end, "rle")
    if end < len(text):
        yield block.between(end, len(text), "rule")


def _top_of(text: str, floor: int | None, found: re.Match[str]) -> int:
    """Where a pattern begins, given where the cells of any before it end."""
    *above, beside = text[floor or 0 : found.start()].split("\n")
    if beside.strip():
        return found.start()
    if floor is None and found["header"]:
        return 0
    top = found.start() - len(beside)
    for line in reversed(above):
        is_earlier_script = floor is not None and line.rstrip().endswith("]]")
        if is_earlier_script or not (line.startswith("#") or (floor is None and not line.strip())):
            break
        top -= len(line) + 1
    return top


def _bottom_of(text: str, header: int) -> int:
    ends = (each for each in _END.finditer(text, header) if not each["comment"])
    return next((each.start() + 1 for each in ends), len(text))
