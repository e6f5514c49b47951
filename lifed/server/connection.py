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

import msgspec
from websockets.exceptions import ConnectionClosed

from lifed.game import queries
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.messages import PROTOCOL_VERSION, Error, Hello, Progress, Reply, Result
from lifed.protocol.wire import Request, decode_request
from lifed.server.crowd import Member
from lifed.server.frames import Channel, Viewer
from lifed.server.peer import packet_of
from lifed.server.requests import Call, Services, perform
from lifed.server.room import Room

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.1
_LARGE_REQUEST_CHARACTERS = 2**16  # decoded off the event loop


@dataclass
class _Pending:
    request: Request | Error
    stops: int  # the room's count when it arrived
    cancelled: bool = False
    reported: float = 0


class Connection:
    def __init__(self, room: Room, sender: Member, services: Services) -> None:
        self._peer = sender.peer
        self._room = room
        self._sender = sender
        self._services = services
        self._pending: deque[_Pending] = deque()  # the first is under way
        self._server: asyncio.Task[None] | None = None
        self._viewer: Viewer | None = None

    async def run(self) -> None:
        status = await self._room.status()
        await self._send(
            Hello(
                PROTOCOL_VERSION,
                self._room.name,
                self._sender.role,
                self._sender.name,
                self._sender.id,
                status,
            )
        )
        try:
            with suppress(ConnectionClosed):
                async for text in self._peer:
                    await self._receive(text)
        finally:
            # What arrived whole is still carried out, but nobody is left to want a long command.
            for pending in self._pending:
                pending.cancelled = True
            if self._server:
                await self._server
            self._unwatch()

    async def _receive(self, text: str | bytes) -> None:
        if len(text) > _LARGE_REQUEST_CHARACTERS:
            request = await self._services.files.run(lambda: decode_request(text))
        else:
            request = decode_request(text)
        match request:
            case Request(command=commands.Ack(seq=seq)):
                if self._viewer:
                    self._viewer.acknowledge(seq)
                return
            case Request(command=commands.Stop()):
                self._room.stops += 1
                for pending in self._pending:
                    pending.cancelled = True
            case Request(command=commands.Cancel(request=target)):
                for pending in self._pending:
                    pending.cancelled |= pending.request.id == target
        self._pending.append(_Pending(request, self._room.stops))
        if len(self._pending) == 1:
            self._server = asyncio.create_task(self._serve())

    async def _serve(self) -> None:
        while self._pending:
            pending = self._pending[0]
            if isinstance(pending.request, Error):
                await self._send(pending.request)
            else:
                await self._answer(pending, pending.request)
            self._pending.popleft()

    async def _answer(self, pending: _Pending, request: Request) -> None:
        try:
            if isinstance(request.command, commands.Watch):
                await self._watch(request, request.command)
            else:
                await self._send(Reply(request.id, await self._perform(pending, request)))
        except LifeError as error:
            await self._send(Error(request.id, error.code, error.message))
        except Exception:
            log.exception("%s failed", commands.name_of(type(request.command)))
            await self._send(Error(request.id, "internal", "lifed has a bug: its log has details"))

    async def _perform(self, pending: _Pending, request: Request) -> Result:
        if isinstance(request.command, commands.Unwatch):
            self._unwatch()
            self._room.crowd.stop_watching(self._sender)
        report = partial(self._report, pending)
        return await perform(
            Call(
                request.command,
                self._sender,
                self._room,
                pending.stops,
                report,
                lambda: pending.cancelled,
            ),
            self._services,
        )

    def _report(self, pending: _Pending, done: int, total: int) -> None:
        wanted = isinstance(pending.request, Request) and pending.request.progress
        if wanted and time.monotonic() > pending.reported + _PROGRESS_SECONDS:
            pending.reported = time.monotonic()
            self._peer.push(packet_of(Progress(pending.request.id, done, total)))

    async def _watch(self, request: Request, command: commands.Watch) -> None:
        room, state = self._room, self._room.state
        view, result = await room.reader.run(
            lambda: (queries.view_of(command, state.board), state.result())
        )
        self._unwatch()
        await self._send(Reply(request.id, result))
        room.crowd.watch(self._sender, view.region, command.people)
        channel = Channel(view, command.fps, command.compress)
        self._viewer = await room.studio.add(self._peer, channel, command.window)

    def _unwatch(self) -> None:
        if self._viewer:
            self._room.studio.remove(self._viewer)
            self._viewer = None

    async def _send(self, message: msgspec.Struct) -> None:
        with suppress(ConnectionClosed):
            await self._peer.send(msgspec.json.encode(message), text=True)
