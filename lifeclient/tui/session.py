"""The interface's link to the daemon. A command is sent once, or not at all."""

import asyncio
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any, Protocol, TypeVar

from lifeclient.client import Client, OnProgress, join
from lifeclient.connecting import Address, Disconnected
from lifeclient.shell.commands import ShellCommand
from lifeclient.tui.model import talk
from lifeclient.tui.model.archive import Archived, archived_from
from lifeclient.tui.model.dialogs import Picker
from lifeclient.tui.model.model import Model
from lifeclient.tui.model.wall import Wall
from lifeclient.tui.sync import Sync
from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME, TRANSIENT_PREFIX
from lifed.protocol import commands
from lifed.protocol.messages import Event, Result, Returned, Reverted, Role

ResultT = TypeVar("ResultT", bound=Result)

_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 2
_QUIT_SECONDS = 2
_INTERRUPT = signal.SIGTERM if sys.platform == "win32" else signal.SIGINT
_BUSY = "a long command is under way: Escape cancels it"
# By reason. After any other, such as a shared link that is off, the same game is waited for.
_PARTINGS = MappingProxyType(
    {
        "deleted": "The game {} was deleted",
        "no_such_game": "The game {} has gone",
        "removed": "A host removed you from {}",
        "private": "The board {} is private",
        "dismissed": "A host dismissed you",
    }
)


def match_that_has_gone(game: str, refusal: LifeError) -> str | None:
    """Its id, if that is why the game could not be joined."""
    has_gone = refusal.reason == "no_such_game" and game.startswith(TRANSIENT_PREFIX)
    return game.removeprefix(TRANSIENT_PREFIX) if has_gone else None


class Terminal(Protocol):
    """What a session needs of the screen."""

    def redraw(self) -> None: ...

    def copy(self, text: str) -> None:
        """To the system's clipboard."""

    def hold_keys(self) -> None:
        """Keep the keys that are pressed from now on."""

    def release_keys(self) -> None:
        """Act on the keys that were kept, in order."""

    def quit(self, error: BaseException | None = None) -> None: ...


class Session:
    """Sends the interface's commands, and passes on what comes back. The event loop owns it."""

    def __init__(self, model: Model, address: Address, client: Client, terminal: Terminal) -> None:
        self.model = model
        self.terminal = terminal
        self.sync = Sync(model, terminal.redraw)
        self.one_at_a_time = asyncio.Lock()  # for a request that depends on the last one's reply
        self.no_jump = asyncio.Event()  # clear during this person's own jump
        self.no_jump.set()
        self._address = address
        self._client = client
        self._switching = asyncio.Lock()
        self._detour: str | None = None  # why the next game is not the one that was asked for
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self) -> None:
        """Keep the model up to date, reconnecting for as long as it takes."""
        while True:
            client = self._client
            client._on_standing = partial(self._learn_standing, client)
            self._follow_spotlight(client.hello.spotlight)
            async with asyncio.TaskGroup() as group:
                syncing = group.create_task(self.sync.run(client))
                ending = await self._listen(client)
                syncing.cancel()
            async with self._switching:
                # If the client is another by now, this one was closed for another game.
                parting = await self._recover(ending) if self._client is client else None
            gone = self.model.live.status if self.model.is_in_transient_game else None
            self.model.enter(self._client.hello)
            if parting and gone and ending.reason not in ("removed", "private"):
                self.model.left_match = None
                self.start(self.show_match(gone.id))
            elif parting := parting or self._detour:
                self.model.say(parting)
            self._detour = None
            self.terminal.redraw()

    async def switch(self, game: str) -> None:
        """Go to a game of this person's own choosing. A spotlight's end then leaves them there."""
        try:
            await self._go_to(game)
        except LifeError as error:
            if error.reason == "private":
                await self.turn_away_from(game)
                return
            if not (match := match_that_has_gone(game, error)):
                raise
            self.model.left_match = None
            await self.show_match(match)
        if game != self.model.spotlight.game:
            self.model.spotlight.came_from = None

    async def turn_away_from(self, private_game: str) -> None:
        """To this person's own board, if they have one."""
        words, own_game = _PARTINGS["private"].format(private_game), self.model.hello.own_game
        self.model.say(words)
        if own_game and own_game != self._address.game:
            self._detour = words
            await self._go_to(own_game)

    async def show_match(self, match: str) -> Archived | None:
        """From the archive, unless it is still being played."""
        record = await self.request(commands.Transcript(match), "Opening the match")
        if record.game and not record.outcome:
            await self._go_to(record.game)
        else:
            self.model.show_archived(archived_from(record, self.model.hello.identity))
        return self.model.archived

    async def _go_to(self, game: str) -> None:
        """The new connection opens first: a daemon may be waiting for its last client to leave.

        A challenge that is left is withdrawn, or its clock could start with nobody there.
        """
        self._check_connected()
        async with self._switching:
            if game == self._address.game:
                self.model.show_archived(None)
                return
            address = replace(self._address, game=game)
            arrived = await self._join(address)
            if self.model.is_challenger:
                with suppress(LifeError, Disconnected):
                    await self._client._request(commands.Resign())
            self.model.show_archived(None)
            left, self._client, self._address = self._client, arrived, address
            await left.close()

    def _follow_spotlight(self, game: str | None) -> None:
        model = self.model
        destination = model.spotlight.move(game, self._address.game)
        if model.is_awaited and model.live.status and model.live.status.rated:
            model.spotlight.came_from = None
        elif destination:
            if game and isinstance(model.dialog, Wall):
                model.dialog = None
            self.start(self._go_to(destination))

    def _learn_standing(self, client: Client) -> None:
        if client is self._client:
            self.model.learn_standing(client.hello)
            self.terminal.redraw()

    def _react_to(self, event: Event) -> None:
        if event.kind == "spotlight":
            self._follow_spotlight(event.game)
        elif event.kind == "say":
            asyncio.get_running_loop().call_later(talk.SHOWN_SECONDS, self.terminal.redraw)

    async def close(self) -> None:
        self.model.activities.cancel_long()
        self.model.lobby.stop_seeking()
        if self._tasks:  # such as a save, asked for just before quitting
            await asyncio.wait(self._tasks, timeout=_QUIT_SECONDS)
        await self._client.close()

    async def request(self, command: commands.Command[ResultT], doing: str = "") -> ResultT:
        """If it turns out to be slow, the bottom line says what it is `doing`."""
        self._check_connected()
        changes = command.needs is not Role.VIEWER
        if changes and not isinstance(command, commands.Stop):
            self._check_not_jumping()
        doing = doing or f"Waiting for {commands.name_of(type(command))}"
        self.sync.give_way()
        activities, redraw = self.model.activities, self.terminal.redraw
        with activities.track(doing, redraw, is_long=False, only_reads=not changes) as report:
            result = await self._client._request(command, report)
        if isinstance(command, commands.Rename):
            self._address = replace(self._address, name=command.name)
            self.model.hello = self._client.hello
        if isinstance(result, Reverted | Returned) and result.selection:
            self.model.move_selection(result.selection.region, result.selection.carrying)
        if result.warnings:
            self.model.say("; ".join(result.warnings))
        return result

    async def request_long(self, command: commands.Command[ResultT], doing: str) -> ResultT:
        """A long command gets a connection of its own, so that the view can move meanwhile."""
        self._check_connected()
        is_jump = command.needs is not Role.VIEWER
        if is_jump:
            self._check_not_jumping()
            self.no_jump.clear()
        try:
            with self._long_command(doing) as report:
                return await self.request_apart(command, self._address.game, report)
        finally:
            if is_jump:
                self.no_jump.set()

    async def _join(self, address: Address) -> Client:
        def tell(words: str) -> None:
            self.model.say(words)
            self.terminal.redraw()

        return await join(address, tell=tell)

    async def request_apart(
        self, command: commands.Command[ResultT], game: str, report: OnProgress
    ) -> ResultT:
        """On a connection of its own."""
        name = self._address.name or self.model.hello.name
        async with await self._join(replace(self._address, game=game, name=name)) as client:
            return await client._request(command, report)

    @property
    def is_cut_off(self) -> bool:
        """Whether the daemon has hung up. The model learns of it a little later."""
        return self._client._socket.protocol.close_rcvd is not None

    def _check_not_jumping(self) -> None:
        """A change would wait for the jump, and then come as a surprise."""
        if not self.no_jump.is_set():
            raise LifeError("conflict", _BUSY)

    def _check_connected(self) -> None:
        if not self.model.connected:
            raise Disconnected("not sent: there is no daemon yet")

    async def run_outside(self, words: list[str], doing: str) -> str:
        """What a `lifeclient` of its own prints. Cancelling it is its Ctrl-C."""
        address = self._address
        given = {
            "URL": address.server,
            "GAME": address.game,
            "NAME": address.name or "",
            "TOKEN": address.token or "",
            "KEY": address.key or "",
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
                child.send_signal(_INTERRUPT)
            return (await ending)[0].decode(errors="replace")

    def _long_command(self, doing: str) -> AbstractContextManager[OnProgress]:
        if self.model.activities.is_doing(doing):
            raise LifeError("conflict", _BUSY)
        return self.model.activities.track(doing, self.terminal.redraw, is_long=True)

    async def run_shell_command(self, parsed: ShellCommand, doing: str) -> Result:
        try:
            result = await self.request(parsed.command, doing)
        except LifeError as error:
            raise parsed.explain(error) from None
        return parsed.finish(result)

    def send(self, command: commands.Command[Any], doing: str = "") -> None:
        self.start(self.request(command, doing))

    def show_list(self, picker: Picker) -> None:
        """Open a list whose choices are still to be fetched."""
        self.model.dialog = picker
        self.start(picker.refresh())

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        """Do something in the background; if it is refused, say why."""

        async def report() -> None:
            try:
                await work
            except (LifeError, Disconnected) as error:
                self.model.complain(error)
            self.terminal.redraw()

        task = asyncio.create_task(report())
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def start_holding_keys(self, work: Coroutine[Any, Any, object]) -> None:
        """As `start`, for work that decides what the next keys apply to. They wait for it."""

        async def then_release() -> None:
            try:
                await work
            finally:
                asyncio.get_running_loop().call_soon(self.terminal.release_keys)

        self.terminal.hold_keys()
        self.start(then_release())

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled():
            task.result()  # a bug reaches the loop's handler

    async def _listen(self, client: Client) -> LifeError | Disconnected:
        """Until the connection closes; then why it did."""
        try:
            async for notice in client.notices():
                self.model.receive(notice)
                if self.model.lobby.seek and self.model.is_awaited:  # one opponent at a time
                    self.model.lobby.stop_seeking()
                if isinstance(notice, Event) and client is self._client:
                    self._react_to(notice)
                self.terminal.redraw()
        except Disconnected as error:
            return error
        except LifeError as error:
            self.model.complain(error)
        return Disconnected("lost the daemon")

    async def _recover(self, ending: LifeError | Disconnected) -> str | None:
        """Join this game again, or else another; then give the words for why it is another."""
        model, parting, pause = self.model, None, _FIRST_RETRY_SECONDS
        games = (self._address.game, model.spotlight.came_from, *model.ways_back)
        refuges = iter(list(dict.fromkeys(filter(None, games)))[1:])
        model.lose_daemon()
        while True:
            if words := _PARTINGS.get(ending.reason or ""):
                words = words.format(self._address.game)
                refuge = next(refuges, MAIN_GAME if ending.reason == "deleted" else None)
                if refuge and ending.reason != "dismissed":
                    self._address, parting = replace(self._address, game=refuge), parting or words
                else:
                    self.terminal.quit(LifeError("forbidden", words))
                    await asyncio.Future()  # until the application has ended
            self.terminal.redraw()
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
            try:
                self._client = await self._join(self._address)
                return parting
            except LifeError as error:
                model.complain(ending := error)
            except Disconnected as error:
                ending = error
