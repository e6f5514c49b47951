"""The colours and characters that stand for states."""

import string
from collections.abc import Sequence

from lifed.base.geometry import DEAD

Rgb = tuple[int, int, int]

GREY: Rgb = (128, 128, 128)
MOST_STATES = 256
STATE_CHARACTERS = DEAD + string.digits[1:] + string.ascii_letters  # of states 0 to 61
_AS_CHARACTERS = STATE_CHARACTERS.encode().ljust(MOST_STATES)


def printed_states(lines: Sequence[str]) -> list[str]:
    """Rows of states in hex, with a character for each. If one is too high, all keep two digits."""
    rows = [bytes.fromhex(line) for line in lines]
    if any(max(row, default=0) >= len(STATE_CHARACTERS) for row in rows):
        return [row.hex(" ").replace("00", DEAD * 2) for row in rows]
    return [row.translate(_AS_CHARACTERS).decode() for row in rows]


def has_states(palette: Sequence[str]) -> bool:
    """Whether its rule has more states than dead and live."""
    return len(palette) > 2


def rgb_of(palette: Sequence[str], state: int) -> Rgb:
    """Grey for a state beyond the palette, which a frame can hold just as the rule changes."""
    try:
        red, green, blue = bytes.fromhex(palette[state].removeprefix("#"))
    except (IndexError, ValueError):
        return GREY
    return red, green, blue


def distance(first: Rgb, second: Rgb) -> int:
    return sum((one - other) ** 2 for one, other in zip(first, second, strict=True))
