"""Telling formats apart by content."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import dropwhile, islice
from types import MappingProxyType
from typing import NamedTuple

from lifed.base.budget import MemoryBusy
from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.base.text import counted, quoted
from lifed.engine.rules.book import RuleBook
from lifed.formats import apgcode, archives, posts
from lifed.formats.credits import discoverer_among, name_among, one_line
from lifed.formats.decoding import lines_of
from lifed.formats.golly import life, macrocell, mcell, rle
from lifed.formats.lists import coords, json_lists, table
from lifed.formats.pattern import Pattern
from lifed.formats.pictures import digits, levels, marks, pbm, picture, sizes
from lifed.formats.rule_finder import (
    NO_RULE_FILES,
    RuleFinder,
    RuleText,
    rule_name_in,
    rule_texts_in,
)
from lifed.formats.stated_rules import with_stated_rule
from lifed.protocol.messages import Choice


def _read_list(lines: list[str], rules: RuleFinder) -> Pattern:
    header = table.header_in(lines)
    pattern = coords.read(lines) if header is None else table.read(lines, header)
    return with_stated_rule(pattern, lines, rules)


def _read_json(lines: list[str], rules: RuleFinder, as_rows: bool = False) -> Pattern:
    return with_stated_rule(json_lists.read(lines, rules, as_rows), lines, rules)


def _read_picture(lines: list[str], rules: RuleFinder) -> Pattern:
    if json_lists.is_json(lines):
        return _read_json(lines, rules, as_rows=True)
    found = levels.found_in(lines)
    if not found:
        return with_stated_rule(picture.read(lines), lines, rules)
    pattern = with_stated_rule(picture.read(levels.as_bits(lines, found)), lines, rules)
    return replace(pattern, warnings=(found.warning, *pattern.warnings))


_READERS: MappingProxyType[str, Callable[[list[str], RuleFinder], Pattern]] = MappingProxyType(
    {
        "coords": _read_list,
        "lab": _read_picture,
        "cells": _read_picture,
        "rle": rle.read,
        "life105": life.read,
        "life106": life.read,
        "macrocell": macrocell.read,
        "mcell": mcell.read,
        "apgcode": apgcode.read,
        "json": _read_json,
        "pbm": lambda lines, _: pbm.read(lines),
    }
)
_LIKE_RUNS = re.compile(r"[0-9]*+[bo.A-X][^\s$]*+\$|[bo]*+(?:[0-9]++[bo]++)++!")
_LIKE_A_ROW = re.compile(r"[^\s.]{0,99}+\.[.OX*]{2}[^\s]*+$")
_LINES_LOOKED_AT = 20
_MOST_NAMES_LISTED = 20
_MOST_PARTS = 200  # of a text: its patterns, and its stretches of code, quotation and prose


class Wanted(NamedTuple):
    """Which of a text's patterns to read, from 1, and whether to describe them all."""

    number: int | None = None
    with_choices: bool = False


THE_FIRST = Wanted()


def read_pattern(
    content: str | bytes,
    format_name: str | None = None,
    rules: RuleBook = NO_RULE_FILES,
    encoding: str | None = None,
    rule_files: Sequence[bytes] = (),
    wanted: Wanted = THE_FIRST,
) -> Pattern:
    if format_name and format_name not in _READERS:
        raise LifeError(
            "unsupported", f"unknown format {quoted(format_name)}: try {', '.join(_READERS)}"
        )
    finder = RuleFinder(rules)
    finder.carry(map(_rule_beside, rule_files))
    if isinstance(content, bytes):
        content = archives.inflated(content)
    if isinstance(content, bytes) and archives.is_zip(content):
        pattern = _read_zip(archives.files_in(content), format_name, finder, encoding, wanted)
    else:
        pattern = _read_file(content, format_name, finder, encoding, wanted)
    return replace(
        pattern,
        name=one_line(pattern.name or name_among(pattern.comments)),
        discoverer=one_line(pattern.discoverer or discoverer_among(pattern.comments)),
        warnings=pattern.warnings + finder.warnings(pattern.rule),
    )


def _read_file(
    content: str | bytes,
    format_name: str | None,
    rules: RuleFinder,
    encoding: str | None,
    wanted: Wanted,
) -> Pattern:
    if isinstance(content, bytes) and format_name in (None, "pbm") and pbm.is_raw(content):
        return pbm.read_bytes(content)
    lines = lines_of(content, encoding)
    if rule_name_in(next(filter(str.strip, lines), "")) is not None:
        raise LifeError("bad_pattern", "this is a rule file, not a pattern")
    parts = _patterns_among(lines, rules) if format_name in (None, "rle", "apgcode") else []
    count, number = len(parts) or 1, wanted.number or 1
    if number > count:
        raise LifeError("not_found", f"the text holds only {counted(count, 'pattern')}")
    if parts:
        line, text, kind = parts[number - 1]
        lines[:] = [""] * line  # so that the file's lines are not held twice
        lines += text.split("\n")
        format_name = format_name or kind
    pattern = _read_lines(lines, format_name, rules)
    if count > 1 and not wanted.number:
        warning = f"the text holds {count} patterns, and all but the first were left out"
        pattern = replace(pattern, warnings=(*pattern.warnings, warning))
    if count > 1 and wanted.with_choices:
        pattern = replace(pattern, choices=tuple(_choice(part, rules) for part in parts))
    return pattern


def _patterns_among(lines: list[str], rules: RuleFinder) -> list[posts.Part]:
    """The patterns in a post, or none if the text is better read whole. It carries any rules."""
    detected = _detect(lines)
    if detected in ("macrocell", "mcell", "life105") and lines[0].startswith(("#", "[M2]")):
        return []
    found: list[posts.Part] = []
    mentioned: list[posts.Part] = []  # apgcodes, which beside a pattern are only its name
    for block in _limited(posts.blocks_in(lines)):
        parts = _limited(posts.parts_of(block))
        if not parts and block.kind == "prose":
            continue
        for part in parts:
            if part.kind == "rule":
                rules.carry(rule_texts_in(part.text.split("\n"), part.line + 1))
        is_read_whole = all(part.kind == "apgcode" for part in parts)
        kind = _detect(block.text.split("\n")) if is_read_whole and block.text.strip() else None
        if kind in (None, "apgcode"):
            found += [part for part in parts if part.kind == "rle"]
            mentioned += [part for part in parts if part.kind == "apgcode"]
        elif block.kind == "block":
            found.append(block._replace(kind=""))
        _limited(found), _limited(mentioned)
    is_one_code = len(mentioned) == 1 and detected == "apgcode"  # which may be wrapped
    return found or ([] if is_one_code else mentioned)


def _limited(parts: Iterable[posts.Part]) -> list[posts.Part]:
    listed = list(islice(parts, _MOST_PARTS + 1))
    if len(listed) > _MOST_PARTS:
        raise LifeError("too_big", f"a text may hold up to {_MOST_PARTS} patterns and quotations")
    return listed


def _choice(part: posts.Part, rules: RuleFinder) -> Choice:
    try:
        pattern = _read_lines(part.text.split("\n"), part.kind, rules)
        size = pattern.bounds or Region(0, 0, 0, 0)
        population = pattern.tree.population if pattern.tree else len(pattern.cells)
    except MemoryBusy:
        raise
    except LifeError as error:
        return Choice(one_line(re.sub("^line [0-9]+: ", "", error.message)), 0, 0, 0)
    name = one_line(pattern.name or name_among(pattern.comments))
    return Choice(name, size.rows, size.cols, population)


def _read_lines(lines: list[str], format_name: str | None, rules: RuleFinder) -> Pattern:
    if format_name:
        return _READERS[format_name](lines, rules)
    detected = _detect(lines)
    pattern = _READERS[detected](lines, rules) if detected else _read_unknown(lines, rules)
    doubts = digits.doubts(lines) if detected == "cells" else ()
    return replace(pattern, warnings=(*doubts, *pattern.warnings))


def _read_unknown(lines: list[str], rules: RuleFinder) -> Pattern:
    """A list can look like nearly anything. If it is none, the nearest reader says why."""
    try:
        return _read_list(lines, rules)
    except LifeError as error:
        if error.code != "bad_pattern":
            raise
        content = [line for line in map(str.strip, lines) if line and not _is_comment(line)]
        if any(map(rle.HEADER.match, content)) or any(map(_LIKE_RUNS.match, content)):
            return rle.read(lines, rules)
        if any(map(_LIKE_A_ROW.match, content)):
            return _read_picture(lines, rules)
        if content and "://" in content[0]:
            raise LifeError("bad_pattern", "lifed fetches no address: paste the pattern") from None
        raise


def _read_zip(
    files: list[tuple[str, bytes]],
    format_name: str | None,
    rules: RuleFinder,
    encoding: str | None,
    wanted: Wanted,
) -> Pattern:
    """The one pattern among a zip's files, which may be under one of its rule files.

    Others, such as a README, are named in a warning.
    """
    rule_files = {name: text for name, content in files if (text := _rule_file(name, content))}
    rules.carry(rule_files.values())
    others = [(name, content) for name, content in files if name not in rule_files] or files
    found: list[tuple[str, Pattern | LifeError]] = []
    for name, content in others:
        try:
            if content.strip() or len(others) == 1:
                found.append((name, _read_file(content, format_name, rules, encoding, wanted)))
        except MemoryBusy:
            raise
        except LifeError as error:
            # Any other code means that it is a pattern, though not one that can be read.
            if len(others) == 1 or error.code != "bad_pattern":
                found.append((name, error))
        if len(found) > 1:
            break
    if len(found) != 1:
        raise _no_single_pattern(files)
    [(name, pattern)] = found
    if isinstance(pattern, LifeError):
        raise LifeError(pattern.reason, f"{quoted(name)} in the zip: {pattern}")
    if len(others) == 1:
        return pattern
    warning = f"only {quoted(name)} could be read as a pattern; {_contents(files)}"
    return replace(pattern, warnings=(warning, *pattern.warnings))


def _rule_file(name: str, content: bytes) -> RuleText | None:
    if not name.lower().endswith(".rule"):
        return None
    text = "\n".join(lines_of(content))
    rule_name = rule_name_in(text)
    return RuleText(rule_name, text, f"{quoted(name)} in the zip") if rule_name else None


def _rule_beside(content: bytes) -> RuleText:
    text = "\n".join(lines_of(archives.inflated(content)))
    if name := rule_name_in(text):
        return RuleText(name, text, f"the rule file {quoted(name)}")
    raise LifeError("bad_rule", "a rule file begins with @RULE and its name")


def _no_single_pattern(files: list[tuple[str, bytes]]) -> LifeError:
    return LifeError("bad_pattern", f"{_contents(files)}; unpack it, and choose one pattern")


def _contents(files: list[tuple[str, bytes]]) -> str:
    names = [quoted(name, 80) for name, _ in files[:_MOST_NAMES_LISTED]]
    if len(files) > len(names):
        names.append("...")
    listed = f": {', '.join(names)}" if names else ""
    return f"the zip holds {counted(len(files), 'file')}{listed}"


def _detect(lines: list[str]) -> str | None:
    start = list(islice(filter(None, map(str.strip, lines)), _LINES_LOOKED_AT))
    body = (line for line in map(str.strip, lines) if line and not _is_comment(line))
    content = list(islice(body, _LINES_LOOKED_AT))
    if any(line.startswith("[M2]") for line in start[:5]):
        return "macrocell"
    if any(line.startswith("#MCell") for line in start[:5]):
        return "mcell"
    if any(map(rle.HEADER.match, content[:5])) or _is_bare_rle(content):
        return "rle"
    if any(line.lower().startswith("#life 1.0") for line in start[:5]):
        return "life105"
    if content and apgcode.CODE.fullmatch(content[0]):
        return "apgcode"
    if pbm.is_plain(content):
        return "pbm"
    if json_lists.is_json(lines):
        return "json"
    if table.header_in(lines) is not None:
        return "coords"
    rows = sum(map(marks.is_row, content))
    if rows and any(re.match(r"#P\b", line) for line in lines):
        return "life105"
    if rows and rows >= sum(map(coords.is_numbers, content)):
        return "cells"
    if _is_short_picture(start) or levels.is_picture(lines):
        return "cells"
    if digits.is_picture(lines) or (start and not content and _is_drawing(start)):
        return "cells"
    return "coords" if any(map(coords.is_numbers, content)) else None


def _is_comment(line: str) -> bool:
    """Also a row that is all `#`: that alone does not make a picture."""
    return marks.is_comment(line) or (line.startswith("#") and "." not in line)


def _is_short_picture(start: list[str]) -> bool:
    """Rows under a size, which are fewer than its lines or look like comments."""
    drawn = [line for line in start if marks.cells_of(line) and not marks.is_comment(line)]
    rows = list(dropwhile(lambda line: not marks.is_row(line), drawn))
    if len(drawn) - len(rows) > sizes.MOST_LINES or not all(map(marks.is_row, rows)):
        return False
    return len(rows) > 1 or any(row.strip("#") for row in rows)  # one line of # is a banner


def _is_drawing(comments: list[str]) -> bool:
    return comments[0].startswith("!") or all(map(marks.is_row, comments))


def _is_bare_rle(content: list[str]) -> bool:
    data, end, _ = "".join(content).partition("!")
    has_runs = "$" in data or re.search("[0-9][bo]", data) or (end and len(content) == 1)
    return bool(has_runs and "o" in data and re.fullmatch(r"[0-9bo$\s]*", data))
