"""Stepping Larger than Life by running sums.

A square neighbourhood costs the same at any range: each column's sum slides down the board, and a
running total along those gives any stretch of columns. A diamond or a circle adds up one stretch
for each of its rows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import States
from lifed.engine.kernels.jit import helper, kernel, unsigned
from lifed.engine.rules.larger_than_life import LargerThanLifeRule
from lifed.engine.seams import Seams
from lifed.engine.states.margins import clear_infertile_rim, fill_margin, with_margins

Counts = NDArray[np.int32]


class _Rule(NamedTuple):
    """A rule as numbers that a kernel can take. Its counts include the cell itself."""

    radius: int
    is_square: bool
    half_widths: NDArray[np.int64]
    last_state: int
    birth: tuple[int, int]
    survival: tuple[int, int]


class _Sums(NamedTuple):
    """Scratch space for one call of the kernel."""

    columns: Counts  # of a square: the cells in state 1 within range of this row
    totals: Counts  # of a square: the running total of `columns`
    rows: NDArray[np.uint16]  # of the others: the last rows' running totals, which may overflow
    counts: Counts  # of one row's neighbourhoods


def stepped(states: States, rule: LargerThanLifeRule, seams: Seams, generations: int) -> States:
    radius, itself = rule.radius, int(not rule.counts_itself)
    is_square = rule.neighbourhood == "M"
    survival = rule.survival[0] + itself, rule.survival[1] + itself
    widths = np.array(rule.half_widths, np.int64)
    pair = with_margins(states, radius)
    length = pair.shape[2] + 1
    columns, totals, counts = np.zeros((3, length), np.int32)
    rows = np.zeros((1 if is_square else len(widths), length), np.uint16)
    numbers = _Rule(radius, is_square, widths, rule.states - 1, rule.birth, survival)
    _run(numbers, seams, pair, _Sums(columns, totals, rows, counts), generations)
    return pair[generations % 2, radius:-radius, radius:-radius].copy()


@helper
def _count_squares(rule: _Rule, cells: States, line: int, sums: _Sums) -> None:
    """Take in a line, and count the neighbourhoods whose last line it is."""
    side, entering = 2 * rule.radius + 1, cells[line]
    columns, totals, counts = sums.columns, sums.totals, sums.counts
    width, leaving = unsigned(len(entering)), cells[max(line - side, 0)]
    kept, dropped = np.int32(line > 0), np.uint8(line >= side)
    for col in range(width):
        change = np.int32(entering[col] == 1) - np.int32((leaving[col] == 1) & dropped)
        columns[col] = np.int32(columns[col] & -kept) + np.int32(change)
    if line < side - 1:
        return
    total = np.int32(0)
    for col in range(width):
        total = np.int32(total + columns[col])
        totals[col + unsigned(1)] = total
    for col in range(width - unsigned(side - 1)):
        counts[col] = totals[col + unsigned(side)] - totals[col]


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
    least_born, most_born = np.int32(rule.birth[0]), np.int32(rule.birth[1])
    least_kept, most_kept = np.int32(rule.survival[0]), np.int32(rule.survival[1])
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
