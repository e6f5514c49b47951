"""Which games there are, and which of them are in memory."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from msgspec.structs import replace as with_fields
from websockets.frames import CloseCode

from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME
from lifed.game.game import Game, Submission
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_DELETED, GameListing
from lifed.server.delivery.presence import Member
from lifed.server.games.open_game import OpenGame, Resources
from lifed.server.settings import Settings
from lifed.server.supervisor import Supervisor
from lifed.store.folder import Folder

log = logging.getLogger(__name__)


_REOPENING_SECONDS = 1  # so that a game which fails at once each time does not fill the log


def _log_failure(error: BaseException) -> None:
    log.error("opening or closing a game failed", exc_info=error)


class GameRegistry:
    """Knows every game, and opens, closes, forks and deletes them. The event loop owns it."""

    def __init__(self, settings: Settings, folder: Folder, resources: Resources) -> None:
        self._settings = settings
        self._folder = folder
        self._resources = resources
        self._workers, self._memory = resources.workers, resources.memory
        metrics = resources.metrics
        self._open_games: dict[str, OpenGame] = {}
        # Opening, closing, forking to and deleting a name take turns.
        self._name_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._background = Supervisor(_log_failure)
        self._names = set(folder.names())  # of all games, stored or in memory
        self._is_closing = False
        metrics.games.set_function(lambda: len(self._open_games))
        metrics.viewers.set_function(
            lambda: sum(len(opened.presence.viewers) for opened in self._open_games.values())
        )

    async def start(self) -> None:
        """Open `main`, and the games that were running."""
        await self._begin_main(await self._open(MAIN_GAME))
        for name in self._names - {MAIN_GAME}:
            try:
                head = self._folder.peek(name)
                if head and head.running:
                    self._schedule_closing(await self._open(name))
            except LifeError as error:
                log.error("%s", error)

    async def close(self) -> None:
        self._is_closing = True
        for timer in self._timers.values():
            timer.cancel()
        await self._background.wait()
        await asyncio.gather(*map(self._close, list(self._open_games.values())))

    @asynccontextmanager
    async def visit(
        self, name: str, join: Callable[[OpenGame], Member]
    ) -> AsyncIterator[tuple[OpenGame, Member]]:
        async with self._lock_for(name):
            opened = self._open_games.get(name) or await self._open(name)
            member = join(opened)
        try:
            yield opened, member
        finally:
            opened.unwatch(member)
            opened.presence.leave(member)
            self._schedule_closing(opened)

    async def games(self) -> list[GameListing]:
        listings = [await self._listing(name) for name in sorted(self._names)]
        return [listing for listing in listings if listing]

    async def fork(self, opened: OpenGame, name: str, maker: str | None) -> None:
        def copy(game: Game) -> None:
            head = with_fields(game.head, running=False, locked=False, maker=maker)
            self._folder.fork(opened.journal, name, head)

        async with self._lock_for(name):
            if self.exists(name):
                raise LifeError("conflict", f"there is already a game named {name}")
            with self._counting(name):
                await opened.writer.between_turns(copy)

    async def delete(self, name: str) -> None:
        if name == MAIN_GAME:
            raise LifeError("forbidden", "the game main cannot be deleted: clear it instead")
        async with self._lock_for(name):
            if not self.exists(name):
                raise LifeError("not_found", f"there is no game named {name}")
            if opened := self._open_games.get(name):
                await self._close(opened)
            try:
                await self._workers.queue().run(lambda: self._folder.delete(name))
                self._names.discard(name)
            finally:
                members = opened.presence.members.values() if opened else ()
                for member in members:
                    self.disconnect_soon(member, CLOSE_DELETED, "the game was deleted")

    def exists(self, name: str) -> bool:
        return name in self._names or self._folder.holds(name)

    def disconnect_soon(self, member: Member, code: int, reason: str) -> None:
        """The member may be the one who asked for this, and is owed a reply first."""
        self._background.start(member.peer.disconnect(code, reason))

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
            if is_new:
                self._names.discard(name)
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
        except Exception as error:
            self._memory.record(name, 0)
            if isinstance(error, LifeError):
                raise
            log.exception("game %s could not be opened", name)
            raise LifeError(
                "internal", f"a bug in lifed keeps {name} from opening; its store is as it was"
            ) from error
        self._open_games[name] = OpenGame(name, game, journal, self._resources, self._on_failure)
        return self._open_games[name]

    async def _close(self, opened: OpenGame) -> None:
        del self._open_games[opened.name]
        await opened.close()
        if not opened.journal.is_stored:
            self._names.discard(opened.name)

    async def _begin_main(self, opened: OpenGame) -> None:
        """A new board, if it was asked for or the daemon's defaults have changed."""
        defaults, state = self._settings.defaults, opened.state
        head = await opened.writer.between_turns(lambda game: game.saved)
        is_new = not (state.generation or state.board.population) and defaults.fits(state.board)
        try:
            if (self._settings.fresh or head.defaults != defaults.description) and not is_new:
                await opened.writer.submit(Submission(commands.New(), "lifed", time.time()))
                log.warning(
                    "main has a new board (%s): undo brings back the last", defaults.description
                )
            await opened.writer.between_turns(
                lambda game: game.save(with_fields(game.head, defaults=defaults.description))
            )
        except LifeError as error:
            await opened.writer.between_turns(lambda game: game.roll_back(game.state))
            log.error("main stays as it was: %s", error)

    async def _listing(self, name: str) -> GameListing | None:
        async with self._lock_for(name):
            if opened := self._open_games.get(name):
                status = await opened.status()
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

    def _schedule_closing(self, opened: OpenGame) -> None:
        if (
            opened.presence.members
            or opened.name == MAIN_GAME
            or self._open_games.get(opened.name) is not opened
        ):
            return
        if timer := self._timers.get(opened.name):
            timer.cancel()
        self._timers[opened.name] = asyncio.get_running_loop().call_later(
            self._settings.idle_seconds if opened.journal.is_stored else 0,
            lambda: self._background.start(self._close_if_idle(opened)),
        )

    async def _close_if_idle(self, opened: OpenGame) -> None:
        self._timers.pop(opened.name, None)
        async with self._lock_for(opened.name):
            if not opened.presence.members and self._open_games.get(opened.name) is opened:
                with suppress(LifeError):
                    await opened.writer.submit(Submission(commands.Stop()))
                await self._close(opened)
                if opened.journal.is_stored:
                    log.info("game %s is stopped and out of memory: nobody is there", opened.name)

    def _on_failure(self, opened: OpenGame, error: BaseException) -> None:
        log.error("game %s failed, and will be reopened", opened.name, exc_info=error)
        self._background.start(self._reopen(opened))

    async def _reopen(self, failed: OpenGame) -> None:
        """Start again from the store. Members are told why, and may join again at once."""
        name = failed.name
        async with self._lock_for(name):
            if self._open_games.get(name) is not failed:
                return
            await self._close(failed)
            for member in failed.presence.members.values():
                reason = "the game failed by a bug in lifed, and is reopening"
                self.disconnect_soon(member, CloseCode.INTERNAL_ERROR, reason)
        await asyncio.sleep(_REOPENING_SECONDS)
        async with self._lock_for(name):
            is_wanted = name == MAIN_GAME or self.exists(name)
            if is_wanted and name not in self._open_games and not self._is_closing:
                self._schedule_closing(await self._open(name))
