"""A game in memory: its writer, its published state, its frames and its people."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.engine.board import COPIES_AT_ONCE
from lifed.game import queries
from lifed.game.cancellation import CancelToken, Reason
from lifed.game.game import Game
from lifed.game.matches.reports import news_in
from lifed.game.state import Published, State, bytes_of_file
from lifed.protocol import commands
from lifed.protocol.messages import Event, Result, Role, Status, StatusChange
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.presence import Presence
from lifed.server.delivery.rendering import Renderers
from lifed.server.delivery.sending import Channel, Feeds, ViewQuota
from lifed.server.games.catalogue import Catalogue, maker_in
from lifed.server.games.memory import Memory
from lifed.server.games.schedule import Pacer
from lifed.server.games.writer import Writer
from lifed.server.matches.ladder import Ladder
from lifed.server.matches.referee import Referee
from lifed.server.matches.seat_news import SeatNews
from lifed.server.metrics import Metrics
from lifed.server.supervisor import Supervisor
from lifed.server.workers import Workers
from lifed.store.journal import SqliteJournal

ValueT = TypeVar("ValueT")

_SMALL_BOARD_BYTES = 2**16
_IDENTIFYING_AT_ONCE = 4


@dataclass(frozen=True)
class Resources:
    """What all open games share."""

    workers: Workers
    metrics: Metrics
    views: ViewQuota
    memory: Memory
    catalogue: Catalogue
    ladder: Ladder
    pacer: Pacer = field(default_factory=Pacer)


def _settings(state: State) -> object:
    """What a `status` message is sent for, when it changes."""
    board = state.board
    clock = state.rate, state.stride
    pattern = state.credits.name
    return board.shape, board.rule, clock, state.locked, state.task, pattern, news_in(state)


class OpenGame:
    """A game that is in memory, with all that serves it. The event loop owns it.

    Changes go through `writer`. Reads take `state`, which never waits for a change under way.
    """

    def __init__(
        self,
        name: str,
        game: Game,
        journal: SqliteJournal,
        resources: Resources,
        on_failure: Callable[["OpenGame", BaseException], None],
    ) -> None:
        workers, metrics = resources.workers, resources.metrics
        self.name = name
        self.journal = journal
        self.defaults = game.defaults
        self.owner = resources.catalogue.owners.get(name)
        self._maker = maker_in(game.saved)
        self.published = Published(0, game.state)  # replaced whole, so any thread may read it
        self._memory, self._catalogue = resources.memory, resources.catalogue
        self._ladder = resources.ladder
        self._record_holdings()
        self._supervisor = Supervisor(partial(on_failure, self))
        self._renderers = Renderers(lambda: self.published, workers.batch_queue())
        self._feeds = Feeds(resources.views, metrics, self._supervisor)
        self._changes: dict[CancelToken, Role] = {}  # unanswered, with their senders' roles
        self._reads: set[CancelToken] = set()
        self._quick_reads = workers.queue()
        self.slow_reads = workers.queue()
        self.presence = Presence(self._write_status, self._supervisor)
        self.writer = Writer(
            game,
            workers.queue(),
            self._supervisor,
            self._publish,
            metrics.tick_lateness.observe,
            resources.pacer,
        )
        self.identifying = asyncio.Semaphore(_IDENTIFYING_AT_ONCE)
        self.seats = SeatNews(lambda: self.state, self.presence, self._supervisor)
        self._referee = Referee(
            self.writer.submit,
            self.presence,
            resources.ladder,
            workers.long_reads,
            self._supervisor,
        )
        self._follow_match()

    @property
    def state(self) -> State:
        """The game as everyone may see it."""
        return self.published.state

    @property
    def memory(self) -> int:
        """The bytes that its board and its rule count as."""
        board = self.state.board
        return COPIES_AT_ONCE * board.nbytes + bytes_of_file(board.rule)

    def join(self, member: Member) -> None:
        is_owner = self.owner is not None and self.owner.key == member.author.key
        member.owns_game = is_owner or self._maker == member.guest_key
        self.presence.join(member)

    def leave(self, member: Member) -> None:
        self.unwatch(member)
        self.seats.unsubscribe(member)
        self.presence.leave(member)

    def announce(self, event: Event) -> None:
        """News that does not come from the writer."""
        self.presence.announce([replace(event, generation=self.state.generation)])

    async def read(self, look: Callable[[State], ValueT]) -> ValueT:
        """For a read that costs one look over the board: a small one is not worth a thread."""
        state = self.state
        if state.board.nbytes <= _SMALL_BOARD_BYTES:
            return look(state)
        return await self._quick_reads.run(lambda: look(self.state))

    async def status(self) -> Status:
        viewers, seconds_left = len(self.presence.viewers), self._referee.seconds_left
        status = await self.read(lambda state: queries.status(state, viewers, seconds_left))
        return replace(status, owner=self.owner.name) if self.owner else status

    async def result(self) -> Result:
        return await self.read(State.result)

    async def rate_duels(self) -> None:
        """Give the ladder this game's finished duels now, without waiting for the referee."""
        with suppress(LifeError):  # the referee logs why it cannot
            for result in self.state.unrated:
                await self._ladder.record(result)

    def watch(self, member: Member, view: queries.View, command: commands.Watch) -> None:
        """Give a member a viewer in place of any that it has. The caller starts it."""
        channel = Channel(self._renderers.of(view), command.fps, command.compress)
        old = member.viewer
        member.viewer = member.join_feed(self._feeds.feed_for(channel, old), command.window)
        if old:
            old.leave()
        self.presence.watch(member, view.region, command.people)

    def unwatch(self, member: Member) -> None:
        self.presence.stop_watching(member)
        if member.viewer:
            member.viewer.leave()
            member.viewer = None

    def track(self, token: CancelToken, role: Role, is_read: bool) -> None:
        """Let `interrupt` reach a request, from its arrival until `forget`."""
        if is_read:
            self._reads.add(token)
        else:
            self._changes[token] = role

    def forget(self, token: CancelToken) -> None:
        self._reads.discard(token)
        self._changes.pop(token, None)

    def interrupt(self, reason: Reason, reads_too: bool = False) -> None:
        """End the long commands that have arrived so far. A lock spares those of hosts."""
        spared = Role.HOST if reason is Reason.LOCKED else None
        ended = [token for token, role in self._changes.items() if role is not spared]
        if reads_too:
            ended += self._reads
        for token in ended:
            token.cancel(reason)
            self.forget(token)

    async def close(self) -> None:
        self.interrupt(Reason.CLOSED, reads_too=True)
        await self.writer.close()
        self._supervisor.cancel_all()
        await self._quick_reads.run(self.journal.close)
        self._memory.record(self.name, 0)

    def _publish(self, state: State, events: list[Event]) -> None:
        earlier, self.published = self.published, self.published.followed_by(state)
        self._record_holdings()
        if _settings(state) != _settings(earlier.state):
            self.presence.status.mark_changed()
        if self.published.seq != earlier.seq:
            self._feeds.mark_changed()
        if state.match or earlier.state.match or state.unrated or earlier.state.unrated:
            self._follow_match()
        self.presence.announce(events)

    def _follow_match(self) -> None:
        match = self.state.match
        self.presence.hide_places(bool(match and match.hides_moves))
        self._referee.observe(self.state)
        self.seats.mark_changed()

    def _record_holdings(self) -> None:
        name, memory, disk = self.name, self.memory, self.state.past.size
        if memory != self._memory.held_by(name):
            self._memory.record(name, memory, self._catalogue.payer_for(name))
        if self.journal.is_stored and disk != self._catalogue.disk_of(name):
            self._catalogue.record_disk(name, disk)

    async def _write_status(self) -> bytes:
        return packet_of(StatusChange(**asdict(await self.status())))
