"""What a match cannot do for itself, having no clock and no threads.

The referee looks at each published state and does the one duty that it calls for, by a command
to the game's writer. So after a restart it needs nothing but the state; only a round's seconds
begin again.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numpy.random import default_rng

from lifed.base.errors import LifeError
from lifed.game.matches import rulings, seating
from lifed.game.matches.computer import choose_move
from lifed.game.matches.match import Match, Player
from lifed.game.state import State
from lifed.game.submission import Submission
from lifed.protocol.commands import Command
from lifed.server.delivery.presence import Presence
from lifed.server.matches.ladder import Ladder
from lifed.server.supervisor import Supervisor
from lifed.server.workers import WorkQueue

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1
# An arena begins match after match unasked, and each is a write to the disk.
_SHORTEST_BREAK_SECONDS = 0.25


class _Countdown:
    """The time that one stage of a match has left. It stands still while the match is paused."""

    def __init__(self, match: Match) -> None:
        self.stage = match.stage
        least = _SHORTEST_BREAK_SECONDS if match.terms.kind == "arena" else 0
        self._seconds = max(match.terms.seconds, least)
        self._running_since: float | None = None

    @property
    def left(self) -> float:
        spent = 0 if self._running_since is None else time.monotonic() - self._running_since
        return max(0, self._seconds - spent)

    def follow(self, match: Match) -> None:
        self._seconds = self.left
        self._running_since = None if match.paused else time.monotonic()


class Referee:
    """Serves one open game, and has no task until that has a match. The event loop owns it."""

    def __init__(
        self,
        submit: Callable[[Submission], Awaitable[object]],
        presence: Presence,
        ladder: Ladder,
        thinking: WorkQueue,
        supervisor: Supervisor,
    ) -> None:
        self._submit = submit
        self._presence = presence
        self._ladder = ladder
        self._thinking = thinking
        self._supervisor = supervisor
        self._state: State | None = None
        self._countdown: _Countdown | None = None
        self._has_news = asyncio.Event()
        self._is_rating = False

    @property
    def seconds_left(self) -> float | None:
        return round(self._countdown.left, 3) if self._countdown else None

    def observe(self, state: State) -> None:
        """Call it with each state that is published."""
        match = state.match
        if self._state is None:
            if not (match or state.unrated):
                return
            self._supervisor.start(self._run())
        self._state = state
        if state.unrated and not self._is_rating:
            self._is_rating = True
            self._supervisor.start(self._rate())
        if not (match and match.waits_on_time):
            self._countdown = None
        else:
            if not self._countdown or self._countdown.stage != match.stage:
                self._countdown = _Countdown(match)
            self._countdown.follow(match)
        self._has_news.set()

    async def _run(self) -> None:
        last_complaint = None
        while True:
            self._has_news.clear()
            assert self._state
            try:
                if command := await self._duty(self._state):
                    player = Player(present=self._presence.holders)
                    await self._submit(Submission(command, time=time.time(), player=player))
                else:
                    await self._until_needed(self._state.match)
            except LifeError as error:
                if error.code != "cancelled" and error.message != last_complaint:
                    log.error("a match is held up: %s", error)
                last_complaint = error.message
                await asyncio.sleep(_RETRY_SECONDS)

    async def _rate(self) -> None:
        """It is a task of its own, so that a ladder that is slow or fails holds up no match."""
        last_complaint = None
        while self._state and self._state.unrated:
            result = self._state.unrated[0]
            try:
                await self._ladder.record(result)
                await self._submit(Submission(rulings.Rated(result.id), time=time.time()))
            except LifeError as error:
                if error.code != "cancelled" and error.message != last_complaint:
                    log.error("a duel is waiting to be rated: %s", error)
                last_complaint = error.message
                await asyncio.sleep(_RETRY_SECONDS)
        self._is_rating = False

    async def _duty(self, state: State) -> Command[Any] | None:
        """The computer is never out of time."""
        match = state.match
        if match and (team := _team_to_move(match, state.generation)):
            random = default_rng([int(match.id, 16), match.round, team, state.generation])
            think = partial(choose_move, state.board, match.terms, team, state.generation, random)
            return rulings.Computed(match.stage, team, await self._thinking.run(think))
        if match and self._countdown and not match.paused:
            is_ready = match.phase == "placing" and all(seat.ready for seat in match.seats)
            if is_ready or not self._countdown.left:
                return rulings.Proceed(match.stage)
        return None

    async def _until_needed(self, match: Match | None) -> None:
        is_counting = self._countdown and match and not match.paused
        with suppress(TimeoutError):
            async with asyncio.timeout(self.seconds_left if is_counting else None):
                await self._has_news.wait()


def _team_to_move(match: Match, generation: int) -> int | None:
    """One of the computer's that has its whole budget to spend, and has waited longest."""
    for seat in sorted(match.seats[: match.terms.computer], key=lambda seat: seat.earning_since):
        if not seat.ready and seating.cells_left(match, seat, generation) == match.terms.budget:
            return seat.team
    return None
