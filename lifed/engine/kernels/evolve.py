"""One generation, 64 cells a word and VECTOR_WORDS words at once.

Cells lie in one flat array, `stride` words a row. The first and last bit of a row take a
neighbour from the wrong row, so callers keep a margin: the error moves inwards one cell a
generation.
"""

from lifed.engine.cells import Words
from lifed.engine.kernels.circuits import CONWAY, Circuit
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import Sum, add, under_life
from lifed.engine.kernels.machine_code import run_on_words
from lifed.engine.kernels.routines import IN_ROWS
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
def _count_down(source: Words, target: Words, index: int, stop: int, stride: int) -> None:
    """Walk down a column of vectors, so that a row's sum serves three rows."""
    north, middle = _row_sum(source, index - stride), _row_sum(source, index)
    while index + stride < stop:  # two rows at a time, since their blocks have two rows in common
        lower, south = _row_sum(source, index + stride), _row_sum(source, index + 2 * stride)
        upper_row = under_life(load(source, index), middle, lower, north)
        lower_row = under_life(load(source, index + stride), middle, lower, south)
        store(target, index, upper_row)
        store(target, index + stride, lower_row)
        north, middle, index = lower, south, index + 2 * stride
    if index < stop:
        south = _row_sum(source, index + stride)
        store(target, index, under_life(load(source, index), north, middle, south))


@helper
def evolve(
    circuit: Circuit, source: Words, target: Words, start: int, stop: int, stride: int
) -> None:
    """Write the next generation of `source[start:stop]` to `target`.

    It is whole rows, whose stride is a multiple of VECTOR_WORDS. It reads a row and a word to each
    side.
    """
    depth = _DEPTH * stride
    for top in range(start, stop, depth):
        bottom = min(top + depth, stop)
        if circuit.kind == CONWAY:
            for first in range(top, top + stride, VECTOR_WORDS):
                _count_down(source, target, first, bottom, stride)
        else:
            rows = (bottom - top) // stride
            for first in range(top, top + stride, VECTOR_WORDS):
                run_on_words(circuit.routines[IN_ROWS], source, first, target, first, rows, stride)
