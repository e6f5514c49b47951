"""What stands above a picture. Two numbers there are its size when the picture agrees."""

import re

from lifed.formats.lists import coords

MOST_LINES = 4  # of titles and numbers


def numbers_in(heading: list[str]) -> list[int]:
    """Lines of nothing but numbers count before those with words, such as `3x4` or `rows: 3`."""
    bare = list(filter(coords.is_numbers, heading))
    found = re.findall(r"([0-9]{1,18})(?:\.0+\b)?", " ".join(bare or heading))
    return [int(digits) for digits in found]


def beside_size(numbers: list[int], rows: int, cols: int) -> list[int] | None:
    """The numbers other than the size, which is first or last. None if neither is the size."""
    size = sorted((rows, cols))
    if sorted(numbers[:2]) == size:
        return numbers[2:]
    if sorted(numbers[-2:]) == size:
        return numbers[:-2]
    return None
