"""Portable bitmaps, plain (P1) and raw (P4). A black pixel, which is a 1, is a live cell."""

import re

import numpy as np

from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.base.limits import MAX_TEXT_BYTES
from lifed.base.text import counted, quoted
from lifed.engine.cells import as_cells, check_listable
from lifed.formats.pattern import Pattern

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_HEADER = re.compile(rb"\s*+P([14])%b([0-9]{1,9})%b([0-9]{1,9})(?:\s|\Z)" % (_GAP, _GAP))


def is_raw(data: bytes) -> bool:
    return data.startswith(b"P4") and bool(_HEADER.match(data))


def is_plain(first_lines: list[str]) -> bool:
    header = _HEADER.match("\n".join(first_lines).encode("ascii", "replace"))
    return header is not None and header[1] == b"1"


def read(lines: list[str]) -> Pattern:
    return read_bytes("\n".join(lines).encode("ascii", "replace"))


def read_bytes(data: bytes) -> Pattern:
    header = _HEADER.match(data)
    if not header:
        raise LifeError("bad_pattern", "expected P1 or P4, then a width and a height")
    size = Region(0, 0, int(header[3]), int(header[2]))
    if size.area > MAX_TEXT_BYTES:
        raise LifeError("too_big", f"the image is over the limit of {MAX_TEXT_BYTES:,} pixels")
    body = data[header.end() :]
    if header[1] == b"1":
        digits = re.sub(rb"#.*", b"", body).translate(None, b" \t\r\n\f\v")
        if stray := digits.translate(None, b"01"):
            raise LifeError("bad_pattern", f"{quoted(chr(stray[0]))} is not a pixel: use 0 and 1")
        _check_length(size, size.area, len(digits), "pixel")
        pixels = np.frombuffer(digits, np.uint8).reshape(size.rows, size.cols) - ord("0")
    else:
        row_bytes = (size.cols + 7) // 8
        _check_length(size, size.rows * row_bytes, len(body), "byte")
        packed = np.frombuffer(body, np.uint8).reshape(size.rows, row_bytes)
        pixels = np.unpackbits(packed, axis=1, count=size.cols)
    check_listable(int(np.count_nonzero(pixels)))
    return Pattern(as_cells(np.argwhere(pixels)), anchored=True)


def _check_length(size: Region, needed: int, found: int, unit: str) -> None:
    if not size.area:
        raise LifeError("bad_pattern", "the image has a width or a height of 0")
    if found != needed:
        raise LifeError(
            "bad_pattern",
            f"an image {size.cols:,} wide and {size.rows:,} high needs {counted(needed, unit)}, "
            f"but this has {found:,}",
        )
