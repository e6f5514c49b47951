"""Frames across the cluster: an owner publishes each feed once, and every node sends it on.

They go outside the links, so a node that is slow misses some and holds up nobody. A node that has
missed the last one gets it over its link, by saying what it has `Seen`.
"""

import asyncio
import secrets
import struct
from collections.abc import Callable
from contextlib import suppress

from lifed.server.cluster.bus import NATS_ERRORS, Bus
from lifed.server.delivery.sending import Audience, Feed
from lifed.server.metrics import Metrics
from lifed.server.supervisor import Supervisor

_HEADER = struct.Struct("!qII")  # the frame's `seq`, where this piece begins, and the whole length


def _subject_of(publication: str) -> str:
    return f"lifed.frames.{publication}"


class Publication:
    """A feed's one viewer for all the other nodes. The event loop owns it."""

    on_drained: Callable[[], None] | None = None
    on_ack: Callable[[int], None] | None = None

    def __init__(self, feed: Feed, bus: Bus) -> None:
        self.id = secrets.token_hex(8)
        self.feed = feed
        self.sessions = 0
        self._bus = bus
        self.viewer = feed.add(self, None)
        self.viewer.start_at(feed.seq + 1)

    @property
    def backed_up(self) -> bool:
        return self._bus.backed_up

    def push(self, data: bytes) -> None:
        size = self._bus.piece_bytes
        for start in range(0, len(data), size):
            header = _HEADER.pack(int(self.viewer.sent), start, len(data))
            self._bus.publish(_subject_of(self.id), header + data[start : start + size])


class Publications:
    """An owner's publications, each for as long as it is watched. The event loop owns it."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._by_feed: dict[Feed, Publication] = {}
        self.by_id: dict[str, Publication] = {}

    def join(self, feed: Feed) -> Publication:
        if feed not in self._by_feed:
            publication = Publication(feed, self._bus)
            self._by_feed[feed] = self.by_id[publication.id] = publication
        self._by_feed[feed].sessions += 1
        return self._by_feed[feed]

    def leave(self, publication: Publication) -> None:
        publication.sessions -= 1
        if not publication.sessions:
            del self._by_feed[publication.feed], self.by_id[publication.id]
            publication.viewer.leave()


class Subscription(Audience):
    """This node's viewers of one publication. The event loop owns it."""

    def __init__(
        self,
        publication: str,
        bus: Bus,
        metrics: Metrics,
        supervisor: Supervisor,
        on_subscribed: Callable[[], None],
        on_end: Callable[[], None],
    ) -> None:
        super().__init__(metrics, supervisor, on_end)
        self._publication = publication
        self._bus = bus
        self._on_subscribed = on_subscribed
        self._pieces, self._seq_of_pieces = bytearray(), -1

    def take(self, seq: int, packet: bytes) -> None:
        if seq > self.seq:
            self.latest = seq, packet
            self.changed.set()

    async def _run(self) -> None:
        subject = _subject_of(self._publication)
        subscribing = asyncio.create_task(self._bus.subscribe(subject, self._on_piece))
        try:
            with suppress(*NATS_ERRORS):  # then frames come only over the link
                await asyncio.shield(subscribing)  # one that is cut short could never be ended
            self._on_subscribed()
            await super()._run()
        finally:
            with suppress(*NATS_ERRORS):
                unsubscribe = await subscribing
                await unsubscribe()

    def _on_piece(self, data: bytes) -> None:
        seq, start, length = _HEADER.unpack_from(data)
        if len(data) == _HEADER.size + length:
            self.take(seq, data[_HEADER.size :])
            return
        if not start:
            self._pieces, self._seq_of_pieces = bytearray(), seq
        if (seq, start) == (self._seq_of_pieces, len(self._pieces)):
            self._pieces += memoryview(data)[_HEADER.size :]
            if len(self._pieces) == length:
                self.take(seq, bytes(self._pieces))
                self._pieces = bytearray()
