"""A task on a game's board: which one is set, what it forbids, and which board is judged.

Every entry names the task that is set once it has happened, so the task follows history. Whether it
has been solved is kept with the task and is no entry, so no later edit or failed check unsolves it.
"""

from typing import Any

from lifed.base.errors import LifeError
from lifed.game.history.detours import Detour
from lifed.game.history.journal import Entry, Journal, StoredTask
from lifed.game.history.replay import History
from lifed.game.history.reverting import as_reverted
from lifed.game.state import BoardTask, HistoryState
from lifed.game.tasks.reading import Task, read_task
from lifed.protocol import commands


def chosen_task(present: BoardTask | None, task: Task | None, assignment: int) -> BoardTask:
    """What `attempt` or `assign` sets. Starting an assignment again does not lose its mark."""
    if task is None:
        if present is None:
            raise LifeError(
                "not_found", "this board has no task to start again: give a `puzzle` or a file"
            )
        task, assignment = present.task, present.assignment
    keeps_mark = present is not None and present.solved and present.assignment == assignment > 0
    return BoardTask(task, assignment, keeps_mark)


def as_stored(present: BoardTask, number: int) -> StoredTask:
    return StoredTask(number, present.task.source, present.assignment, present.solved)


def stored_task(journal: Journal, entry: Entry) -> BoardTask | None:
    """The task that is set once an entry has happened."""
    if entry.task is None:
        return None
    stored = journal.task(entry.task)
    try:
        task = read_task(stored.source)
    except LifeError as error:
        raise journal.damaged(f"in a task, {error}") from error
    return BoardTask(task, stored.assignment, stored.solved)


def check_library(present: BoardTask | None, command: commands.Command[Any]) -> None:
    is_named = isinstance(command, commands.Place) and command.pattern is not None
    if is_named and present and not present.task.library:
        raise LifeError(
            "forbidden",
            "this task is to be done without the library: draw the cells yourself, "
            "or have a host end the task with `new`",
        )


def way_to_judge(history: History, past: HistoryState) -> tuple[Detour, tuple[str, ...]]:
    """How to find the board as it last stood at generation 0, and what to warn of."""
    if past.reach > 0:
        raise LifeError(
            "not_found",
            "a task is judged at generation 0, but this board's history reaches back only to "
            f"generation {past.reach:,}: `attempt` starts the task again",
        )
    detour, is_edited = as_reverted(history.moment_on_the_way(past, 0), history, past)
    warning = (
        "only generation 0 is judged, not the cells that were changed later: "
        "rewind to generation 0, and build there"
    )
    return detour, (warning,) if is_edited else ()
