"""Any two-state rule at all, as a list of gates. Each gate is one loop over its registers."""

from lifed.engine.kernels.circuits import CENTRE, CHUNK, FIRST_GATE, FIRST_NEIGHBOUR, Circuit
from lifed.engine.kernels.jit import helper
from lifed.engine.kernels.logic import pick
from lifed.engine.kernels.vectors import VECTOR_WORDS, load, store

# A 3 × 3 block in reading order. The neighbours' registers run round the compass from the north.
_PLACES = (7, 0, 1, 6, CENTRE - FIRST_NEIGHBOUR, 2, 5, 4, 3)


@helper
def input_for(row: int, col: int) -> int:
    """The word of the registers at which the cells for this place in a 3 × 3 block begin."""
    return (FIRST_NEIGHBOUR + _PLACES[3 * row + col]) * CHUNK


@helper
def run_gates(circuit: Circuit, words: int) -> int:
    """Step so many words of each input, and say at which word of the registers the result is."""
    registers, gates = circuit.registers, circuit.gates
    output = 0
    for gate in range(len(gates)):
        choice, if_dead, if_live = gates[gate, 0], gates[gate, 1], gates[gate, 2]
        output = (FIRST_GATE + gate) * CHUNK
        for offset in range(0, words, VECTOR_WORDS):
            picked = pick(
                load(registers, choice * CHUNK + offset),
                load(registers, if_dead * CHUNK + offset),
                load(registers, if_live * CHUNK + offset),
            )
            store(registers, output + offset, picked)
    return output
