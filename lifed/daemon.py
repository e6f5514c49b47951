"""Starting the daemon, joining clients to games, and stopping."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from ssl import SSLContext

from websockets.asyncio.server import Server, ServerConnection, serve

from lifed.base.compiling import Compiler
from lifed.base.errors import LifeError
from lifed.cluster import handlers as cluster_handlers
from lifed.compiler.background import BackgroundCompiler
from lifed.owning import HANDLER_MODULES, PARTS, OwnGames
from lifed.people.access import Tokens
from lifed.protocol.messages import Role
from lifed.server.calls import Handlers
from lifed.server.delivery.peer import CHECKS_A_DEADLINE, CLOSING_SECONDS, Peer
from lifed.server.games.memory import give_large_blocks_back
from lifed.server.metrics import Metrics
from lifed.server.net import listening
from lifed.server.net.http import Front, HttpHandler, join_request_in
from lifed.server.nodes import Nodes
from lifed.server.settings import Settings
from lifed.store.folder import Folder
from lifed.store.store import Store

log = logging.getLogger(__name__)

HANDLERS = Handlers([*HANDLER_MODULES, cluster_handlers])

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
        closing(_store_for(settings)) as store,
    ):
        tokens = _tokens_for(settings, listener)
        listening.raise_open_file_limit(settings.defaults.limits.connections)
        sys.setswitchinterval(_SWITCH_SECONDS)
        give_large_blocks_back()
        gc.freeze()  # a collection stops everything, so it should have less to look at
        os.environ["LIFED_DATA_DIR"] = str(settings.data_dir)  # a last resort for the kernels
        with closing(BackgroundCompiler()) as compiler:
            Compiler.current = compiler
            asyncio.run(_Daemon(settings, listener, store, tokens, compiler).run())


def _tokens_for(settings: Settings, listener: socket.socket) -> Tokens | None:
    if listening.is_loopback(listener) and not settings.wants_tokens:
        return None
    if not settings.cluster:
        return Tokens.kept_in(settings.data_dir, settings.tokens)
    if set(settings.tokens) != set(Role):
        raise LifeError(
            "bad_request",
            "give every node the same --host-token, --player-token and --viewer-token",
        )
    return Tokens(settings.tokens)


def _store_for(settings: Settings) -> Store:
    if not settings.database:
        return Folder(settings.data_dir)
    with needing_the_cluster_extra():
        from lifed.store.database import Database
    return Database(settings.database, PARTS)


@contextmanager
def needing_the_cluster_extra() -> Iterator[None]:
    """A daemon with a folder imports neither client."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name not in ("nats", "psycopg"):
            raise
        raise LifeError(
            "unsupported", "--database and --nats need an extra: pip install 'lifed[cluster]'"
        ) from None


class _Daemon:
    """Joins each new websocket to its game, until a signal ends it. It owns the event loop."""

    def __init__(
        self,
        settings: Settings,
        listener: socket.socket,
        store: Store,
        tokens: Tokens | None,
        compiler: BackgroundCompiler,
    ) -> None:
        self._compiler = compiler
        self._listener = listener
        self._settings = settings
        self._limits = settings.defaults.limits
        self._tokens = tokens
        self._peers: set[Peer] = set()
        self._metrics = Metrics()
        self._metrics.connections.set_function(lambda: len(self._peers))
        self._store = store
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
            async with self._front() as front:
                server = await self._start_serving(front, tls)
                tokens = self._tokens.by_role if self._tokens else {}
                print(listening.announcement(self._settings, self._listener, tokens), flush=True)
                if self._settings.exit_when_empty:
                    loop.call_later(_FIRST_CLIENT_SECONDS, self._stop_if_empty)
                await self._stopping.wait()
                await self._disconnect_everyone(server)
                await asyncio.to_thread(self._compiler.close)  # a game's thread may wait for it
        finally:
            watchdog.cancel()

    async def _start_serving(self, front: Front, tls: SSLContext | None) -> Server:
        http = HttpHandler(self._settings, front, self._metrics, self._peers, bool(self._tokens))
        return await serve(
            partial(self._serve_client, front),
            sock=self._listener,
            ssl=tls,
            backlog=listening.BACKLOG,
            process_request=http.respond,
            create_connection=Peer,
            compression=None,
            ping_interval=None,
            max_size=self._limits.message_bytes,
            max_queue=2,
            server_header=None,
        )

    @asynccontextmanager
    async def _front(self) -> AsyncIterator[Front]:
        front = self._new_front()
        try:
            await front.start()
            yield front
        finally:
            await front.close()

    def _new_front(self) -> Front:
        settings, store, tokens, metrics = self._settings, self._store, self._tokens, self._metrics
        own_games = partial(OwnGames, settings, store, tokens, self._listener, metrics, HANDLERS)
        if not settings.database:
            return own_games(Nodes())
        from lifed.cluster.leaseholder import Leaseholder
        from lifed.store.database import Database

        assert isinstance(store, Database)
        if not settings.cluster:
            return Leaseholder(store, own_games)
        with needing_the_cluster_extra():
            from lifed.cluster.node import ClusterNode
        return ClusterNode(settings.cluster, store, tokens, metrics, own_games, settings.public_url)

    async def _serve_client(self, front: Front, peer: ServerConnection) -> None:
        assert isinstance(peer, Peer) and peer.request
        self._peers.add(peer)
        try:
            await front.serve(peer, peer.node, join_request_in(peer.request))
        finally:
            self._peers.remove(peer)
            self._stop_if_empty()

    async def _drop_stalled_peers(self) -> None:
        period = self._limits.stall_seconds / CHECKS_A_DEADLINE
        while True:
            await asyncio.sleep(period)
            # Pinging a whole crowd at once would hold up everyone's frames.
            stalled = [
                peer
                for place, peer in enumerate(self._peers)
                if peer.has_stalled(ping_in=period / 2 * place / len(self._peers))
            ]
            if stalled:
                log.warning("dropping %d stalled connections", len(stalled))
                self._metrics.dropped.inc(len(stalled))
                await asyncio.gather(*(peer.disconnect("too_slow") for peer in stalled))

    async def _disconnect_everyone(self, server: Server) -> None:
        server.close(close_connections=False)
        await asyncio.gather(*(peer.disconnect("shutting_down") for peer in self._peers))
        with suppress(TimeoutError):  # someone may be in mid-handshake
            await asyncio.wait_for(server.wait_closed(), CLOSING_SECONDS)

    def _stop_if_empty(self) -> None:
        if self._settings.exit_when_empty and not self._peers:
            self._stopping.set()
