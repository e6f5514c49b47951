"""Which state stands for a square of cells: its lowest live one, or else its lowest above 0."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifed.engine.cells import States
from lifed.engine.rules.rule import MAX_STATES, Rule


class Ranking(NamedTuple):
    """Two tables, each the other's inverse. The highest rank in a square wins, and 0 ranks 0."""

    ranks: States
    states: States


@lru_cache(16)
def ranking_for(rule: Rule) -> Ranking:
    states = sorted(range(MAX_STATES), key=lambda state: (state > 0, rule.is_live(state), -state))
    return Ranking(np.argsort(states).astype(np.uint8), np.array(states, np.uint8))
