"""The threads that all games share.

A `WorkQueue` hands the threads one piece of work at a time, so a game that has much to do cannot
crowd out another. Long reads, the computer's moves and large files are shared out by person
instead, on threads of their own. Long work has a single place, as none of it is urgent; but its
first slice, which is all that most needs, does not wait for that.
"""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from lifed.server.fairness import FairQueue

ValueT = TypeVar("ValueT")

SLICE_SECONDS = 0.02  # how long work that can be divided holds a thread
_FILES_AT_ONCE = _FIRST_SLICES_AT_ONCE = 2


class WorkQueue:
    """Runs work on the shared threads, one piece at a time. The event loop owns it."""

    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool
        self._place = asyncio.Lock()

    async def run(self, work: Callable[[], ValueT]) -> ValueT:
        async with self._place:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)

    async def run_here(self, work: Callable[[], ValueT]) -> ValueT:
        """Take a turn on the event loop itself, for work that costs less than a thread's visit."""
        if not self._place.locked():
            return work()
        async with self._place:
            return work()


class BatchQueue:
    """Runs many short pieces of work in order, as many as fit a slice in one visit to a thread.

    Each visit costs turns of the event loop, which are slow when it is busy. So a piece waits for
    about two visits here, however many others are waiting. The event loop owns it.
    """

    def __init__(self, pool: ThreadPoolExecutor) -> None:
        self._pool = pool
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._is_visiting = False

    async def run(self, work: Callable[[], ValueT]) -> ValueT:
        answer: asyncio.Future[ValueT] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, answer))
        self._visit()
        return await answer

    def _visit(self) -> None:
        if self._waiting and not self._is_visiting:
            self._is_visiting = True
            visit = asyncio.get_running_loop().run_in_executor(self._pool, self._work)
            visit.add_done_callback(self._answer)

    def _work(self) -> list[tuple[asyncio.Future[Any], Any, Exception | None]]:
        """On a thread: each future, with its value or its error."""
        done: list[tuple[asyncio.Future[Any], Any, Exception | None]] = []
        deadline = time.monotonic() + SLICE_SECONDS
        while self._waiting and time.monotonic() < deadline:
            work, answer = self._waiting.popleft()
            try:
                done.append((answer, None if answer.cancelled() else work(), None))
            except Exception as error:
                done.append((answer, None, error))
        return done

    def _answer(self, visit: asyncio.Future[Any]) -> None:
        if visit.cancelled():  # the daemon is ending
            return
        for answer, value, error in visit.result():
            if answer.cancelled():
                continue
            if error:
                answer.set_exception(error)
            else:
                answer.set_result(value)
        self._is_visiting = False
        self._visit()


class Workers:
    """The pool of threads, and the queues that all games share. The event loop owns it."""

    def __init__(self) -> None:
        threads = min(32, max(6, os.cpu_count() or 1))
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="lifed")
        self.files = FairQueue(_FILES_AT_ONCE, SLICE_SECONDS)
        self._later_slices = FairQueue(1, SLICE_SECONDS / 2)
        self.sliced = FairQueue(_FIRST_SLICES_AT_ONCE, SLICE_SECONDS, self._later_slices)

    def queue(self) -> WorkQueue:
        return WorkQueue(self._pool)

    def batch_queue(self) -> BatchQueue:
        return BatchQueue(self._pool)

    def close(self) -> None:
        for queue in (self.files, self.sliced, self._later_slices):
            queue.close()
        self._pool.shutdown(cancel_futures=True)
