"""Sending frames to viewers. It knows nothing of games: frames come encoded, from a source.

Viewers who ask for the same thing share a `Feed`. A frame is whole, so a viewer who cannot take
one now is skipped, and gets the newest as soon as it can. All of it runs on the event loop.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

from lifed.base.errors import LifeError
from lifed.server.delivery.peer import packet
from lifed.server.metrics import Metrics
from lifed.server.supervisor import Supervisor

log = logging.getLogger(__name__)

_VIEWERS_WITHOUT_A_BREAK = 250  # then the event loop sees to other things
_CHARACTERS_A_VIEW = 2**17


class FrameSource(Protocol):
    """The frames of one view, wherever they are rendered."""

    @property
    def seq(self) -> int:
        """That of the frame which `latest` would give now."""

    @property
    def size(self) -> int:
        """About how many characters a frame has."""

    async def latest(self, compress: bool) -> tuple[int, bytes]:
        """The newest frame's `seq`, and the message itself."""


class Channel(NamedTuple):
    """What viewers must agree on to share a feed."""

    source: FrameSource
    fps: float
    compress: bool


class FrameSink(Protocol):
    """Where a viewer's frames go."""

    on_drained: Callable[[], None] | None
    on_ack: Callable[[int], None] | None

    @property
    def backed_up(self) -> bool: ...

    def push(self, data: bytes) -> None: ...


class Watching(Protocol):
    """A connection's place in a feed, whichever node sends it the frames."""

    @property
    def sole_weight(self) -> int:
        """What its leaving would give back to the quota of views."""

    async def start(self) -> None:
        """Send the first frame."""

    def acknowledge(self, seq: int) -> None: ...

    def leave(self) -> None: ...


def weight_of(channel: Channel) -> int:
    return 1 + channel.source.size // _CHARACTERS_A_VIEW


class ViewQuota:
    """Counts the feeds of all games against their limit. A large view counts as several."""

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
    """One connection's place in a feed: what it was sent, and has yet to acknowledge."""

    peer: FrameSink
    audience: "Audience"
    window: int | None
    sent: float = math.inf  # the `seq` of the last frame; none is newer until it has started
    unacknowledged: deque[int] = field(default_factory=deque)

    @property
    def sole_weight(self) -> int:
        return self.audience.weight if len(self.audience.viewers) == 1 else 0

    async def start(self) -> None:
        """Send the first frame."""
        self.start_at(self.audience.seq)
        await self.audience.refresh()
        self.catch_up()

    def start_at(self, seq: int) -> None:
        """Take frames from this one on."""
        self.sent = seq - 1
        self.peer.on_drained, self.peer.on_ack = self.catch_up, self.acknowledge

    def leave(self) -> None:
        self.sent = math.inf
        self.peer.on_drained = self.peer.on_ack = None
        self.audience.remove(self)

    def offer(self, seq: int, data: bytes) -> bool:
        """Send a frame if it is new to this viewer and there is room, and say whether it was."""
        if seq <= self.sent or self.peer.backed_up or len(self.unacknowledged) == self.window:
            return False
        self.sent = seq
        if self.window:
            self.unacknowledged.append(seq)
        self.peer.push(data)
        return True

    def catch_up(self) -> None:
        if self.audience.latest and self.offer(*self.audience.latest):
            self.audience.metrics.frames_sent.inc()

    def acknowledge(self, seq: int) -> None:
        while self.unacknowledged and self.unacknowledged[0] <= seq:
            self.unacknowledged.popleft()
        self.catch_up()


class Audience:
    """The viewers who get the same frames, and the latest frame. It ends with its last viewer."""

    def __init__(
        self, metrics: Metrics, supervisor: Supervisor, on_end: Callable[[], None]
    ) -> None:
        self.metrics = metrics
        # They are served in the order of joining, so that memory is read mostly in sequence.
        self.viewers: dict[Viewer, None] = {}
        self.latest: tuple[int, bytes] | None = None  # a `seq`, and its packet
        self.changed = asyncio.Event()
        self.weight = 0  # in the quota of views
        self._on_end = on_end
        self._task = supervisor.start(self._run())

    @property
    def seq(self) -> int:
        """That of the frame which `refresh` would bring."""
        return self.latest[0] if self.latest else -1

    def add(self, peer: FrameSink, window: int | None) -> Viewer:
        """A viewer that is yet to start."""
        viewer = Viewer(peer, self, window)
        self.viewers[viewer] = None
        return viewer

    def remove(self, viewer: Viewer) -> None:
        del self.viewers[viewer]
        if not self.viewers:
            self._task.cancel()
            self._on_end()

    async def refresh(self) -> None:
        """Whoever sets `latest` keeps it fresh, unless a subclass fetches it here."""

    async def _run(self) -> None:
        while True:
            await self.changed.wait()
            self.changed.clear()
            if self.latest:
                await self._deliver(*self.latest)

    async def _deliver(self, seq: int, data: bytes) -> None:
        viewers = list(self.viewers)
        for first in range(0, len(viewers), _VIEWERS_WITHOUT_A_BREAK):
            if first:
                await asyncio.sleep(0)
            some = viewers[first : first + _VIEWERS_WITHOUT_A_BREAK]
            offers = [viewer.offer(seq, data) for viewer in some if viewer.sent < seq]
            self.metrics.frames_sent.inc(offers.count(True))
            if not all(offers):
                self.metrics.frames_skipped.inc(offers.count(False))


class Feed(Audience):
    """Sends one channel's frames to its viewers, after each change and at most `fps` a second."""

    def __init__(
        self, channel: Channel, metrics: Metrics, supervisor: Supervisor, on_end: Callable[[], None]
    ) -> None:
        super().__init__(metrics, supervisor, on_end)
        self.channel = channel
        self.weight = weight_of(channel)

    @property
    def seq(self) -> int:
        return self.channel.source.seq

    async def refresh(self) -> None:
        """Bring `latest` up to the game as it is now."""
        source, _, compress = self.channel
        if self.latest and self.latest[0] == source.seq:
            return
        try:
            seq, message = await source.latest(compress)
        except Exception:
            log.exception("a frame could not be drawn")
        else:
            self.latest = seq, packet(message, binary=compress)

    async def _run(self) -> None:
        period = 1 / self.channel.fps
        due = time.monotonic() + period
        while True:
            await self.changed.wait()
            now = time.monotonic()
            if now < due:
                await asyncio.sleep(due - now)
            else:
                due = now
            self.changed.clear()
            await self.refresh()
            if self.latest:
                await self._deliver(*self.latest)
            # Counting from when the last frame was due keeps the timer's lateness out of the rate.
            now = time.monotonic()
            due = max(due + period, now + period / 2) if now - due < period else now


class Feeds:
    """The feeds of one game. Each lasts for as long as it has a viewer."""

    def __init__(self, quota: ViewQuota, metrics: Metrics, supervisor: Supervisor) -> None:
        self._quota = quota
        self._metrics = metrics
        self._supervisor = supervisor
        self._feeds: dict[Channel, Feed] = {}

    def mark_changed(self) -> None:
        for feed in self._feeds.values():
            feed.changed.set()

    def feed_for(self, channel: Channel, old: Watching | None) -> Feed:
        """The caller adds a viewer at once, and only then has the `old` one leave."""
        if channel not in self._feeds:
            self._quota.take(weight_of(channel), old.sole_weight if old else 0)
            on_end = partial(self._forget, channel)
            self._feeds[channel] = Feed(channel, self._metrics, self._supervisor, on_end)
        return self._feeds[channel]

    def _forget(self, channel: Channel) -> None:
        self._quota.give_back(self._feeds.pop(channel).weight)
