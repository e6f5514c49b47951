"""Stepping a short list of cells on a little board that is used again and again.

For a small pattern, building a tree takes far longer than a few hundred generations do.
"""

import threading

import numpy as np

from lifed.engine.cells import Cells, Words, aligned_zeros
from lifed.engine.kernels.circuits import Circuit, circuit_for
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.vectors import VECTOR_WORDS
from lifed.engine.rules.two_state import TwoStateRule

_STRIDE = max(VECTOR_WORDS, 8)  # words in a row
_SIDE = 64 * _STRIDE
_BATCH = 8  # generations between two looks at where the cells are
_MARGIN = _BATCH + 2


@helper
def _is_empty(board: Words, row: int) -> bool:
    together = unsigned(0)
    for word in range(_STRIDE):
        together |= board[unsigned(row * _STRIDE + word)]
    return not together


@helper
def _nears_a_side(board: Words, top: int, bottom: int) -> bool:
    west = east = unsigned(0)
    for row in range(top, bottom):
        west |= board[unsigned(row * _STRIDE)]
        east |= board[unsigned(row * _STRIDE + _STRIDE - 1)]
    return bool(west << unsigned(64 - _MARGIN) | east >> unsigned(64 - _MARGIN))


@helper
def _middle_of(cells: Cells, axis: int) -> tuple[int, int]:
    """Along one axis: where the middle of the cells is, and how far they extend."""
    least = most = cells[0, axis]
    for index in range(len(cells)):
        least, most = min(least, cells[index, axis]), max(most, cells[index, axis])
    return (least + most) // 2, most - least + 1


@kernel
def _run(
    circuit: Circuit, board: Words, spare: Words, cells: Cells, generations: int, found: Cells
) -> tuple[int, int]:
    """The generations done and the number of cells found. Both boards begin and end empty."""
    (middle_row, rows), (middle_col, cols) = _middle_of(cells, 0), _middle_of(cells, 1)
    if max(rows, cols) > _SIDE - 4 * _MARGIN:
        return 0, 0
    first_row, first_col = middle_row - _SIDE // 2, middle_col - _SIDE // 2
    top, bottom, done = _SIDE, 0, 0
    for index in range(len(cells)):
        row, col = cells[index, 0] - first_row, cells[index, 1] - first_col
        board[row * _STRIDE + col // 64] |= unsigned(1) << unsigned(col % 64)
        top, bottom = min(top, row), max(bottom, row + 1)
    while done < generations and _MARGIN <= top < bottom <= _SIDE - _MARGIN:
        if _nears_a_side(board, top, bottom):
            break
        for _ in range(min(_BATCH, generations - done)):
            top, bottom, done = top - 1, bottom + 1, done + 1
            evolve(circuit, board, spare, top * _STRIDE, bottom * _STRIDE, _STRIDE)
            board, spare = spare, board
        for index in range(top * _STRIDE, bottom * _STRIDE):
            spare[unsigned(index)] = 0
        while top < bottom and _is_empty(board, top):
            top += 1
        while top < bottom and _is_empty(board, bottom - 1):
            bottom -= 1
    count = 0
    for index in range(top * _STRIDE, bottom * _STRIDE):
        word, board[index] = board[index], 0
        col = first_col + index % _STRIDE * 64
        while word:
            found[count, 0], found[count, 1] = first_row + index // _STRIDE, col
            count += signed(word & unsigned(1))
            word, col = word >> unsigned(1), col + 1
    return done if count else generations, count


class _Space(threading.local):
    """What `_run` works in. Each thread has its own."""

    def __init__(self) -> None:
        self.board, self.spare = aligned_zeros(2, _SIDE * _STRIDE)
        self.found = np.empty((_SIDE * _SIDE, 2), np.int64)


_SPACE = _Space()


def step_cells(cells: Cells, rule: TwoStateRule, generations: int) -> tuple[Cells, int]:
    """Go as many of the generations as the board has room for, and say how many that was.

    There is at least one cell, they are in reading order, and the rule has no B0.
    """
    space, circuit = _SPACE, circuit_for(rule)
    listed = np.ascontiguousarray(cells)
    done, count = _run(circuit, space.board, space.spare, listed, generations, space.found)
    return space.found[:count].copy() if done else cells, done
