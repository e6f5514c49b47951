"""Whether lifed would load a file that it has just written, under its default limits."""

from lifed.base.errors import LifeError
from lifed.base.geometry import LIVE, Region
from lifed.base.limits import (
    MAX_COORDINATE,
    MAX_GENERATION,
    MAX_LINES,
    MAX_LISTED_CELLS,
    MAX_SIDE,
    MAX_TEXT_BYTES,
    Limits,
)
from lifed.console.files import for_sending
from lifed.formats import rle

_REST_OF_A_REQUEST = 1024  # bytes beside the file, at most


def load_warnings(text: str, format_name: str, generation: int) -> tuple[str, ...]:
    """A warning that names the limit and a way out, if `load` would refuse this text."""
    if format_name in ("rle", "macrocell") and generation > MAX_GENERATION:
        return ("lifed will not load this file: its generation is over the limit of 10^60",)
    cause = _passed_size_limit(text) or _passed_format_limit(text, format_name)
    if not cause:
        return ()
    advice = {
        "rle": "save it as .mc, or as one .rle for each region",
        "macrocell": "save it as .rle, or as one .mc for each region",
    }.get(format_name, "save it as .rle or .mc")
    return (f"lifed will not load this file, which is over {cause}: {advice}",)


def _passed_size_limit(text: str) -> str | None:
    if len(text) > MAX_TEXT_BYTES:  # every format is written in ASCII
        return f"the file limit of {MAX_TEXT_BYTES >> 20} MiB"
    if text.count("\n") > MAX_LINES:
        return f"the limit of {MAX_LINES:,} lines"
    if len(text) > Limits.message_bytes:  # anything shorter fits once it is compressed
        as_base64 = len(for_sending(text.encode())) * 4 // 3
        if as_base64 + _REST_OF_A_REQUEST > Limits.message_bytes:
            return f"the request limit of {Limits.message_bytes >> 20} MiB, even compressed"
    return None


def _passed_format_limit(text: str, format_name: str) -> str | None:
    if format_name in ("cells", "lab") and text.count(LIVE) + text.count("O") > MAX_LISTED_CELLS:
        return f"the limit of {MAX_LISTED_CELLS:,} listed cells"
    if format_name == "lab":
        rows = text.count("\n") - 1
        first_row = text.split("\n", 2)[1]
        if max(rows, len(first_row)) > MAX_SIDE:
            return f"the board limit of {MAX_SIDE:,} cells a side"
    if format_name == "rle" and _has_too_long_runs(text):
        return "the limit on the length of all its runs together"
    return None


def _has_too_long_runs(text: str) -> bool:
    """Only a pattern of a vast area can, so only that is read back."""
    if Region(0, 0, *rle.stated_size(text)).area < MAX_COORDINATE:
        return False
    try:
        rle.read(text.split("\n"))
    except LifeError:
        return True
    return False
