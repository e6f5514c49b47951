"""What a match cannot do for itself, having no clock and no threads.

The referee looks at each published state and does the one duty that it calls for, by a change for
the game's writer. So after a restart it needs nothing but the state; only a round's seconds begin
again.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from numpy.random import default_rng

from lifed.base.compiling import ImpatientBudget
from lifed.base.geometry import Cell
from lifed.game.cancellation import CancelToken
from lifed.game.editor import Change, Submission
from lifed.game.state import Sender, State
from lifed.matches import playing, timing
from lifed.matches.feature import Matches
from lifed.matches.persisting import persist
from lifed.matches.reports import Now, match_status, news_in
from lifed.matches.rules import seating
from lifed.matches.rules.allowed import check_has_power
from lifed.matches.rules.computer import think
from lifed.matches.rules.match import Match, Seat
from lifed.matches.seat_news import SeatNews
from lifed.protocol.messages import Event
from lifed.server.compiling import when_compiled
from lifed.server.delivery.member import Member
from lifed.server.fairness import FairQueue
from lifed.server.games.open_game import Attendant, OpenGame

IsOnline = Callable[[str], Awaitable[bool]]  # by identity, in any game


class Referee(Attendant):
    """Serves one open game, and has no task until that has a match. The event loop owns it."""

    def __init__(
        self, thinking: FairQueue, clock: timing.ServedTime, is_online: IsOnline, game: OpenGame
    ) -> None:
        self._members: dict[str, set[Member]] = {}  # by key
        self.seats = SeatNews(lambda: game.state, game.supervisor)
        self.timer = timing.Timer(clock, self._members)
        self._game = game
        self._is_online = is_online
        self._challenger_seen_at = time.monotonic()
        self._thinking = thinking
        self._has_news = asyncio.Event()
        self._has_begun = False
        self._follow(game.state)

    @property
    def _matches(self) -> Matches:
        return self._game.state.feature(Matches)

    def status_fields(self, state: State) -> dict[str, Any]:
        now = Now(self.timer.left, self.timer.away_left, self._members.keys())
        return {"match": match_status(state, now)}

    def observe(self, earlier: State, state: State) -> None:
        matches = state.feature(Matches)
        has_changed = matches != earlier.feature(Matches) or state.rate != earlier.rate
        match = matches.match
        if not (has_changed or (match and match.terms.kind == "arena")):
            return
        if news_in(state) != news_in(earlier):
            self._game.presence.status.mark_changed()
        if has_changed or (match and _team_to_move(match, state.generation)):
            self._follow(state)
        else:  # an arena's steps earn its players cells
            self.seats.mark_changed()

    def note_presence(self, member: Member, is_here: bool) -> None:
        key, was_here = member.key, member.key in self._members
        theirs = self._members.pop(key, set())
        if theirs := theirs | {member} if is_here else theirs - {member}:
            self._members[key] = theirs
        if not is_here:
            self.seats.unsubscribe(member)
        match = self._matches.match
        self._has_news.set()
        if not (match and (seat := match.seat_of(key))):
            return
        if not theirs and member.peer.is_cut_off:
            self.timer.cut_off.add(key)
        self.timer.follow(self._game.state)
        if was_here != bool(theirs):
            self._game.presence.status.mark_changed()
            if match.is_under_way and match.terms.is_one_on_one and not match.terms.computer:
                kind, summary = ("back", "is back") if theirs else ("gone", "has left the game")
                self._game.announce(Event(kind, seat.name, 0, summary, identity=seat.identity))

    def note_fault(self) -> None:
        if self._matches.has_clock:
            self.timer.has_fault = True
            self.timer.follow(self._game.state)
            self._has_news.set()

    async def before_deletion(self, by: Sender) -> None:
        if match := self._matches.match:
            check_has_power(match, by)
            if match.is_under_way and self._matches.is_transient:  # so that its address lasts
                await self._submit(partial(playing.forfeit, match.stage, "abandoned", 0, 0))

    def _follow(self, state: State) -> None:
        matches = state.feature(Matches)
        match = matches.match
        hides_moves = bool(match and match.is_live and match.terms.kind != "arena")
        self._game.presence.hide_places(hides_moves)
        self.seats.mark_changed()
        self.timer.follow(state)
        self._has_news.set()
        if match and not self._has_begun:
            self._has_begun = True
            self._game.supervisor.start(persist(self._do_duty, "a match is held up"))

    async def _submit(self, change: Change) -> None:
        await self._game.writer.submit(Submission(change))

    async def _do_duty(self) -> bool:
        state, timer = self._game.state, self.timer
        self._has_news.clear()
        timer.follow(state)
        match = state.feature(Matches).match
        if timer.has_fault:
            await self._submit(playing.try_the_disk)
            timer.has_fault = False
            self._game.presence.status.mark_changed()  # the clock has begun again
        elif match and (change := await self._duty(state, match)):
            await self._submit(change)
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience(match)):
                    await self._has_news.wait()
        return True

    def _patience(self, match: Match | None) -> float | None:
        """How long it may wait for news."""
        if self.timer.is_counting:
            return self.timer.patience
        is_arena_running = match and match.terms.kind == "arena" and match.runs
        return 1 if match and (match.challenger or is_arena_running) else None

    async def _has_challenger_gone(self, challenger: Seat) -> bool:
        if challenger.key in self._members or await self._is_online(challenger.key):
            self._challenger_seen_at = time.monotonic()
        return time.monotonic() - self._challenger_seen_at >= timing.GONE_SECONDS

    async def _duty(self, state: State, match: Match) -> Change | None:
        """The computer is never out of time."""
        timer, is_transient = self.timer, self._matches.is_transient
        empty_for = 0 if self._members else time.monotonic() - self._game.left_at
        if names := self._new_names(match):
            return partial(playing.rename_seats, names)
        if match.challenger and await self._has_challenger_gone(match.challenger):
            return partial(playing.forfeit, match.stage, "left", 0, 0)
        if match.terms.kind == "arena" and match.is_live and match.paused == match.is_deserted:
            if match.is_deserted and self._members:
                return partial(playing.set_deserted, False)
            if not match.is_deserted and empty_for >= timing.GONE_SECONDS:
                return partial(playing.set_deserted, True)
        if keys := self._guests_gone(match):
            return partial(playing.free_seats, match.stage, keys)
        if is_transient and match.is_unplayed and match.rated and empty_for >= timing.AWAY_SECONDS:
            return partial(playing.forfeit, match.stage, "left", 0, 0)
        is_for_nobody = is_transient and not (match.players or self._members)
        if not is_for_nobody and (team := _team_to_move(match, state.generation)):
            cells = await when_compiled(partial(self._computers_move, state, match, team))
            return partial(playing.play_for_computer, match.stage, team, cells)
        if timer.gone and timer.waited >= timing.AWAY_SECONDS:
            return partial(playing.forfeit, match.stage, "left", timer.gone, timer.spent)
        if timer.cut_off and timer.waited >= timing.CUT_OFF_SECONDS:
            return partial(playing.forfeit, match.stage, "abandoned", 0, 0)
        is_ready = match.phase == "placing" and {seat.ready for seat in match.movers} == {True}
        if timer.is_up or (is_ready and not match.paused):
            return partial(playing.proceed, match.stage, timer.spent, self._game.presence.keys)
        return None

    async def _computers_move(self, state: State, match: Match, team: int) -> tuple[Cell, ...]:
        random = default_rng([int(match.seed, 16), match.round, team, state.generation])
        work = think(state.board, match.terms, team, state.generation, random)
        return await self._thinking.run(work, self._payer(match), CancelToken(), ImpatientBudget())

    def _payer(self, match: Match) -> str | None:
        """On whose share the computer thinks: the first player's, or else the game's owner's."""
        owner = self._game.owner
        players = (seat.identity for seat in match.players if seat.identity)
        return next(players, owner.identity if owner else None)

    def _guests_gone(self, match: Match) -> set[str]:
        """They can never come back, so their seats are freed where another could use them."""
        is_open = match.phase == "placing" and not match.terms.is_one_on_one
        seats = match.players if is_open or match.phase == "waiting" else []
        idle = (seat for seat in seats if not (seat.identity or seat.move or seat.ready))
        return {seat.key for seat in idle} - self._members.keys()

    def _new_names(self, match: Match) -> dict[str, str]:
        """For each seat whose name none of its person's named connections has any more."""
        names = {}
        for seat in match.players:
            theirs = {each.shown_name for each in self._members.get(seat.key, ())} - {""}
            if theirs and seat.name not in theirs:
                names[seat.key] = min(theirs)
        return names


def _team_to_move(match: Match, generation: int) -> int | None:
    """One of the computer's that has its whole budget to spend, and has waited longest."""
    budget = match.terms.budget_in(match.round)
    own = (seat for seat in match.movers if not seat.key and not seat.ready)
    for seat in sorted(own, key=lambda seat: seat.earning_since):
        if seating.cells_left(match, seat, generation) == budget:
            return seat.team
    return None
