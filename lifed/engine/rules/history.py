"""History: a two-state rule that also keeps where cells have been, marks and walls.

Odd states are live. A wall never changes, and a live cell next to one dies.
"""

from dataclasses import dataclass, field

import numpy as np

from lifed.engine.rules.trees import TreeRule, arrangements_in, tree_by_kinds
from lifed.engine.rules.two_state import TwoStateRule

_WALL = 6
# Each state's name, its colour, and its next state if the base rule makes it dead or live.
_STATES = (
    ("empty", "#000000", 0, 1),
    ("live", "#2fbf4f", 2, 1),
    ("once live", "#3050b0", 2, 1),
    ("marked live", "#b07fe8", 4, 3),
    ("marked dead", "#e04040", 4, 3),
    ("live from the start", "#d8b000", 4, 5),
    ("wall", "#808080", _WALL, _WALL),
)


@dataclass(frozen=True, kw_only=True)
class HistoryRule(TreeRule):
    """A rule whose odd states follow a two-state rule, unless a wall is in their way."""

    base: TwoStateRule = field(compare=False, repr=False)

    @property
    def soup_states(self) -> int:
        return 1

    @property
    def is_isotropic(self) -> bool:
        return self.base.is_isotropic

    def is_live(self, state: int) -> bool:
        return state % 2 == 1


def with_history(base: TwoStateRule) -> HistoryRule:
    names, palette, if_dead, if_live = zip(*_STATES, strict=True)
    # A neighbour is of one of three kinds: dead, live or a wall.
    kinds = [2 if state == _WALL else state % 2 for state in range(len(_STATES))]
    live = arrangements_in(np.array([False, True, False]))
    walls = arrangements_in(np.array([False, False, True])) & base.neighbourhood
    is_born = np.isin(live, list(base.born))
    stays = np.isin(live, list(base.stays)) & (walls == 0)
    lives = np.stack([stays if kind == 1 else is_born for kind in kinds], axis=-1)
    return HistoryRule(
        name=("Life" if base.name == "B3/S23" else base.name) + "History",
        palette=palette,
        state_names=names,
        tree=tree_by_kinds(kinds, np.where(lives, if_live, if_dead).astype(np.uint8)),
        base=base,
    )
