"""Many viewers in one light process: bare sockets, and no parsing beyond frame headers."""

import re
import select
import socket
import time
import zlib
from dataclasses import dataclass, field

from tests.harness import bare_websocket, masked

_SEQ = re.compile(rb'"seq":(\d+),"generation":(\d+)')
_PING, _PONG, _BINARY, _DEFLATED = 9, 10, 2, 0x40
DEFLATE = "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n"


@dataclass(slots=True)
class _Viewer:
    link: socket.socket
    unread: bytes = b""
    frames: int = 0


@dataclass
class Tally:
    frames: int = 0
    dropped: int = 0
    # Of each frame. They are two lists, since the collector would stop to look at a million pairs.
    generations: list[int] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)


class Crowd:
    def __init__(self, url: str, count: int, watch: bytes | None, ack_every: int = 0) -> None:
        self._ack_every = ack_every
        self._poll = select.epoll()
        self._viewers: dict[int, _Viewer] = {}
        self._known: dict[bytes, tuple[bytes, int] | None] = {}  # what each payload says
        for number in range(count):
            link = bare_websocket(url, "" if watch else DEFLATE)
            if watch:
                link.sendall(masked(watch))
            self._viewers[link.fileno()] = _Viewer(link, frames=number)
            self._poll.register(link, select.EPOLLIN)
            if not number % 100:
                self.read_for(0.001)

    def read_for(self, seconds: float) -> Tally:
        tally, end = Tally(), time.monotonic() + seconds
        while (now := time.monotonic()) < end:
            for descriptor, _ in self._poll.poll(end - now):
                viewer = self._viewers[descriptor]
                if data := viewer.link.recv(65536):
                    self._take(viewer, viewer.unread + data, tally)
                else:
                    self._poll.unregister(descriptor)
                    tally.dropped += 1
            time.sleep(0.001)  # being woken for each frame would be paid for by the sender
        return tally

    def close(self) -> None:
        for viewer in self._viewers.values():
            viewer.link.close()

    def _take(self, viewer: _Viewer, data: bytes, tally: Tally) -> None:
        while len(data) >= 2:
            start, length = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + length:
                break
            first, payload, data = data[0], data[start : start + length], data[start + length :]
            if first & 15 == _PING:
                viewer.link.sendall(masked(payload, _PONG))
            elif first & _DEFLATED:
                tally.frames += 1
            elif frame := self._frame_in(payload, first & 15 == _BINARY):
                tally.frames += 1
                tally.generations.append(frame[1])
                tally.arrivals.append(time.monotonic())
                viewer.frames += 1
                if self._ack_every and not viewer.frames % self._ack_every:
                    viewer.link.sendall(frame[0])
        viewer.unread = data

    def _frame_in(self, payload: bytes, compressed: bool) -> tuple[bytes, int] | None:
        """A frame's `ack`, and its generation."""
        key = payload[:120]
        if key not in self._known:
            match = _SEQ.search(zlib.decompress(payload) if compressed else key)
            ack = match and masked(b'{"id":null,"cmd":"ack","seq":%s}' % match[1])
            self._known[key] = match and (ack, int(match[2]))
        return self._known[key]
