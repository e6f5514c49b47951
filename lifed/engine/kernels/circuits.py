"""A rule as data for the kernels, so that changing it compiles nothing."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import Words, aligned_zeros
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.two_state import TwoStateRule, with_count

# Which kernel runs a rule.
CONWAY, COUNTING, GATES = range(3)

# A register holds CHUNK words. These come first; then there is one for each gate's output.
CHUNK = 64
ALL_DEAD, ALL_LIVE, FIRST_NEIGHBOUR, CENTRE, FIRST_GATE = 0, 1, 2, 10, 11

Gate = tuple[int, int, int]  # registers: where the first is dead take the second, else the third


class Circuit(NamedTuple):
    """A rule in the form that `evolve` takes."""

    kind: int
    born: int  # a bit for each number of neighbours; for GATES, only that for none
    stays: int
    gates: NDArray[np.int64]  # for GATES: the last one gives the next generation
    registers: Words  # scratch space, so a circuit serves one thread at a time


def circuit_for(rule: TwoStateRule) -> Circuit:
    kind, born, stays, gates = _design(rule)
    registers = aligned_zeros((FIRST_GATE + len(gates)) * CHUNK)
    registers[ALL_LIVE * CHUNK : (ALL_LIVE + 1) * CHUNK] = 2**64 - 1
    return Circuit(kind, born, stays, np.array(gates, np.int64).reshape(-1, 3), registers)


def only_counts(rule: TwoStateRule) -> bool:
    """Whether nothing but the number of live neighbours matters, so that it needs no gates."""
    return _design(rule)[0] != GATES


def cost_of(rule: TwoStateRule) -> float:
    """Roughly how much longer a generation takes than under B3/S23."""
    kind, _, _, gates = _design(rule)
    return {CONWAY: 1, COUNTING: 2, GATES: 3 + len(gates) / 5}[kind]


@lru_cache(256)
def _design(rule: TwoStateRule) -> tuple[int, int, int, tuple[Gate, ...]]:
    born, stays = _counts(rule.born), _counts(rule.stays)
    if born is not None and stays is not None:
        return CONWAY if rule == LIFE else COUNTING, born, stays, ()
    return GATES, int(rule.fills_space), 0, _smallest_diagram(rule)


def _counts(arrangements: frozenset[int]) -> int | None:
    """The numbers of neighbours as bits, if nothing but the number matters."""
    counts = {arrangement.bit_count() for arrangement in arrangements}
    if all(with_count(count) <= arrangements for count in counts):
        return sum(1 << count for count in counts)
    return None


def _smallest_diagram(rule: TwoStateRule) -> tuple[Gate, ...]:
    """The order of the cells matters: each in turn moves to where it leaves the fewest gates."""
    table = np.array([each in side for side in (rule.born, rule.stays) for each in range(256)])
    order = cells = tuple(range(9))
    for cell in cells * 2:
        rest = [other for other in order if other != cell]
        choices = ((*rest[:place], cell, *rest[place:]) for place in cells)
        order = min(choices, key=lambda choice: len(_decision_diagram(table, choice)))
    return _decision_diagram(table, order)


def _decision_diagram(table: NDArray[np.bool_], order: tuple[int, ...]) -> tuple[Gate, ...]:
    """Decide on one cell after another, sharing every decision that comes up twice."""
    gates: list[Gate] = []

    @cache
    def register_for(outcomes: bytes) -> int:
        if len(outcomes) == 1:
            return ALL_LIVE if outcomes[0] else ALL_DEAD
        half = len(outcomes) // 2
        if_dead, if_live = register_for(outcomes[:half]), register_for(outcomes[half:])
        if if_dead == if_live:
            return if_dead
        gates.append((FIRST_NEIGHBOUR + order[-half.bit_length()], if_dead, if_live))
        return FIRST_GATE + len(gates) - 1

    register_for(table.reshape([2] * 9).transpose([8 - cell for cell in order]).tobytes())
    return tuple(gates)
