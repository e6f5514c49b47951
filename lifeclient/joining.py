"""From an address to a websocket that has been greeted, at first or after losing the daemon."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from lifeclient.connecting import Address, Disconnected, open_socket
from lifed.base.errors import LifeError
from lifed.console.arguments import complain
from lifed.console.progress import COMPILING
from lifed.protocol.messages import Error, Hello, Progress
from lifed.protocol.wire import decode_message

_HELLO_SECONDS = 30
_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 2
_PASSING_REFUSALS = ("too_big", "internal")  # the daemon is full, or the game is reopening


def refusal_for(error: Error) -> LifeError:
    reason: Any = error.reason or error.code  # a newer daemon may have more reasons
    refusal = LifeError(reason, error.message)
    refusal.code = error.code
    return refusal


async def handshake(
    address: Address, tell: Callable[[str], object] | None = None
) -> tuple[ClientConnection, Hello]:
    """A wait for the daemon's compiler is told of once, by default on standard error."""
    socket = await open_socket(address)
    hello = None
    try:
        with suppress(ConnectionClosed, TimeoutError, msgspec.MsgspecError):
            while hello is None or isinstance(hello, Progress):
                is_first = hello is None
                hello = decode_message(await asyncio.wait_for(socket.recv(), _HELLO_SECONDS))
                if is_first and isinstance(hello, Progress):
                    (tell or partial(complain, "lifeclient"))(f"waiting to join: {COMPILING}")
    finally:
        if not isinstance(hello, Hello):
            socket.transport.abort()
    if isinstance(hello, Error):
        raise refusal_for(hello)
    if not isinstance(hello, Hello):
        raise Disconnected(f"no daemon answers at {address.server}")
    return socket, hello


async def handshake_patiently(address: Address) -> tuple[ClientConnection, Hello]:
    """Try until the daemon is back. Only a refusal that waiting cannot mend is raised."""
    pause = _FIRST_RETRY_SECONDS
    while True:
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
        try:
            return await handshake(address)
        except Disconnected:
            pass
        except LifeError as error:
            if error.code not in _PASSING_REFUSALS:
                raise
