"""Noticing, once, that a running bounded board has died out or begun to repeat."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifed.engine.board import Board
from lifed.engine.bounded.board import BoundedBoard
from lifed.game.state import State
from lifed.protocol.messages import Event

# One landmark is renewed this often, to catch short periods soon. Another is renewed ever more
# seldom, to catch any period in the end.
_RECENT_TICKS = 30
_LONGEST_PERIOD = 2**20


class _Landmark(NamedTuple):
    generation: int
    population: int
    checksum: int


class Settling:
    """Watches a game from one entry to the next."""

    def __init__(self, state: State) -> None:
        self.entry = state.past.last
        self._has_told = False
        self._was_alive = bool(state.board.population)
        self._ticks = 0
        self._landmarks: dict[str, _Landmark] = {}
        self._search: Iterator[int | None] | None = None

    def observe(self, state: State) -> Event | None:
        board = state.board
        if self._has_told or not isinstance(board, BoundedBoard):
            return None
        if not board.population and not board.rule.fills_space:
            self._has_told = True
            return Event("died", "", state.generation, "had died out") if self._was_alive else None
        self._search = self._search or self._repeat(board, state.generation)
        period = next(self._search, 0) if self._search else None
        if period == 0:
            self._search = None
        if not period:
            return None
        self._has_told = True
        return Event(
            "settled", "", state.generation, f"had settled with period {period:,}", period=period
        )

    def _repeat(self, board: BoundedBoard, generation: int) -> Iterator[int | None] | None:
        for mark in self._landmarks.values():
            if mark.population == board.population and mark.checksum == zlib.crc32(
                board.words.data
            ):
                return _period(board, generation - mark.generation)
        self._ticks += 1
        due = ["recent"] * (self._ticks % _RECENT_TICKS == 1) + ["old"] * (
            self._ticks.bit_count() == 1
        )
        if due:
            here = _Landmark(generation, board.population, zlib.crc32(board.words.data))
            self._landmarks.update(dict.fromkeys(due, here))
        return None


def _period(board: BoundedBoard, multiple: int) -> Iterator[int | None]:
    """A tick may cover many generations, so the period only divides `multiple`.

    Yields None after each slice of work, and then the period.
    """
    candidates = np.arange(1, min(multiple, _LONGEST_PERIOD) + 1)
    later: Board = board
    done, effort = 0, 0.0
    for period in candidates[multiple % candidates == 0].tolist() if multiple < 2**63 else ():
        while done < period:
            later, generations, spent = later.advance(period - done)
            done, effort = done + generations, effort + spent
            if effort >= 1:
                effort = 0
                yield None
        if isinstance(later, BoundedBoard) and np.array_equal(later.words, board.words):
            yield period
