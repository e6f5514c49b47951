"""Commands that set and judge tasks."""

from typing import (
    Annotated,
)

from lifed.protocol import messages
from lifed.protocol.commands.base import (
    Command,
    OfTheDaemon,
    PatternName,
    ResultT_co,
    WithFile,
    described,
)
from lifed.protocol.messages import Result, Role


class WithTask(WithFile[ResultT_co], frozen=True):
    """Lends a command the fields that give a task: a file, or the name of a puzzle."""

    puzzle: Annotated[PatternName | None, described("a key in `puzzles`; in Python, or a Path")] = (
        None
    )


class Puzzles(Command[messages.PuzzleList], frozen=True):
    """List the puzzles that come with lifed, from the easiest on."""

    needs = Role.VIEWER


class Attempt(WithTask[Result], frozen=True):
    """Set a task on this board, in place of its cells; with none given, start its task again."""

    assigned: Annotated[bool, described("take the task that was last assigned to the class")] = (
        False
    )


class Assign(WithTask[Result], frozen=True):
    """Set a task on the own board of every invited player."""

    needs = Role.HOST
    is_daemon_wide = True


class Check(Command[messages.Checked], frozen=True):
    """Judge what was built at generation 0 against this board's task."""


class Report(OfTheDaemon[messages.Reported], frozen=True):
    """Give each invited player's marks for the task that was last assigned."""
