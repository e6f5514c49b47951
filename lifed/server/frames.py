"""Frame delivery. It needs nothing from a game but its latest state.

Viewers who ask for the same thing share a `Feed`. A frame is whole, so a viewer who cannot take
one now is skipped, and gets the newest as soon as it can.
"""

import asyncio
import logging
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import msgspec

from lifed.game.queries import View, look
from lifed.game.state import State
from lifed.protocol.messages import Frame
from lifed.server.peer import Peer, packet
from lifed.server.workers import Lane

log = logging.getLogger(__name__)


class Picture:
    """One view at one `seq`, rendered, encoded and compressed once."""

    def __init__(self, seq: int, state: State, view: View) -> None:
        seen = look(state, view)
        self.seq = seq
        self._json = msgspec.json.encode(
            Frame(
                seq=seq,
                generation=seen.generation,
                population=seen.population,
                running=state.running,
                top=seen.top,
                left=seen.left,
                scale=seen.scale,
                grid=seen.grid,
            )
        )

    @cached_property
    def _text(self) -> bytes:
        return packet(self._json)

    @cached_property
    def _binary(self) -> bytes:
        return packet(zlib.compress(self._json, 1 if len(self._json) > 2**14 else 6), binary=True)

    def packet(self, compress: bool) -> bytes:
        return self._binary if compress else self._text


class Camera:
    """Takes pictures of one view for its feeds."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.feeds = 0
        self._last: Picture | None = None

    def take(self, seq: int, state: State, compress: bool) -> tuple[int, bytes]:
        if not self._last or self._last.seq < seq:
            self._last = Picture(seq, state, self.view)
        return self._last.seq, self._last.packet(compress)


class Channel(NamedTuple):
    view: View
    fps: float
    compress: bool


@dataclass(eq=False, slots=True)
class Viewer:
    peer: Peer
    feed: "Feed"
    window: int | None
    sent: int = -1  # the `seq` of the last frame
    unacknowledged: deque[int] = field(default_factory=deque)

    def offer(self, seq: int, data: bytes) -> None:
        if seq <= self.sent or self.peer.backed_up or len(self.unacknowledged) == self.window:
            return
        self.sent = seq
        if self.window:
            self.unacknowledged.append(seq)
        self.peer.push(data)

    def catch_up(self) -> None:
        if self.feed.latest:
            self.offer(*self.feed.latest)

    def acknowledge(self, seq: int) -> None:
        while self.unacknowledged and self.unacknowledged[0] <= seq:
            self.unacknowledged.popleft()
        self.catch_up()


class Feed:
    def __init__(self, channel: Channel, camera: Camera, studio: "Studio") -> None:
        self.channel = channel
        self.camera = camera
        self.viewers: set[Viewer] = set()
        self.latest: tuple[int, bytes] | None = None
        self.changed = asyncio.Event()
        self._studio = studio
        self.task = asyncio.create_task(self._run())

    async def picture(self) -> tuple[int, bytes]:
        """The game as it is now."""
        studio = self._studio
        if self.latest and self.latest[0] == studio.now[0]:
            return self.latest
        return await studio.lane.run(lambda: self.camera.take(*studio.now, self.channel.compress))

    async def _run(self) -> None:
        period, due = 1 / self.channel.fps, time.monotonic()
        while True:
            # Counting from when the last frame was due keeps the timer's lateness out of the rate.
            now = time.monotonic()
            due = max(due + period, now + period / 2) if now - due < period else now
            await asyncio.sleep(due - now)
            if not self.changed.is_set():
                await self.changed.wait()
                due = time.monotonic()
            self.changed.clear()
            try:
                self.latest = seq, data = await self.picture()
            except Exception:
                log.exception("a frame could not be drawn")
                continue
            for viewer in self.viewers:
                viewer.offer(seq, data)


class Studio:
    """The feeds of one game."""

    def __init__(self, state: State, lane: Lane) -> None:
        self.now = 0, state  # one attribute, so that a worker reads a `seq` with its own state
        self.lane = lane
        self._feeds: dict[Channel, Feed] = {}
        self._cameras: dict[View, Camera] = {}

    def show(self, state: State) -> None:
        seq, old = self.now
        changed = (old.board, old.moment, old.running) != (state.board, state.moment, state.running)
        self.now = seq + changed, state
        for feed in self._feeds.values() if changed else ():
            feed.changed.set()

    async def add(self, peer: Peer, channel: Channel, window: int | None) -> Viewer:
        """Start a viewer's frames, and send the first."""
        if channel not in self._feeds:
            camera = self._cameras.setdefault(channel.view, Camera(channel.view))
            camera.feeds += 1
            self._feeds[channel] = Feed(channel, camera, self)
        viewer = Viewer(peer, self._feeds[channel], window, sent=self.now[0] - 1)
        viewer.feed.viewers.add(viewer)
        try:
            first = await viewer.feed.picture()
        except BaseException:
            self.remove(viewer)
            raise
        if not viewer.feed.latest or viewer.feed.latest[0] < first[0]:
            viewer.feed.latest = first
        peer.on_drained = viewer.catch_up
        viewer.catch_up()
        return viewer

    def remove(self, viewer: Viewer) -> None:
        feed = viewer.feed
        feed.viewers.remove(viewer)
        viewer.peer.on_drained = None
        if not feed.viewers:
            feed.task.cancel()
            del self._feeds[feed.channel]
            feed.camera.feeds -= 1
            if not feed.camera.feeds:
                del self._cameras[feed.channel.view]
