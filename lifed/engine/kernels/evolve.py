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

_DEPTH = 48  # rows in a walk, so that the next one finds its neighbours in the first cache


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
def _count_down(
    circuit: Circuit, source: Words, target: Words, index: int, stop: int, stride: int
) -> None:
    """Walk down a column of vectors, so that a row's sum serves three rows."""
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

    Its length and the stride are multiples of VECTOR_WORDS. It reads a row and a word to each side.
    """
    if circuit.kind == GATES:
        for first in range(start, stop, CHUNK):
            _gates(circuit, source, target, first, min(CHUNK, stop - first), stride)
        return
    depth = _DEPTH * stride
    for top in range(start, stop, depth):
        for first in range(top, top + stride, VECTOR_WORDS):
            _count_down(circuit, source, target, first, min(top + depth, stop), stride)
