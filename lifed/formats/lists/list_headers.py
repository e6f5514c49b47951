"""Numbers above a list of pairs, such as the board's size and a count of the cells.

A list that lifed saved has a pair on every line, and its first row is its lowest. Nothing here
takes such a list for one with a header, or warns of it.
"""

import numpy as np

from lifed.engine.cells import Cells

_LONGEST = 4  # rows, columns, generations and a count


def length(numbers: Cells, widths: Cells) -> int:
    """How many of the numbers are a header. `widths` says how many of them each line holds."""
    unpaired = np.flatnonzero(widths != 2)
    if not len(unpaired) or unpaired[-1] == len(widths) - 1:
        return 0
    above = widths[: unpaired[-1] + 1]
    count = int(above.sum())
    if count > _LONGEST:
        return 0
    header, cells = numbers[:count], numbers[count:].reshape(-1, 2)
    is_counted, fits = header[-1] == len(cells), _fits(cells, header[:2])
    is_even = above % 2 == 0
    if is_even.all():  # such lines could also be cells, so both signs are needed
        return count if is_counted and fits else 0
    if is_even.any():  # a pair, and perhaps half of one: a count alone may be chance
        return count if fits else 0
    return count if is_counted or fits else 0


def _fits(cells: Cells, size: Cells) -> bool:
    """The size is one number or two in either order, and the cells count from 0 or from 1."""
    return bool(cells.min() >= 0 and (np.sort(cells.max(axis=0)) <= np.sort(size)).all())


def doubts(header: Cells, cells: Cells, places: Cells) -> list[str]:
    """Warnings that say which reading was taken. `places` holds the line of each cell."""
    if len(header) > 1 or (len(header) == 1 and header[0] != len(cells)):
        listed = " ".join(map(str, header))
        return [f"the header '{listed}' was read as a size or a count: only the pairs were used"]
    if len(header) or len(cells) < 3:
        return []
    has_long_lines = (np.diff(places) == 0).any()
    if has_long_lines and np.isin(cells[1:], (0, 1)).all():
        return ["the numbers were read as pairs; for a picture, put each whole row on one line"]
    if places[0] != places[1] and cells.min() >= 0 and (cells[1:] < cells[0]).all():
        return [
            f"line {places[0]} was read as a cell, though it may be a size: if so, remove it, "
            "or give --format cells for rows of 0 and 1"
        ]
    return []
