"""Golly's quadtree format, for two states. A tree is never expanded into its cells.

Its leaves are 8 × 8 cells, a quarter of ours, and its centre is one row below our origin.
"""

import re
from collections import defaultdict

import numpy as np

from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Shape
from lifed.base.text import quoted
from lifed.engine.hashlife.forest import BIT_LEAF_LEVEL, LeafRows, Numbers, leaf_level_for
from lifed.engine.hashlife.tiers import MAX_SQUARES, Tiers
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.formats.pattern import (
    Pattern,
    bad_line,
    comments_from,
    generation_on_line,
    golly_corner,
    rule_on_line,
)
from lifed.formats.rle import rule_with_shape

_BLOCK_LEVEL = 3
_HIGHEST_LEVEL = 60
BYTES_A_NODE = 320  # at the peak of reading or writing one
_BLOCK = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$?")
_NODE = re.compile(r"\s+".join(["([0-9]{1,9})"] * 5))
_AS_BITS = str.maketrans(".*", "01")
_ROW_TEXTS = tuple(
    f"{bits:08b}"[::-1].replace("0", ".").replace("1", "*").rstrip(".") + "$" for bits in range(256)
)


class _Builder:
    """Sorts a file's nodes into tiers. Up to level 3, a node is a number with a byte a row."""

    def __init__(self, marked: bool) -> None:
        self.marked = marked
        self._nodes = [(0, 0)]  # each one's level, and its cells or its number in its tier
        self._tiers: defaultdict[int, list[list[int]]] = defaultdict(lambda: [[0, 0, 0, 0]])

    def add(self, place: int, line: str) -> None:
        if len(self._nodes) > MAX_SQUARES:
            raise LifeError("too_big", f"the tree is over the limit of {MAX_SQUARES:,} squares")
        if _BLOCK.fullmatch(line):
            rows = bytes(int("0" + row[::-1], 2) for row in line.translate(_AS_BITS).split("$"))
            self._nodes.append((_BLOCK_LEVEL, int.from_bytes(rows, "little")))
        elif node := _NODE.fullmatch(line):
            level, *quarters = map(int, node.groups())
            if not 1 <= level <= _HIGHEST_LEVEL:
                raise bad_line(place, f"level {level} is not from 1 to {_HIGHEST_LEVEL}")
            self._join(level, [self._quarter(place, level, number) for number in quarters])
        else:
            raise bad_line(place, f"{quoted(line)} is not a macrocell node")

    def tiers(self) -> Tiers:
        root = self._nodes[-1]
        while root[0] <= BIT_LEAF_LEVEL:
            self._pad(*root)
            root = self._nodes[-1]
        blocks = (
            np.array(self._tiers[BIT_LEAF_LEVEL], np.uint64).view(np.uint8).reshape(-1, 2, 2, 8)
        )
        leaves = np.ascontiguousarray(blocks.swapaxes(2, 3)).view(np.uint16).reshape(-1, 16)
        levels = range(BIT_LEAF_LEVEL + 1, root[0] + 1)
        return Tiers(leaves, tuple(np.array(self._tiers[level], np.uint32) for level in levels))

    def _quarter(self, place: int, level: int, number: int) -> int:
        if level == 1:
            if number > 1 and not self.marked:
                raise bad_line(place, f"state {number} is not a two-state cell")
            return number % 2
        if number >= len(self._nodes) or (number and self._nodes[number][0] != level - 1):
            raise bad_line(place, f"node {number} is not an earlier node of level {level - 1}")
        return self._nodes[number][1]

    def _join(self, level: int, quarters: list[int]) -> int:
        if level <= _BLOCK_LEVEL:
            half = 1 << level - 1
            shifts = (0, half, 8 * half, 9 * half)
            value = sum(cells << shift for cells, shift in zip(quarters, shifts, strict=True))
        else:
            self._tiers[level].append(quarters)
            value = len(self._tiers[level]) - 1
        self._nodes.append((level, value))
        return value

    def _pad(self, level: int, value: int) -> None:
        """Put a small root in the middle of a larger one."""
        if level == BIT_LEAF_LEVEL:
            quarters = self._tiers[level][value]
        else:
            level = max(level, 1)
            half = 1 << level - 1
            mask = int.from_bytes(bytes([(1 << half) - 1] * half), "little")
            quarters = [value >> shift & mask for shift in (0, half, 8 * half, 9 * half)]
        around = [
            self._join(level, [cells if corner == 3 - place else 0 for corner in range(4)])
            for place, cells in enumerate(quarters)
        ]
        self._join(level + 1, around)


def _claim_squares(count: int) -> None:
    current_budget().claim("tree", count * BYTES_A_NODE)


def read(lines: list[str]) -> Pattern:
    from lifed.engine.hashlife.plane import Plane  # numba loads when it is first needed

    rule, shape, generation, comments = LIFE, None, 0, []
    _claim_squares(len(lines))
    builder = _Builder(marked=False)
    start = next((at + 1 for at, line in enumerate(lines[:5]) if "[M2]" in line), 0)
    for place, line in enumerate(map(str.strip, lines[start:]), start + 1):
        if line[:2] == "#R":
            rule, shape = rule_on_line(place, line[2:].strip())
            builder.marked = bool(re.search("history|super", line, re.IGNORECASE))
        elif line[:2] == "#G":
            generation = generation_on_line(place, line[2:])
        elif line.startswith("#"):
            comments.append(line[2:])
        elif line:
            builder.add(place, line)
    tree = Plane.from_tiers(
        builder.tiers().shifted(1),
        rule
        if rule.states == 2 and leaf_level_for(rule) == BIT_LEAF_LEVEL and not rule.fills_space
        else LIFE,
    )
    return Pattern(
        tree.cells() - golly_corner(shape) if shape else np.empty((0, 2), np.int64),
        tree=None if shape else tree,
        comments=comments_from(comments),
        rule=rule,
        shape=shape,
        generation=generation,
    )


def write(tiers: Tiers, rule: Rule, shape: Shape | None, generation: int) -> str:
    _claim_squares(4 * len(tiers.leaves) + sum(map(len, tiers.branches)))
    tiers = tiers.shifted(-1)
    lines, numbers = _blocks(tiers.leaves)
    for level, tier in enumerate((None, *tiers.branches), BIT_LEAF_LEVEL):
        quarters = numbers if tier is None else numbers[tier]
        nodes, places = np.unique(quarters, axis=0, return_inverse=True)
        numbers = np.where(places, places + len(lines), 0).reshape(-1)
        lines += [f"{level} {' '.join(map(str, node))}" for node in nodes[1:].tolist()]
    header = ["[M2] (lifed)", f"#R {rule_with_shape(rule, shape)}"]
    if generation:
        header.append(f"#G {generation}")
    return "\n".join([*header, *lines, ""])


def _blocks(leaves: LeafRows) -> tuple[list[str], Numbers]:
    """A line for each distinct 8 × 8 block, and the four blocks of each leaf."""
    quarters = np.ascontiguousarray(leaves.view(np.uint8).reshape(-1, 2, 8, 2).swapaxes(2, 3))
    blocks, numbers = np.unique(quarters.view(np.uint64), return_inverse=True)
    rows = (block.to_bytes(8, "little").rstrip(b"\0") for block in blocks[1:].tolist())
    lines = ["".join([_ROW_TEXTS[row] for row in block]) for block in rows]
    return lines, numbers.reshape(-1, 4).astype(np.uint32)
