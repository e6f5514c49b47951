"""A macrocell file's nodes, to tiers and back.

A *block* is a quarter of one of our leaves: 8 × 8 cells of a bit each, which the file draws, or
2 × 2 cells of a byte each, which it lists as a node of level 1.
"""

import re
from collections import defaultdict

import numpy as np

from lifed.base.budget import LINES_AT_ONCE, while_wanted
from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, STATE_LEAF_LEVEL, LeafRows, Numbers
from lifed.engine.hashlife.tiers import MAX_SQUARES, Tiers
from lifed.engine.rules.rule import Rule
from lifed.formats.pattern import bad_line, bad_state

_HIGHEST_LEVEL = 60
_BLOCK = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"\s+".join(["([0-9]{1,9})"] * 5))
_AS_BITS = str.maketrans(".*", "01")
_ROW_TEXTS = tuple(
    f"{bits:08b}"[::-1].replace("0", ".").replace("1", "*").rstrip(".") + "$" for bits in range(256)
)


class TierBuilder:
    """Sorts a file's nodes into tiers, for the one reading that owns it.

    Up to a block's level, a node is a number that holds its cells, row after row.
    """

    def __init__(self, rule: Rule, leaf_level: int) -> None:
        self._rule, self._leaf_level = rule, leaf_level
        self._cell_bits, self._row_bits = (1, 8) if leaf_level == BIT_LEAF_LEVEL else (8, 16)
        self._nodes = [(0, 0)]  # each one's level, and its cells or its number in its tier
        self._tiers: defaultdict[int, list[list[int]]] = defaultdict(lambda: [[0, 0, 0, 0]])

    def add(self, place: int, line: str) -> None:
        if len(self._nodes) > MAX_SQUARES:
            raise LifeError("too_big", f"the tree is over the limit of {MAX_SQUARES:,} squares")
        if self._leaf_level == BIT_LEAF_LEVEL and _BLOCK.fullmatch(line):
            rows = bytes(int("0" + row[::-1], 2) for row in line.translate(_AS_BITS).split("$"))
            self._nodes.append((BIT_LEAF_LEVEL - 1, int.from_bytes(rows, "little")))
        elif node := _NODE.fullmatch(line):
            level, *quarters = map(int, node.groups())
            if not 1 <= level <= _HIGHEST_LEVEL:
                raise bad_line(place, f"level {level} is not from 1 to {_HIGHEST_LEVEL}")
            self._join(level, [self._quarter(place, level, number) for number in quarters])
        else:
            raise bad_line(place, f"{quoted(line)} is not a macrocell node")

    def tiers(self) -> Tiers:
        root = self._nodes[-1]
        while root[0] <= self._leaf_level:
            self._pad(*root)
            root = self._nodes[-1]
        levels = range(self._leaf_level + 1, root[0] + 1)
        branches = tuple(np.array(self._tiers[level], np.uint32) for level in levels)
        return Tiers(self._leaves(), branches, self._leaf_level)

    def _leaves(self) -> LeafRows:
        tier = self._tiers[self._leaf_level]
        if self._leaf_level == STATE_LEAF_LEVEL:
            states = np.array(tier, np.uint32).view(np.uint8).reshape(-1, 2, 2, 2, 2)
            return states.swapaxes(2, 3).reshape(-1, 16).astype(np.uint16)
        rows = np.array(tier, np.uint64).view(np.uint8).reshape(-1, 2, 2, 8)
        return np.ascontiguousarray(rows.swapaxes(2, 3)).view(np.uint16).reshape(-1, 16)

    def _quarter(self, place: int, level: int, number: int) -> int:
        if level == 1:
            if number > 1 and self._leaf_level == BIT_LEAF_LEVEL:
                raise bad_line(place, f"state {number} is not a two-state cell")
            if number >= self._rule.states:
                raise bad_state(place, number, self._rule)
            return number
        if number >= len(self._nodes) or (number and self._nodes[number][0] != level - 1):
            raise bad_line(place, f"node {number} is not an earlier node of level {level - 1}")
        return self._nodes[number][1]

    def _join(self, level: int, quarters: list[int]) -> int:
        if level < self._leaf_level:
            shifts = self._shifts(level)
            value = sum(cells << shift for cells, shift in zip(quarters, shifts, strict=True))
        else:
            self._tiers[level].append(quarters)
            value = len(self._tiers[level]) - 1
        self._nodes.append((level, value))
        return value

    def _shifts(self, level: int) -> tuple[int, ...]:
        """Where each quarter begins among the bits of a node that is no larger than a block."""
        across, down = self._cell_bits << level - 1, self._row_bits << level - 1
        return 0, across, down, down + across

    def _pad(self, level: int, value: int) -> None:
        """Put a small root in the middle of a larger one."""
        if level == self._leaf_level:
            quarters = self._tiers[level][value]
        else:
            level = max(level, 1)
            half = 1 << level - 1
            row = (1 << half * self._cell_bits) - 1
            mask = sum(row << down * self._row_bits for down in range(half))
            quarters = [value >> shift & mask for shift in self._shifts(level)]
        around = [
            self._join(level, [cells if corner == 3 - place else 0 for corner in range(4)])
            for place, cells in enumerate(quarters)
        ]
        self._join(level + 1, around)


def lines_for(tiers: Tiers) -> list[str]:
    """A line for each distinct square that is not empty, with the root last."""
    blocks = _blocks_of_bits if tiers.leaf_level == BIT_LEAF_LEVEL else _blocks_of_states
    lines, numbers = blocks(tiers.leaves)
    for level, tier in enumerate(while_wanted((None, *tiers.branches)), tiers.leaf_level):
        quarters = numbers if tier is None else numbers[tier]
        nodes, places = np.unique(quarters, axis=0, return_inverse=True)
        numbers = np.where(places, places + len(lines), 0).reshape(-1)
        lines += [f"{level} {' '.join(map(str, node))}" for node in nodes[1:].tolist()]
    return lines


def _blocks_of_bits(leaves: LeafRows) -> tuple[list[str], Numbers]:
    """A line for each distinct 8 × 8 block, and the four blocks of each leaf."""
    quarters = np.ascontiguousarray(leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3))
    blocks, numbers = np.unique(quarters.view(np.uint64), return_inverse=True)
    rows = (block.to_bytes(8, "little").rstrip(b"\0") for block in blocks[1:].tolist())
    lines = [
        "".join([_ROW_TEXTS[row] for row in block]) for block in while_wanted(rows, LINES_AT_ONCE)
    ]
    return lines, numbers.reshape(-1, 4).astype(np.uint32)


def _blocks_of_states(leaves: LeafRows) -> tuple[list[str], Numbers]:
    """A line for each distinct 2 × 2 block, and the four blocks of each leaf."""
    quarters = leaves.astype(np.uint8).reshape(-1, 2, 2, 2, 2).swapaxes(2, 3).reshape(-1, 4)
    blocks, numbers = np.unique(quarters.view(np.uint32), return_inverse=True)
    states = blocks[1:].view(np.uint8).reshape(-1, 4)
    lines = ["1 {} {} {} {}".format(*block) for block in states.tolist()]
    return lines, numbers.reshape(-1, 4).astype(np.uint32)
