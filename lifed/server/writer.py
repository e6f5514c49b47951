"""A game's one writer: its commands and ticks take turns here.

A *turn* runs on a worker thread, and works through the waiting commands until one needs more
than a slice. Only then, back on the event loop, does anyone see the new state or get a reply.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from lifed.game.game import Game, Order, Outcome, Work
from lifed.game.state import State
from lifed.protocol.errors import LifeError
from lifed.protocol.messages import Event, Result
from lifed.server.schedule import Schedule
from lifed.server.workers import SLICE_SECONDS, Lane

log = logging.getLogger(__name__)

OnProgress = Callable[[int, int], None]


@dataclass
class _Job:
    work: Work
    answer: asyncio.Future[Result]
    on_progress: OnProgress | None
    progress: tuple[int, int] | None = None
    outcome: Outcome | Exception | None = None


class Writer:
    def __init__(
        self, game: Game, lane: Lane, publish: Callable[[State, list[Event]], None]
    ) -> None:
        self._game = game
        self._lane = lane
        self._publish = publish
        self._jobs: deque[_Job] = deque()
        self._stirred = asyncio.Event()
        self._schedule: Schedule | None = None
        self._closing = False
        self._task = asyncio.create_task(self._run())

    async def submit(self, order: Order, on_progress: OnProgress | None = None) -> Result:
        """Once submitted, an order is carried out whether or not anyone still waits for it."""
        job = _Job(self._game.perform(order), self._task.get_loop().create_future(), on_progress)
        self._jobs.append(job)
        self._stirred.set()
        return await job.answer

    async def close(self) -> None:
        self._closing = True
        self._stirred.set()
        await self._task

    async def _run(self) -> None:
        while not self._closing:
            await self._until_needed()
            if self._jobs:
                await self._serve()
            if self._schedule and not (self._jobs and self._jobs[0].progress):
                await self._tick(self._schedule)

    async def _until_needed(self) -> None:
        state, now = self._game.state, time.monotonic()
        if not state.running:
            self._schedule = None
        elif not self._schedule or self._schedule.rate != state.rate:
            self._schedule = Schedule(state.rate, now)
        wait = self._schedule.wait(now) if self._schedule else None
        if not self._jobs and wait != 0:
            self._stirred.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._stirred.wait()

    async def _serve(self) -> None:
        finished = await self._lane.run(self._turn)
        outcomes = [job.outcome for job in finished if isinstance(job.outcome, Outcome)]
        self._publish(self._game.state, [outcome.event for outcome in outcomes if outcome.event])
        for job in finished:
            if job.answer.cancelled():
                continue
            if isinstance(job.outcome, Exception):
                job.answer.set_exception(job.outcome)
            elif job.outcome:
                job.answer.set_result(job.outcome.result)
        if self._jobs and (job := self._jobs[0]).progress and job.on_progress:
            job.on_progress(*job.progress)

    def _turn(self) -> list[_Job]:
        finished = []
        deadline = time.monotonic() + SLICE_SECONDS
        while self._jobs and time.monotonic() < deadline:
            job = self._jobs[0]
            try:
                job.progress = next(job.work)
                break
            except StopIteration as end:
                job.outcome = end.value
            except Exception as error:
                job.outcome = error
            finished.append(self._jobs.popleft())
        return finished

    async def _tick(self, schedule: Schedule) -> None:
        tried = schedule.take(time.monotonic())
        if not tried or not self._game.state.running:
            return
        events = []
        try:
            schedule.record(tried, *await self._lane.run(lambda: self._game.advance(tried)))
        except Exception as error:
            log.error("a game stopped: %s", error, exc_info=not isinstance(error, LifeError))
            self._game.state = replace(self._game.state, running=False)
            cause = error.message if isinstance(error, LifeError) else "lifed has a bug"
            events.append(Event("halted", "", self._game.state.generation, cause))
        self._publish(self._game.state, events)
