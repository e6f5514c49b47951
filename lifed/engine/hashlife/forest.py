"""HashLife's memory: every distinct square once, in flat arrays.

A *leaf* is 16 numbers of 16 bits. Under a two-state rule those are the rows of 16 × 16 cells, level
4. Under any other they are the states of 4 × 4 cells, level 2. A *branch* of level n is four
squares of level n - 1, and remembers its futures. Number 0 is the empty square of any level.

A forest is only ever added to, by one thread at a time, so other threads may read the squares
they know of. Growing it or collecting its garbage makes another forest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.engine.cells import Words, aligned_zeros
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.two_state import TwoStateRule

Numbers = NDArray[np.uint32]  # of squares
LeafRows = NDArray[np.uint16]  # 16 a leaf; in a row of bits, the lowest is the leftmost cell

BIT_LEAF_LEVEL, STATE_LEAF_LEVEL = 4, 2
LOWEST_ROOT = BIT_LEAF_LEVEL + 2
DEEPEST_LEVEL = 210  # enough for one jump to the generation limit

# A branch's columns: its quarters, its level, its centre after 2^(level-2) generations,
# and its centre after 2^EXPONENT for one smaller exponent.
NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST, LEVEL, FULL, PARTIAL, EXPONENT = range(8)
UNKNOWN = 2**32 - 1
COUNTED = 1 << 63  # set in the high word of a population that is known

# A row of the stack holds a *batch* of branches of one level: its size, its stage, how many parts
# it has, and how many of those have been looked at. Then come the branches, their futures, nine
# parts for each, and four more for each.
BATCH = 32
SIZE, STAGE, MADE, SEEN, BRANCHES = range(5)
FUTURES, PARTS, STACK_WIDTH = BRANCHES + BATCH, BRANCHES + 2 * BATCH, BRANCHES + 15 * BATCH

# A place for one leaf and one branch: their cells, quarters, population and table slots.
BYTES_A_PLACE = 32 + 32 + 16 + 2 * 2 * 4
SMALLEST_CAPACITY = 2**13


class Forest(NamedTuple):
    """The arrays that hold the squares, and the hash tables that find them."""

    leaves: Words
    branches: Numbers
    populations: Words  # of branches, low and high word
    leaf_table: Numbers  # open addressing; 0 is a free slot
    branch_table: Numbers
    used: NDArray[np.int64]  # leaves, branches
    stack: Numbers  # of the jump under way: a row for each level
    wanted: Numbers  # joins that wait together: four quarters, and a column of the stack
    leaf_level: int
    liveness: NDArray[np.bool_]  # of each state

    @property
    def capacity(self) -> int:
        return len(self.branches)

    @property
    def leaf_rows(self) -> LeafRows:
        return self.leaves.view(np.uint16)

    def population_of(self, branch: int) -> int:
        low, high = self.populations[branch].tolist()
        return int((high & ~COUNTED) << 64 | low)

    def has_room(self, places: int) -> bool:
        return int(self.used.max()) + places <= self.capacity


def leaf_level_for(rule: Rule) -> int:
    return BIT_LEAF_LEVEL if isinstance(rule, TwoStateRule) else STATE_LEAF_LEVEL


def empty_forest(capacity: int, leaf_level: int, liveness: NDArray[np.bool_]) -> Forest:
    """`capacity` is a power of two. No square straddles two cache lines."""
    return Forest(
        aligned_zeros(capacity, 4),
        aligned_zeros(capacity, 4).view(np.uint32),
        np.zeros((capacity, 2), np.uint64),
        np.zeros(2 * capacity, np.uint32),
        np.zeros(2 * capacity, np.uint32),
        np.ones(2, np.int64),
        np.zeros((DEEPEST_LEVEL + 1, STACK_WIDTH), np.uint32),
        np.zeros((5 * BATCH, 5), np.uint32),
        leaf_level,
        liveness,
    )
