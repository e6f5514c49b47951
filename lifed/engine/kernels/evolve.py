"""One generation, 64 cells a word and VECTOR_WORDS words at once.

Cells lie in one flat array, `stride` words a row. The first and last bit of a row take a
neighbour from the wrong row, so callers keep a margin: the error moves inwards one cell a
generation.
"""

from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import CHUNK, GATES, Circuit
from lifed.engine.kernels.gates import input_for, run_gates
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add, by_count
from lifed.engine.kernels.vectors import VECTOR_WORDS, Vector, load, spread, store

_STRIP_ROWS = 48  # so that the next strip finds its neighbours in the processor's first cache


@helper
def _beside(cells: Words, index: int) -> tuple[Vector, Vector, Vector]:
    """For each cell: its western neighbour, itself and its eastern neighbour."""
    one, last, middle = spread(1), spread(63), load(cells, index)
    return (
        middle << one | load(cells, index - 1) >> last,
        middle,
        middle >> one | load(cells, index + 1) << last,
    )


@helper
def _row_sum(cells: Words, index: int) -> Sum:
    west, middle, east = _beside(cells, index)
    return add(west, middle, east)


@helper
def _strip(
    circuit: Circuit, source: Words, target: Words, index: int, stop: int, stride: int
) -> None:
    """Go down a strip that is VECTOR_WORDS words wide, so that a row's sum serves three rows."""
    north, middle = _row_sum(source, index - stride), _row_sum(source, index)
    while index + stride < stop:  # two rows at a time, since their blocks have two rows in common
        lower, south = _row_sum(source, index + stride), _row_sum(source, index + 2 * stride)
        upper_row = by_count(circuit, load(source, index), middle, lower, north)
        lower_row = by_count(circuit, load(source, index + stride), middle, lower, south)
        store(target, index, upper_row)
        store(target, index + stride, lower_row)
        north, middle, index = lower, south, index + 2 * stride
    if index < stop:
        south = _row_sum(source, index + stride)
        store(target, index, by_count(circuit, load(source, index), north, middle, south))


@helper
def _gates(
    circuit: Circuit, source: Words, target: Words, first: int, length: int, stride: int
) -> None:
    """Step at most CHUNK words."""
    registers = circuit.registers
    for row in range(3):
        for offset in range(0, length, VECTOR_WORDS):
            cells = _beside(source, first + (row - 1) * stride + offset)
            for col in range(3):
                store(registers, input_for(row, col) + offset, cells[col])
    output = run_gates(circuit, CHUNK)
    for offset in range(0, length, VECTOR_WORDS):
        store(target, first + offset, load(registers, output + offset))


@helper
def evolve(
    circuit: Circuit, source: Words, target: Words, start: int, stop: int, stride: int
) -> None:
    """Write the next generation of `source[start:stop]` to `target`.

    Its length is a multiple of VECTOR_WORDS, and so is the stride unless that is 1. A row and a
    word are read to either side.
    """
    if circuit.kind == GATES:
        for first in range(start, stop, CHUNK):
            _gates(circuit, source, target, first, min(CHUNK, stop - first), stride)
        return
    # With a stride of 1, a vector holds several rows already.
    depth = _STRIP_ROWS * stride if stride > 1 else 1
    for top in range(start, stop, max(depth, VECTOR_WORDS)):
        for first in range(top, top + stride, VECTOR_WORDS):
            _strip(circuit, source, target, first, min(top + depth, stop), stride)
