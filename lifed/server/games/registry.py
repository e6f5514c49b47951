"""Which games are in memory: opening, closing, forking and deleting them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace as with_fields

from lifed.base.compiling import LOOK_SECONDS, impatiently
from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME
from lifed.game.editor import Submission
from lifed.game.edits import new
from lifed.game.game import Game, stored_features
from lifed.game.history.journal import Head, Owner
from lifed.game.state import Sender, State, is_spent
from lifed.protocol import commands
from lifed.protocol.closings import CloseReason
from lifed.protocol.messages import Event
from lifed.server.compiling import when_compiled
from lifed.server.delivery.member import Member
from lifed.server.games.catalogue import Catalogue, check_may_make, is_transient
from lifed.server.games.expendable import can_go, is_for_one_match, least_needed_first
from lifed.server.games.index import Indexed, indexed
from lifed.server.games.open_game import OpenGame, Resources
from lifed.server.games.shares import payer_of
from lifed.server.nodes import Nodes
from lifed.server.settings import Settings
from lifed.server.supervisor import Supervisor
from lifed.store.store import Store

log = logging.getLogger(__name__)

_REOPENING_SECONDS = 1  # so that a game which fails at once each time does not fill the log
_THE_DAEMON = Sender("lifed", is_daemon_host=True)
_LINGERING_SECONDS = 10  # of an empty transient game, in which a player may load the page again


def _log_failure(error: BaseException) -> None:
    log.error("opening or closing a game failed", exc_info=error)


async def _logging_refusal(opening: Awaitable[None]) -> None:
    try:
        await opening
    except LifeError as error:
        log.error("%s", error)


class GameRegistry:
    """Opens, closes, forks and deletes games. The event loop owns it."""

    def __init__(
        self, settings: Settings, store: Store, resources: Resources, nodes: Nodes
    ) -> None:
        self._nodes = nodes
        self._settings = settings
        self._store = store
        self._resources = resources
        self._workers, self._memory = resources.workers, resources.memory
        self.catalogue: Catalogue = resources.catalogue
        self.open_games: dict[str, OpenGame] = {}
        self.index: dict[str, Indexed] = {}  # of stored games; it may lack one, but is never stale
        self.closed_tiles: dict[str, object] = {}  # the wall's
        self.to_take_in: set[str] = set()  # for whoever keeps the leases
        self.awaiting_compiler: set[str] = set()  # those that cannot open until it is done
        # Opening, closing, forking to and deleting a name take turns.
        self._name_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._spared: dict[Member, CloseReason | None] = {}  # why their game closed, if it has
        self._background = Supervisor(_log_failure)
        self._is_closing = False
        resources.metrics.games.set_function(lambda: len(self.open_games))
        resources.metrics.viewers.set_function(
            lambda: sum(len(opened.presence.viewers) for opened in self.open_games.values())
        )

    async def start(self) -> None:
        """Open `main`, and the games that have work to go on with.

        Once one has to wait for the compiler, that goes on in the background.
        """
        running = [
            name
            for name, head in self.catalogue.read_store().items()
            if self.note_head(name, head).has_work
        ]
        opening = asyncio.create_task(self._open_at_start(running))
        while not opening.done() and not self.awaiting_compiler:
            await asyncio.wait([opening], timeout=LOOK_SECONDS)
        if opening.done():
            opening.result()
        else:
            self._background.start(_logging_refusal(opening))

    async def _open_at_start(self, running: list[str]) -> None:
        if self._nodes.owns(MAIN_GAME):
            async with self._lock_for(MAIN_GAME):
                await self._begin_main(
                    self.open_games.get(MAIN_GAME) or await self._open(MAIN_GAME)
                )
        for name in set(running) - {MAIN_GAME}:
            await _logging_refusal(self.take_in(name))

    async def close(self) -> None:
        self._is_closing = True
        for timer in self._timers.values():
            timer.cancel()
        await self._background.wait()
        await asyncio.gather(*map(self._close, list(self.open_games.values())))

    @asynccontextmanager
    async def visit(self, name: str, member: Member, starter: Owner) -> AsyncIterator[OpenGame]:
        """Keep a member in a game. If there is none of that name, they start it."""
        async with self._lock_for(name):
            if not self.catalogue.exists(name):
                check_may_make(name)
            opened = self.open_games.get(name) or await self._open(name, starter)
            opened.join(member)
        try:
            yield opened
        finally:
            opened.leave(member)
            self._schedule_closing(opened)

    @asynccontextmanager
    async def borrow(self, name: str) -> AsyncIterator[OpenGame]:
        """A game for a moment. One that was not in memory leaves it again at once."""
        async with self._lock_for(name):
            if opened := self.open_games.get(name):
                yield opened
                return
            self._check_exists(name)
            opened = await self._open(name)
            try:
                yield opened
            finally:
                await self._close(opened)

    async def make_transient(self, name: str, owner: Owner | None, first: Submission) -> None:
        async with self._lock_for(name):
            opened = await self._open(name, owner)
            try:
                await opened.writer.submit(first)
            finally:
                self._schedule_closing(opened)

    def names_for(self, key: str) -> list[str]:
        """Of this node's games that are in a person's lists. Only an open one can be hidden."""
        hidden = {
            name
            for name, opened in self.open_games.items()
            if any(each.hides_from(key) for each in opened.state.features)
        }
        hidden.update(
            name
            for name in self._name_locks
            if is_transient(name) and not self.catalogue.disk_of(name)
        )
        return list(filter(self._nodes.owns, self.catalogue.owners.keys() - hidden))

    def note_head(self, name: str, head: Head) -> Indexed:
        self.index[name] = entry = indexed(name, head, self._settings.defaults.features)
        return entry

    async def peek(self, name: str) -> Indexed | None:
        """For a closed game that the index lacks. None if it has not been stored."""
        async with self._lock_for(name):
            is_stored = self.catalogue.disk_of(name) or self._store.holds(name)
            is_unused = self.catalogue.promises.is_promised(name) and not is_stored
            if is_unused or name in self.open_games or not self.catalogue.exists(name):
                return None
            head = await self._workers.queue().run(lambda: self._store.peek(name))
            return self.note_head(name, head) if head else None

    async def fork(
        self, opened: OpenGame, name: str, owner: Owner, changed: Callable[[State], State]
    ) -> None:
        """`changed` may give the copy another lock and other features."""

        def copy(game: Game) -> None:
            state = changed(game.state)
            features = stored_features(each.for_fork() for each in state.features)
            head = with_fields(
                game.head, running=False, locked=state.locked, owner=owner, features=features
            )
            self._store.fork(opened.journal, name, head)

        if is_transient(name):
            raise LifeError("name_taken", "names like that are kept for matches")
        async with self._lock_for(name):
            if self.catalogue.is_taken(name) or await self._nodes.claim(name) != self._nodes.name:
                raise LifeError("name_taken", f"there is already a game named {name}")
            self._memory.check_share(payer_of(owner), opened.memory)
            await self._make_room(name, owner)
            with self.catalogue.making(name, owner, opened.state.past.size):
                await opened.writer.between_turns(copy)

    async def delete(self, name: str, by: Sender) -> None:
        if name == MAIN_GAME:
            raise LifeError("forbidden", "the game main cannot be deleted: clear it instead")
        async with self._lock_for(name):
            await self._delete(name, by)

    async def _delete(self, name: str, by: Sender) -> None:
        self._check_exists(name)
        if self._store.is_away:
            raise LifeError("unavailable", "nothing can be deleted until the database is back")
        reason: CloseReason = "failed"
        if opened := self.open_games.get(name):
            for attendant in opened.attendants:
                await attendant.before_deletion(by)
            await self._close(opened, is_doomed=True)
        try:
            await self._workers.queue().run(lambda: self._store.delete(name))
            reason = "deleted"
            self._forget(name)
            if not self.catalogue.exists(name):
                await self._nodes.release(name)
        finally:
            members = opened.presence.members.values() if opened else ()
            for member in members:
                self._send_off(member, reason)

    async def _make_room(self, name: str, owner: Owner | None) -> None:
        """At a limit, a game goes that would be no loss, or a match that everyone has left."""
        catalogue = self.catalogue
        if catalogue.has_room_for(name, owner) or catalogue.exists(name):
            return
        for other in least_needed_first(self.open_games, self.index):
            if (
                catalogue.is_in_the_way(other, name, owner)
                and can_go(other, self.open_games.get(other), self.index.get(other), catalogue)
                and not self._lock_for(other).locked()
            ):
                async with self._lock_for(other):
                    with suppress(LifeError):
                        await self._delete(other, _THE_DAEMON)
                        log.info("game %s, which held only matches, has made room", other)
            if catalogue.has_room_for(name, owner):
                return

    def _forget(self, name: str) -> None:
        self.catalogue.forget(name)
        self.index.pop(name, None)
        self.closed_tiles.pop(name, None)

    def disown_soon(self, name: str) -> None:
        """Stop serving a game whose lease has ended."""

        async def disown() -> None:
            async with self._lock_for(name):
                if opened := self.open_games.get(name):
                    opened.journal.stored.is_stale = True
                await self._evict(name)
                if not self._nodes.owns(name):  # else it has a new one, and must not seem missing
                    self._forget(name)

        self._background.start(disown())

    @asynccontextmanager
    async def leaving(self, name: str) -> AsyncIterator[None]:
        """Keep a game closed and stored while it goes to another node."""
        async with self._lock_for(name):
            if not (self._nodes.owns(name) and self.catalogue.exists(name)):
                raise LifeError("not_found", "it has been moved or deleted meanwhile")
            if opened := self.open_games.get(name):
                await opened.writer.between_turns(lambda game: opened.journal.store())
            await self._evict(name)
            try:
                yield
            finally:
                self._forget(name)

    def check_arrival(self, name: str, size: int) -> None:
        """Refuse another node's game, if this one has no room for it."""
        if name != MAIN_GAME:
            self.catalogue.check_room(1, like=name)
        self.catalogue.check_disk(name, size)

    async def take_in(self, name: str) -> None:
        """Learn of a game that this node has come to own, and open it if it has work to do."""
        async with self._lock_for(name):
            if name in self.open_games or self._is_closing or not self._nodes.owns(name):
                return
            head, size = await self._workers.queue().run(lambda: self._store.head_and_size(name))
            if head:
                self.catalogue.add(name, head.owner)
                self.catalogue.record_disk(name, size)
            else:
                self._forget(name)
            if (head and self.note_head(name, head).has_work) or name == MAIN_GAME:
                self._schedule_closing(await self._open(name))

    @contextmanager
    def sparing(self, member: Member) -> Iterator[None]:
        """If their game goes meanwhile, they stay connected until they have a reply."""
        self._spared[member] = None
        try:
            yield
        finally:
            if reason := self._spared.pop(member):
                self.disconnect_soon(member, reason)

    async def _evict(self, name: str) -> None:
        """Close a game, and have its members join again."""
        if opened := self.open_games.get(name):
            for member in opened.presence.members.values():
                self._send_off(member, "moved")
            await self._close(opened)
        self.index.pop(name, None)
        self.closed_tiles.pop(name, None)

    def _send_off(self, member: Member, reason: CloseReason) -> None:
        if member in self._spared:
            self._spared[member] = reason
        else:
            self.disconnect_soon(member, reason)

    def announce(self, event: Event) -> None:
        """Tell the viewers of every game."""
        for opened in self.open_games.values():
            opened.announce(event)

    def disconnect_soon(self, member: Member, reason: CloseReason) -> None:
        """The member may be the one who asked for this, and is owed a reply first."""
        self._background.start(member.peer.disconnect(reason))

    async def _begin_main(self, opened: OpenGame) -> None:
        """A new board, if it was asked for or the daemon's defaults have changed."""
        defaults, state, writer = self._settings.defaults, opened.state, opened.writer
        head = await writer.between_turns(lambda game: game.saved)
        is_new = not state.generation and state.board.is_empty and defaults.fits(state.board)
        try:
            if (self._settings.fresh or head.defaults != defaults.description) and not is_new:
                command = commands.New()
                await writer.submit(Submission(partial(new, command), command, Sender("lifed")))
                log.warning(
                    "main has a new board (%s): undo brings back the last", defaults.description
                )
            await writer.between_turns(
                lambda game: game.save(with_fields(game.head, defaults=defaults.description))
            )
        except LifeError as error:
            await writer.between_turns(lambda game: game.roll_back(game.state))
            log.error("main stays as it was: %s", error)

    def _check_exists(self, name: str) -> None:
        if not self.catalogue.exists(name):
            raise LifeError("no_such_game", f"there is no game named {name}")

    def _lock_for(self, name: str) -> asyncio.Lock:
        return self._name_locks.setdefault(name, asyncio.Lock())

    async def _open(self, name: str, starter: Owner | None = None) -> OpenGame:
        if await self._nodes.claim(name) != self._nodes.name:
            raise LifeError("unavailable", f"another node has the game {name} now: join it again")
        self.index.pop(name, None)
        if name != MAIN_GAME:
            await self._make_room(name, starter)
        with self.catalogue.making(name, None if name == MAIN_GAME else starter):
            try:
                opened = await self._load(name)
            except LifeError as error:
                if error.code != "too_big":
                    raise
                await self._close_unused()
                opened = await self._load(name)
        self.open_games[name] = opened
        self.closed_tiles.pop(name, None)
        for attendant in opened.attendants:
            await attendant.prepare()
        return opened

    async def _load(self, name: str) -> OpenGame:
        catalogue = self.catalogue
        defaults = replace(
            self._settings.defaults,
            reserve_memory=partial(self._memory.reserve, name, payer=catalogue.payer_for(name)),
            check_disk=partial(catalogue.check_disk, name),
            owner=catalogue.owners.get(name),
            locked=catalogue.promises.promised_to(name) is not None,
        )

        def meanwhile() -> None:
            if name not in self.awaiting_compiler:
                self.awaiting_compiler.add(name)
                log.info("game %s will open once its kernels have been compiled", name)

        try:
            opening = partial(impatiently, partial(self._store.open, name, defaults, time.time()))
            game, journal = await when_compiled(
                partial(self._workers.queue().run, opening), meanwhile
            )
        except Exception as error:
            self._memory.record(name, 0)
            if isinstance(error, LifeError):
                raise
            log.exception("game %s could not be opened", name)
            raise LifeError(
                "internal", f"a bug in lifed keeps {name} from opening; its store is as it was"
            ) from error
        finally:
            self.awaiting_compiler.discard(name)
        catalogue.add(name, game.saved.owner)
        return OpenGame(name, game, journal, self._resources, self._on_failure)

    async def _close(self, opened: OpenGame, is_doomed: bool = False) -> None:
        del self.open_games[opened.name]
        if timer := self._timers.pop(opened.name, None):
            timer.cancel()
        head = await opened.close(saves=not is_doomed)
        if opened.journal.stored.is_stale and self._nodes.owns(opened.name):
            self.to_take_in.add(opened.name)
        elif not opened.journal.is_stored:
            self._forget(opened.name)
        elif head:
            self.note_head(opened.name, head)

    async def _close_unused(self) -> None:
        """Make room: a stopped game that nobody is in loses nothing by leaving memory early."""
        for name, opened in list(self.open_games.items()):
            if name != MAIN_GAME and not opened.state.running and not self._lock_for(name).locked():
                await self._close_if_idle(opened)

    def _schedule_closing(self, opened: OpenGame) -> None:
        if (
            opened.presence.members
            or opened.name == MAIN_GAME
            or self.open_games.get(opened.name) is not opened
        ):
            return
        if timer := self._timers.get(opened.name):
            timer.cancel()
        seconds = self._settings.idle_seconds if opened.journal.is_stored else 0
        self._timers[opened.name] = asyncio.get_running_loop().call_later(
            min(seconds, _LINGERING_SECONDS) if is_for_one_match(opened) else seconds,
            lambda: self._background.start(self._close_if_idle(opened)),
        )

    async def _close_if_idle(self, opened: OpenGame) -> None:
        async with self._lock_for(opened.name):
            if opened.presence.members or self.open_games.get(opened.name) is not opened:
                return
            if is_for_one_match(opened):
                await self._release(opened)
                return
            if not opened.state.timekeeper:  # a pause would need a host to end it
                with suppress(LifeError):
                    await opened.order(commands.Stop())
            await self._close(opened)
            if opened.journal.is_stored:
                log.info("game %s is stopped and out of memory: nobody is there", opened.name)

    async def _release(self, opened: OpenGame) -> None:
        """Delete an empty transient game, once its match is over or has long been left."""
        is_left = time.monotonic() - opened.left_at >= self._settings.idle_seconds
        if is_left or is_spent(opened.state.features):
            with suppress(LifeError):
                await self._delete(opened.name, _THE_DAEMON)
        if not self._is_closing:
            self._schedule_closing(opened)

    def _on_failure(self, opened: OpenGame, error: BaseException) -> None:
        log.error("game %s failed, and will be reopened", opened.name, exc_info=error)
        self._background.start(self._reopen(opened))

    async def _reopen(self, failed: OpenGame) -> None:
        """Start again from the store. Members are told why, and may join again at once."""
        name = failed.name
        async with self._lock_for(name):
            if self.open_games.get(name) is not failed:
                return
            await self._close(failed)
            for member in failed.presence.members.values():
                self.disconnect_soon(member, "failed")
        await asyncio.sleep(_REOPENING_SECONDS)
        async with self._lock_for(name):
            is_wanted = self._nodes.owns(name) and (
                name == MAIN_GAME or self.catalogue.exists(name)
            )
            if is_wanted and name not in self.open_games and not self._is_closing:
                self._schedule_closing(await self._open(name))
