"""The one place where a game changes.

`state` is replaced whole, and only once a command cannot fail, so a refused command changes
nothing. A long command is a generator that yields after each slice of work; whoever drives it
decides on which thread, and when.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from msgspec.structs import asdict
from numpy.random import default_rng

from lifed.formats.pattern import Pattern
from lifed.game import edits
from lifed.game.state import Defaults, State
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.limits import MAX_GENERATION
from lifed.protocol.messages import Event, Placed, Result, Stepped


@dataclass(frozen=True)
class Order:
    """A command, with what the game needs to know about it."""

    command: commands.Command[Any]
    who: str = ""
    pattern: Pattern | None = None  # the command's file, already read
    ended: Callable[[], bool] = lambda: False  # whether `stop` or `cancel` has come since


class Outcome(NamedTuple):
    result: Result
    event: Event | None = None


Work = Generator[tuple[int, int], None, Outcome]  # yields what is done, and the total


class Game:
    def __init__(self, defaults: Defaults, seed: int | None = None) -> None:
        self.state = State(defaults.board(), rate=defaults.rate)
        self._defaults = defaults
        self._random = default_rng(seed)

    def advance(self, generations: int) -> tuple[int, float]:
        """One slice of stepping: the generations that it covered, and its effort."""
        if self.state.generation + generations > MAX_GENERATION:
            raise LifeError("too_big", "that is past the generation limit of 10^60")
        board, done, effort = self.state.board.advance(generations)
        self.state = replace(self.state, board=board, generation=self.state.generation + done)
        return done, effort

    def perform(self, order: Order) -> Work:
        match command := order.command:
            case commands.Step():
                return (yield from self._step(command.generations, order))
            case commands.Play():
                self.state = replace(self.state, running=True)
            case commands.Stop():
                self.state = replace(self.state, running=False)
            case commands.Speed(rate=rate):
                whole = rate != "max" and rate == int(rate)
                self.state = replace(self.state, rate=int(rate) if whole else rate)
            case _:
                return self._apply(self._edit(order), order)
        return Outcome(self.state.result())

    def _step(self, total: int, order: Order) -> Work:
        done, start = 0, self.state
        while done < total:
            try:
                done += self.advance(total - done)[0]
            except LifeError:  # out of memory, or of coordinates
                self.state = start
                raise
            if done < total:
                yield done, total
                if order.ended():
                    break
        return Outcome(Stepped(**asdict(self.state.result()), completed=done == total))

    def _edit(self, order: Order) -> edits.Edit:
        board, pattern = self.state.board, order.pattern
        match command := order.command:
            case commands.Clear():
                return edits.clear(board)
            case commands.New():
                return edits.new(command, self._defaults)
            case commands.Set():
                return edits.set_cells(board, command)
            case commands.Rule():
                return edits.change_rule(board, command)
            case commands.Random():
                return edits.soup(board, command, self._defaults, self._random)
            case commands.Place() if pattern:
                return edits.place(board, command, pattern, self._defaults, self._random)
            case commands.Load() if pattern:
                return edits.load(board, command, pattern, self._defaults)
        raise TypeError(f"{command!r} does not change a game")

    def _apply(self, edit: edits.Edit, order: Order) -> Outcome:
        event = Event(commands.name_of(type(order.command)), order.who, self.state.generation)
        self.state = replace(self.state, board=edit.board)
        if edit.restart_at is not None:
            self.state = replace(self.state, generation=edit.restart_at, running=False)
        result = self.state.result(edit.warnings)
        return Outcome(Placed(**asdict(result), at=edit.at) if edit.at else result, event)
