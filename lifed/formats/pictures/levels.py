"""Pictures of two numbers other than 0 and 1, such as an image's 0 and 255, or -1 and 1."""

from typing import NamedTuple

from lifed.formats.lists import coords, list_headers
from lifed.formats.pictures import sizes


class Levels(NamedTuple):
    """Where such a picture's rows are among a file's lines, and its two numbers."""

    places: list[int]
    dead: float
    live: float

    @property
    def warning(self) -> str:
        return (
            f"the numbers were read as a picture, with {self.dead:g} for dead and {self.live:g} "
            "for live"
        )


def found_in(lines: list[str]) -> Levels | None:
    """The rows are sought from the end, so that a list is given up at its last line."""
    places: list[int] = []
    words_seen: set[str] = set()
    width = 0
    for at in reversed(range(len(lines))):
        words = coords.words_of(lines[at])
        if not words:
            continue
        width = width or len(words)
        if width < 3 or len(words) != width or not coords.is_numbers(lines[at]):
            break
        words_seen.update(words)
        if len(set(map(float, words_seen))) > 2:
            return None
        places.append(at)
    values = set(map(float, words_seen))
    if len(places) < 2 or len(values) != 2 or values == {0, 1}:
        return None
    if sum(1 for line in lines[: places[-1]] if coords.words_of(line)) > sizes.MOST_LINES:
        return None
    if 0 in values:
        return Levels(places, 0, sum(values))
    return Levels(places, -1, 1) if values == {-1, 1} else None


def is_picture(lines: list[str]) -> bool:
    """Whether the lines are such a picture, and as a list would be broken or repeat a cell."""
    levels = found_in(lines)
    if not levels:
        return False
    rows = [lines[at] for at in levels.places]
    return not (list_headers.are_grouped_in_pairs(rows) or list_headers.are_distinct_pairs(rows))


def as_bits(lines: list[str], levels: Levels) -> list[str]:
    rewritten = list(lines)
    for at in levels.places:
        words = coords.words_of(lines[at])
        rewritten[at] = " ".join("1" if float(word) == levels.live else "0" for word in words)
    return rewritten
