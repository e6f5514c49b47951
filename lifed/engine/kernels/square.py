"""One generation of a square of 32 × 32 cells, without leaving the processor's registers.

Row r lies in lane r // 4 of vector r % 4. So the rows above and below are other vectors, and only
the first and the last vector need lanes moved. The outermost cells come out wrong, and that error
moves inwards one cell a generation.
"""

from typing import Any

import numpy as np

from lifed.engine.kernels import lanes
from lifed.engine.kernels.circuits import GATES, Circuit
from lifed.engine.kernels.gates import input_for, run_gates
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add, by_count
from lifed.engine.kernels.vectors import Vector, from_lane_after, from_lane_before, spread_like

_VECTORS = 4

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
def _by_gates(circuit: Circuit, rows: Rows) -> Rows:
    registers = circuit.registers.view(np.uint32)  # so an index is twice that of a word
    around = (from_lane_before(rows[3]), *rows, from_lane_after(rows[0]))
    for row in range(3):
        for part in range(_VECTORS):
            cells = _beside(around[part + row])
            for col in range(3):
                lanes.store(registers, 2 * input_for(row, col) + part * lanes.LANES, cells[col])
    output = run_gates(circuit, _VECTORS * lanes.LANES // 2)
    return rows_at(registers, 2 * output, lanes.LANES)


@helper
def rows_at(array: Any, index: int, stride: int) -> Rows:
    return (
        lanes.load(array, index),
        lanes.load(array, index + stride),
        lanes.load(array, index + 2 * stride),
        lanes.load(array, index + 3 * stride),
    )


@helper
def next_generation(circuit: Circuit, rows: Rows) -> Rows:
    if circuit.kind == GATES:
        return _by_gates(circuit, rows)
    sums = row_sums(rows)
    # The two sums that neighbouring rows share come first, so that their part is worked out once.
    return (
        by_count(circuit, rows[0], sums[1], sums[2], sums[0]),
        by_count(circuit, rows[1], sums[1], sums[2], sums[3]),
        by_count(circuit, rows[2], sums[3], sums[4], sums[2]),
        by_count(circuit, rows[3], sums[3], sums[4], sums[5]),
    )
