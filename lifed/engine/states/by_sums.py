"""Stepping Larger than Life by running sums.

For a square neighbourhood, each column's sum slides down the board, and the sums of 1, 2, 4, …
columns side by side make up its width. A diamond or a circle adds up one stretch of a running
total for each of its rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import States
from lifed.engine.kernels.jit import helper, kernel, unsigned
from lifed.engine.rules.larger_than_life import LargerThanLifeRule
from lifed.engine.seams import Seams
from lifed.engine.states.margins import clear_infertile_rim, fill_margin, with_margins

Counts = NDArray[np.uint16 | np.uint32]  # the narrower if it will do, which is twice as quick


class _Rule(NamedTuple):
    """A rule as numbers that a kernel can take. Its counts include the cell itself."""

    radius: int
    is_square: bool
    half_widths: NDArray[np.int64]
    last_state: int
    limits: Counts  # the least and the most for a birth, and then for survival


class _Sums(NamedTuple):
    """Scratch space for one call of the kernel."""

    columns: Counts  # of a square: the cells in state 1 within range of this row
    stretches: Counts  # of a square: two rows, for the sums of several `columns` side by side
    rows: NDArray[np.uint16]  # of the others: the last rows' running totals, which may overflow
    counts: Counts  # of one row's neighbourhoods


def stepped(states: States, rule: LargerThanLifeRule, seams: Seams, generations: int) -> States:
    radius, itself = rule.radius, int(not rule.counts_itself)
    is_square = rule.neighbourhood == "M"
    widths = np.array(rule.half_widths, np.int64)
    size = int((2 * widths + 1).sum())
    kind = np.uint16 if size < 2**16 - 1 else np.uint32
    ends = [*rule.birth, *(count + itself for count in rule.survival)]
    limits: Counts = np.minimum(ends, size + 1).astype(kind)
    pair = with_margins(states, radius)
    length = pair.shape[2] + 1
    counts: Counts = np.zeros((4, length), kind)
    rows = np.zeros((1 if is_square else len(widths), length), np.uint16)
    sums = _Sums(counts[0], counts[1:3], rows, counts[3])
    _run(_Rule(radius, is_square, widths, rule.states - 1, limits), seams, pair, sums, generations)
    return pair[generations % 2, radius:-radius, radius:-radius].copy()


@helper
def _count_squares(rule: _Rule, cells: States, line: int, sums: _Sums) -> None:
    """Take in a line, and count the neighbourhoods whose last line it is."""
    side, entering = 2 * rule.radius + 1, cells[line]
    columns, counts, width = sums.columns, sums.counts, len(entering)
    if line < side:
        for col in range(unsigned(width)):
            columns[col] = (columns[col] if line else 0) + (entering[col] == 1)
    else:
        leaving = cells[line - side]
        for col in range(unsigned(width)):
            columns[col] += np.int8(entering[col] == 1) - np.int8(leaving[col] == 1)
    if line < side - 1:
        return
    cols = unsigned(width - side + 1)
    for col in range(cols):
        counts[col] = columns[col]  # the side is odd, so its first stretch is a single column
    shorter, length, counted, turn = columns, 1, 1, 0
    while 2 * length <= side:
        longer = sums.stretches[turn]
        for col in range(unsigned(width - length)):
            longer[col] = shorter[col] + shorter[col + unsigned(length)]
        shorter, length, turn = longer, 2 * length, 1 - turn
        if side & length:
            for col in range(cols):
                counts[col] += longer[col + unsigned(counted)]
            counted += length


@helper
def _count_by_rows(rule: _Rule, cells: States, line: int, sums: _Sums) -> None:
    """As `_count_squares`, for a neighbourhood of any outline."""
    side, entering, counts = 2 * rule.radius + 1, cells[line], sums.counts
    totals, total = sums.rows[line % side], 0
    for col in range(unsigned(len(entering))):
        total += entering[col] == 1
        totals[col + unsigned(1)] = total
    if line < side - 1:
        return
    cols = unsigned(len(entering) - side + 1)
    for col in range(cols):
        counts[col] = 0
    for place in range(side):
        totals, half = sums.rows[(line + 1 + place) % side], rule.half_widths[place]
        first, after = unsigned(rule.radius - half), unsigned(rule.radius + half + 1)
        for col in range(cols):
            counts[col] += np.uint16(totals[col + after] - totals[col + first])


@helper
def _decide(rule: _Rule, present: States, future: States, counts: Counts) -> None:
    """Write one line's next states."""
    least_born, most_born = rule.limits[0], rule.limits[1]
    least_kept, most_kept = rule.limits[2], rule.limits[3]
    last_state, radius = np.uint8(rule.last_state), unsigned(rule.radius)
    for col in range(unsigned(len(present) - 2 * rule.radius)):
        state, count = present[col + radius], counts[col]
        is_born = (state == 0) & (count >= least_born) & (count <= most_born)
        survives = (state == 1) & (count >= least_kept) & (count <= most_kept)
        older = np.uint8(state + 1) if (state != 0) & (state != last_state) else np.uint8(0)
        future[col + radius] = np.uint8(1) if is_born | survives else older


@kernel
def _run(rule: _Rule, seams: Seams, pair: States, sums: _Sums, generations: int) -> None:
    radius = rule.radius
    for generation in range(generations):
        present, future = pair[generation & 1], pair[~generation & 1]
        fill_margin(present, seams, radius)
        for line in range(len(present)):
            if rule.is_square:
                _count_squares(rule, present, line, sums)
            else:
                _count_by_rows(rule, present, line, sums)
            if line >= 2 * radius:
                _decide(rule, present[line - radius], future[line - radius], sums.counts)
        clear_infertile_rim(future, seams, radius)
