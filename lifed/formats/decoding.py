"""From a file's bytes to its lines, however it was saved."""

import codecs
import re

from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_LINES

# What the readers hold at their peak, beside the cells.
_BYTES_A_CHARACTER = 6
_BYTES_A_LINE = 64

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def lines_of(content: str | bytes) -> list[str]:
    current_budget().claim("text", len(content) * _BYTES_A_CHARACTER)
    text = content if isinstance(content, str) else _decode(content)
    text = text.lstrip("\ufeff").rstrip("\x1a")  # a byte order mark; DOS's end of file
    if "\0" in text:
        raise LifeError("bad_pattern", "this is not a text file, so it holds no pattern")
    if "\r" in text:
        text = re.sub(r"\r{1,2}\n|\r", "\n", text)
    breaks = text.count("\n")
    if breaks > MAX_LINES:
        raise LifeError("too_big", f"the file is over the limit of {MAX_LINES:,} lines")
    current_budget().claim("lines", breaks * _BYTES_A_LINE)
    return text.split("\n")


def bytes_to_read(text: str) -> int:
    """What `lines_of` claims for this text."""
    return len(text) * _BYTES_A_CHARACTER + text.count("\n") * _BYTES_A_LINE


def _decode(data: bytes) -> str:
    try:
        return data.decode(_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    start = data[:256]
    if start[1::2].count(0) * 3 > len(start):
        return "utf-16-le"
    if start[::2].count(0) * 3 > len(start):
        return "utf-16-be"
    return "utf-8"
