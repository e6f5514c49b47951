"""The search's tiles, and the cells near which something could be born.

A *tile* is 24 × 24 cells. With a margin of 4 it is a square of `kernels/square.py`, and can go four
generations. The margin is the first and last lane, and four bits at each end.
"""

from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add
from lifed.engine.kernels.square import Rows, row_sums
from lifed.engine.kernels.vectors import Vector, spread_like

SIDE, SPAN = 24, 4  # its cells each way; and its margin, its vectors and its generations


@helper
def _crowded(north: Sum, middle: Sum, south: Sum, least: int) -> Vector:
    """Where a 3 × 3 block holds at least so many live cells, which is 2 or 3."""
    ones, carry = add(north[0], middle[0], south[0])
    twos, fours = add(north[1], middle[1], south[1])
    return fours | carry & twos | (carry | twos) & (ones | spread_like(ones, least - 3))


@helper
def with_traces(traces: Rows, rows: Rows, fewest_parents: int) -> Rows:
    """Add the live cells, and those with enough live neighbours that some could give birth."""
    sums = row_sums(rows)
    return (
        traces[0] | rows[0] | _crowded(sums[0], sums[1], sums[2], fewest_parents),
        traces[1] | rows[1] | _crowded(sums[1], sums[2], sums[3], fewest_parents),
        traces[2] | rows[2] | _crowded(sums[2], sums[3], sums[4], fewest_parents),
        traces[3] | rows[3] | _crowded(sums[3], sums[4], sums[5], fewest_parents),
    )
