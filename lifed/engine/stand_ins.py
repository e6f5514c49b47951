"""Stepping in plain Python, for small boards until their kernels are ready. The cells are the same.

Work is counted in cells stepped once, with `_OVERHEAD_CELLS` more for each generation.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifed.base.compiling import Compiler, Family
from lifed.base.geometry import Shape
from lifed.engine.cells import States, Words
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.trees import LOOKUP_ORDER, TreeRule
from lifed.engine.rules.two_state import COMPASS, TwoStateRule

Integers = NDArray[np.int64]

_SLICE_WORK = 2_500_000
_MOST_WORK = 40 * _SLICE_WORK  # anything longer waits for its kernel
_OVERHEAD_CELLS = 3_000
_MOST_CELLS = 2**18
_TREE_COST = 4
_DIRECTIONS = (*COMPASS, "")  # by the bits of a place in a rule's `outcomes`
_TRIAL_BYTES = 2**22  # for the cells of the trials that are run at once, a byte each


def serves(family: Family, rule: Rule, shape: Shape, generations: int) -> bool:
    """Whether this module is to take the place of that family's kernel."""
    return (
        family not in Compiler.current.loaded
        and shape.rows * shape.cols <= _MOST_CELLS
        and shape.edge in ("dead", "wrap", "infertile")
        and not shape.shift
        and generations * _work_of(rule, shape) <= _MOST_WORK
        and Compiler.current.wants_stand_in(family)
    )


def _work_of(rule: Rule, shape: Shape) -> int:
    cost = 1 if isinstance(rule, TwoStateRule) else _TREE_COST
    return cost * shape.rows * shape.cols + _OVERHEAD_CELLS


def slice_of(rule: Rule, shape: Shape, generations: int) -> tuple[int, float]:
    """How many of the generations one slice covers, and its effort."""
    work = _work_of(rule, shape)
    done = min(generations, max(1, _SLICE_WORK // work))
    return done, done * work / _SLICE_WORK


def _with_margin(cells: NDArray[Any], wraps: bool) -> NDArray[Any]:
    """The first two axes are rows and columns."""
    rows, cols, *others = cells.shape
    around = np.zeros((rows + 2, cols + 2, *others), cells.dtype)
    around[1:-1, 1:-1] = cells
    if wraps:
        around[0], around[-1] = around[-2], around[1]
        around[:, 0], around[:, -1] = around[:, -2], around[:, 1]
    return around


def _place_of(direction: str) -> tuple[int, int]:
    """Its row and column within a cell's 3 × 3 square."""
    return 1 - ("N" in direction) + ("S" in direction), 1 - ("W" in direction) + ("E" in direction)


@lru_cache(16)
def _choices_of(rule: TwoStateRule) -> tuple[list[tuple[int, int, int]], int]:
    """Each *choice* goes by one cell of `_DIRECTIONS` to one of two earlier ones, by their numbers.

    Numbers 0 and 1 are dead and live. It also gives the number of the choice that is the rule.
    """
    numbers: dict[tuple[int, int, int], int] = {}

    def number_of(fates: int, cell: int) -> int:
        if cell < 0:
            return fates
        halves = divmod(fates, 1 << (1 << cell))
        if_live, if_dead = (number_of(half, cell - 1) for half in halves)
        if if_live == if_dead:
            return if_live
        return numbers.setdefault((cell, if_dead, if_live), len(numbers) + 2)

    whole = number_of(rule.outcomes, len(COMPASS))
    return list(numbers), whole


def bits_after(words: Words, rule: TwoStateRule, shape: Shape, generations: int) -> Words:
    """The board is one integer. Numpy would let go of the GIL at each step, and so several such
    boards would each take three times as long.
    """
    (rows, cols, *_), stride = shape, 64 * words.shape[1]
    (choices, whole), rim = _choices_of(rule), int(shape.edge == "infertile")

    def columns(start: int, stop: int, margin: int = 0) -> int:
        row = ((1 << max(start, stop)) - (1 << start)).to_bytes(stride // 8, "little")
        return int.from_bytes(bytes(len(row) * margin) + row * (rows - 2 * margin), "little")

    fertile, first, others = columns(rim, cols - rim, rim), columns(0, 1), columns(1, cols)
    bits, last_row = int.from_bytes(words.tobytes(), "little"), (rows - 1) * stride
    for _ in range(generations):
        seen = {"": bits, "W": bits << 1 & others, "E": (bits & others) >> 1}
        if shape.edge == "wrap":
            seen["W"] |= bits >> cols - 1 & first
            seen["E"] |= (bits & first) << cols - 1
        for side, cells in list(seen.items()):
            seen[f"N{side}"], seen[f"S{side}"] = cells << stride, cells >> stride
            if shape.edge == "wrap":
                seen[f"N{side}"] |= cells >> last_row
                seen[f"S{side}"] |= cells << last_row
        chosen = [0, fertile]
        for cell, if_dead, if_live in choices:
            differ = chosen[if_dead] ^ chosen[if_live]
            chosen.append(chosen[if_dead] ^ differ & seen[_DIRECTIONS[cell]])
        bits = chosen[whole]
    octets = bytearray(bits.to_bytes(words.nbytes, "little"))
    return np.frombuffer(octets, np.uint64).reshape(words.shape)


def states_after(states: States, rule: TreeRule, shape: Shape, generations: int) -> States:
    tree, (rows, cols) = rule.tree, states.shape
    for _ in range(generations):
        around = _with_margin(states, shape.edge == "wrap")
        entries = np.full(states.shape, tree.root, np.uint32)
        for row, col in map(_place_of, (*LOOKUP_ORDER[-tree.neighbours :], "")):
            entries = tree.entries.take(entries + around[row : row + rows, col : col + cols])
        states = entries.astype(np.uint8)
        if shape.edge == "infertile":
            states[[0, -1]] = states[:, [0, -1]] = 0
    return states


def tried(
    states: States,
    colours: int,
    wraps: bool,
    cells: Integers,
    added: Integers,
    generations: int,
    runs: int,
) -> tuple[Integers, Callable[[], States]]:
    """As `states.by_trials.tried`. Each cell has a word for each colour and each 64 trials."""
    counts = np.zeros((len(cells), colours), np.int64)
    at_once = 64 * max(1, _TRIAL_BYTES // (64 * colours * states.size))
    for start in range(0, len(cells), at_once):
        some = cells[start : start + at_once]
        layers = _laid_out(states, colours, some, added)
        for _ in range(runs):
            for _ in range(generations):
                layers = _next_layers(layers, wraps)
            bits = np.unpackbits(np.array(layers).view(np.uint8), -1, len(some), "little")
            counts[start : start + at_once] += bits.sum(axis=(1, 2), dtype=np.uint32).T
    return counts, lambda: np.tensordot(range(1, colours + 1), bits[..., 0], 1).astype(np.uint8)


def _laid_out(states: States, colours: int, cells: Integers, added: Integers) -> list[Words]:
    each = np.repeat(states[..., None], -(-len(cells) // 64) * 64, axis=2)
    is_on_board = np.logical_and.reduce((cells >= 0) & (cells < states.shape), axis=2)
    for place, state in enumerate(added):
        trials = np.flatnonzero(is_on_board[:, place])
        where = *cells[trials, place].T, trials
        each[where] = np.where(each[where], each[where], state)
    return [
        np.packbits(each == 1 + colour, 2, "little").view(np.uint64) for colour in range(colours)
    ]


def _add(first: Words, second: Words, third: Words) -> tuple[Words, Words]:
    differ = first ^ second
    return differ ^ third, first & second | differ & third


def _sums(layer: Words, wraps: bool) -> tuple[Words, Words, Words]:
    """The ones, twos and fours of the count in each cell's 3 × 3 square."""
    around = _with_margin(layer, wraps)
    (ones, carry), (twos, fours) = (
        _add(digit[:, :-2], digit[:, 1:-1], digit[:, 2:])
        for digit in _add(around[:-2], around[1:-1], around[2:])
    )
    return ones, twos ^ carry, fours ^ twos & carry


def _next_layers(layers: list[Words], wraps: bool) -> list[Words]:
    """A newborn has the colour of two of its three parents, or else the colour of none."""
    live = np.bitwise_or.reduce(layers)
    ones, twos, fours = _sums(live, wraps)
    is_three = ones & twos & ~fours
    born, stays = is_three & ~live, is_three | fours & ~ones & ~twos
    parents = [_sums(layer, wraps) for layer in layers]
    is_mixed = ~np.bitwise_or.reduce([two for _, two, _ in parents])
    return [
        layer & stays | born & (two | is_mixed & ~one)
        for layer, (one, two, _) in zip(layers, parents, strict=True)
    ]
