"""Listening, letting clients in, and stopping."""

import asyncio
import logging
import os
import re
import signal
import socket
from contextlib import closing, suppress
from http import HTTPStatus
from urllib.parse import parse_qs

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from lifed.formats.library import Library
from lifed.protocol.errors import LifeError
from lifed.protocol.limits import GAME_NAME, MAIN_GAME, MAX_MESSAGE_BYTES
from lifed.protocol.messages import Error, Role
from lifed.protocol.text import plain
from lifed.server.connection import Connection
from lifed.server.crowd import Member
from lifed.server.lobby import Lobby
from lifed.server.origins import Origins
from lifed.server.peer import CLOSING_SECONDS, Peer, packet_of
from lifed.server.requests import Services
from lifed.server.room import Room
from lifed.server.settings import Settings
from lifed.server.workers import Workers
from lifed.store.folder import Folder

log = logging.getLogger(__name__)

_FIRST_CLIENT_SECONDS = 60  # how long --exit-when-empty waits for anyone to come
_LONGEST_NAME = 32
_BACKLOG = 4096


def _game_at(path: str) -> str | None:
    match = re.fullmatch(f"/|/games/({GAME_NAME})/?", path)
    return match and (match[1] or MAIN_GAME)


def run_daemon(settings: Settings) -> None:
    # The port is taken first, so that a start that fails for it touches no game.
    with (
        _listen(settings.host, settings.port) as listener,
        closing(Folder(settings.data_dir)) as folder,
    ):
        asyncio.run(_Daemon(settings, folder).run(listener))


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else error
        raise LifeError("conflict", f"cannot listen on {host} port {port}: {cause}") from None
    # asyncio turns Nagle's algorithm off only for sockets that say they are TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


class _Daemon:
    def __init__(self, settings: Settings, folder: Folder) -> None:
        self._settings = settings
        self._origins = Origins(settings.host, settings.allowed_hosts)
        self._workers = Workers()
        self._lobby = Lobby(settings, folder, self._workers)
        self._services = Services(self._lobby, Library(settings.patterns), self._workers.files)
        self._peers: set[Peer] = set()
        self._stopping = asyncio.Event()

    async def run(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        try:
            await self._lobby.start()
            server = await serve(
                self._host,
                sock=listener,
                backlog=_BACKLOG,
                process_request=self._screen,
                create_connection=Peer,
                compression=None,
                max_size=MAX_MESSAGE_BYTES,
                server_header=None,
            )
            self._announce(listener.getsockname()[1])
            if self._settings.exit_when_empty:
                loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_empty)
            await self._stopping.wait()
            await self._dismiss_everyone(server)
        finally:
            await self._lobby.close()
            self._workers.close()

    def _announce(self, port: int) -> None:
        host = self._settings.host
        print(f"lifed listening on ws://{f'[{host}]' if ':' in host else host}:{port}", flush=True)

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
        name = plain(parse_qs(query).get("name", [""])[0]).strip()[:_LONGEST_NAME]
        game = _game_at(path) or MAIN_GAME

        def join(room: Room) -> Member:
            return room.crowd.join(peer, name, Role.HOST, f"{peer.remote_address[0]} {name}")

        self._peers.add(peer)
        try:
            async with self._lobby.visit(game, join) as (room, member):
                await Connection(room, member, self._services).run()
        except LifeError as error:
            peer.push(packet_of(Error(None, error.code, error.message)))
            await peer.dismiss(CloseCode.INTERNAL_ERROR, "the game cannot be opened")
        finally:
            self._peers.remove(peer)
            self._stop_if_empty()

    def _stop_if_empty(self) -> None:
        if self._settings.exit_when_empty and not self._peers:
            self._stopping.set()
