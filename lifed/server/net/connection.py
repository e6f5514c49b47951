"""One client's requests.

They run in order, one at a time. The reader stays ahead of them, so that `stop`, `cancel` and
`ack` take effect while a long command is under way.
"""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from websockets.exceptions import ConnectionClosed

from lifed.base.errors import LifeError
from lifed.game import queries
from lifed.protocol import commands
from lifed.protocol.messages import PROTOCOL_VERSION, Error, Hello, Progress, Reply, Role
from lifed.protocol.wire import Request, decode_request
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.presence import Member
from lifed.server.delivery.sending import Channel, Viewer
from lifed.server.games.open_game import OpenGame
from lifed.server.net.access import check_allowed
from lifed.server.net.handlers import SMALL_BYTES, Call, Services, perform
from lifed.server.net.throttle import Throttle

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.1
_REQUESTS_WITHOUT_A_BREAK = 16  # then other connections get the event loop


@dataclass(slots=True)
class _Pending:
    request: Request | Error
    size: int
    interruptions: int  # the room's count when it arrived
    cancelled: bool = False  # if it is long, it ends
    withdrawn: bool = False  # and if it waits behind someone else's long command, it never begins
    reported: float = 0


class Connection:
    def __init__(self, room: OpenGame, sender: Member, services: Services) -> None:
        self._peer = sender.peer
        self._room = room
        self._sender = sender
        self._services = services
        self._limits = services.limits
        self._throttle = Throttle(services.limits.commands_a_second, time.monotonic())
        self._pending: deque[_Pending] = deque()  # the first is under way
        self._pending_size = 0
        self._handled = 0
        self._server: asyncio.Task[None] | None = None
        self._viewer: Viewer | None = None

    async def run(self) -> None:
        room, sender = self._room, self._sender
        status = await room.status()
        await self._send(
            Hello(PROTOCOL_VERSION, room.name, sender.role, sender.name, sender.id, status)
        )
        try:
            with suppress(ConnectionClosed):
                while True:
                    await self._receive(await self._peer.recv())
        finally:
            # What arrived whole is still carried out, but nobody is left to want a long command.
            self._cancel_all()
            self._unwatch()
            if self._server:
                await self._server
            self._unwatch()  # again: a `watch` may have been among those

    async def _receive(self, text: str | bytes) -> None:
        decode = partial(decode_request, text, self._limits.json_depth)
        request = await self._room.slow_reads.run(decode) if len(text) > SMALL_BYTES else decode()
        await self._yield_now_and_then()
        if isinstance(request, Request) and isinstance(request.command, commands.Ack):
            if self._viewer:
                self._viewer.acknowledge(request.command.seq)
            return
        command = request.command if isinstance(request, Request) else None
        if excess := self._excess(len(text), isinstance(command, commands.Stop | commands.Cancel)):
            await self._send(Error(request.id, "rate_limited", f"over the limit of {excess}"))
            return
        if command:
            self._interrupt(command)
        self._pending.append(
            _Pending(request, len(text), self._room.interruptions(self._sender.role))
        )
        self._pending_size += len(text)
        if len(self._pending) == 1:
            self._server = asyncio.create_task(self._serve())

    def _interrupt(self, command: commands.Command[Any]) -> None:
        if isinstance(command, commands.Cancel):
            for pending in self._pending:
                if pending.request.id == command.request:
                    pending.cancelled = pending.withdrawn = True
        elif isinstance(command, commands.Stop):
            with suppress(LifeError):  # the refusal comes in its turn
                check_allowed(command, self._sender.role, self._room.state.locked)
                self._room.stops += 1
                self._cancel_all()
        elif isinstance(command, commands.Lock):
            self._room.locks += command.locked and self._sender.role is Role.HOST

    def _excess(self, size: int, makes_room: bool) -> str | None:
        """The limit that one more request would pass."""
        limits = self._limits
        if len(self._pending) >= limits.in_flight * (1 + makes_room):
            return f"{limits.in_flight:,} requests in flight"
        if self._pending_size + size > 2 * limits.message_bytes:
            return f"{2 * limits.message_bytes:,} bytes of requests in flight"
        if self._sender.token_role is not Role.HOST and not self._throttle.allows(time.monotonic()):
            return f"{limits.commands_a_second:,} commands a second"
        return None

    def _cancel_all(self) -> None:
        for pending in self._pending:
            pending.cancelled = True

    async def _yield_now_and_then(self) -> None:
        self._handled += 1
        if not self._handled % _REQUESTS_WITHOUT_A_BREAK:
            await asyncio.sleep(0)

    async def _serve(self) -> None:
        while self._pending:
            pending = self._pending[0]
            if isinstance(pending.request, Error):
                await self._send(pending.request)
            elif not self._sender.removed:
                await self._answer(pending, pending.request)
            if len(self._pending) > 1:
                await self._yield_now_and_then()
            self._pending_size -= self._pending.popleft().size

    async def _answer(self, pending: _Pending, request: Request) -> None:
        command, room = request.command, self._room
        try:
            check_allowed(command, self._sender.role, room.state.locked)
            if isinstance(command, commands.Watch):
                await self._watch(request, command)
                return
            if isinstance(command, commands.Unwatch):
                self._unwatch()
            report = partial(self._report, pending)
            call = Call(
                command,
                self._sender,
                room,
                pending.interruptions,
                report,
                lambda: pending.cancelled or self._sender.removed,
                lambda: pending.withdrawn or self._sender.removed,
            )
            await self._send(Reply(request.id, await perform(call, self._services)))
        except LifeError as error:
            await self._send(Error(request.id, error.code, error.message))
        except Exception:
            log.exception("%s failed", commands.name_of(type(command)))
            await self._send(Error(request.id, "internal", "lifed has a bug: its log has details"))

    def _report(self, pending: _Pending, done: int, total: int) -> None:
        wanted = isinstance(pending.request, Request) and pending.request.progress
        if (
            wanted
            and time.monotonic() > pending.reported + _PROGRESS_SECONDS
            and not self._peer.backed_up
        ):
            pending.reported = time.monotonic()
            self._peer.push(packet_of(Progress(pending.request.id, done, total)))

    async def _watch(self, request: Request, command: commands.Watch) -> None:
        room = self._room
        view, result = await room.read(
            lambda state: (
                queries.view_of(command, state.board, self._limits.view_cells),
                state.result(),
            )
        )
        viewer = room.studio.add(
            self._peer, Channel(view, command.fps, command.compress), command.window, self._viewer
        )
        self._viewer = viewer
        room.presence.watch(self._sender, view.region, command.people)
        await self._send(Reply(request.id, result))
        await viewer.start()

    def _unwatch(self) -> None:
        self._room.presence.stop_watching(self._sender)
        if self._viewer:
            self._room.studio.remove(self._viewer)
            self._viewer = None

    async def _send(self, message: msgspec.Struct) -> None:
        if isinstance(message, Error):
            self._services.metrics.refusals.labels(message.code).inc()
        with suppress(ConnectionClosed):
            await self._peer.send(msgspec.json.encode(message), text=True)
