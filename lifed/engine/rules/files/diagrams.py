"""Turning transitions into a tree, at a cost that follows the tree's size and has a limit.

A *diagram* is a tree with gaps, in which equal nodes are one node. It is known by a number: 0 is
a gap, 1 to 256 are the next states 0 to 255, and each higher number is a node. Every transition
becomes a small diagram, and a later one fills only the gaps that the earlier ones leave.
"""

import numpy as np
from numpy.typing import NDArray

from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.engine.rules.rule import MAX_STATES

# A set of states, with a bit for each.
StateSet = int

MAX_TREE_ENTRIES = 2**21
MAX_STEPS = 24_000_000  # A step is about the time that one entry of a node takes.
_STEPS_A_NODE = 40  # beyond those of its entries
STEPS_A_LOOKUP = 6
_MAX_HELD_ENTRIES = 2**23  # in all the nodes that are made on the way to the tree
_BYTES_A_STEP = 6  # of what is remembered on the way
_STEPS_A_CLAIM = 2**20
GAP = 0


class Diagrams:
    """The diagrams of one table. The call that compiles the table owns it, on its own thread."""

    def __init__(self, states: int) -> None:
        self.anything: StateSet = (1 << states) - 1
        self._states = range(states)
        self._steps = self._claimed_steps = 0
        self._entries: list[tuple[int, ...]] = [()] * (MAX_STATES + 1)
        self._numbers = {(GAP,) * states: GAP}
        self._guarded: dict[tuple[StateSet, int], int] = {}
        self._merged: dict[tuple[int, int], int] = {}

    def spend(self, steps: int) -> None:
        """Count work against the limit, and claim the memory that goes with it."""
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise LifeError(
                "too_big", f"the rule's table takes more than {MAX_STEPS:,} steps to compile"
            )
        if self._steps > self._claimed_steps:
            self._claimed_steps = self._steps + _STEPS_A_CLAIM
            current_budget().claim("rule", self._claimed_steps * _BYTES_A_STEP)

    def outcome(self, before: StateSet, after: int) -> int:
        """The last level of a transition, where the cell's own state picks its next one."""
        return self.in_order([before], after + 1)

    def unchanged(self) -> int:
        """The last level under which every cell keeps its state."""
        return self.node([state + 1 for state in self._states])

    def in_order(self, inputs: list[StateSet], then: int) -> int:
        """The diagram that leads to `then` if each neighbour's state is in its set."""
        self.spend(STEPS_A_LOOKUP * len(inputs))
        for allowed in reversed(inputs):
            key = (allowed, then)
            if key not in self._guarded:
                entries = [then if allowed >> state & 1 else GAP for state in self._states]
                self._guarded[key] = self.node(entries)
            then = self._guarded[key]
        return then

    def first_of(self, diagrams: list[int]) -> int:
        """The diagram that gives the answer of the first of these that has one."""
        if len(diagrams) == 1:
            return diagrams[0]
        half = len(diagrams) // 2
        return self.merge(self.first_of(diagrams[:half]), self.first_of(diagrams[half:]))

    def levels(self, root: int) -> list[NDArray[np.int64]]:
        """A diagram without gaps, as `checked_tree` takes it."""
        levels: list[NDArray[np.int64]] = []
        nodes = np.array([root])
        size = 0
        while True:
            size += len(nodes) * len(self._states)
            if size > MAX_TREE_ENTRIES:
                raise LifeError(
                    "too_big", f"the rule's table makes a tree of over {MAX_TREE_ENTRIES:,} entries"
                )
            level = np.array([self._entries[node] for node in nodes.tolist()], np.int64)
            if level[0, 0] <= MAX_STATES:
                return [level - 1, *reversed(levels)]
            nodes, rows = np.unique(level, return_inverse=True)
            levels.append(rows.reshape(level.shape))

    def merge(self, first: int, second: int) -> int:
        """`first` with its gaps filled from `second`, which is of the same level."""
        self._steps += STEPS_A_LOOKUP
        if first == GAP:
            return second
        if first <= MAX_STATES or second in (GAP, first):
            return first
        found = self._merged.get((first, second))
        if found is None:
            pairs = zip(self._entries[first], self._entries[second], strict=True)
            entries = [
                self.merge(early, late) if early and late else early or late
                for early, late in pairs
            ]
            found = self._merged[first, second] = self.node(entries)
        return found

    def node(self, entries: list[int]) -> int:
        """The number of the node that has these entries, one for each state."""
        self.spend(len(entries) + _STEPS_A_NODE)
        key = tuple(entries)
        number = self._numbers.setdefault(key, len(self._entries))
        if number == len(self._entries):
            self._entries.append(key)
            if number * len(key) > _MAX_HELD_ENTRIES:
                raise LifeError(
                    "too_big",
                    f"the rule's table needs over {_MAX_HELD_ENTRIES:,} entries to compile",
                )
        return number
