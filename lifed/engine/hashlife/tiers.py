"""A quadtree on its own, outside any forest: how one is stored, and read from a file."""

from typing import NamedTuple

import numpy as np

from lifed.base.errors import LifeError
from lifed.engine.cells import Cells
from lifed.engine.hashlife.forest import LEAF_LEVEL, LEAF_SIDE, LeafRows, Numbers

MAX_SQUARES = 2**22


class Tiers(NamedTuple):
    """Each tier numbers squares of the one below, and starts with the empty square.

    The root is the last square of the last tier, and has the origin at its centre.
    """

    leaves: LeafRows
    branches: tuple[Numbers, ...]

    @property
    def level(self) -> int:
        return LEAF_LEVEL + len(self.branches)

    @property
    def size(self) -> int:
        return max(len(self.leaves), sum(map(len, self.branches)))

    def is_sound(self) -> bool:
        """Whether the arrays have a tree's form, and name only squares that exist."""
        if self.leaves.dtype != np.uint16 or self.leaves.shape[1:] != (LEAF_SIDE,):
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
        return Tiers(self.leaves, (*lower, around, np.array([[0] * 4, [1, 2, 3, 4]], np.uint32)))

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
            if sum(map(len, branches)) + len(pairs) > MAX_SQUARES:
                raise LifeError("too_big", f"the tree is over the limit of {MAX_SQUARES:,} squares")
        rows, donor = source.leaves[pairs[:, 0]], source.leaves[pairs[:, 1]]
        leaves = np.hstack(
            (donor[:, -1:], rows[:, :-1]) if down > 0 else (rows[:, 1:], donor[:, :1])
        )
        return Tiers(leaves, tuple(reversed(branches)))


def tiers_of(leaves: LeafRows, places: Cells) -> Tiers:
    """The tree of leaves at distinct places, which are counted in leaves from the origin."""
    reach = max(int(places.max(initial=0)), ~int(places.min(initial=0)), 1)
    places, branches = places + (1 << reach.bit_length()), []
    for _ in range(reach.bit_length() + 1):
        parents, holder = np.unique(places >> 1, axis=0, return_inverse=True)
        tier = np.zeros((len(parents) + 1, 4), np.uint32)
        tier[holder.reshape(-1) + 1, 2 * (places[:, 0] & 1) + (places[:, 1] & 1)] = (
            np.arange(len(places)) + 1
        )
        places = parents
        branches.append(tier)
    return Tiers(np.vstack((np.zeros((1, leaves.shape[1]), np.uint16), leaves)), tuple(branches))
