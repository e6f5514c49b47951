"""RLE's runs, such as `bo$2bo$3o`, to cells and back. Whole arrays at a time: files are large."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_COORDINATE
from lifed.base.text import quoted
from lifed.engine.cells import Bitmap, Cells, check_listable, claim_cells, from_columns
from lifed.formats.pattern import bad_line

_DEAD, _LIVE = "b.", "oApqrstuvwxy"
_MARKED_DEAD, _MARKED_LIVE = "BDFHJLNPRTVX", "CEGIKMOQSUW"  # LifeHistory: odd states live
_BLANKS = " \t\n\f\v"
_MOST_DIGITS = 16
_COPIES_AT_THE_PEAK = 6  # of the text, from its parts to the message that carries it
CHARACTERS_A_CELL = 3  # so many take about as much memory to decode as a cell does
_LINE = re.compile(rb".{0,69}[bo$!]")


def decode(data: str, first_line: int, marked: bool) -> Cells:
    if not marked and not re.search("[a-z.AC-NP-Z]", data):
        data = data.lower()  # typed in capitals
    dead, live = (_DEAD + _MARKED_DEAD, _LIVE + _MARKED_LIVE) if marked else (_DEAD, _LIVE)
    data = data.replace("\N{NO-BREAK SPACE}", " ")
    text = data.encode("ascii", "replace").translate(None, _BLANKS.encode())
    known = f"0123456789${dead}{live}"
    if text.translate(None, known.encode()) or (b"A" in text and re.search(rb"[p-y]A", text)):
        raise _complaint(
            data, first_line, f"[^{known}{_BLANKS}]|[p-y]\\s*A", "is not a two-state cell"
        )
    if text[-1:].isdigit():
        text = text.rstrip(b"0123456789")
    claim_cells(len(text) // CHARACTERS_A_CELL)
    chars = np.frombuffer(text, np.uint8)
    is_symbol = (chars < ord("0")) | (chars > ord("9"))
    ends = np.flatnonzero(is_symbol)
    counts = _counts(chars, is_symbol, ends)
    if counts is None or counts.sum(dtype=float) > 4 * MAX_COORDINATE:
        raise LifeError("too_big", "the runs reach past the coordinate limit of 2^52")
    symbols = chars[ends]
    is_live = np.zeros(256, np.bool_)
    is_live[list(live.encode())] = True
    return _cells(counts, np.flatnonzero(is_live[symbols]), np.flatnonzero(symbols == ord("$")))


def _complaint(data: str, first_line: int, culprit: str, cause: str) -> LifeError:
    match = re.search(culprit, data)
    assert match
    return bad_line(first_line + data.count("\n", 0, match.start()), f"{quoted(match[0])} {cause}")


def _counts(chars: NDArray[np.uint8], is_symbol: Bitmap, ends: Cells) -> Cells | None:
    """The number before each symbol. Nearly all have one digit or none, so those come first."""
    # The text ends in a symbol, so looking back from its start finds no digit.
    before = np.roll(chars, 1)[ends] - ord("0")
    counts = np.where(before < 10, before, 1).astype(np.int64)
    longer = np.flatnonzero((~np.roll(is_symbol, 1) & ~np.roll(is_symbol, 2))[ends])
    for place in range(1, _MOST_DIGITS):
        counts[longer] += (chars[ends[longer] - 1 - place] - ord("0")).astype(np.int64) * 10**place
        longer = longer[~is_symbol[ends[longer] - 2 - place]]
    return None if len(longer) else counts


def _cells(counts: Cells, live: Cells, breaks: Cells) -> Cells:
    """`live` and `breaks` say which of the runs are live cells, and which are new rows."""
    lengths = counts[live]
    check_listable(int(lengths.sum()))
    reached = np.cumsum(counts)
    line = np.repeat(
        np.arange(len(breaks) + 1),
        np.diff(np.searchsorted(live, breaks), prepend=0, append=len(live)),
    )
    rows = np.append(0, np.cumsum(counts[breaks]))[line]
    ends = reached[live] - np.append(0, reached[breaks])[line]
    cols = np.repeat(ends - np.cumsum(lengths), lengths)
    cols += np.arange(len(cols))
    return from_columns(np.repeat(rows, lengths), cols)


def encode(pieces: Iterable[Cells]) -> str:
    """Cells from the origin, in reading order, in pieces of whole rows that are not empty.

    Lines break between runs, at 70 characters.
    """
    parts: list[bytes] = []
    open_line, row, size = b"", 0, 0
    for cells in pieces:
        *lines, open_line = _LINE.findall(open_line + _runs(cells, row))
        parts.append(b"\n".join([*lines, b""]))
        row, size = int(cells[-1, 0]), size + len(parts[-1])
        current_budget().claim("runs", size * _COPIES_AT_THE_PEAK)
    parts.append(b"\n".join([*_LINE.findall(open_line + b"!"), b""]))
    return b"".join(parts).decode()


def _runs(cells: Cells, last_row: int) -> bytes:
    rows, cols = cells.T
    down = np.diff(rows, prepend=last_row)
    gaps = np.where(down, cols, np.diff(cols, prepend=-1) - 1)
    starts = np.flatnonzero(down | gaps | (np.arange(len(cells)) == 0))
    counts = np.column_stack((down[starts], gaps[starts], np.diff(starts, append=len(cells))))
    present = np.flatnonzero(counts)
    return _spelled(counts.reshape(-1)[present], np.frombuffer(b"$bo", np.uint8)[present % 3])


def _spelled(counts: Cells, symbols: NDArray[np.uint8]) -> bytes:
    longer = np.flatnonzero(counts > 1)
    widths = np.ones(len(counts), np.int64)
    widths[longer] += np.searchsorted(10 ** np.arange(_MOST_DIGITS + 1), counts[longer], "right")
    ends = np.cumsum(widths) - 1
    chars = np.empty(widths.sum(), np.uint8)
    chars[ends] = symbols
    places, rest = ends[longer] - 1, counts[longer]
    while len(rest):
        rest, digit = np.divmod(rest, 10)
        chars[places] = digit + ord("0")
        places, rest = places[rest > 0] - 1, rest[rest > 0]
    return chars.tobytes()
