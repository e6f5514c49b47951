"""Telling from its populations that a pattern is growing. This is evidence, and never a proof."""

from itertools import pairwise

import numpy as np

from lifed.analysis.stepping import Work, stepped
from lifed.engine.board import Board, Progress

# A methuselah from a small seed stays far below these populations, and settles before this age.
_LARGE, _HUGE = 10_000, 50_000
_OLD = 2**16
_HUGE_GROWTH = 32  # times the first population
_PATIENCE = 30  # in slices
_LONGEST_WATCH = 1200  # in generations
_LEAST_WATCH = 60


def is_exploding(populations: dict[int, int], now: int, effort: float) -> bool:
    """Whether it is time to give up. The populations are by age, and the ages double."""
    if now > _HUGE + _HUGE_GROWTH * populations[0]:
        return True
    recent = [*list(populations.values())[-3:], now]
    is_rising = all(earlier < later for earlier, later in pairwise(recent))
    return effort > _PATIENCE and is_rising and now > max(_LARGE, 1.25 * recent[0])


def _has_kept_gaining(populations: dict[int, int]) -> bool:
    """Whether the last doublings of age brought steady gains, or a replicator's bursts."""
    ages = [age for age in populations if age.bit_count() == 1]
    rates = [(populations[new] - populations[old]) / old for old, new in pairwise(ages[-4:])]
    if all(0 < 0.7 * earlier < later for earlier, later in pairwise(rates)):
        return True
    return all(populations[new] > 1.5 * populations[old] for old, new in pairwise(ages[-5::2]))


def keeps_growing(board: Board, populations: dict[int, int], progress: Progress) -> Work[bool]:
    """Whether a board that has reached the limit gains cells steadily, like a gun or a puffer."""
    if max(populations) >= _OLD and _has_kept_gaining(populations):
        return True
    if board.population <= populations[0]:
        return False
    watched = []
    for _ in range(min(max(*populations, _LEAST_WATCH), _LONGEST_WATCH)):
        watched.append(board.population)
        board = yield from stepped(board, 1, progress)
    counts = np.array(watched)
    gains = (counts[period:] - counts[:-period] for period in range(1, len(counts) // 2))
    return any(0 < each.min() == each.max() for each in gains)
