"""A task on a game's board: which one is set, what it forbids, and which board is judged.

A task is the board's attachment, so it follows history. Whether it has been solved is kept in that
attachment and is no entry, so no later edit or failed check unsolves it.
"""

from collections.abc import Hashable
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.classroom.judging import judge
from lifed.classroom.reading import Task, read_task
from lifed.game.cancellation import in_slices
from lifed.game.editor import Edit, Editor, Outcome, Work, editing
from lifed.game.history.going_back import Destination, go_to
from lifed.game.history.journal import Entry, Journal
from lifed.game.history.reverting import as_reverted
from lifed.game.history.snapshots import pack_board, unpack_board
from lifed.game.state import Feature, Sender
from lifed.people.privacy import made_private
from lifed.protocol import commands
from lifed.protocol.messages import Checked, Role, TaskStatus

_ONLY_THE_START = (
    "only generation 0 is judged, not the cells that were changed later: "
    "reset the board, and make the change there"
)
_INTO_THE_PAST = (
    commands.Fork,
    commands.Restore,
    commands.Undo,
    commands.Redo,
    commands.Attempt,
    commands.Origin,
)
_MOST_LEFT = 100  # assignments whose work a board can go back to
_MOST_UNSOLVED_BYTES = 2**18  # of a board that is kept although it solves nothing


class _StoredTask(Struct, frozen=True):
    """A board's attachment. This is part of the store's format."""

    source: str  # its file
    assignment: int  # its serial; 0 unless it is the class's
    solved: bool


class BoardTask(Struct, frozen=True):
    """The task that is set on a board."""

    number: int  # of its attachment
    task: Task
    assignment: int
    solved: bool

    @property
    def status(self) -> TaskStatus:
        task = self.task
        terms = task.title, task.text, task.budget, task.area, task.library
        return TaskStatus(*terms, assigned=self.assignment > 0, solved=self.solved)


class Lesson(Feature, frozen=True):
    """A game's task, and the last assignment that it was given."""

    name = "task"
    assignment: int = 0  # unlike the task, going back leaves it as it is
    task: BoardTask | None = None
    left: tuple[tuple[int, int], ...] = ()  # each earlier one, with the entry that replaced it
    is_students: bool = False  # a host has put an assignment on it, so its past is its owner's

    def stored(self) -> Any:
        return {"assignment": self.assignment, "left": self.left, "is_students": self.is_students}

    def following(self, entry: Entry, journal: Journal, is_new_board: bool) -> Self:
        if entry.kind == "assign":
            self = replace(self, is_students=True)
        if (self.task and self.task.number) == entry.attachment:
            return self
        if self.task and self.task.assignment:
            others = [each for each in self.left if each[0] != self.task.assignment]
            left = *others[-_MOST_LEFT:], (self.task.assignment, entry.id)
            self = replace(self, left=left)
        if entry.attachment is None:
            return replace(self, task=None)
        stored = journal.attachment(entry.attachment, _StoredTask)
        try:
            task = read_task(stored.source)
        except LifeError as error:
            raise journal.damaged(f"in a task, {error}") from error
        present = BoardTask(entry.attachment, task, stored.assignment, stored.solved)
        return replace(self, assignment=max(self.assignment, stored.assignment), task=present)

    def check(self, kind: type[commands.Command[Any]], sender: Sender) -> None:
        if kind is commands.Check and not self.task:
            raise LifeError("no_task", "this board has no task to check")
        if kind in commands.QUESTIONS and not self._has_library:
            raise LifeError("no_library", "that is off in a task to be done without the library")
        if self.is_students and kind in _INTO_THE_PAST and sender.role is not Role.HOST:
            raise LifeError(
                "needs_host", "only its owner can go back to, or copy, the work on this board"
            )

    @property
    def grounds(self) -> Hashable:
        return self.task is None, self.is_students, self._has_library

    @property
    def _has_library(self) -> bool:
        return self.task is None or self.task.task.library

    def check_command(self, command: commands.Command[Any], sender: Sender) -> None:
        self.check(type(command), sender)
        is_named = isinstance(command, commands.Place) and command.pattern is not None
        if is_named and not self._has_library:
            raise LifeError(
                "no_library", "this task is to be done without the library: draw the cells yourself"
            )

    @property
    def is_built_at_zero(self) -> bool:
        return self.task is not None

    @property
    def keeps_rule(self) -> bool:
        return self.task is not None


@editing
def set_task(
    command: commands.WithTask[Any],
    editor: Editor,
    task: Task | None,
    assignment: int = 0,
    work: bytes | None = None,
) -> Edit:
    """With no task, the present one starts again. An assignment does not lose its mark by that."""
    present = editor.game.state.feature(Lesson).task
    if task is None:
        if present is None:
            raise LifeError("no_task", "this board has no task to start again")
        task, assignment = present.task, present.assignment
    keeps_mark = present is not None and present.solved and present.assignment == assignment > 0
    verb = "assigned" if isinstance(command, commands.Assign) else "started"
    return Edit(
        unpack_board(work, editor.game.defaults) if work else task.board(editor.game.defaults),
        f"{verb} the task '{task.title}'",
        restart_at=0,
        attachment=_StoredTask(task.source, assignment, keeps_mark),
    )


def set_in_private(
    command: commands.WithTask[Any],
    editor: Editor,
    task: Task,
    assignment: int,
    work: bytes | None = None,
) -> Work:
    outcome = yield from set_task(command, editor, task, assignment, work)
    editor.game.state = made_private(editor.game.state)
    return outcome


def resume(
    command: commands.Attempt, editor: Editor, task: Task, assignment: int, work: bytes | None
) -> Work:
    """Go back to where an assignment was left; if history has lost that, to its mark's board."""
    past, lesson = editor.game.state.past, editor.game.state.feature(Lesson)
    if lesson.task and lesson.task.assignment == assignment:
        if not (work and lesson.task.number == past.last.id):  # as after the board was deleted
            return editor.done()
    elif (replaced := dict(lesson.left).get(assignment, 0)) > past.horizon.entry:
        moment = editor.game.history.entry(replaced, past).before
        summary = f"went back to the task '{task.title}'"
        _, event = yield from go_to(Destination(moment, summary, past.last.id + 1), editor)
        return Outcome(editor.game.state.result(), event)
    return (yield from set_task(command, editor, task, assignment, work))


class Judged(Checked, frozen=True, kw_only=True):
    """With what a mark needs, which nobody is sent."""

    task: BoardTask
    board: bytes | None


def judge_board(command: commands.Check, editor: Editor) -> Work:
    """As it last stood at generation 0."""
    game = editor.game
    lesson, past = game.state.feature(Lesson), game.state.past
    assert lesson.task
    if past.reach > 0:
        raise LifeError(
            "before_history",
            "a task is judged at generation 0, but this board's history reaches back only to "
            f"generation {past.reach:,}: start the task again",
        )
    detour, is_edited = as_reverted(game.history.moment_on_the_way(past, 0), game.history, past)
    built, task = (yield from editor.board_after(detour)), lesson.task.task
    verdict = yield from in_slices(judge(task, built), editor.token, editor.budget)
    if is_edited and not verdict.solved:  # the reason is about a board that they cannot see
        verdict = verdict._replace(reason=f"{verdict.reason} But {_ONLY_THE_START}.")
    warnings = (_ONLY_THE_START,) if is_edited and verdict.solved else ()
    is_kept = verdict.solved or (built.nbytes <= _MOST_UNSOLVED_BYTES and built.rule == task.rule)
    result = Judged(
        **asdict(game.state.result(warnings)),
        **verdict._asdict(),
        counted=False,
        needs_reset=is_edited and not verdict.solved,
        task=lesson.task,
        board=pack_board(built) if is_kept and lesson.task.assignment else None,
    )
    if not verdict.solved:
        return Outcome(result)
    solved = replace(lesson.task, solved=True)
    game.journal.put_attachment(solved.number, _StoredTask(task.source, solved.assignment, True))
    game.state = game.state.with_feature(replace(lesson, task=solved))
    return Outcome(result, editor.done(f"solved the task '{task.title}'").event)
