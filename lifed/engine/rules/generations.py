"""Generations: a two-state rule whose cells take a while to die.

Only state 1 counts as a neighbour. A cell that does not survive passes through every higher state
and then to 0, and only there can one be born.
"""

from dataclasses import dataclass, field

import numpy as np

from lifed.base.caching import cached
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.trees import RuleTree, arrangements_in, tree_by_kinds
from lifed.engine.rules.two_state import TwoStateRule


@dataclass(frozen=True, kw_only=True)
class GenerationsRule(Rule):
    """The rule of its births and survivals, with three or more states."""

    base: TwoStateRule = field(compare=False, repr=False)

    @property
    def fills_space(self) -> bool:
        return self.base.fills_space

    @cached
    def tree(self) -> RuleTree:
        arrangements = arrangements_in(np.array([False, True]))
        outcomes = np.empty((*arrangements.shape, self.states), np.uint8)
        outcomes[...] = np.arange(1, self.states + 1) % self.states
        outcomes[..., 0] = np.isin(arrangements, list(self.base.born))
        outcomes[np.isin(arrangements, list(self.base.stays)), 1] = 1
        return tree_by_kinds([int(state == 1) for state in range(self.states)], outcomes)
