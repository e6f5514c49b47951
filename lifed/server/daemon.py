"""Listening, letting clients in, and stopping."""

import asyncio
import logging
import os
import re
import signal
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import parse_qs

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from lifed.formats.library import Library
from lifed.game.game import Game
from lifed.protocol.errors import LifeError
from lifed.protocol.limits import GAME_NAME, MAIN_GAME, MAX_MESSAGE_BYTES
from lifed.protocol.text import plain
from lifed.server.connection import Connection
from lifed.server.origins import Origins
from lifed.server.peer import CLOSING_SECONDS, Peer
from lifed.server.room import Room
from lifed.server.settings import Settings
from lifed.server.workers import Workers

log = logging.getLogger(__name__)

_FIRST_CLIENT_SECONDS = 60  # how long --exit-when-empty waits for anyone to come
_LONGEST_NAME = 32


def _game_at(path: str) -> str | None:
    match = re.fullmatch(f"/|/games/({GAME_NAME})/?", path)
    return match and (match[1] or MAIN_GAME)


class Daemon:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._origins = Origins(settings.host, settings.allowed_hosts)
        self._library = Library(settings.patterns)
        self._workers = Workers()
        self._rooms: dict[str, Room] = {}
        self._peers: set[Peer] = set()
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        try:
            self._room(MAIN_GAME)
            server = await self._listen()
            if self._settings.exit_when_empty:
                loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_empty)
            await self._stopping.wait()
            await self._dismiss_everyone(server)
        finally:
            await asyncio.gather(*(room.close() for room in self._rooms.values()))
            self._workers.close()

    async def _listen(self) -> Server:
        host, port = self._settings.host, self._settings.port
        try:
            server = await serve(
                self._host,
                host,
                port,
                process_request=self._screen,
                create_connection=Peer,
                compression=None,
                max_size=MAX_MESSAGE_BYTES,
                server_header=None,
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise LifeError(
                "conflict", f"cannot listen on {host} port {port}: {cause or error}"
            ) from None
        port = next(iter(server.sockets)).getsockname()[1]
        print(f"lifed listening on ws://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
        return server

    async def _dismiss_everyone(self, server: Server) -> None:
        server.close(close_connections=False)
        await asyncio.gather(
            *(peer.dismiss(CloseCode.GOING_AWAY, "shutting down") for peer in self._peers)
        )
        with suppress(TimeoutError):  # someone may be in mid-handshake
            await asyncio.wait_for(server.wait_closed(), CLOSING_SECONDS)

    def _screen(self, peer: ServerConnection, request: Request) -> Response | None:
        """Answer an HTTP request, or return None to let it become a websocket."""
        path = request.path.partition("?")[0]
        if objection := self._origins.objection(request.headers, peer.local_address[0]):
            return peer.respond(HTTPStatus.FORBIDDEN, f"{objection}\n")
        if path == "/healthz":
            return peer.respond(HTTPStatus.OK, "ok\n")
        if not _game_at(path):
            return peer.respond(HTTPStatus.NOT_FOUND, f"a game is at /games/{GAME_NAME}\n")
        return None

    async def _host(self, peer: ServerConnection) -> None:
        assert isinstance(peer, Peer) and peer.request
        path, _, query = peer.request.path.partition("?")
        room = self._room(_game_at(path) or MAIN_GAME)
        name = plain(parse_qs(query).get("name", [""])[0]).strip()[:_LONGEST_NAME]
        self._peers.add(peer)
        try:
            await Connection(
                peer, room, name or room.guest_name(), self._library, self._workers
            ).run()
        finally:
            self._peers.remove(peer)
            self._stop_if_empty()

    def _room(self, name: str) -> Room:
        if name not in self._rooms:
            game = Game(self._settings.defaults, self._settings.seed)
            self._rooms[name] = Room(name, game, self._workers)
        return self._rooms[name]

    def _stop_if_empty(self) -> None:
        if self._settings.exit_when_empty and not self._peers:
            self._stopping.set()
