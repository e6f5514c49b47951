"""The one place where a game changes.

`state` is replaced whole, and only once a command cannot fail, so a refused command changes
nothing. A long command is a generator that yields after each slice of work; whoever drives it
decides on which thread, and when. Nothing is durable until `save`.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from dataclasses import replace as with_fields
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace
from numpy.random import default_rng

from lifed.analysis.settling import SettlingDetector
from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_GENERATION
from lifed.engine.board import Board, Progress
from lifed.formats.pattern import Pattern
from lifed.game.cancellation import CancelToken, in_slices
from lifed.game.edits import Edit, EditContext, make_edit
from lifed.game.history.details import Reversal, pack_detail
from lifed.game.history.going_back import destination
from lifed.game.history.journal import Author, Entry, Head, Journal
from lifed.game.history.replay import Detour, History
from lifed.game.history.reverting import Reverter
from lifed.game.history.snapshots import Patch
from lifed.game.settings import change_setting, describe_change
from lifed.game.state import Defaults, HistoryState, State, describe_board
from lifed.game.tasks.attempts import (
    as_stored,
    check_library,
    chosen_task,
    stored_task,
    way_to_judge,
)
from lifed.game.tasks.judging import judge
from lifed.game.tasks.reading import Task
from lifed.protocol import commands
from lifed.protocol.messages import (
    Checked,
    Event,
    Placed,
    Result,
    Returned,
    Reverted,
    Role,
    Stepped,
)


@dataclass(frozen=True)
class Submission:
    """A command, with what the game needs to know about it."""

    command: commands.Command[Any]
    who: str = ""
    time: float = 0
    role: Role = Role.HOST
    pattern: Pattern | None = None  # the command's file, already read
    token: CancelToken = field(default_factory=CancelToken)
    budget: Budget = field(default_factory=Budget)  # for what an edit needs beside its board
    author: Author = field(default_factory=Author)
    task: Task | None = None  # the command's task, already read
    assignment: int = 0  # its number, if it is the class's assignment


class Outcome(NamedTuple):
    """What a command's sender is told, and what the viewers are."""

    result: Result
    event: Event | None = None


Work = Generator[Progress, None, Outcome]

_NO_PATTERN = Pattern()
_WITH_OWN_METHODS = (
    commands.Step,
    commands.Revert,
    commands.Attempt,
    commands.Assign,
    commands.Check,
)


def changes_a_game(kind: type[commands.Command[Any]]) -> bool:
    """Whether `Game.perform` carries out such a command."""
    handlers = (change_setting.registry, destination.registry, make_edit.registry)
    return kind in _WITH_OWN_METHODS or any(kind in each for each in handlers)


def check_unlocked(locked: bool, role: Role) -> None:
    if locked and role is not Role.HOST:
        raise LifeError("forbidden", "the game is locked: only a host can change it")


class Game:
    """A board with its clock's settings and its history, which commands and ticks change.

    Only the game's writer uses it, on one worker thread at a time. Everyone else reads a `State`
    that the writer has published.
    """

    def __init__(self, journal: Journal, defaults: Defaults, time: float = 0) -> None:
        """The game that the journal holds; a new one, born at `time`, if it holds none."""
        self.journal = journal
        self.defaults = defaults
        self._history = History(journal, defaults)
        self._random = default_rng(defaults.seed)
        self._going_back_from: HistoryState | None = None
        if head := journal.head():
            board, past = self._history.resume(head.moment, head.horizon)
            self.state = State(
                board,
                past,
                head.moment.generation,
                head.running,
                head.rate,
                head.locked,
                stored_task(journal, past.last),
                head.assignment,
            )
            self.saved = head
        else:
            board = defaults.board()
            past = self._history.begin(board, time)
            self.state = State(board, past, rate=defaults.rate, locked=defaults.locked)
            birth = self.state.moment
            head = Head(birth, birth, 0, False, defaults.rate, defaults.locked)
            self.saved = replace(head, defaults=defaults.description, owner=defaults.owner)
            journal.set_head(self.saved)
            journal.commit()
        self._detector = SettlingDetector(board)
        self._detecting_since = self.state.past.last

    @property
    def head(self) -> Head:
        state = self.state
        return replace(
            self.saved,
            moment=state.moment,
            horizon=state.past.horizon,
            population=state.board.population,
            running=state.running,
            rate=state.rate,
            locked=state.locked,
            assignment=state.assignment,
        )

    def save(self, head: Head | None = None) -> None:
        head = head or self.head
        if head != self.saved:
            self.journal.set_head(head)
        self.journal.commit()
        self.saved = head

    def save_with_snapshot(self) -> None:
        """Save so that the game opens again without a replay."""
        self.state = replace(self.state, past=self._history.snapshot_if_behind(self.state))
        self.save()

    def roll_back(self, state: State) -> None:
        """Forget what has not been saved; `state` is from before any of that was written."""
        self.journal.rollback()
        self.state = state

    def advance(self, generations: int) -> tuple[int, float]:
        """One slice of stepping: the generations that it covered, and its effort."""
        state = self.state
        if state.generation + generations > MAX_GENERATION:
            raise LifeError("too_big", "that is past the generation limit of 10^60")
        board, done, effort = state.board.advance(generations, self.defaults.threads)
        past = replace(state.past, effort=state.past.effort + effort)
        self.state = replace(state, board=board, generation=state.generation + done, past=past)
        return done, effort

    def tick(self, generations: int) -> tuple[int, float, Event | None]:
        """`advance` for the clock. It also tells, once between two edits, of a settled board."""
        if self._detecting_since is not self.state.past.last:
            self._detector = SettlingDetector(self.state.board)
            self._detecting_since = self.state.past.last
        done, effort = self.advance(generations)
        generation = self.state.generation
        settled = self._detector.observe(self.state.board, generation)
        if settled is None:
            return done, effort, None
        if settled.period is None:
            return done, effort, Event("died", "", generation, "had died out")
        summary = f"had settled with period {settled.period:,}"
        return done, effort, Event("settled", "", generation, summary, period=settled.period)

    def halt(self, cause: str) -> Event:
        """Stop the clock, because a tick has failed."""
        self.state = replace(self.state, running=False)
        return Event("halted", "", self.state.generation, f"stopped: {cause}")

    def stop_unsaved(self, role: Role, cause: str) -> Outcome:
        """Stop the clock in memory, for when the store refuses even that."""
        check_unlocked(self.state.locked, role)
        self.state = replace(self.state, running=False)
        return Outcome(self.state.result((f"stopped, but that is not saved: {cause}",)))

    def checkpoint(self) -> None:
        """Save, with a snapshot if one is due."""
        state = self.state
        if state.past is not self._going_back_from:  # it could thin out what a replay needs
            past = self._history.add_effort(state.past, state.board, state.generation, 0)
            self.state = replace(state, past=past)
        self.save()

    def perform(self, submission: Submission) -> Work:
        check_unlocked(self.state.locked, submission.role)
        command = submission.command
        if isinstance(command, commands.Step):
            return (yield from self._step(command.generations, submission.token))
        if isinstance(command, commands.Revert):
            return (yield from self._revert(command, submission))
        if isinstance(command, commands.Attempt | commands.Assign):
            return self._set_task(submission)
        if isinstance(command, commands.Check):
            return (yield from self._check(submission))
        if type(command) in destination.registry:
            return (yield from self._go_back(submission))
        if type(command) in change_setting.registry:
            return self._change_setting(submission)
        check_library(self.state.task, command)
        pattern = submission.pattern or _NO_PATTERN
        context = EditContext(self.state.board, self.defaults, self._random, pattern)
        edit = submission.budget.run(lambda: make_edit(command, context))
        return self._apply(edit, submission)

    def _change_setting(self, submission: Submission) -> Outcome:
        before = self.state
        self.state = change_setting(submission.command, before)
        summary = describe_change(before, self.state)
        return Outcome(self.state.result(), self._told(submission, summary) if summary else None)

    def _told(self, submission: Submission, summary: str) -> Event | None:
        """The event for what leaves no entry. What the daemon does of itself has none."""
        if not submission.who:
            return None
        return Event(
            commands.name_of(type(submission.command)),
            submission.who,
            self.state.generation,
            summary,
            identity=submission.author.identity,
            daemon_host=submission.author.is_daemon_host,
        )

    def _step(self, total: int, token: CancelToken) -> Work:
        done, start = 0, self.state
        while done < total:
            try:
                done += self.advance(total - done)[0]
            except LifeError:  # out of memory, or of coordinates
                if self.state is not start:
                    self.state = replace(
                        start, past=self._history.abandon_since(start, self.state.past)
                    )
                raise
            if done < total:
                yield done, total
                if token.reason:
                    break
        return Outcome(Stepped(**asdict(self.state.result()), completed=done == total))

    def _apply(self, edit: Edit, submission: Submission) -> Outcome:
        self._check_shape(edit.board, submission)
        entry = self._next_entry(submission, edit.summary)
        if isinstance(submission.command, commands.New):
            entry = entry._replace(task=None)
        if edit.detail:
            entry = entry._replace(detail=pack_detail(edit.detail))
        if edit.restart_at is not None:
            entry = entry._replace(start=edit.restart_at, origin=None, base=entry.id)
        event = self._record(entry, edit.board, edit.patch, submission.author)
        result = self.state.result(edit.warnings)
        return Outcome(Placed(**asdict(result), at=edit.at) if edit.at else result, event)

    def _go_back(self, submission: Submission) -> Work:
        state, last = self.state, self.state.past.last
        goal = destination(submission.command, state, self._history)
        self._going_back_from = state.past
        board = yield from self._history.board_at(goal.moment, state.past, submission.token)
        self._check_shape(board, submission)
        entry = self._next_entry(submission, goal.summary)._replace(
            start=goal.moment.generation,
            origin=goal.moment.entry,
            undo=goal.undo,
            redo=goal.redo,
            steps_back=goal.steps_back,
            task=self.journal.entry(goal.moment.entry).task,
        )
        # One person's steps backwards make one entry, as a stroke does.
        follows_on = (last.who, last.start) == (entry.who, state.generation)
        if (
            follows_on
            and last.steps_back
            and entry.steps_back
            and last.id > state.past.horizon.entry
        ):
            entry = entry._replace(id=last.id, generation=last.generation, undo=last.id)
        entry = self._shortened(entry._replace(base=entry.id))
        event = self._record(entry, board, None, submission.author)
        result = Returned(**asdict(self.state.result()), undo=entry.undo, redo=entry.redo)
        return Outcome(result, event)

    def _revert(self, command: commands.Revert, submission: Submission) -> Work:
        who, author = submission.who, submission.author
        reverter = Reverter(self.journal, self._history, self.state, who, author)
        if reverter.falls_back(command):
            _, event = yield from self._go_back(with_fields(submission, command=commands.Undo()))
            return Outcome(self._reverted([]), event)
        plan = reverter.plan(command, submission.role)
        board = yield from self._board_after(plan.detour, submission)
        edit = Edit(board, plan.summary, detail=Reversal(plan.listed))
        _, event = self._apply(edit, submission)
        return Outcome(self._reverted(plan.reverted, plan.warnings), event)

    def _reverted(self, entries: list[int], warnings: tuple[str, ...] = ()) -> Reverted:
        result = self.state.result(warnings)
        return Reverted(**asdict(result), entry=self.state.past.last.id, reverted=entries)

    def _board_after(
        self, detour: Detour, submission: Submission
    ) -> Generator[Progress, None, Board]:
        state = self.state
        if detour.start == state.moment:
            return state.board
        self._going_back_from = state.past
        token, budget = submission.token, submission.budget
        return (yield from self._history.board_without(detour, state.past, token, budget))

    def _set_task(self, submission: Submission) -> Outcome:
        chosen = chosen_task(self.state.task, submission.task, submission.assignment)
        board = submission.budget.run(lambda: chosen.task.board(self.defaults))
        self._check_shape(board, submission)
        verb = "assigned" if isinstance(submission.command, commands.Assign) else "started"
        entry = self._next_entry(submission, f"{verb} the task '{chosen.task.title}'")
        entry = entry._replace(start=0, origin=None, base=entry.id, task=entry.id)
        self.defaults.check_disk()  # before the first write: a refusal rolls nothing back
        self.journal.put_task(as_stored(chosen, entry.id))
        event = self._write(entry, board, None, submission.author)
        assignment = max(self.state.assignment, chosen.assignment)
        self.state = replace(self.state, task=chosen, assignment=assignment)
        return Outcome(self.state.result(), event)

    def _check(self, submission: Submission) -> Work:
        present, past = self.state.task, self.state.past
        if present is None or past.last.task is None:
            raise LifeError("not_found", "this board has no task to check: `attempt` sets one")
        detour, warnings = way_to_judge(self._history, past)
        built = yield from self._board_after(detour, submission)
        verdict = yield from in_slices(
            judge(present.task, built), submission.token, submission.budget
        )
        result = Checked(**asdict(self.state.result(warnings)), **verdict._asdict())
        if not verdict.solved:
            return Outcome(result)
        solved = replace(present, solved=True)
        self.journal.put_task(as_stored(solved, past.last.task))
        self.state = replace(self.state, task=solved)
        return Outcome(result, self._told(submission, f"solved the task '{present.task.title}'"))

    def _check_shape(self, board: Board, submission: Submission) -> None:
        if submission.role is Role.HOST:
            return
        old, new = describe_board(self.state.board), describe_board(board)
        if old != new:
            hint = ": `place` adds a file's cells to this one" if submission.pattern else ""
            raise LifeError(
                "forbidden", f"changing the board from {old} to {new} needs a host{hint}"
            )

    def _shortened(self, entry: Entry) -> Entry:
        """If the entry's origin itself only went back, point past it, so chains stay short."""
        assert entry.origin is not None
        origin = self.journal.entry(entry.origin)
        passes_on = (
            origin.base == origin.id and origin.start == entry.start and origin.origin is not None
        )
        return entry._replace(origin=origin.origin) if passes_on else entry

    def _next_entry(self, submission: Submission, summary: str) -> Entry:
        """The next entry, filled in as for an edit that does not restart the board."""
        last, generation = self.state.past.last, self.state.generation
        return Entry(
            id=last.id + 1,
            kind=commands.name_of(type(submission.command)),
            who=submission.who,
            time=submission.time,
            summary=summary,
            generation=generation,
            start=generation,
            origin=last.id,
            base=last.base,
            undo=last.id + 1,
            redo=None,
            author=submission.author.key,
            identity=submission.author.identity,
            task=last.task,
        )

    def _record(self, entry: Entry, board: Board, patch: Patch | None, author: Author) -> Event:
        self.defaults.check_disk()
        is_same_task = entry.task == self.state.past.last.task
        task = self.state.task if is_same_task else stored_task(self.journal, entry)
        event = self._write(entry, board, patch, author)
        self.state = replace(self.state, task=task)
        return event

    def _write(self, entry: Entry, board: Board, patch: Patch | None, author: Author) -> Event:
        state = self.state
        past = self._history.record(state.past, entry, board, patch)
        running = state.running and entry.base != entry.id
        self.state = replace(state, board=board, past=past, generation=entry.start, running=running)
        return Event(
            entry.kind,
            entry.who,
            entry.generation,
            entry.summary,
            entry.id,
            entry.undo,
            entry.redo,
            restarts=entry.origin is None,
            identity=author.identity,
            daemon_host=author.is_daemon_host,
        )
