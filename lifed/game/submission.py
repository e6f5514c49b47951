"""A command on its way to a game, and what comes back."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.engine.board import Progress
from lifed.engine.rules.rule import Rule
from lifed.formats.pattern import Pattern
from lifed.game.cancellation import CancelToken
from lifed.game.history.journal import Author
from lifed.game.matches.match import Player
from lifed.game.tasks.reading import Task
from lifed.protocol import commands
from lifed.protocol.messages import Event, Result, Role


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
    rule: Rule | None = None  # the command's rule, already found
    player: Player = field(default_factory=Player)  # for a match's commands


class Outcome(NamedTuple):
    """What a command's sender is told, and what the viewers are."""

    result: Result
    event: Event | None = None


Work = Generator[Progress, None, Outcome]


def check_unlocked(locked: bool, role: Role) -> None:
    if locked and role is not Role.HOST:
        raise LifeError("forbidden", "the game is locked: only a host can change it")
