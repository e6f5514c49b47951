"""The interface's link to the daemon. A command is sent once, or not at all."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from lifeclient.client import WINDOW, Client, join
from lifeclient.dialing import Address, Disconnected
from lifeclient.errands import Errand
from lifeclient.tui.model import Model
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.limits import MAIN_GAME
from lifed.protocol.messages import CLOSE_DELETED, Result

ResultT = TypeVar("ResultT", bound=Result)

PATTERN_KEYS = "123"
_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 2
_QUIT_SECONDS = 2


class Session:
    def __init__(self, model: Model, address: Address, client: Client) -> None:
        self.model = model
        self.redraw: Callable[[], None] = lambda: None
        self.quit: Callable[[], None] = lambda: None
        self.one_at_a_time = asyncio.Lock()  # for a request that depends on the last one's reply
        self._address = address
        self._client = client
        self._tasks: set[asyncio.Task[None]] = set()
        self._view_changed = asyncio.Event()

    async def run(self) -> None:
        """Keep the model up to date, reconnecting for as long as it takes."""
        while True:
            client, keeper = self._client, asyncio.create_task(self._keep_watching())
            try:
                async for notice in client.notices():
                    self.model.receive(notice)
                    self.redraw()
            except (Disconnected, LifeError) as error:
                close_code = getattr(error, "close_code", None)
            finally:
                keeper.cancel()
            if self._client is client:  # else it was closed for another game
                await self._recover(close_code)
            self.model.enter(self._client.hello)

    async def switch(self, game: str) -> None:
        """The new connection opens first: a daemon may be waiting for its last client to leave."""
        address = replace(self._address, game=game)
        arrived = await join(address)
        left, self._client, self._address = self._client, arrived, address
        await left.close()

    async def close(self) -> None:
        if self._tasks:  # such as a save, asked for just before quitting
            await asyncio.wait(self._tasks, timeout=_QUIT_SECONDS)
        await self._client.close()

    def drawn(self) -> None:
        """The view may have moved."""
        self._view_changed.set()

    async def request(self, command: commands.Command[ResultT]) -> ResultT:
        if not self.model.connected:
            raise Disconnected("not sent: there is no daemon yet")
        result = await self._client._request(command)
        if result.warnings:
            self.model.say("; ".join(result.warnings))
        return result

    async def run_errand(self, errand: Errand) -> Result:
        try:
            result = await self.request(errand.command)
        except LifeError as error:
            raise errand.explain(error) from None
        return errand.finish(result)

    def send(self, command: commands.Command[Any]) -> None:
        self.start(self.request(command))

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background; if it is refused, say why."""

        async def report() -> None:
            try:
                await work
            except (LifeError, Disconnected) as error:
                self.model.say(error, is_error=True)
            self.redraw()

        task = asyncio.create_task(report())
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled():
            task.result()  # a bug reaches the loop's handler

    async def _recover(self, close_code: int | None) -> None:
        if close_code == CLOSE_DELETED:
            self.model.say(f"The game {self._address.game} was deleted")
            self._address = replace(self._address, game=MAIN_GAME)
        self.model.connected = False
        pause = _FIRST_RETRY_SECONDS
        while True:
            self.redraw()
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
            try:
                self._client = await join(self._address)
                return
            except LifeError as error:
                self.model.say(error, is_error=True)
            except Disconnected:
                pass

    async def _keep_watching(self) -> None:
        """One `watch` at a time, so that fast scrolling never queues them up."""
        self.start(self._name_patterns())
        watched = None
        with suppress(Disconnected):
            while True:
                self.redraw()
                while (wanted := self._watch_command()) == watched:
                    self._view_changed.clear()
                    await self._view_changed.wait()
                try:
                    await self.request(watched := wanted)
                except LifeError as error:
                    self.model.say(error, is_error=True)

    def _watch_command(self) -> commands.Watch:
        viewport = self.model.viewport
        region = viewport.region
        return commands.Watch(
            top=region.top,
            left=region.left,
            rows=region.rows,
            cols=region.cols,
            scale=viewport.scale,
            compress=True,
            window=WINDOW,
        )

    async def _name_patterns(self) -> None:
        for key in PATTERN_KEYS:
            try:
                found = await self._client.inspect(f"pattern{key}")
                self.model.pattern_names[key] = found.name or f"pattern{key}"
            except LifeError:
                self.model.pattern_names[key] = f"pattern{key}"  # its key tells what is wrong
