"""The threads that all games share.

A `WorkQueue` hands the threads one piece of work at a time, so a game that has much to do cannot
crowd out another. Large files cannot be read or written in slices, so they share fewer places
than there are threads. The long reads of all games share a single place, as none is urgent.
"""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

ValueT = TypeVar("ValueT")

SLICE_SECONDS = 0.02  # how long work that can be divided holds a thread
_FILES_AT_ONCE = 2


class WorkQueue:
    """Runs work on the shared threads, `width` pieces at a time. The event loop owns it."""

    def __init__(self, pool: ThreadPoolExecutor, width: int = 1) -> None:
        self._pool = pool
        self._places = asyncio.Semaphore(width)

    async def run(self, work: Callable[[], ValueT]) -> ValueT:
        async with self._places:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)


class Workers:
    """The pool of threads, and the queues that all games share. The event loop owns it."""

    def __init__(self) -> None:
        threads = min(32, max(4, os.cpu_count() or 1) + _FILES_AT_ONCE)
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="lifed")
        self.files = WorkQueue(self._pool, _FILES_AT_ONCE)
        self.long_reads = WorkQueue(self._pool)

    def queue(self) -> WorkQueue:
        return WorkQueue(self._pool)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
