"""Threads whose time is shared fairly among people, a slice at a time.

The next slice goes to the waiting person who has had least time lately, so ten games or ten
connections are one share. All guests are one person, since each connection could be a new one.
Among a person's own jobs, those that have had least get most, and none starves.

The threads choose for themselves, so a busy event loop does not slow them.
"""

import asyncio
import heapq
import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.engine.board import Progress
from lifed.game.cancellation import CancelToken

ValueT = TypeVar("ValueT")

_HALF_LIFE_SECONDS = 1  # of the time that a person has had
_FORGOTTEN_SECONDS = 0.0001
_LONG_SECONDS = 1  # a person's jobs that have had more than this rank alike
_CHECK_SECONDS = 0.1  # how often a waiting job asks whether it is still wanted


@dataclass(eq=False)
class _Job:
    """Work that is waiting or under way. Whoever holds `lock` may run it, or end it."""

    identity: str | None  # of the person whose share it takes
    work: Generator[Progress, None, Any]
    answer: asyncio.Future[Any]
    token: CancelToken
    budget: Budget
    report: Callable[[int, int], None] | None
    seconds: float = 0  # that it has had
    has_begun: bool = False
    timer: asyncio.TimerHandle | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def check(self) -> None:
        """Until it has begun it may be quick, and only a withdrawal ends a quick request."""
        if self.has_begun:
            self.token.check()
        else:
            self.token.check_wanted()

    def take_slice(self, has_time: Callable[[], bool]) -> bool:
        """On a thread. It gives whether there is more to do."""
        if self.answer.cancelled() or not self.lock.acquire(blocking=False):
            return False
        try:
            self.check()
            progress = self.budget.run(self.work.__next__)
            while has_time():
                progress = self.budget.run(self.work.__next__)
        except StopIteration as end:
            self._tell(self.answer.set_result, end.value)
            return False
        except Exception as error:
            self.work.close()
            self._tell(self.answer.set_exception, error)
            return False
        self.has_begun = True
        if self.report:
            self._tell(self.report, *progress)
        self.lock.release()
        return True

    def watch(self) -> None:
        """On the event loop, so that nobody has to wait for a slice only to be told of an end."""
        if self.answer.done():
            return
        try:
            self.check()
        except LifeError as error:
            if self.lock.acquire(blocking=False):
                self.work.close()
                self.answer.set_exception(error)
        self.timer = self.answer.get_loop().call_later(_CHECK_SECONDS, self.watch)

    def _tell(self, tell: Callable[..., None], *news: object) -> None:
        def unless_answered() -> None:
            if not self.answer.done():
                tell(*news)

        with suppress(RuntimeError):  # the daemon is ending
            self.answer.get_loop().call_soon_threadsafe(unless_answered)


@dataclass
class _Share:
    """One person's jobs. A job's `mark` grows with its slices, and the lowest goes next."""

    jobs: list[tuple[float, int, _Job]] = field(default_factory=list)  # a heap
    mark: float = 0  # of the job that was taken last, and so of a new one


class FairQueue:
    """Gives slices to jobs, on threads of its own. With `later`, it gives each only its first."""

    def __init__(
        self,
        threads: int,
        slice_seconds: float,
        later: "FairQueue | None" = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="lifed-fair")
        self._idle_threads = threads
        self._slice_seconds = slice_seconds
        self._later = later
        self._clock = clock
        self._lock = threading.Lock()
        self._waiting: dict[str | None, _Share] = {}
        self._had: dict[str | None, float] = {}
        self._halved_at = clock()
        self._arrivals = count()
        self._is_closed = False

    async def run(
        self,
        work: Generator[Progress, None, ValueT],
        identity: str | None,
        token: CancelToken,
        budget: Budget,
        report: Callable[[int, int], None] | None = None,
    ) -> ValueT:
        """Do some work on a person's share. Once this gives or refuses, the work has ended."""
        answer: asyncio.Future[ValueT] = asyncio.get_running_loop().create_future()
        job = _Job(identity, work, answer, token, budget, report)
        self._add(job)
        job.watch()
        try:
            return await answer
        finally:
            if job.timer:
                job.timer.cancel()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self._pool.shutdown()

    def _add(self, job: _Job) -> None:
        with self._lock:
            self._put(job)
            if self._idle_threads and not self._is_closed:
                self._idle_threads -= 1
                self._pool.submit(self._serve)

    def _put(self, job: _Job, delay: float = 0) -> None:
        share = self._waiting.setdefault(job.identity, _Share())
        heapq.heappush(share.jobs, (share.mark + delay, next(self._arrivals), job))

    def _take(self) -> _Job | None:
        with self._lock:
            if self._is_closed or not self._waiting:
                self._idle_threads += 1
                return None
            identity = min(self._waiting, key=lambda each: self._had.get(each, 0))
            share = self._waiting[identity]
            share.mark, _, job = heapq.heappop(share.jobs)
            if not share.jobs:
                del self._waiting[identity]
            return job

    def _serve(self) -> None:
        while job := self._take():
            self._give_slice(job)

    def _give_slice(self, job: _Job) -> None:
        start = self._clock()
        has_more = job.take_slice(lambda: self._clock() < start + self._slice_seconds)
        spent = self._clock() - start
        job.seconds += spent
        with self._lock:
            self._charge(job.identity, spent)
            if has_more and not self._later:
                self._put(job, delay=spent * min(job.seconds, _LONG_SECONDS))
        if has_more and self._later:
            self._later._add(job)

    def _charge(self, identity: str | None, seconds: float) -> None:
        now = self._clock()
        if now > self._halved_at + _HALF_LIFE_SECONDS:
            part, self._halved_at = 0.5 ** ((now - self._halved_at) / _HALF_LIFE_SECONDS), now
            self._had = {
                each: had * part
                for each, had in self._had.items()
                if had * part > _FORGOTTEN_SECONDS
            }
        self._had[identity] = self._had.get(identity, 0) + seconds
