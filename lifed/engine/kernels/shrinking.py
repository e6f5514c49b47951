"""Fewer gates for the same rule, by a random walk that is the same every time.

A gate *matters* in the blocks where flipping it would flip the result. Each move replaces one gate
by another that agrees with it wherever it matters, and drops whatever is then unused. Most moves
save nothing, but they lead to those that do.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.kernels import lanes
from lifed.engine.kernels.gates import AND, AND_NOT, INPUTS, OPERATIONS, OR, XOR, Gates
from lifed.engine.kernels.jit import helper, kernel, signed, unsigned
from lifed.engine.kernels.vectors import Vector

_SPARES = 16  # new gates that a move may build on
_SLACK = 3  # how many more gates than its best the walk may have
_RISE_ODDS = 30  # against taking a move that adds a gate
_TABLE_WORDS, _HASH_BITS = 8, 12
_GOLDEN = 0x9E3779B97F4A7C15 >> 1 | 1

Table = tuple[Vector, Vector]
Tables = NDArray[np.uint64]  # a row for each signal
Numbers = NDArray[np.int64]


class _Space(NamedTuple):
    """What `_walk` works in. Most arrays have a row for each signal."""

    tables: Tables
    flipped: Tables  # what they become when the chosen gate is flipped
    follows: NDArray[np.bool_]  # whether it depends on the chosen gate
    operands: Numbers  # for each operation, a list of the signals that it could read
    by_hash: Numbers  # signals, by their tables where the chosen gate matters
    numbers: Numbers  # after tidying
    path: Numbers
    tidied: Gates
    seed: Numbers


def shrunk(gates: Gates, inputs: list[int], moves: int) -> Gates:
    """`inputs` are the inputs' tables."""
    room = len(gates) + _SLACK + _SPARES + 2
    tables, flipped = np.zeros((2, room, _TABLE_WORDS), np.uint64)
    for signal, table in enumerate(inputs):
        tables[signal] = np.frombuffer(table.to_bytes(8 * _TABLE_WORDS), np.uint64)
    best, present, tidied = np.zeros((3, room, 3), np.int64)
    present[: len(gates)] = gates
    numbers, path, seed = np.zeros((3, room), np.int64)
    follows, operands = np.zeros(room, np.bool_), np.zeros((len(OPERATIONS), room), np.int64)
    by_hash = np.zeros(1 << _HASH_BITS, np.int64)
    space = _Space(tables, flipped, follows, operands, by_hash, numbers, path, tidied, seed)
    return best[: _walk(space, present, len(gates), moves, best)]


@helper
def _random(space: _Space, below: int) -> int:
    space.seed[0] = space.seed[0] * 6364136223846793005 + 1442695040888963407
    return int((space.seed[0] >> 32 & 0xFFFFFFFF) * below >> 32)


@helper
def _table(tables: Tables, signal: int) -> Table:
    start = signal * _TABLE_WORDS
    return lanes.load(tables, start), lanes.load(tables, start + _TABLE_WORDS // 2)


@helper
def _set_table(tables: Tables, signal: int, table: Table) -> None:
    lanes.store(tables, signal * _TABLE_WORDS, table[0])
    lanes.store(tables, signal * _TABLE_WORDS + _TABLE_WORDS // 2, table[1])


@helper
def _apply(operation: int, first: Table, second: Table) -> Table:
    if operation == AND:
        return first[0] & second[0], first[1] & second[1]
    if operation == OR:
        return first[0] | second[0], first[1] | second[1]
    if operation == XOR:
        return first[0] ^ second[0], first[1] ^ second[1]
    return first[0] & ~second[0], first[1] & ~second[1]


@helper
def _meet(first: Table, second: Table) -> bool:
    return lanes.used_lanes(first[0] & second[0] | first[1] & second[1]) != 0


@helper
def _output(tables: Tables, gates: Gates, gate: int) -> Table:
    return _apply(gates[gate, 0], _table(tables, gates[gate, 1]), _table(tables, gates[gate, 2]))


@helper
def _where_it_matters(space: _Space, gates: Gates, count: int, chosen: int) -> Table:
    """It also marks the signals that follow from the chosen gate."""
    tables, flipped, follows = space.tables, space.flipped, space.follows
    for signal in range(count):
        table, is_changed = _table(tables, signal), signal == chosen
        if is_changed:
            table = ~table[0], ~table[1]
        elif signal > chosen and follows[gates[signal, 1]] | follows[gates[signal, 2]]:
            table, is_changed = _output(flipped, gates, signal), True
        follows[signal] = is_changed
        _set_table(flipped, signal, table)
    return _apply(XOR, _table(tables, count - 1), _table(flipped, count - 1))


@helper
def _source_of(space: _Space, gates: Gates, signal: int) -> int:
    """A signal from one to three steps before this one."""
    for _ in range(1 + _random(space, 3)):
        if signal >= INPUTS:
            signal = gates[signal, 1 + _random(space, 2)]
    return signal


@helper
def _add_spares(space: _Space, gates: Gates, count: int, chosen: int) -> None:
    for spare in range(count, count + _SPARES):
        other = _random(space, count)
        if space.follows[other] or _random(space, 2):
            other = _source_of(space, gates, chosen)
        side = _random(space, 2)
        gates[spare, 0] = _random(space, len(OPERATIONS))
        gates[spare, 1 + side], gates[spare, 2 - side] = _source_of(space, gates, chosen), other
        space.follows[spare] = False
        _set_table(space.tables, spare, _output(space.tables, gates, spare))


@helper
def _hash(space: _Space, table: Table) -> int:
    _set_table(space.flipped, 0, table)
    mixed = unsigned(0)
    for word in range(_TABLE_WORDS):
        mixed += space.flipped[0, word] * unsigned(_GOLDEN >> word | 1)
    mixed = (mixed ^ mixed >> unsigned(32)) * unsigned(_GOLDEN)
    return int(signed(mixed >> unsigned(64 - _HASH_BITS)))


@helper
def _replace(space: _Space, gates: Gates, count: int, chosen: int, matters: Table) -> None:
    """Make the chosen gate any that would do as well, and reads at most one spare.

    Best is the AND of a signal with itself, which `_tidy` drops.
    """
    tables, operands = space.tables, space.operands
    live = _apply(AND, matters, _table(tables, chosen))
    dead = _apply(XOR, matters, live)
    covering = within = apart = found = 0
    for signal in range(count + _SPARES):
        if space.follows[signal]:
            continue
        table = _apply(AND, _table(tables, signal), matters)
        covers, is_within = not _meet(live, _apply(XOR, table, live)), not _meet(table, dead)
        if covers and is_within:
            if signal < count:
                gates[chosen, 0], gates[chosen, 1], gates[chosen, 2] = AND, signal, signal
                return
            continue
        operands[AND, covering], covering = signal, covering + covers
        operands[OR, within], within = signal, within + is_within
        operands[AND_NOT, apart], apart = signal, apart + (not _meet(table, live))
        other = space.by_hash[_hash(space, _apply(XOR, table, live))]
        if other < min(signal, count) and not space.follows[other]:
            found = _offer(space, gates, chosen, matters, (XOR, signal, other), found)
        space.by_hash[_hash(space, table)] = signal
    for operation, listed, firsts, seconds in (
        (AND, AND, covering, covering),
        (OR, OR, within, within),
        (AND_NOT, AND, covering, apart),
    ):
        for place in range(firsts):
            for second in range(seconds if operation == AND_NOT else place):
                gate = operation, operands[listed, place], operands[operation, second]
                if min(gate[1], gate[2]) < count:
                    found = _offer(space, gates, chosen, matters, gate, found)


@helper
def _offer(
    space: _Space, gates: Gates, chosen: int, matters: Table, gate: tuple[int, int, int], found: int
) -> int:
    """Count the gate if it would do, and take it with the same chance as each found before."""
    table = _apply(gate[0], _table(space.tables, gate[1]), _table(space.tables, gate[2]))
    if _meet(_apply(XOR, table, _table(space.tables, chosen)), matters):
        return found
    if not _random(space, found + 1):
        gates[chosen, 0], gates[chosen, 1], gates[chosen, 2] = gate
    return found + 1


@helper
def _tidy(space: _Space, gates: Gates, count: int) -> int:
    """Put the gates that the result needs in `space.tidied`, each soon after what it reads."""
    numbers, path, tidied = space.numbers, space.path, space.tidied
    for signal in range(count + _SPARES):
        numbers[signal] = signal if signal < INPUTS else -1
    path[0], depth, used = count - 1, 0, INPUTS
    while depth >= 0:
        gate = path[depth]
        operation, first, second = gates[gate, 0], gates[gate, 1], gates[gate, 2]
        if numbers[first] < 0 or numbers[second] < 0:
            depth += 1
            path[depth] = first if numbers[first] < 0 else second
            continue
        if depth and operation == AND and first == second:
            numbers[gate] = numbers[first]
        else:
            tidied[used, 0], tidied[used, 1], tidied[used, 2] = (
                operation,
                numbers[first],
                numbers[second],
            )
            numbers[gate], used = used, used + 1
        depth -= 1
    return used


@helper
def _copy(source: Gates, target: Gates, count: int) -> None:
    for index in range(3 * count):
        target.flat[index] = source.flat[index]


@kernel
def _walk(space: _Space, gates: Gates, count: int, moves: int, best: Gates) -> int:
    """Put the fewest gates that it meets in `best`, and say how many signals that makes."""
    used = least = count = _tidy(space, gates, count)
    is_taken = True
    for _ in range(moves):
        if is_taken:
            count = used
            _copy(space.tidied, gates, count)
            for gate in range(INPUTS, count):
                _set_table(space.tables, gate, _output(space.tables, gates, gate))
            if count <= least:
                least = count
                _copy(gates, best, count)
        chosen = INPUTS + _random(space, count - INPUTS)
        before = gates[chosen, 0], gates[chosen, 1], gates[chosen, 2]
        matters = _where_it_matters(space, gates, count, chosen)
        _add_spares(space, gates, count, chosen)
        _replace(space, gates, count, chosen, matters)
        if before == (gates[chosen, 0], gates[chosen, 1], gates[chosen, 2]):
            is_taken = False
            continue
        used = _tidy(space, gates, count)
        is_taken = used <= count or (used <= least + _SLACK and not _random(space, _RISE_ODDS))
        gates[chosen, 0], gates[chosen, 1], gates[chosen, 2] = before
    return least
