"""RLE's runs, such as `bo$2bo$3o`, to cells and back. Whole arrays at a time: files are large."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.budget import check_wanted, current_budget
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_COORDINATE
from lifed.base.text import quoted
from lifed.engine.cells import (
    Bitmap,
    Cells,
    Contents,
    States,
    check_listable,
    claim_cells,
    from_columns,
)
from lifed.engine.rules.rule import Rule
from lifed.formats.pattern import bad_line, bad_state

_DEAD, _LIVE = "b.", "oApqrstuvwxy"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"  # states 1 to 24; each prefix adds 24 more
_BLANKS = " \t\n\f\v"
_MOST_DIGITS = 16
_COPIES_AT_THE_PEAK = 6  # of the text, from its parts to the message that carries it
CHARACTERS_A_CELL = 3  # so many take about as much memory to decode as a cell does
_LINE = re.compile(rb".{0,69}[bo$!.A-X]")


class Alphabet(NamedTuple):
    """How a format spells states, beside the capital letters."""

    dead: str
    live: str  # what stands for state 1 when it is alone
    prefixes: str
    renumbering: States | None = None  # for each state as it is written, the one that is meant


RLE = Alphabet(_DEAD, "opqrstuvwxy", "pqrstuvwxy")
MCELL = Alphabet(".", "", "abcdefghij")


def decode(data: str, first_line: int) -> Cells:
    """The live cells, under a rule of two states."""
    if not re.search("[a-z.AC-NP-Z]", data):
        data = data.lower()  # typed in capitals
    text = _without_blanks(data)
    known = f"0123456789${_DEAD}{_LIVE}"
    if text.translate(None, known.encode()) or (b"A" in text and re.search(rb"[p-y]A", text)):
        raise _complaint(
            data, first_line, f"[^{known}{_BLANKS}]|[p-y]\\s*A", "is not a two-state cell"
        )
    chars = _characters(text)
    counts, ends = _counted(chars)
    symbols = chars[ends]
    is_live = np.zeros(256, np.bool_)
    is_live[list(_LIVE.encode())] = True
    return _cells(counts, np.flatnonzero(is_live[symbols]), np.flatnonzero(symbols == ord("$")))


def decode_states(data: str, first_line: int, rule: Rule, alphabet: Alphabet = RLE) -> Contents:
    """The cells above state 0. A state that the rule lacks is refused."""
    text = _without_blanks(data)
    known = f"0123456789${alphabet.dead}{alphabet.live}{alphabet.prefixes}{_LETTERS}"
    if text.translate(None, known.encode()):
        raise _complaint(data, first_line, f"[^{known}{_BLANKS}]", "is not a cell")
    chars = _characters(text)
    states, is_prefix = _states_of(chars, alphabet)
    is_stray = (_values(alphabet.prefixes)[chars] > 0) & ~is_prefix & (states == 0)
    if is_stray.any():
        line = first_line + _breaks_before(data, int(is_stray.argmax()))
        raise bad_line(line, f"no letter from A to X follows {quoted(chr(chars[is_stray][0]))}")
    is_lacking = states >= rule.states
    if is_lacking.any():
        line = first_line + _breaks_before(data, int(is_lacking.argmax()))
        raise bad_state(line, int(states[is_lacking][0]), rule)
    chars, states = chars[~is_prefix], states[~is_prefix]
    counts, ends = _counted(chars)
    used = np.flatnonzero(states[ends])
    cells = _cells(counts, used, np.flatnonzero(chars[ends] == ord("$")))
    return Contents(cells, np.repeat(states[ends[used]].astype(np.uint8), counts[used]))


def _states_of(chars: NDArray[np.uint8], alphabet: Alphabet) -> tuple[NDArray[np.uint16], Bitmap]:
    """For each character, the state that ends with it, and whether it is a letter's prefix."""
    states, prefixes = _values(_LETTERS)[chars], _values(alphabet.prefixes)[chars]
    is_prefix = np.zeros(len(chars), np.bool_)
    is_prefix[:-1] = (prefixes[:-1] > 0) & (states[1:] > 0)
    states[1:] += prefixes[:-1] * is_prefix[:-1] * np.uint16(len(_LETTERS))
    states[(_values(alphabet.live)[chars] > 0) & ~is_prefix] = 1
    if alphabet.renumbering is not None:
        is_covered = states < len(alphabet.renumbering)
        states[is_covered] = alphabet.renumbering[states[is_covered]]
    return states, is_prefix


def _values(letters: str) -> NDArray[np.uint16]:
    """For each byte, its place among the letters, from 1; or 0 if it is not there."""
    values = np.zeros(256, np.uint16)
    values[list(letters.encode())] = np.arange(1, len(letters) + 1)
    return values


def _without_blanks(data: str) -> bytes:
    plain = data.replace("\N{NO-BREAK SPACE}", " ")
    return plain.encode("ascii", "replace").translate(None, _BLANKS.encode())


def _characters(text: bytes) -> NDArray[np.uint8]:
    """The text up to its last symbol. This claims the memory for decoding it."""
    claim_cells(len(text) // CHARACTERS_A_CELL)
    return np.frombuffer(text.rstrip(b"0123456789"), np.uint8)


def _counted(chars: NDArray[np.uint8]) -> tuple[Cells, Cells]:
    """Each run's length, and the place of its symbol."""
    is_symbol = (chars < ord("0")) | (chars > ord("9"))
    ends = np.flatnonzero(is_symbol)
    check_wanted()
    counts = _counts(chars, is_symbol, ends)
    if counts is None or counts.sum(dtype=float) > 4 * MAX_COORDINATE:
        raise LifeError("too_big", "the runs reach past the coordinate limit of 2^52")
    return counts, ends


def _breaks_before(data: str, place: int) -> int:
    """How many lines end before a character, whose place is counted without blanks."""
    lengths = [len(_without_blanks(line)) for line in data.split("\n")]
    return int(np.searchsorted(np.cumsum(lengths), place, "right"))


def _complaint(data: str, first_line: int, culprit: str, cause: str) -> LifeError:
    match = re.search(culprit, data.replace("\N{NO-BREAK SPACE}", " "))
    assert match
    return bad_line(first_line + data.count("\n", 0, match.start()), f"{quoted(match[0])} {cause}")


def _counts(chars: NDArray[np.uint8], is_symbol: Bitmap, ends: Cells) -> Cells | None:
    """The number before each symbol. Nearly all have one digit or none, so those come first."""
    # The text ends in a symbol, so looking back from its start finds no digit.
    before = np.roll(chars, 1)[ends] - ord("0")
    counts = np.where(before < 10, before, 1).astype(np.int64)
    longer = np.flatnonzero((~np.roll(is_symbol, 1) & ~np.roll(is_symbol, 2))[ends])
    check_wanted()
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
    check_wanted()
    rows = np.append(0, np.cumsum(counts[breaks]))[line]
    ends = reached[live] - np.append(0, reached[breaks])[line]
    check_wanted()
    cols = np.repeat(ends - np.cumsum(lengths), lengths)
    cols += np.arange(len(cols))
    check_wanted()
    return from_columns(np.repeat(rows, lengths), cols)


def encode(pieces: Iterable[Contents], has_states: bool) -> str:
    """Cells from the origin, in reading order, in pieces of whole rows that are not empty.

    Lines break between runs, at 70 characters.
    """
    parts: list[bytes] = []
    open_line, row, size = b"", 0, 0
    for cells, states in pieces:
        text = _runs_of_states(cells, states, row) if has_states else _runs(cells, row)
        *lines, open_line = _LINE.findall(open_line + text)
        parts.append(b"\n".join([*lines, b""]))
        row, size = int(cells[-1, 0]), size + len(parts[-1])
        current_budget().claim("runs", size * _COPIES_AT_THE_PEAK)
    parts.append(b"\n".join([*_LINE.findall(open_line + b"!"), b""]))
    return b"".join(parts).decode()


def _runs(cells: Cells, last_row: int) -> bytes:
    counts, _ = _lengths(cells, last_row, np.arange(len(cells)) == 0)
    present = np.flatnonzero(counts)
    return _spelled(counts.reshape(-1)[present], np.frombuffer(b"$bo", np.uint8)[present % 3])


def _runs_of_states(cells: Cells, states: States, last_row: int) -> bytes:
    counts, starts = _lengths(cells, last_row, np.diff(states, prepend=0) != 0)
    prefixes, letters = np.divmod(states[starts] - 1, len(_LETTERS))
    # A prefix is spelled as a symbol that has the run's count, and its letter as one that has none.
    has_prefix = prefixes > 0
    symbols = np.empty((len(starts), 4), np.uint8)
    symbols[:, :2] = list(b"$.")
    symbols[:, 2] = np.where(has_prefix, prefixes + ord("p") - 1, letters + ord("A"))
    symbols[:, 3] = letters + ord("A")
    counts = np.column_stack((counts, has_prefix))
    return _spelled(counts[counts > 0], symbols[counts > 0])


def _lengths(cells: Cells, last_row: int, is_new_state: Bitmap) -> tuple[Cells, Cells]:
    """For each run, the rows and the empty cells before it and its length; and its first cell."""
    rows, cols = cells.T
    down = np.diff(rows, prepend=last_row)
    gaps = np.where(down, cols, np.diff(cols, prepend=-1) - 1)
    starts = np.flatnonzero(down | gaps | is_new_state)
    return np.column_stack((down[starts], gaps[starts], np.diff(starts, append=len(cells)))), starts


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
