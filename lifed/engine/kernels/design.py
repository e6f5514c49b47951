"""From a two-state rule to its gates: a few drafts, and the one that shrinks best."""

import numpy as np

from lifed.engine.kernels.gates import (
    ALL_LIVE,
    AND,
    AND_NOT,
    HIGH,
    INPUTS,
    LOW,
    OR,
    ROW_SIGNALS,
    XOR,
    Gates,
)
from lifed.engine.kernels.shrinking import shrunk
from lifed.engine.rules.two_state import COMPASS, TwoStateRule

# A block's number is its arrangement of neighbours, plus 256 if its centre is live.
_BLOCKS = 512
_EVERY_BLOCK = (1 << _BLOCKS) - 1
_CELLS = (("NW", "N", "NE"), ("W", "centre", "E"), ("SW", "S", "SE"))
_OPPOSITES = (("N", "S"), ("W", "E"), ("NW", "SE"), ("NE", "SW"))

# Moves of shrinking. One takes longer among more gates, so a large circuit gets no more of them.
_TRIAL_MOVES, _MOVES_A_GATE, _MOST_MOVES = 3000, 300, 15_000


def gates_for(rule: TwoStateRule) -> Gates:
    table, inputs = rule.outcomes, _input_tables()
    if rule.only_counts:
        drafts = [_Draft(inputs).gates_for(table, by_count=True, by_opposites=False)]
    else:
        drafts = [
            _Draft(inputs).gates_for(table, by_count, by_opposites)
            for by_count in (True, False)
            for by_opposites in (True, False)
        ]
    best = min((shrunk(draft, inputs, _TRIAL_MOVES) for draft in drafts), key=len)
    return shrunk(best, inputs, min(_MOVES_A_GATE * (len(best) - INPUTS), _MOST_MOVES))


def _input_tables() -> list[int]:
    tables = []
    for row in _CELLS:
        west, middle, east = (
            sum(1 << block for block in range(_BLOCKS) if block >> place & 1)
            for place in map((*COMPASS, "centre").index, row)
        )
        tables += [west, middle, east, west ^ middle ^ east, west & middle | (west ^ middle) & east]
    return [*tables, _EVERY_BLOCK]


class _Draft:
    """Gates that decide on one signal after another, until some signal is the answer."""

    def __init__(self, inputs: list[int]) -> None:
        self._tables = list(inputs)
        self._gates = [(AND, ALL_LIVE, ALL_LIVE)] * INPUTS
        self._gate(XOR, ALL_LIVE, ALL_LIVE)

    def gates_for(self, table: int, by_count: bool, by_opposites: bool) -> Gates:
        """Letters tell apart few blocks of one count, and often by which opposite cells differ."""
        cells = {
            name: row * ROW_SIGNALS + col
            for row, names in enumerate(_CELLS)
            for col, name in enumerate(names)
        }
        count = self._count()
        order = [*(count if by_count else ()), cells["centre"]]
        if by_opposites:
            order += [self._gate(XOR, cells[one], cells[other]) for one, other in _OPPOSITES]
        order += [cells[name] for pair in _OPPOSITES for name in pair]
        result = self._signal_for(table, _EVERY_BLOCK, order)
        self._gate(AND, result, result)
        return np.array(self._gates, np.int64)

    def _gate(self, operation: int, first: int, second: int) -> int:
        one, other = self._tables[first], self._tables[second]
        outputs = {AND: one & other, OR: one | other, XOR: one ^ other, AND_NOT: one & ~other}
        self._tables.append(outputs[operation])
        self._gates.append((operation, first, second))
        return len(self._gates) - 1

    def _add(self, first: int, second: int, third: int) -> tuple[int, int]:
        odd = self._gate(XOR, first, second)
        carry = self._gate(OR, self._gate(AND, first, second), self._gate(AND, odd, third))
        return self._gate(XOR, odd, third), carry

    def _count(self) -> tuple[int, int, int, int]:
        """The bits of the number of live cells in a block, the highest first."""
        ones, carry = self._add(*range(LOW, ALL_LIVE, ROW_SIGNALS))
        twos, fours = self._add(*range(HIGH, ALL_LIVE, ROW_SIGNALS))
        two_pairs = self._gate(AND, twos, carry)
        eight, four = self._gate(AND, fours, two_pairs), self._gate(XOR, fours, two_pairs)
        return eight, four, self._gate(XOR, twos, carry), ones

    def _signal_for(self, table: int, blocks: int, order: list[int]) -> int:
        """A signal that agrees with the table in these blocks."""
        wanted = table & blocks
        for signal, known in enumerate(self._tables):
            if known & blocks == wanted:
                return signal
        choice, *rest = order
        where_live = blocks & self._tables[choice]
        if where_live in (0, blocks):
            return self._signal_for(table, blocks, rest)
        if_dead = self._signal_for(table, blocks ^ where_live, rest)
        if self._tables[if_dead] & blocks == wanted:
            return if_dead
        dead_part = self._gate(AND_NOT, if_dead, choice)
        live_part = self._gate(AND, choice, self._signal_for(table, where_live, rest))
        return self._gate(OR, dead_part, live_part)
