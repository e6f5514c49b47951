"""The interface's link to the daemon. A command is sent once, or not at all."""

import asyncio
import os
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from lifeclient.client import Client, join
from lifeclient.connecting import Address, Disconnected
from lifeclient.shell.commands import ShellCommand
from lifeclient.tui.model import Model
from lifeclient.tui.sync import Sync
from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_DELETED, CLOSE_REMOVED, Result, Role

ResultT = TypeVar("ResultT", bound=Result)

_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 2
_QUIT_SECONDS = 2
_BUSY = "a long command is under way: Escape cancels it"


class Terminal(Protocol):
    """What a session needs of the screen."""

    def redraw(self) -> None: ...

    def copy(self, text: str) -> None:
        """To the system's clipboard."""

    def quit(self, error: BaseException | None = None) -> None: ...


class Session:
    """Sends the interface's commands, and passes on what comes back. The event loop owns it."""

    def __init__(self, model: Model, address: Address, client: Client, terminal: Terminal) -> None:
        self.model = model
        self.terminal = terminal
        self.sync = Sync(model, terminal.redraw)
        self.one_at_a_time = asyncio.Lock()  # for a request that depends on the last one's reply
        self._is_jumping = False
        self._address = address
        self._client = client
        self._tasks: set[asyncio.Task[None]] = set()
        self._long_task: asyncio.Task[Any] | None = None

    async def run(self) -> None:
        """Keep the model up to date, reconnecting for as long as it takes."""
        while True:
            client = self._client
            async with asyncio.TaskGroup() as group:
                syncing = group.create_task(self.sync.run(client))
                close_code = await self._listen(client)
                syncing.cancel()
            if self._client is client:  # else it was closed for another game
                await self._recover(close_code)
            self.model.enter(self._client.hello)
            self.terminal.redraw()

    async def switch(self, game: str) -> None:
        """The new connection opens first: a daemon may be waiting for its last client to leave."""
        address = replace(self._address, game=game)
        arrived = await join(address)
        left, self._client, self._address = self._client, arrived, address
        await left.close()

    async def close(self) -> None:
        self.cancel_long_command()
        if self._tasks:  # such as a save, asked for just before quitting
            await asyncio.wait(self._tasks, timeout=_QUIT_SECONDS)
        await self._client.close()

    async def request(self, command: commands.Command[ResultT]) -> ResultT:
        if not self.model.connected:
            raise Disconnected("not sent: there is no daemon yet")
        changes = command.role is not Role.VIEWER
        if self._is_jumping and changes and not isinstance(command, commands.Stop):
            raise LifeError("conflict", _BUSY)  # it would wait, and then come as a surprise
        self.model.undo_targets.changes_under_way += changes
        try:
            result = await self._client._request(command)
        finally:
            self.model.undo_targets.changes_under_way -= changes
        if result.warnings:
            self.model.say("; ".join(result.warnings))
        return result

    async def request_long(self, command: commands.Command[ResultT], doing: str) -> ResultT:
        """A long command gets a connection of its own, so that the view can move meanwhile."""

        def report(done: int, total: int) -> None:
            self.model.progress = f"{doing}: {done:,} of {total:,} ({100 * done // max(total, 1)}%)"
            self.terminal.redraw()

        with self._long_command(doing):
            self._is_jumping = command.role is not Role.VIEWER
            async with await join(replace(self._address, name=self.model.hello.name)) as client:
                return await client._request(command, report)

    async def run_outside(self, words: list[str], doing: str) -> str:
        """What a `lifeclient` of its own prints. Cancelling it is its Ctrl-C."""
        address = self._address
        given = {
            "URL": address.server,
            "GAME": address.game,
            "NAME": self.model.hello.name,
            "TOKEN": address.token or "",
        }
        with self._long_command(doing):
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "lifeclient", *words),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
                env=os.environ | {f"LIFECLIENT_{name}": value for name, value in given.items()},
            )
            ending = asyncio.create_task(child.communicate())
            with suppress(asyncio.CancelledError):
                await asyncio.shield(ending)
            if not ending.done():
                child.send_signal(signal.SIGINT)
            return (await ending)[0].decode(errors="replace")

    @contextmanager
    def _long_command(self, doing: str) -> Iterator[None]:
        if self._long_task:
            raise LifeError("conflict", _BUSY)
        self._long_task, self.model.progress = asyncio.current_task(), doing
        self.terminal.redraw()
        try:
            yield
        finally:
            self._long_task = self.model.progress = None
            self._is_jumping = False
            self.terminal.redraw()

    def cancel_long_command(self) -> bool:
        return bool(self._long_task and self._long_task.cancel())

    async def run_shell_command(self, parsed: ShellCommand) -> Result:
        try:
            result = await self.request(parsed.command)
        except LifeError as error:
            raise parsed.explain(error) from None
        return parsed.finish(result)

    def send(self, command: commands.Command[Any]) -> None:
        self.start(self.request(command))

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background; if it is refused, say why."""

        async def report() -> None:
            try:
                await work
            except (LifeError, Disconnected) as error:
                self.model.say(error, is_error=True)
            self.terminal.redraw()

        task = asyncio.create_task(report())
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled():
            task.result()  # a bug reaches the loop's handler

    async def _listen(self, client: Client) -> int | None:
        """Until the connection closes; then its close code."""
        try:
            async for notice in client.notices():
                self.model.receive(notice)
                self.terminal.redraw()
        except Disconnected as error:
            return error.close_code
        except LifeError as error:
            self.model.say(error, is_error=True)
        return None

    async def _recover(self, close_code: int | None) -> None:
        if close_code == CLOSE_REMOVED:
            self.terminal.quit(LifeError("forbidden", "a host removed you from the game"))
            await asyncio.Future()  # until the application has ended
        if close_code == CLOSE_DELETED:
            self.model.say(f"The game {self._address.game} was deleted")
            self._address = replace(self._address, game=MAIN_GAME)
        self.model.connected = False
        pause = _FIRST_RETRY_SECONDS
        while True:
            self.terminal.redraw()
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
            try:
                self._client = await join(self._address)
                return
            except LifeError as error:
                self.model.say(error, is_error=True)
            except Disconnected:
                pass
