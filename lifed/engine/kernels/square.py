"""One generation of a square of 32 × 32 cells, without leaving the processor's registers.

Row r lies in lane r // 4 of vector r % 4. So the rows above and below are other vectors, and only
the first and the last vector need lanes moved. The outermost cells come out wrong, and that error
moves inwards one cell a generation.
"""

from typing import Any

from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add, under_life
from lifed.engine.kernels.machine_code import run_on_vectors
from lifed.engine.kernels.routines import IN_A_SQUARE
from lifed.engine.kernels.vectors import Vector, from_lane_after, from_lane_before, spread_like

Rows = tuple[Vector, Vector, Vector, Vector]


@helper
def _beside(row: Vector) -> tuple[Vector, Vector, Vector]:
    """For each cell: its western neighbour, itself and its eastern neighbour."""
    one = spread_like(row, 1)
    return row << one, row, row >> one


@helper
def row_sums(rows: Rows) -> tuple[Sum, Sum, Sum, Sum, Sum, Sum]:
    """Of three cells side by side, for each vector's rows, and for those before and after."""
    first, last = add(*_beside(rows[0])), add(*_beside(rows[3]))
    before = from_lane_before(last[0]), from_lane_before(last[1])
    after = from_lane_after(first[0]), from_lane_after(first[1])
    return before, first, add(*_beside(rows[1])), add(*_beside(rows[2])), last, after


@helper
def rows_at(array: Any, index: int, stride: int) -> Rows:
    return (
        lanes.load(array, index),
        lanes.load(array, index + stride),
        lanes.load(array, index + 2 * stride),
        lanes.load(array, index + 3 * stride),
    )


@helper
def _under_life(rows: Rows) -> Rows:
    sums = row_sums(rows)
    # The two sums that neighbouring rows share come first, so that their part is worked out once.
    return (
        under_life(rows[0], sums[1], sums[2], sums[0]),
        under_life(rows[1], sums[1], sums[2], sums[3]),
        under_life(rows[2], sums[3], sums[4], sums[2]),
        under_life(rows[3], sums[3], sums[4], sums[5]),
    )


@helper
def after(circuit: Circuit, rows: Rows, generations: int) -> Rows:
    if circuit.kind == CONWAY:
        for _ in range(generations):
            rows = _under_life(rows)
    elif generations:
        rows = run_on_vectors(circuit.routines[IN_A_SQUARE], rows, generations)
    return rows


@helper
def next_generation(circuit: Circuit, rows: Rows) -> Rows:
    return after(circuit, rows, 1)
