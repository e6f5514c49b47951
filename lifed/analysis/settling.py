"""Noticing that a running bounded board has died out or begun to repeat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifed.engine.board import Board

# One sample is renewed this often, to catch short periods soon. Another is renewed ever more
# seldom, to catch any period in the end.
_RECENT_TICKS = 30
_LONGEST_PERIOD = 2**20
_SEARCHING, _NO_PERIOD = None, 0


class Settled(NamedTuple):
    """How a board has ended up."""

    period: int | None  # None for a board that has died out


class _Sample(NamedTuple):
    """Enough of an earlier board to notice that it has come again."""

    generation: int
    population: int
    checksum: int


class SettlingDetector:
    """Follows one board as it runs, and tells once that it has settled. One thread uses it."""

    def __init__(self, start: Board) -> None:
        self._has_told = False
        self._was_alive = bool(start.population)
        self._ticks = 0
        self._samples: dict[str, _Sample] = {}
        self._search: Iterator[int | None] | None = None

    def observe(self, board: Board, generation: int) -> Settled | None:
        """Call it after each tick. It does at most about one slice of work."""
        if self._has_told or not board.is_bounded:
            return None
        if not board.population and not board.rule.fills_space:
            self._has_told = True
            return Settled(period=None) if self._was_alive else None
        if not self._search:
            earlier = self._earlier_generation(board)
            if earlier is None:
                self._take_samples(board, generation)
                return None
            self._search = _search_for_period(board, generation - earlier)
        period = next(self._search, _NO_PERIOD)
        if period == _NO_PERIOD:
            self._search = None
        if not period:
            return None
        self._has_told = True
        return Settled(period)

    def _earlier_generation(self, board: Board) -> int | None:
        """A sampled generation at which the board seems to have been the same."""
        for sample in self._samples.values():
            if sample.population == board.population and sample.checksum == board.checksum():
                return sample.generation
        return None

    def _take_samples(self, board: Board, generation: int) -> None:
        self._ticks += 1
        is_due = {"recent": self._ticks % _RECENT_TICKS == 1, "old": self._ticks.bit_count() == 1}
        if any(is_due.values()):
            sample = _Sample(generation, board.population, board.checksum())
            self._samples.update({name: sample for name in is_due if is_due[name]})


def _search_for_period(board: Board, multiple: int) -> Iterator[int | None]:
    """Yields `_SEARCHING` after each slice of work, and then the period, if it finds one.

    A tick may cover many generations, so the period only divides `multiple`.
    """
    if multiple >= 2**63:
        return
    candidates = np.arange(1, min(multiple, _LONGEST_PERIOD) + 1)
    later, done, effort = board, 0, 0.0
    for period in candidates[multiple % candidates == 0].tolist():
        while done < period:
            later, generations, spent = later.advance(period - done)
            done, effort = done + generations, effort + spent
            if effort >= 1:
                effort = 0
                yield _SEARCHING
        if later.has_same_cells(board):
            yield period
