"""When ticks are due."""

import asyncio
import math
from itertools import islice

from lifed.protocol.messages import Rate

_FORGIVEN_SECONDS = 0.1  # any later than this is a pause, which is not made up for
_SHORTEST_WAIT_SECONDS = 0.004  # faster rates take several ticks at once
_LARGEST_BATCH = 2**20
_TICKS_A_TURN, _TICKS_BESIDE_A_REQUEST = 8, 1
_TURNS_A_REQUEST = 16  # about as many as an edit takes, from its arrival to its frame
_SLOT_SECONDS = 0.002  # ticks that are due within one share a timer


class Schedule:
    """A running game's clock, which its writer owns.

    Each tick is due one period after the last was *due*, so lateness never adds up.
    """

    def __init__(self, rate: Rate, now: float, stride: int = 1) -> None:
        self.rate = rate
        self.stride = stride  # the generations in a tick
        self._period = 0.0 if rate == "max" else 1 / rate
        self._due = now + self._period
        self._batch = 1  # about as many ticks as one slice of work covers
        self._is_midway = False  # a tick that needs several slices is under way

    def wait(self, now: float) -> float:
        """Seconds until the next tick."""
        if self._due <= now and self._owed(now) >= self._batch:
            return 0
        fast = self._period < _SHORTEST_WAIT_SECONDS
        return max(self._due - now, _SHORTEST_WAIT_SECONDS if fast else 0)

    def lateness(self, now: float) -> float:
        return max(0, now - self._due) if self._period and not self._is_midway else 0

    def take(self, now: float) -> int:
        """How many ticks to try now."""
        if now - self._due > _FORGIVEN_SECONDS and not self._is_midway:
            self._due = now
        return min(self._owed(now), self._batch)

    def record(self, tried: int, done: int, effort: float) -> None:
        self._is_midway = not done
        self._due += done * self._period
        if done < tried:
            self._batch = max(1, done, tried // 2)
        elif tried == self._batch and effort < 0.5:
            self._batch = min(2 * tried, _LARGEST_BATCH)

    def _owed(self, now: float) -> int:
        if now < self._due:
            return 0
        return 1 + int((now - self._due) / self._period) if self._period else self._batch


class Pacer:
    """Wakes the games whose ticks are due, only a few in each turn of the event loop.

    A command needs several turns, so they must stay short. When more ticks are due than the
    daemon can make, the clocks fall behind and people's edits do not. The event loop owns it.
    """

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Event, None] = {}
        self._short_turns = 0
        self._slots: dict[int, tuple[asyncio.TimerHandle, dict[asyncio.Event, None]]] = {}

    def make_way(self) -> None:
        """A request has arrived, so if the clocks are behind, the next turns are shorter still."""
        if self._waiting:
            self._short_turns = _TURNS_A_REQUEST

    def wake_in(self, seconds: float, sleeper: asyncio.Event) -> int | None:
        """It gives the slot, for `forget`."""
        if not seconds:
            self.wake_soon(sleeper)
            return None
        loop = asyncio.get_running_loop()
        slot = math.ceil((loop.time() + seconds) / _SLOT_SECONDS)
        if slot not in self._slots:
            self._slots[slot] = loop.call_at(slot * _SLOT_SECONDS, self._wake_slot, slot), {}
        self._slots[slot][1][sleeper] = None
        return slot

    def forget(self, slot: int | None, sleeper: asyncio.Event) -> None:
        if slot in self._slots:
            timer, sleepers = self._slots[slot]
            sleepers.pop(sleeper, None)
            if not sleepers:
                timer.cancel()
                del self._slots[slot]

    def _wake_slot(self, slot: int) -> None:
        for sleeper in self._slots.pop(slot)[1]:
            self.wake_soon(sleeper)

    def wake_soon(self, sleeper: asyncio.Event) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._wake_some)
        self._waiting[sleeper] = None

    def _wake_some(self) -> None:
        most = _TICKS_BESIDE_A_REQUEST if self._short_turns else _TICKS_A_TURN
        self._short_turns = max(0, self._short_turns - 1)
        for sleeper in list(islice(self._waiting, most)):
            del self._waiting[sleeper]
            sleeper.set()
        if self._waiting:
            asyncio.get_running_loop().call_soon(self._wake_some)
