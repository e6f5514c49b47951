"""One client's requests.

They run in order, one at a time. The reader stays ahead of them, so that `stop`, `cancel` and
`ack` take effect while a long command is under way.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from websockets.exceptions import ConnectionClosed

from lifed.formats.library import Library
from lifed.game import queries
from lifed.game.game import Order
from lifed.game.identifying import identify
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.messages import PROTOCOL_VERSION, Error, Hello, Progress, Reply, Result, Role
from lifed.protocol.wire import Request, decode_request
from lifed.server.frames import Channel, Viewer
from lifed.server.peer import Peer, packet_of
from lifed.server.room import Room
from lifed.server.workers import SLICE_SECONDS, Workers

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.1
_LARGE_REQUEST_CHARACTERS = 2**16  # decoded off the event loop


@dataclass
class _Call:
    request: Request | Error
    stops: int  # the room's count when it arrived
    cancelled: bool = False
    reported: float = 0


class Connection:
    def __init__(
        self, peer: Peer, room: Room, name: str, library: Library, workers: Workers
    ) -> None:
        self._peer = peer
        self._room = room
        self._name = name
        self._library = library
        self._workers = workers
        self._calls: deque[_Call] = deque()  # the first is under way
        self._server: asyncio.Task[None] | None = None
        self._viewer: Viewer | None = None

    async def run(self) -> None:
        status = await self._room.status()
        await self._send(Hello(PROTOCOL_VERSION, self._room.name, Role.HOST, self._name, status))
        try:
            with suppress(ConnectionClosed):
                async for text in self._peer:
                    await self._receive(text)
        finally:
            # What arrived whole is still carried out, but nobody is left to want a long command.
            for call in self._calls:
                call.cancelled = True
            if self._server:
                await self._server
            self._unwatch()
            self._room.set_watching(self._peer, False)

    async def _receive(self, text: str | bytes) -> None:
        if len(text) > _LARGE_REQUEST_CHARACTERS:
            request = await self._workers.files.run(lambda: decode_request(text))
        else:
            request = decode_request(text)
        match request:
            case Request(command=commands.Ack(seq=seq)):
                if self._viewer:
                    self._viewer.acknowledge(seq)
                return
            case Request(command=commands.Stop()):
                self._room.stops += 1
                for call in self._calls:
                    call.cancelled = True
            case Request(command=commands.Cancel(request=target)):
                for call in self._calls:
                    call.cancelled |= call.request.id == target
        self._calls.append(_Call(request, self._room.stops))
        if len(self._calls) == 1:
            self._server = asyncio.create_task(self._serve())

    async def _serve(self) -> None:
        while self._calls:
            call = self._calls[0]
            if isinstance(call.request, Error):
                await self._send(call.request)
            else:
                await self._answer(call, call.request)
            self._calls.popleft()

    async def _answer(self, call: _Call, request: Request) -> None:
        try:
            if isinstance(request.command, commands.Watch):
                await self._watch(request, request.command)
            else:
                await self._send(Reply(request.id, await self._perform(call, request)))
        except LifeError as error:
            await self._send(Error(request.id, error.code, error.message))
        except Exception:
            log.exception("%s failed", commands.name_of(type(request.command)))
            await self._send(Error(request.id, "internal", "lifed has a bug: its log has details"))

    async def _perform(self, call: _Call, request: Request) -> Result:
        room, files, command = self._room, self._workers.files, request.command
        pattern = None
        if isinstance(command, commands.WithFile):
            pattern = await files.run(lambda: queries.pattern_in(command, self._library))
        state = room.state
        match command:
            case commands.Status():
                return await room.status()
            case commands.View():
                return await room.reader.run(
                    lambda: queries.look(state, queries.view_of(command, state.board))
                )
            case commands.Export():
                return await files.run(lambda: queries.export(state, command))
            case commands.Inspect() if pattern:
                return await files.run(lambda: queries.inspect(state, pattern))
            case commands.Patterns():
                return await files.run(lambda: queries.patterns(state, command, self._library))
            case commands.Identify():
                return await self._in_slices(call, identify(state, command))
            case commands.Cancel():
                return await room.reader.run(state.result)
            case commands.Unwatch():
                self._unwatch()
                room.set_watching(self._peer, False)
                return await room.reader.run(state.result)
        order = Order(
            command, self._name, pattern, lambda: call.cancelled or call.stops != room.stops
        )
        return await room.writer.submit(order, lambda *counts: self._report(call, *counts))

    async def _in_slices(
        self, call: _Call, work: Generator[tuple[int, int], None, Result]
    ) -> Result:
        """A long command that only reads, and so need not hold up the game."""

        def one_slice() -> tuple[int, int] | Result:
            deadline = time.monotonic() + SLICE_SECONDS
            try:
                while (progress := next(work)) and time.monotonic() < deadline:
                    pass
            except StopIteration as end:
                result: Result = end.value
                return result
            return progress

        while not isinstance(reached := await self._workers.files.run(one_slice), Result):
            if call.cancelled:
                raise LifeError("cancelled", "ended before it was done")
            self._report(call, *reached)
        return reached

    def _report(self, call: _Call, done: int, total: int) -> None:
        wanted = isinstance(call.request, Request) and call.request.progress
        if wanted and time.monotonic() > call.reported + _PROGRESS_SECONDS:
            call.reported = time.monotonic()
            self._peer.push(packet_of(Progress(call.request.id, done, total)))

    async def _watch(self, request: Request, command: commands.Watch) -> None:
        room, state = self._room, self._room.state
        view, result = await room.reader.run(
            lambda: (queries.view_of(command, state.board), state.result())
        )
        self._unwatch()
        await self._send(Reply(request.id, result))
        room.set_watching(self._peer, True)
        channel = Channel(view, command.fps, command.compress)
        self._viewer = await room.studio.add(self._peer, channel, command.window)

    def _unwatch(self) -> None:
        if self._viewer:
            self._room.studio.remove(self._viewer)
            self._viewer = None

    async def _send(self, message: msgspec.Struct) -> None:
        with suppress(ConnectionClosed):
            await self._peer.send(msgspec.json.encode(message), text=True)
