"""A game in memory: its writer, its published state, its frames and its people."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from lifed.engine.board import COPIES_AT_ONCE
from lifed.game import queries
from lifed.game.cancellation import CancelToken, Cause
from lifed.game.defaults import bytes_of_file
from lifed.game.editor import Editor, Outcome, Submission, Work
from lifed.game.game import Game
from lifed.game.history.journal import Head
from lifed.game.permissions import Permissions
from lifed.game.state import Published, Sender, State
from lifed.protocol import commands
from lifed.protocol.messages import Event, Result, Role, Status, StatusChange
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.presence import Presence
from lifed.server.delivery.rendering import Renderers
from lifed.server.delivery.sending import Channel, Feeds, ViewQuota
from lifed.server.games.catalogue import Catalogue
from lifed.server.games.memory import Memory
from lifed.server.games.schedule import Pacer
from lifed.server.games.writer import Writer
from lifed.server.metrics import Metrics
from lifed.server.supervisor import Supervisor
from lifed.server.workers import Workers
from lifed.store.journal import StoredJournal

ValueT = TypeVar("ValueT")

_SMALL_BOARD_BYTES = 2**16
_NOBODY = Sender()


class Attendant:
    """What a feature does for one open game. The event loop owns it."""

    async def prepare(self) -> None:
        """The game has just opened, and nobody is in it yet."""

    def observe(self, earlier: State, state: State) -> None:
        """A state has been published. Outside a match, it is not told of mere steps."""

    def note_presence(self, member: Member, is_here: bool) -> None:
        """Someone has come, has taken another name, or has gone."""

    def note_fault(self) -> None:
        """A command was refused because it could not be saved."""

    def note_closing(self) -> None:
        """The game is leaving memory."""

    def status_fields(self, state: State) -> dict[str, Any]:
        """Its fields of a `Status`. Any thread may ask."""
        return {}

    async def before_deletion(self, by: Sender) -> None:
        """It raises if the game must not go yet."""


AttendantT = TypeVar("AttendantT", bound=Attendant)


@dataclass(frozen=True)
class Resources:
    """What all open games share."""

    workers: Workers
    metrics: Metrics
    views: ViewQuota
    memory: Memory
    catalogue: Catalogue
    changes: Mapping[type[commands.Command[Any]], Callable[[Any, Editor], Outcome | Work]]
    attendants: Sequence[Callable[["OpenGame"], Attendant]]
    pacer: Pacer = field(default_factory=Pacer)


def _settings(state: State) -> object:
    """What a `status` message is sent for, when it changes."""
    board = state.board
    return board.shape, board.rule, state.rate, state.stride, state.locked, state.credits.name


def _has_only_stepped(earlier: State, state: State) -> bool:
    return (
        state.features is earlier.features
        and state.past.last is earlier.past.last
        and (state.rate, state.stride, state.locked)
        == (earlier.rate, earlier.stride, earlier.locked)
        and not state.timekeeper
    )


class OpenGame:
    """A game that is in memory, with all that serves it. The event loop owns it.

    Changes go through `writer`. Reads take `state`, which never waits for a change under way.
    """

    def __init__(
        self,
        name: str,
        game: Game,
        journal: StoredJournal,
        resources: Resources,
        on_failure: Callable[["OpenGame", BaseException], None],
    ) -> None:
        workers, metrics = resources.workers, resources.metrics
        self.name = name
        self.journal = journal
        self.defaults = game.defaults
        self.owner = resources.catalogue.owners.get(name)
        self.left_at = time.monotonic()  # when somebody last left it, or it opened
        self.published = Published(0, game.state)  # replaced whole, so any thread may read it
        self._memory, self._catalogue = resources.memory, resources.catalogue
        self._resources = resources
        self._permissions = Permissions(game.state)
        self._record_holdings()
        self.supervisor = Supervisor(partial(on_failure, self))
        self._renderers = Renderers(lambda: self.published, workers.batch_queue())
        self._feeds = Feeds(resources.views, metrics, self.supervisor)
        self._changes: dict[CancelToken, Role] = {}  # unanswered, with their senders' roles
        self._reads: set[CancelToken] = set()
        self._quick_reads = workers.queue()
        self.slow_reads = workers.queue()
        self.presence = Presence(self._write_status, self._permissions.of, self.supervisor)
        self.writer = Writer(
            game,
            workers.queue(),
            self.supervisor,
            self._publish,
            metrics.tick_lateness.observe,
            resources.pacer,
            self._note_fault,
        )
        self.attendants = [attend(self) for attend in resources.attendants]

    @property
    def state(self) -> State:
        """The game as everyone may see it."""
        return self.published.state

    @property
    def memory(self) -> int:
        """The bytes that its board and its rule count as."""
        board = self.state.board
        return COPIES_AT_ONCE * board.nbytes + bytes_of_file(board.rule)

    def attendant(self, kind: type[AttendantT]) -> AttendantT:
        return next(each for each in self.attendants if isinstance(each, kind))

    def join(self, member: Member) -> None:
        member.owns_game = self.owner is not None and self.owner.key == member.key
        self.presence.join(member)
        self.note_presence(member, is_here=True)

    def leave(self, member: Member) -> None:
        self.unwatch(member)
        self.presence.leave(member)
        self.left_at = time.monotonic()
        self.note_presence(member, is_here=False)

    def note_presence(self, member: Member, is_here: bool) -> None:
        for attendant in self.attendants:
            attendant.note_presence(member, is_here)

    async def order(self, command: commands.Command[Any], sender: Sender = _NOBODY) -> Result:
        """Carry out a command that the daemon itself has decided on, whoever it is signed by."""
        change = partial(self._resources.changes[type(command)], command)
        return await self.writer.submit(Submission(change, command, sender, is_checked=False))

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
        viewers, owner = len(self.presence.viewers), self.owner and self.owner.name

        def look(state: State) -> Status:
            status = replace(queries.status(state, viewers), owner=owner)
            for attendant in self.attendants:
                status = replace(status, **attendant.status_fields(state))
            return status

        return await self.read(look)

    async def result(self) -> Result:
        return await self.read(State.result)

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
        self._resources.pacer.make_way()
        if is_read:
            self._reads.add(token)
        else:
            self._changes[token] = role

    def forget(self, token: CancelToken) -> None:
        self._reads.discard(token)
        self._changes.pop(token, None)

    def interrupt(self, cause: Cause, reads_too: bool = False) -> None:
        """End the long commands that have arrived so far. A lock spares those of hosts."""
        spared = Role.HOST if cause is Cause.LOCKED else None
        ended = [token for token, role in self._changes.items() if role is not spared]
        if reads_too:
            ended += self._reads
        for token in ended:
            token.cancel(cause)
            self.forget(token)

    async def close(self, saves: bool = True) -> Head | None:
        """It gives the head that is stored, if that is known."""
        self.interrupt(Cause.CLOSED, reads_too=True)
        head = await self.writer.close(saves)
        self.supervisor.cancel_all()
        for attendant in self.attendants:
            attendant.note_closing()
        await self._quick_reads.run(self.journal.close)
        self._memory.record(self.name, 0)
        return head

    def _publish(self, state: State, events: list[Event]) -> None:
        earlier, self.published = self.published, self.published.followed_by(state)
        self._record_holdings()
        if self.published.seq != earlier.seq:
            self._feeds.mark_changed()
        if events or not _has_only_stepped(earlier.state, state):
            self._follow(earlier.state, state)
            self.presence.announce(events)

    def _follow(self, earlier: State, state: State) -> None:
        if _settings(state) != _settings(earlier):
            self.presence.status.mark_changed()
        for attendant in self.attendants:
            attendant.observe(earlier, state)
        if self._permissions.follow(state):
            for member in self.presence.members.values():
                self.presence.tell(member)

    def _note_fault(self) -> None:
        for attendant in self.attendants:
            attendant.note_fault()

    def _record_holdings(self) -> None:
        name, memory, disk = self.name, self.memory, self.state.past.size
        if memory != self._memory.held_by(name):
            self._memory.record(name, memory, self._catalogue.payer_for(name))
        if self.journal.is_stored and disk != self._catalogue.disk_of(name):
            self._catalogue.record_disk(name, disk)

    async def _write_status(self) -> bytes:
        return packet_of(StatusChange(**asdict(await self.status())))
