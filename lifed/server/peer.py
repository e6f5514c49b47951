"""The daemon's end of a websocket.

Messages for many viewers are framed once and written straight to each transport. That is safe
beside `send`, since the daemon never fragments a message and has no websocket extensions.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import State

CLOSING_SECONDS = 1


def packet(payload: bytes, binary: bool = False) -> bytes:
    """A message as it goes on the wire."""
    return Frame(Opcode.BINARY if binary else Opcode.TEXT, payload).serialize(mask=False)


def packet_of(message: msgspec.Struct) -> bytes:
    return packet(msgspec.json.encode(message))


class Peer(ServerConnection):
    backed_up = False  # the write buffer is over its limit
    on_drained: Callable[[], None] | None = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self.backed_up = True

    def resume_writing(self) -> None:
        super().resume_writing()
        self.backed_up = False
        if self.on_drained:
            self.on_drained()

    def push(self, data: bytes) -> None:
        """Write a packet without waiting."""
        if self.protocol.state is State.OPEN and not self.transport.is_closing():
            self.transport.write(data)

    async def dismiss(self, code: int, reason: str) -> None:
        """Close within a deadline: the library would wait for ever on a stalled reader."""
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(CLOSING_SECONDS):
                await self.close(code, reason)
        self.transport.abort()
