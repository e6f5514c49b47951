"""Starting the daemon, joining clients to games, and stopping."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from contextlib import closing, suppress
from functools import partial

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode

from lifed.base.errors import LifeError
from lifed.engine.rules.book import RuleBook
from lifed.formats.library import Library
from lifed.protocol.messages import CLOSE_TOO_SLOW, Error
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import CHECKS_A_DEADLINE, CLOSING_SECONDS, Peer, packet_of
from lifed.server.delivery.sending import ViewQuota
from lifed.server.games.catalogue import Catalogue
from lifed.server.games.memory import Memory, give_large_blocks_back
from lifed.server.games.open_game import Resources
from lifed.server.games.registry import GameRegistry
from lifed.server.games.wall import Wall
from lifed.server.matches.ladder import Ladder
from lifed.server.metrics import Metrics
from lifed.server.net import listening
from lifed.server.net.access import Gate, Tokens
from lifed.server.net.connection import Connection
from lifed.server.net.handlers.calls import Services
from lifed.server.net.http import HttpHandler, JoinRequest
from lifed.server.net.sharing import Sharing
from lifed.server.people.directory import Directory
from lifed.server.people.names import shortened
from lifed.server.people.roll import Roll
from lifed.server.settings import Settings
from lifed.server.workers import Workers
from lifed.store.folder import Folder

log = logging.getLogger(__name__)

_FIRST_CLIENT_SECONDS = 60  # how long --exit-when-empty waits for anyone to come
# The event loop gives up the GIL at every system call, and waits this long to get it back from a
# worker that is running Python.
_SWITCH_SECONDS = 0.0002
# Only Windows has SIGBREAK. It is Ctrl-Break, and the one signal that a program can aim at another.
_STOP_SIGNALS = tuple(
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")
)


def run_daemon(settings: Settings) -> None:
    # The port is taken first, so that a start that fails for it touches no game.
    with (
        listening.listen(settings.host, settings.port) as listener,
        closing(Folder(settings.data_dir)) as folder,
    ):
        is_open = listening.is_loopback(listener) and not settings.wants_tokens
        tokens = None if is_open else Tokens.kept_in(folder.path, settings.tokens)
        listening.raise_open_file_limit(settings.defaults.limits.connections)
        sys.setswitchinterval(_SWITCH_SECONDS)
        give_large_blocks_back()
        gc.freeze()  # a collection stops everything, so it should have less to look at
        asyncio.run(_Daemon(settings, listener, folder, tokens).run())


class _Daemon:
    """Joins each new websocket to its game, until a signal ends it. It owns the event loop."""

    def __init__(
        self, settings: Settings, listener: socket.socket, folder: Folder, tokens: Tokens | None
    ) -> None:
        self._listener = listener
        self._settings = settings
        self._limits = settings.defaults.limits
        self._tokens = tokens
        self._peers: set[Peer] = set()
        self._metrics = Metrics()
        self._metrics.connections.set_function(lambda: len(self._peers))
        self._workers = workers = Workers()
        limits = self._limits
        roll = Roll(folder.people, workers.queue())
        memory = Memory(limits.memory_mib << 20, limits.share_percent)
        catalogue = Catalogue(folder, roll, limits)
        ladder = Ladder(folder.ladder, workers.queue())
        resources = Resources(
            workers, self._metrics, ViewQuota(limits.views), memory, catalogue, ladder
        )
        self._registry = GameRegistry(settings, folder, roll, resources)
        self._gate = Gate(tokens, roll)
        self._directory = Directory(roll)
        self._http = HttpHandler(settings, self._gate, catalogue, self._metrics, self._peers)
        self._services = Services(
            self._registry,
            Library(settings.patterns, RuleBook(settings.rules)),
            workers,
            limits,
            self._metrics,
            memory,
            Sharing(tokens, partial(listening.sites_of, settings, listener)),
            roll,
            self._directory,
            Wall(self._registry, roll, workers.queue()),
            ladder,
        )
        self._stopping = asyncio.Event()

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        # On Windows a signal wakes the loop through a socket that busy workers can fill. The loop
        # is awake then anyway, so Python need not print a traceback about it.
        wakeup = signal.set_wakeup_fd(-1)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        tls = listening.tls_context(self._settings)
        watchdog = asyncio.create_task(self._drop_stalled_peers())
        try:
            await self._registry.start()
            server = await serve(
                self._serve_client,
                sock=self._listener,
                ssl=tls,
                backlog=listening.BACKLOG,
                process_request=self._http.respond,
                create_connection=Peer,
                compression=None,
                ping_interval=None,
                max_size=self._limits.message_bytes,
                max_queue=2,
                server_header=None,
            )
            print(listening.announcement(self._settings, self._listener, self._tokens), flush=True)
            if self._settings.exit_when_empty:
                loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_empty)
            await self._stopping.wait()
            await self._disconnect_everyone(server)
        finally:
            watchdog.cancel()
            await self._registry.close()
            self._workers.close()

    async def _serve_client(self, peer: ServerConnection) -> None:
        assert isinstance(peer, Peer) and peer.request
        request = JoinRequest.of(peer.request)
        game = request.game
        assert game
        self._peers.add(peer)
        try:
            await self._join(peer, game, request)
        except LifeError as error:
            self._metrics.refusals.labels(error.code).inc()
            peer.push(packet_of(Error(None, error.code, error.message)))
        except Exception:
            log.exception("a connection to %s failed", game)
        finally:
            # This closes only a connection that is still open.
            await peer.disconnect(CloseCode.INTERNAL_ERROR, "the game cannot go on")
            self._peers.remove(peer)
            self._stop_if_empty()

    async def _join(self, peer: Peer, game: str, request: JoinRequest) -> None:
        role, identity, record = self._gate.admit(request.token, request.key)
        address = (peer.remote_address or ["?"])[0]
        name = record.name if record and record.game else shortened(request.name)
        member = Member(peer, role, address, name, identity, record.game if record else None)
        async with self._registry.visit(game, member) as opened:
            self._gate.admit(request.token, request.key)  # they may have been dismissed meanwhile
            with self._directory.listing(member, opened.presence):
                log.info("%s joined %s from %s as a %s", member.name, game, address, member.role)
                await Connection(opened, member, self._services).run()
                log.info("%s left %s", member.name, game)

    async def _drop_stalled_peers(self) -> None:
        while True:
            await asyncio.sleep(self._limits.stall_seconds / CHECKS_A_DEADLINE)
            if stalled := [peer for peer in self._peers if peer.has_stalled()]:
                log.warning("dropping %d stalled connections", len(stalled))
                self._metrics.dropped.inc(len(stalled))
                await asyncio.gather(
                    *(peer.disconnect(CLOSE_TOO_SLOW, "too slow") for peer in stalled)
                )

    async def _disconnect_everyone(self, server: Server) -> None:
        server.close(close_connections=False)
        await asyncio.gather(
            *(peer.disconnect(CloseCode.GOING_AWAY, "shutting down") for peer in self._peers)
        )
        with suppress(TimeoutError):  # someone may be in mid-handshake
            await asyncio.wait_for(server.wait_closed(), CLOSING_SECONDS)

    def _stop_if_empty(self) -> None:
        if self._settings.exit_when_empty and not self._peers:
            self._stopping.set()
