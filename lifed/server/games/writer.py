"""A game's one writer: its commands and ticks take turns here.

A *turn* runs on a worker thread. It works through the waiting commands until one needs more than
a slice, and saves once for all of them. Only then, back on the event loop, does anyone see the
new state or get a reply. If saving fails, the whole turn is taken back.

A command or a tick that lacks a kernel, or its rule's code, gives up its turn. It begins again
once that is compiled.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar

from lifed.base.compiling import LOOK_SECONDS, Compiler, Family, NotReady, impatiently
from lifed.base.errors import LifeError
from lifed.base.limits import TINY_BOARD_BYTES
from lifed.engine.board import Progress
from lifed.engine.bounded.board import BoundedBoard
from lifed.game.cancellation import CancelToken, Cause
from lifed.game.editor import Outcome, Submission, Work, perform
from lifed.game.game import Game
from lifed.game.history.journal import Head
from lifed.game.permissions import check_allowed
from lifed.game.state import State
from lifed.protocol import commands
from lifed.protocol.messages import Event, Result, Role
from lifed.server.compiling import when_compiled
from lifed.server.games.schedule import Pacer, Schedule
from lifed.server.supervisor import Supervisor
from lifed.server.workers import SLICE_SECONDS, WorkQueue

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 3  # how often a game that is only stepping is saved
_SHORTEST_TURN_SECONDS = 0.003  # of a long command
_WAITING = "is waiting: lifed is compiling, only this once"

ValueT = TypeVar("ValueT")


class OnProgress(Protocol):
    """Takes the fields of a `progress` message."""

    def __call__(self, done: int, total: int, compiling: bool = False) -> None: ...


def check_still_waits(command: commands.Command[Any] | None, token: CancelToken) -> None:
    """Raise if it is to wait no longer for the compiler. An edit is made unless it is withdrawn."""
    is_long = command and (command.needs is Role.VIEWER or isinstance(command, commands.Step))
    if is_long or token.cause is Cause.CLOSED:
        token.check()


@dataclass
class _Job:
    """A command that is waiting or under way, and the future that its sender awaits."""

    submission: Submission
    work: Work
    answer: asyncio.Future[Result]
    on_progress: OnProgress | None
    progress: Progress | None = None  # set once it has turned out to be long
    outcome: Outcome | Exception | None = None

    def go_on(self) -> Progress:
        """Some slices are far shorter than the turn that each would cost."""
        end = time.monotonic() + _SHORTEST_TURN_SECONDS
        while True:
            progress = next(self.work)
            if time.monotonic() > end:
                return progress

    def reply(self) -> None:
        assert self.outcome
        if self.answer.cancelled():
            return
        if isinstance(self.outcome, Outcome):
            self.answer.set_result(self.outcome.result)
        else:
            self.answer.set_exception(self.outcome)

    def refuse(self, error: LifeError) -> None:
        self.outcome = error
        self.reply()


def _is_storage(outcome: object) -> bool:
    return isinstance(outcome, LifeError) and outcome.code == "storage"


class Writer:
    """Queues a game's commands, keeps its clock, and gives both their turns.

    The event loop owns it. While a turn runs on a worker, the loop only adds jobs at the end.
    """

    def __init__(
        self,
        game: Game,
        queue: WorkQueue,
        supervisor: Supervisor,
        publish: Callable[[State, list[Event]], None],
        on_lateness: Callable[[float], None],
        pacer: Pacer,
        on_fault: Callable[[], None] = lambda: None,
    ) -> None:
        self._game = game
        self._queue = queue
        self._publish = publish
        self._on_lateness = on_lateness
        self._pacer = pacer
        self._on_fault = on_fault
        self._jobs: deque[_Job] = deque()
        self._has_work = asyncio.Event()
        self._schedule: Schedule | None = None
        self._saved_at = time.monotonic()
        self._cannot_save = False
        self._ticked_with: frozenset[Family] | None = None  # the kernels, unless a command followed
        self._missing: NotReady | None = None  # which the clock is waiting for
        self._is_closing = self._has_failed = False
        self._task = supervisor.start(self._run())

    async def submit(self, submission: Submission, on_progress: OnProgress | None = None) -> Result:
        """It is carried out even if nobody waits for it, unless withdrawn behind a long command."""

        def meanwhile() -> None:
            self._check_open()
            check_still_waits(submission.command, submission.token)
            if on_progress:
                on_progress(0, 0, compiling=True)

        attempt = partial(self._attempt, submission, on_progress)
        return await when_compiled(attempt, meanwhile, submission.token, submission.sender.identity)

    async def _attempt(self, submission: Submission, on_progress: OnProgress | None) -> Result:
        self._check_open()
        answer: asyncio.Future[Result] = self._task.get_loop().create_future()
        work = perform(self._game, submission)
        self._jobs.append(_Job(submission, work, answer, on_progress))
        self._has_work.set()
        return await answer

    async def between_turns(self, read: Callable[[Game], ValueT]) -> ValueT:
        """For what needs the journal, and need not wait for a long command to end."""
        self._check_open()
        return await self._queue.run(lambda: read(self._game))

    async def close(self, saves: bool = True) -> Head | None:
        """It gives the head that is stored, if that is known.

        After a failure the game in memory is not to be trusted, so its store stays as it is.
        """
        self._is_closing = True
        self._has_work.set()
        await asyncio.wait([self._task])
        return await self._queue.run(lambda: self._save_last(saves))

    def _save_last(self, saves: bool) -> Head | None:
        if self._has_failed or not saves:
            return None
        self._try_to(self._game.save_with_snapshot)
        return self._game.saved

    def _check_open(self) -> None:
        if self._is_closing or self._has_failed:
            raise self._refusal()

    def _refusal(self) -> LifeError:
        if self._has_failed:
            return LifeError("internal", "the game has failed by a bug in lifed, and is reopening")
        return LifeError("cancelled", "the game has been closed")

    async def _run(self) -> None:
        try:
            while not self._is_closing:
                await self._until_needed()
                if self._jobs:
                    await self._serve()
                is_busy = self._jobs and self._jobs[0].progress
                if self._schedule and not is_busy:
                    await self._tick(self._schedule)
        except Exception:
            self._has_failed = True
            raise
        finally:
            while self._jobs:
                self._jobs.popleft().refuse(self._refusal())

    def _set_the_clock(self) -> None:
        state = self._game.state
        schedule, stride = self._schedule, state.generations_a_tick
        if not state.running:
            self._schedule = self._missing = None
        elif not schedule or (schedule.rate, schedule.stride) != (state.rate, stride):
            self._schedule = Schedule(state.rate, time.monotonic(), stride)

    async def _until_needed(self) -> None:
        self._set_the_clock()
        wait = self._schedule.wait(time.monotonic()) if self._schedule else None
        if self._missing:
            wait = LOOK_SECONDS
        if self._jobs:
            return
        self._has_work.clear()
        slot = None if wait is None else self._pacer.wake_in(wait, self._has_work)
        await self._has_work.wait()
        self._pacer.forget(slot, self._has_work)

    async def _serve(self) -> None:
        self._ticked_with = None
        if self._jobs[0].progress:
            self._sort_waiting_jobs()
        finished = await self._queue.run(self._turn)
        outcomes = [job.outcome for job in finished if isinstance(job.outcome, Outcome)]
        events = [outcome.event for outcome in outcomes if outcome.event]
        if any(_is_storage(job.outcome) for job in finished):
            self._on_fault()
        try:
            self._set_the_clock()  # first, since telling a crowd takes a while
            self._publish(self._game.state, events)
        finally:
            for job in finished:  # these are on disk, whatever becomes of the writer
                job.reply()
        if self._jobs:
            job = self._jobs[0]
            if job.progress and job.on_progress:
                job.on_progress(*job.progress)

    def _sort_waiting_jobs(self) -> None:
        """So that nobody has to sit out a long command to withdraw theirs, or to remove someone."""
        long_job, *waiting = self._jobs
        ahead: list[_Job] = []
        behind: list[_Job] = []
        for job in waiting:
            try:
                job.submission.token.check_wanted()
            except LifeError as error:
                job.refuse(error)
                continue
            command = job.submission.command
            (ahead if command and command.overtakes else behind).append(job)
        self._jobs = deque([*ahead, long_job, *behind])

    def _turn(self) -> list[_Job]:
        before, continues = self._game.state, self._jobs[0].progress is not None
        touched: list[_Job] = []
        try:
            self._work(touched)
            if not continues or touched[0].outcome or self._is_time_to_save():
                self._checkpoint()
        except Exception as error:
            self._game.roll_back(before)
            for job in touched:
                job.outcome = self._outcome_unsaved(job.submission, error)
        finished = [job for job in touched if job.outcome]
        for _ in finished:
            self._jobs.popleft()
        return finished

    def _outcome_unsaved(self, submission: Submission, error: Exception) -> Outcome | Exception:
        """A turn that was taken back fails its commands, but a game can always be stopped."""
        if not (_is_storage(error) and isinstance(submission.command, commands.Stop)):
            return error
        try:
            check_allowed(submission.command, submission.sender, self._game.state)
        except LifeError as refusal:
            return refusal
        self._game.state = self._game.state.with_clock(running=False)
        return Outcome(self._game.state.result((f"stopped, but that is not saved: {error}",)))

    def _work(self, touched: list[_Job]) -> None:
        """Run jobs until one is long or time is up, adding each to `touched` as it begins."""
        deadline = time.monotonic() + SLICE_SECONDS
        while not touched or (len(touched) < len(self._jobs) and time.monotonic() < deadline):
            job = self._jobs[len(touched)]
            touched.append(job)
            try:
                job.progress = impatiently(job.go_on)
                return
            except StopIteration as end:
                job.outcome = end.value
            except NotReady as missing:
                job.outcome = missing
            except LifeError as error:
                if error.code == "storage":
                    raise
                job.outcome = error

    async def _tick(self, schedule: Schedule) -> None:
        compiler, owner = Compiler.current, self._game.defaults.owner
        if (
            self._missing
            and self._ticked_with is not None
            and not compiler.is_done_with(self._missing, owner.identity if owner else None)
        ):
            return
        now = time.monotonic()
        lateness, tried = schedule.lateness(now), schedule.take(now)
        if not tried:
            return
        self._on_lateness(lateness)
        board = self._game.state.board
        # Only on bits, or under a match's rules, does a board's size bound a generation's work.
        is_plain = isinstance(board, BoundedBoard) or self._game.state.timekeeper
        is_tiny = is_plain and board.nbytes * tried * schedule.stride <= TINY_BOARD_BYTES
        # A kernel's first tick, and the first after a command, may have to prepare the rule.
        is_prepared = self._ticked_with is compiler.loaded and not self._missing
        self._ticked_with = compiler.loaded
        run = self._queue.run_here if is_tiny and is_prepared else self._queue.run
        events = await run(lambda: self._advance(schedule, tried))
        if events or self._is_time_to_save(next_chance=schedule.wait(time.monotonic())):
            await self._queue.run(lambda: self._try_to(self._checkpoint))
        self._publish(self._game.state, events)

    def _advance(self, schedule: Schedule, tried: int) -> list[Event]:
        awaited, self._missing = self._missing, None
        try:
            if awaited:
                awaited.check()
            done, effort, event = impatiently(partial(self._game.tick, tried))
            schedule.record(tried, done, effort)
        except NotReady as missing:
            self._missing = missing.with_traceback(None)
            is_news = missing.is_long and not (awaited and awaited.is_long)
            event = (
                Event("compiling", "", self._game.state.generation, _WAITING) if is_news else None
            )
        except Exception as error:
            if isinstance(error, LifeError) and error.code == "cancelled":
                return []  # the daemon is shutting down, and the game is to run at its next start
            log.error("a game halted: %s", error, exc_info=not isinstance(error, LifeError))
            cause = error.message if isinstance(error, LifeError) else "lifed has a bug"
            event = self._game.halt(cause)
        return [event] if event else []

    def _is_time_to_save(self, next_chance: float = 0) -> bool:
        return time.monotonic() + next_chance > self._saved_at + _CHECKPOINT_SECONDS

    def _checkpoint(self) -> None:
        self._saved_at = time.monotonic()
        self._game.checkpoint()

    def _try_to(self, save: Callable[[], None]) -> None:
        """Nobody waits for this save, so the game runs on without it."""
        state = self._game.state
        try:
            save()
            self._cannot_save = False
        except Exception as error:
            self._game.roll_back(state)
            if not self._cannot_save:
                log.error("a game is not being saved: %s", error)
            self._cannot_save = True
