"""Frame delivery. It needs nothing from a game but its latest state.

Viewers who ask for the same thing share a `Feed`. A frame is whole, so a viewer who cannot take
one now is skipped, and gets the newest as soon as it can.
"""

import asyncio
import logging
import math
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

import msgspec

from lifed.base.caching import cached
from lifed.base.errors import LifeError
from lifed.game.queries import View, render_view
from lifed.game.state import State
from lifed.protocol.messages import Frame
from lifed.server.delivery.peer import Peer, packet
from lifed.server.metrics import Metrics
from lifed.server.workers import WorkQueue

log = logging.getLogger(__name__)

_VIEWERS_WITHOUT_A_BREAK = 250  # then the event loop sees to other things
_CELLS_A_VIEW = 2**17


class Picture:
    """One view at one `seq`, rendered, encoded and compressed once."""

    def __init__(self, seq: int, state: State, view: View) -> None:
        seen = render_view(state, view)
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

    @cached
    def _text(self) -> bytes:
        return packet(self._json)

    @cached
    def _binary(self) -> bytes:
        return packet(zlib.compress(self._json, 1 if len(self._json) > 2**14 else 6), binary=True)

    def packet(self, compress: bool) -> bytes:
        return self._binary if compress else self._text


class Camera:
    """Takes pictures of one view for its feeds."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._last: Picture | None = None

    def take(self, seq: int, state: State, compress: bool) -> tuple[int, bytes]:
        if not self._last or self._last.seq < seq:
            self._last = Picture(seq, state, self.view)
        return self._last.seq, self._last.packet(compress)


class Channel(NamedTuple):
    view: View
    fps: float
    compress: bool


class ViewQuota:
    """Counts the daemon's feeds. A large view counts as several."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._taken = 0

    def take(self, weight: int, about_to_free: int) -> None:
        if self._taken + weight - about_to_free > self._most:
            raise LifeError("too_big", f"over the limit of {self._most:,} distinct views")
        self._taken += weight

    def give_back(self, weight: int) -> None:
        self._taken -= weight


@dataclass(eq=False, slots=True)
class Viewer:
    peer: Peer
    feed: "Feed"
    window: int | None
    sent: float = math.inf  # the `seq` of the last frame; none is newer until it has started
    unacknowledged: deque[int] = field(default_factory=deque)

    async def start(self) -> None:
        """Send the first frame."""
        self.sent = self.feed.studio.now[0] - 1
        self.peer.on_drained, self.peer.on_ack = self.catch_up, self.acknowledge
        await self.feed.refresh()
        self.catch_up()

    def offer(self, seq: int, data: bytes) -> bool:
        if seq <= self.sent or self.peer.backed_up or len(self.unacknowledged) == self.window:
            return False
        self.sent = seq
        if self.window:
            self.unacknowledged.append(seq)
        self.peer.push(data)
        return True

    def catch_up(self) -> None:
        if self.feed.latest and self.offer(*self.feed.latest):
            self.feed.studio.metrics.frames_sent.inc()

    def acknowledge(self, seq: int) -> None:
        while self.unacknowledged and self.unacknowledged[0] <= seq:
            self.unacknowledged.popleft()
        self.catch_up()


class Feed:
    def __init__(self, channel: Channel, camera: Camera, studio: "Studio", weight: int) -> None:
        self.channel = channel
        self.camera = camera
        self.studio = studio
        self.weight = weight
        self.viewers: set[Viewer] = set()
        self.latest: tuple[int, bytes] | None = None
        self.changed = asyncio.Event()
        self.task = asyncio.create_task(self._run())

    async def refresh(self) -> None:
        """Bring `latest` up to the game as it is now."""
        studio = self.studio
        if self.latest and self.latest[0] == studio.now[0]:
            return
        try:
            self.latest = await studio.queue.run(
                lambda: self.camera.take(*studio.now, self.channel.compress)
            )
        except Exception:
            log.exception("a frame could not be drawn")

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
            await self.refresh()
            if self.latest:
                await self._deliver(*self.latest)

    async def _deliver(self, seq: int, data: bytes) -> None:
        viewers, metrics = list(self.viewers), self.studio.metrics
        for first in range(0, len(viewers), _VIEWERS_WITHOUT_A_BREAK):
            some = viewers[first : first + _VIEWERS_WITHOUT_A_BREAK]
            offers = [viewer.offer(seq, data) for viewer in some if viewer.sent < seq]
            metrics.frames_sent.inc(sum(offers))
            metrics.frames_skipped.inc(offers.count(False))
            await asyncio.sleep(0)


class Studio:
    """The feeds of one game."""

    def __init__(self, state: State, queue: WorkQueue, metrics: Metrics, quota: ViewQuota) -> None:
        self.now = 0, state  # one attribute, so that a worker reads a `seq` with its own state
        self.queue = queue
        self.metrics = metrics
        self._quota = quota
        self._feeds: dict[Channel, Feed] = {}
        self._cameras: WeakValueDictionary[View, Camera] = WeakValueDictionary()

    def show(self, state: State) -> None:
        seq, old = self.now
        changed = (old.board, old.moment, old.running) != (state.board, state.moment, state.running)
        self.now = seq + changed, state
        for feed in self._feeds.values() if changed else ():
            feed.changed.set()

    def add(self, peer: Peer, channel: Channel, window: int | None, old: Viewer | None) -> Viewer:
        """A viewer that is yet to start, in place of the `old` one."""
        if channel not in self._feeds:
            view = channel.view
            cells = (view.region or self.now[1].board.extent).scaled_down(view.scale or 1).area
            weight = 1 + min(cells, view.most_cells) // _CELLS_A_VIEW
            self._quota.take(weight, old.feed.weight if old and len(old.feed.viewers) == 1 else 0)
            camera = self._cameras.setdefault(view, Camera(view))
            self._feeds[channel] = Feed(channel, camera, self, weight)
        viewer = Viewer(peer, self._feeds[channel], window)
        viewer.feed.viewers.add(viewer)
        if old:
            self.remove(old)
        return viewer

    def remove(self, viewer: Viewer) -> None:
        feed = viewer.feed
        feed.viewers.remove(viewer)
        viewer.sent = math.inf
        viewer.peer.on_drained = viewer.peer.on_ack = None
        if not feed.viewers:
            feed.task.cancel()
            del self._feeds[feed.channel]
            self._quota.give_back(feed.weight)
