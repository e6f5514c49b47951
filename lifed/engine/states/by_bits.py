"""Stepping Generations with the two-state kernel, which a two-state rule also uses here.

Each bit of the states lies in a *layer* of its own, 64 cells a word, and one more layer marks the
cells in state 1. The two-state kernel steps that one. Then a binary counter, spread over the other
layers, ages every cell that is dying.
"""

import numpy as np

from lifed.engine.cells import LINE_WORDS, States, Words, aligned_zeros
from lifed.engine.kernels.circuits import Circuit, circuit_for
from lifed.engine.kernels.evolve import evolve
from lifed.engine.kernels.jit import helper, kernel, unsigned
from lifed.engine.kernels.vectors import VECTOR_WORDS, load, spread, store
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.seams import Seams
from lifed.engine.states.margins import cell_at

_TOP, _LEFT = 2, 8  # where the board begins in a layer: rows, and bits, which fill one byte
_IN_STATE_1, _SPARE, _FERTILE, _LOWEST_BIT = range(4)  # the layers


def stepped(
    states: States, base: TwoStateRule, count: int, seams: Seams, generations: int
) -> States:
    """`count` is how many states the rule has."""
    rows, cols = states.shape
    stride = -(-(_LEFT + cols + 1) // (64 * VECTOR_WORDS)) * VECTOR_WORDS
    bits = (count - 1).bit_length()
    size = (rows + 2 * _TOP) * stride
    layers = aligned_zeros(_LOWEST_BIT + bits, size + -size % LINE_WORDS)
    octets = layers[:, :size].view(np.uint8).reshape(len(layers), -1, 8 * stride)
    board = octets[:, _TOP:-_TOP, 1 : 1 + -(-cols // 8)]
    rim = int(seams.infertile)
    columns = np.arange(cols)
    is_fertile = (columns >= rim) & (columns < cols - rim)
    board[_FERTILE, rim : rows - rim] = np.packbits(is_fertile, bitorder="little")
    board[_IN_STATE_1] = np.packbits(states == 1, axis=1, bitorder="little")
    for bit in range(bits):
        board[_LOWEST_BIT + bit] = np.packbits(states & 1 << bit, axis=1, bitorder="little")
    _run(circuit_for(base), count - 1, seams, layers, stride, generations)
    result = np.zeros(states.shape, np.uint8)
    for layer in board[_LOWEST_BIT:][::-1]:
        result += result
        result += np.unpackbits(layer, axis=1, count=cols, bitorder="little")
    return result


@helper
def _fill_margin(layer: Words, seams: Seams, stride: int) -> None:
    """As `margins.fill_margin`, in bits."""
    origin, one = _TOP * stride * 64 + _LEFT, unsigned(1)
    for row in range(-1, seams.rows + 1):
        for col in range(-1, seams.cols + 1, seams.cols + 1 if 0 <= row < seams.rows else 1):
            from_row, from_col = cell_at(seams, row, col)
            source = origin + from_row * stride * 64 + from_col
            target = origin + row * stride * 64 + col
            bit = layer[unsigned(source >> 6)] >> unsigned(source & 63) & one
            word, place = unsigned(target >> 6), unsigned(target & 63)
            layer[word] = layer[word] & ~(one << place) | bit << place


@helper
def _age(layers: Words, last_state: int, start: int, stop: int) -> None:
    """The spare layer holds what the two-state rule made of the cells in state 1."""
    for index in range(start, stop, VECTOR_WORDS):
        occupied, is_last = spread(0), spread(-1)
        for bit in range(len(layers) - _LOWEST_BIT):
            digit = load(layers[_LOWEST_BIT + bit], index)
            occupied = occupied | digit
            is_last = is_last & (digit ^ spread((last_state >> bit & 1) - 1))
        fertile = load(layers[_FERTILE], index)
        may_live = (load(layers[_IN_STATE_1], index) | ~occupied) & fertile
        lives = load(layers[_SPARE], index) & may_live
        store(layers[_IN_STATE_1], index, lives)
        carry = occupied & ~lives
        remains = fertile & ~(carry & is_last)
        for bit in range(len(layers) - _LOWEST_BIT):
            digit = load(layers[_LOWEST_BIT + bit], index)
            store(layers[_LOWEST_BIT + bit], index, (digit ^ carry) & remains | lives)
            carry, lives = carry & digit, spread(0)


@kernel
def _run(
    circuit: Circuit, last_state: int, seams: Seams, layers: Words, stride: int, generations: int
) -> None:
    start, stop = _TOP * stride, (_TOP + seams.rows) * stride
    for _ in range(generations):
        if seams.joined:
            _fill_margin(layers[_IN_STATE_1], seams, stride)
        evolve(circuit, layers[_IN_STATE_1], layers[_SPARE], start, stop, stride)
        _age(layers, last_state, start, stop)
