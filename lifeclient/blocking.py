"""The blocking API: the asyncio one, on a thread that answers pings while the caller is busy."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from typing import Concatenate, ParamSpec, Self, TypeVar

from lifeclient.client import Client, join
from lifeclient.connecting import DEFAULT_URL, Address, Disconnected

Fields = ParamSpec("Fields")
ValueT = TypeVar("ValueT")


def _blocking(
    method: Callable[Concatenate[Client, Fields], Awaitable[ValueT]],
) -> Callable[Concatenate["BlockingClient", Fields], ValueT]:
    def call(twin: "BlockingClient", /, *fields: Fields.args, **named: Fields.kwargs) -> ValueT:
        return twin._wait(lambda: method(twin._client, *fields, **named))

    call.__doc__ = method.__doc__
    return call


def _iterating(
    method: Callable[Concatenate[Client, Fields], AsyncGenerator[ValueT]],
) -> Callable[Concatenate["BlockingClient", Fields], Iterator[ValueT]]:
    def call(
        twin: "BlockingClient", /, *fields: Fields.args, **named: Fields.kwargs
    ) -> Iterator[ValueT]:
        values = method(twin._client, *fields, **named)
        while True:
            yield twin._wait(values.__anext__)

    call.__doc__ = method.__doc__
    return call


class BlockingClient:
    """`Client` without `await`."""

    status = _blocking(Client.status)
    play = _blocking(Client.play)
    stop = _blocking(Client.stop)
    step = _blocking(Client.step)
    speed = _blocking(Client.speed)
    clear = _blocking(Client.clear)
    new = _blocking(Client.new)
    set = _blocking(Client.set)
    place = _blocking(Client.place)
    inspect = _blocking(Client.inspect)
    random = _blocking(Client.random)
    load = _blocking(Client.load)
    export = _blocking(Client.export)
    view = _blocking(Client.view)
    rule = _blocking(Client.rule)
    patterns = _blocking(Client.patterns)
    identify = _blocking(Client.identify)
    undo = _blocking(Client.undo)
    redo = _blocking(Client.redo)
    rewind = _blocking(Client.rewind)
    history = _blocking(Client.history)
    restore = _blocking(Client.restore)
    fork = _blocking(Client.fork)
    games = _blocking(Client.games)
    delete = _blocking(Client.delete)
    erase = _blocking(Client.erase)
    explain = _blocking(Client.explain)
    cursor = _blocking(Client.cursor)
    who = _blocking(Client.who)
    lock = _blocking(Client.lock)
    remove = _blocking(Client.remove)
    watch = _blocking(Client.watch)
    unwatch = _blocking(Client.unwatch)
    frames = _iterating(Client.frames)
    notices = _iterating(Client.notices)
    _request_patiently = _blocking(Client._request_patiently)

    def __init__(self, address: Address) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run_loop, daemon=True)
        self._thread.start()
        try:
            self._client = self._wait(lambda: join(address))
        except BaseException:
            self._end_loop()
            raise
        self.hello = self._client.hello

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._thread.is_alive():
            try:
                self._wait(self._client.close)
            finally:
                self._end_loop()

    def _wait(self, start: Callable[[], Awaitable[ValueT]]) -> ValueT:
        async def finish() -> ValueT:
            return await start()

        if not self._thread.is_alive():
            raise Disconnected("this client is closed")
        future = asyncio.run_coroutine_threadsafe(finish(), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C, this ends a long command

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            self._loop.run_forever()

    def _end_loop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()


def connect_blocking(
    url: str = DEFAULT_URL,
    *,
    game: str | None = None,
    name: str | None = None,
    token: str | None = None,
) -> BlockingClient:
    """Join a game: `with connect_blocking() as game`."""
    return BlockingClient(Address.parse(url, game, name, token))
