"""A quadtree on its own, outside any forest: how one is stored, and read from a file."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.engine.cells import States, unpack
from lifed.engine.hashlife.forest import (
    BIT_LEAF_LEVEL,
    LOWEST_ROOT,
    STATE_LEAF_LEVEL,
    LeafRows,
    Numbers,
)

MAX_SQUARES = 2**22


class Tiers(NamedTuple):
    """Each tier numbers squares of the one below, and starts with the empty square.

    The root is the last square of the last tier, and has the origin at its centre.
    """

    leaves: LeafRows
    branches: tuple[Numbers, ...]
    leaf_level: int = BIT_LEAF_LEVEL

    @property
    def level(self) -> int:
        return self.leaf_level + len(self.branches)

    @property
    def size(self) -> int:
        return max(len(self.leaves), sum(map(len, self.branches)))

    def is_sound(self, states: int) -> bool:
        """Whether the arrays have a tree's form, and name only squares and states that exist."""
        if self.leaves.dtype != np.uint16 or self.leaves.shape[1:] != (16,):
            return False
        if self.leaf_level == STATE_LEAF_LEVEL and int(self.leaves.max(initial=0)) >= states:
            return False
        squares_below = len(self.leaves)
        for tier in self.branches:
            if tier.dtype != np.uint32 or tier.shape[1:] != (4,) or not len(tier):
                return False
            if tier.max() >= squares_below:
                return False
            squares_below = len(tier)
        return True

    def padded(self) -> "Tiers":
        """The same cells under a root one level up."""
        *lower, top = self.branches
        around = np.zeros((5, 4), np.uint32)
        around[[1, 2, 3, 4], [3, 2, 1, 0]] = top[-1]
        return self._replace(
            branches=(*lower, around, np.array([[0] * 4, [1, 2, 3, 4]], np.uint32))
        )

    def padded_for_forest(self) -> "Tiers":
        return self if self.level >= LOWEST_ROOT else self.padded().padded_for_forest()

    def converted(self, states: States, leaf_level: int) -> "Tiers":
        """With each state's entry in a table in its place, and with leaves of that level."""
        if self.leaf_level == BIT_LEAF_LEVEL:
            return self if leaf_level == BIT_LEAF_LEVEL else self._with_leaves_of_states()
        tiers = self._replace(leaves=states[self.leaves].astype(np.uint16))
        return tiers._with_leaves_of_bits() if leaf_level == BIT_LEAF_LEVEL else tiers

    def _with_leaves_of_states(self) -> "Tiers":
        _check_size(5 * len(self.leaves))
        # The axes are the leaf, three that split its rows, and three that split its columns.
        cells = unpack(self.leaves).reshape(-1, 2, 2, 4, 2, 2, 4).transpose(0, 1, 4, 2, 5, 3, 6)
        codes, numbers = np.unique(
            np.packbits(cells, bitorder="little").view("<u2"), return_inverse=True
        )
        lowest = numbers.astype(np.uint32).reshape(-1, 4)
        above = np.arange(len(lowest), dtype=np.uint32).reshape(-1, 4)
        leaves = unpack(codes).reshape(-1, 16).astype(np.uint16)
        above[0] = 0
        return Tiers(leaves, (lowest, above, *self.branches), STATE_LEAF_LEVEL)

    def _with_leaves_of_bits(self) -> "Tiers":
        lowest, above, *higher = self.padded_for_forest().branches
        cells = (self.leaves != 0)[lowest[above]].reshape(-1, 2, 2, 2, 2, 4, 4)
        rows = np.packbits(cells.transpose(0, 1, 3, 5, 2, 4, 6), bitorder="little")
        return Tiers(rows.view(np.uint16).reshape(-1, 16), tuple(higher))

    def shifted(self, down: int) -> "Tiers":
        """Moved one row down (1) or up (-1), as macrocell files need.

        A moved square is made from a *pair*: itself, and the square that its new row comes from.
        """
        source = self.padded()
        pairs = np.array([[0, 0], [len(source.branches[-1]) - 1, 0]], np.uint64)
        branches = []
        for tier in reversed(source.branches):
            own, other = tier[pairs[:, 0]].astype(np.uint64), tier[pairs[:, 1]]
            donors = np.hstack(
                (other[:, 2:], own[:, :2]) if down > 0 else (own[:, 2:], other[:, :2])
            )
            keys, quarters = np.unique(own << 32 | donors.astype(np.uint64), return_inverse=True)
            pairs = np.column_stack((keys >> 32, keys & 0xFFFFFFFF))
            branches.append(quarters.reshape(-1, 4).astype(np.uint32))
            _check_size(sum(map(len, branches)) + len(pairs))
        rows, donor = source.leaves[pairs[:, 0]], source.leaves[pairs[:, 1]]
        row = 16 >> self.leaf_level  # how many of a leaf's numbers make a row
        leaves = np.hstack(
            (donor[:, -row:], rows[:, :-row]) if down > 0 else (rows[:, row:], donor[:, :row])
        )
        return Tiers(leaves, tuple(reversed(branches)), self.leaf_level)


def _check_size(squares: int) -> None:
    if squares > MAX_SQUARES:
        raise LifeError("too_big", f"the tree is over the limit of {MAX_SQUARES:,} squares")


def tiers_of(leaves: LeafRows, corner: Cell, leaf_level: int) -> Tiers:
    """The tree of a rectangle of leaves, whose corner is counted in leaves from the origin."""
    is_used = leaves.any(axis=2)
    used, branches = leaves[is_used], []
    top, left = corner
    while True:
        numbers = np.cumsum(is_used, dtype=np.uint32).reshape(is_used.shape) * is_used
        bottom, right = top + len(numbers), left + numbers.shape[1]
        is_root = min(top, left) >= -1 and max(bottom, right) <= 1
        if is_root:
            numbers = np.pad(numbers, ((top + 1, 1 - bottom), (left + 1, 1 - right)))
        else:
            numbers = np.pad(numbers, ((top % 2, bottom % 2), (left % 2, right % 2)))
        quarters = numbers.reshape(len(numbers) // 2, 2, -1, 2).swapaxes(1, 2)
        is_used = quarters.any(axis=(2, 3))
        branches.append(_after_empty(quarters[is_used].reshape(-1, 4)))
        if is_root:
            return Tiers(_after_empty(used), tuple(branches), leaf_level)
        top, left = top >> 1, left >> 1


def _after_empty(squares: NDArray[Any]) -> NDArray[Any]:
    return np.pad(squares, ((1, 0), (0, 0)))
