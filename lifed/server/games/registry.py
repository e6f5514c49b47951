"""Which games there are, and which of them are in memory."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from msgspec.structs import replace as with_fields

from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME
from lifed.game.game import Game, Submission
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_DELETED, GameListing
from lifed.server.delivery.presence import Member
from lifed.server.delivery.sending import ViewQuota
from lifed.server.games.memory import Memory
from lifed.server.games.open_game import OpenGame
from lifed.server.metrics import Metrics
from lifed.server.settings import Settings
from lifed.server.workers import Workers
from lifed.store.folder import Folder

log = logging.getLogger(__name__)


class GameRegistry:
    def __init__(
        self, settings: Settings, folder: Folder, workers: Workers, metrics: Metrics
    ) -> None:
        self._settings = settings
        self._folder = folder
        self._workers = workers
        self._open_games: dict[str, OpenGame] = {}
        # Opening, closing, forking to and deleting a name take turns.
        self._name_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._background: set[asyncio.Task[None]] = set()
        self._names = set(folder.names())  # of all games, stored or in memory
        self._quota = ViewQuota(settings.defaults.limits.views)
        self._memory = Memory(settings.defaults.limits.memory_mib << 20)
        self._metrics = metrics
        metrics.games.set_function(lambda: len(self._open_games))
        metrics.viewers.set_function(
            lambda: sum(len(room.presence.viewers) for room in self._open_games.values())
        )

    async def start(self) -> None:
        """Open `main`, and the games that were running."""
        await self._begin_main(await self._open(MAIN_GAME))
        for name in self._names - {MAIN_GAME}:
            try:
                if (head := self._folder.peek(name)) and head.running:
                    self._schedule_closing(await self._open(name))
            except LifeError as error:
                log.error("%s", error)

    async def close(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        await asyncio.gather(*self._background)
        await asyncio.gather(*map(self._close, list(self._open_games.values())))

    @asynccontextmanager
    async def visit(
        self, name: str, join: Callable[[OpenGame], Member]
    ) -> AsyncIterator[tuple[OpenGame, Member]]:
        async with self._lock_for(name):
            room = self._open_games.get(name) or await self._open(name)
            member = join(room)
        try:
            yield room, member
        finally:
            room.presence.leave(member)
            self._schedule_closing(room)

    async def games(self) -> list[GameListing]:
        return [listing for name in sorted(self._names) if (listing := await self._listing(name))]

    async def fork(self, room: OpenGame, name: str, maker: str) -> None:
        def copy(game: Game) -> None:
            head = with_fields(game.head, running=False, locked=False, maker=maker)
            self._folder.fork(room.journal, name, head)

        async with self._lock_for(name):
            if self.exists(name):
                raise LifeError("conflict", f"there is already a game named {name}")
            with self._counting(name):
                await room.writer.between_turns(copy)

    async def delete(self, name: str) -> None:
        if name == MAIN_GAME:
            raise LifeError("forbidden", "the game main cannot be deleted: clear it instead")
        async with self._lock_for(name):
            if not self.exists(name):
                raise LifeError("not_found", f"there is no game named {name}")
            if room := self._open_games.get(name):
                await self._close(room)
            try:
                await self._workers.queue().run(lambda: self._folder.delete(name))
                self._names.discard(name)
            finally:
                for member in room.presence.members.values() if room else ():
                    self.disconnect_soon(member, CLOSE_DELETED, "the game was deleted")

    def exists(self, name: str) -> bool:
        return name in self._names or self._folder.holds(name)

    def disconnect_soon(self, member: Member, code: int, reason: str) -> None:
        """Not at once: whoever asked may be among them, and is owed a reply first."""
        self._start(member.peer.disconnect(code, reason))

    @contextmanager
    def _counting(self, name: str) -> Iterator[None]:
        """Counts a game from before it is made, so that many at once cannot pass the limit."""
        most, is_new = self._settings.defaults.limits.games, not self.exists(name)
        if is_new and name != MAIN_GAME and len(self._names) >= most:
            raise LifeError("too_big", f"over the limit of {most:,} games: a host can delete some")
        self._names.add(name)
        try:
            yield
        except BaseException:
            self._names -= {name} if is_new else set()
            raise

    def _lock_for(self, name: str) -> asyncio.Lock:
        return self._name_locks.setdefault(name, asyncio.Lock())

    async def _open(self, name: str) -> OpenGame:
        defaults = replace(
            self._settings.defaults, reserve_memory=partial(self._memory.reserve, name)
        )
        try:
            with self._counting(name):
                game, journal = await self._workers.queue().run(
                    lambda: self._folder.open(name, defaults, time.time())
                )
        except LifeError:
            self._memory.record(name, 0)
            raise
        self._open_games[name] = OpenGame(
            name, game, journal, self._workers, self._metrics, self._quota, self._memory
        )
        return self._open_games[name]

    async def _close(self, room: OpenGame) -> None:
        del self._open_games[room.name]
        await room.close()
        if not room.journal.is_stored:
            self._names.discard(room.name)

    async def _begin_main(self, room: OpenGame) -> None:
        """A new board, if it was asked for or the daemon's defaults have changed."""
        defaults, state = self._settings.defaults, room.state
        head = await room.writer.between_turns(lambda game: game.saved)
        is_new = not (state.generation or state.board.population) and defaults.fits(state.board)
        try:
            if (self._settings.fresh or head.defaults != defaults.description) and not is_new:
                await room.writer.submit(Submission(commands.New(), "lifed", time.time()))
                log.warning(
                    "main has a new board (%s): undo brings back the last", defaults.description
                )
            await room.writer.between_turns(
                lambda game: game.save(with_fields(game.head, defaults=defaults.description))
            )
        except LifeError as error:
            await room.writer.between_turns(lambda game: game.roll_back(game.state))
            log.error("main stays as it was: %s", error)

    async def _listing(self, name: str) -> GameListing | None:
        async with self._lock_for(name):
            if room := self._open_games.get(name):
                status = await room.status()
                return GameListing(
                    name, status.generation, status.population, status.running, status.viewers
                )
            try:
                head = await self._workers.queue().run(lambda: self._folder.peek(name))
            except LifeError as error:
                return GameListing(name, 0, 0, False, 0, error.message)
        if head is None:
            return None
        return GameListing(name, head.moment.generation, head.population, head.running, 0)

    def _schedule_closing(self, room: OpenGame) -> None:
        if (
            room.presence.members
            or room.name == MAIN_GAME
            or self._open_games.get(room.name) is not room
        ):
            return
        if timer := self._timers.get(room.name):
            timer.cancel()
        self._timers[room.name] = asyncio.get_running_loop().call_later(
            self._settings.idle_seconds if room.journal.is_stored else 0,
            lambda: self._start(self._close_if_idle(room)),
        )

    async def _close_if_idle(self, room: OpenGame) -> None:
        self._timers.pop(room.name, None)
        async with self._lock_for(room.name):
            if not room.presence.members and self._open_games.get(room.name) is room:
                with suppress(LifeError):
                    await room.writer.submit(Submission(commands.Stop()))
                await self._close(room)
                if room.journal.is_stored:
                    log.info("game %s is stopped and out of memory: nobody is there", room.name)

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
