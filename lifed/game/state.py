"""A game at one moment, and what a new one starts with."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from lifed.base.errors import LifeError
from lifed.base.geometry import Edge, Region, Shape
from lifed.base.limits import DEFAULT_RATE, MAX_COL, MAX_ROW, MAX_SIDE, Limits
from lifed.engine.board import COPIES_AT_ONCE, Board
from lifed.engine.boards import empty_board
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.game.history.journal import Entry, Moment, Owner
from lifed.game.tasks.reading import Task
from lifed.protocol.messages import Rate, Result


class HistoryState(Struct, frozen=True):
    """The few facts about its history that a game keeps in memory."""

    last: Entry
    horizon: Moment  # the earliest that can be reached
    reach: int  # the earliest generation that `rewind` can go to
    effort: float = 0  # of replaying from the last snapshot
    spacing: float = 0  # the effort at which another is due
    ahead: int = 0  # the furthest generation that the rewinds since the last edit have left
    size: int = 0  # of the journal, in bytes


class BoardTask(Struct, frozen=True):
    """The task that is set on a board."""

    task: Task
    assignment: int = 0  # its number, if it is the class's assignment
    solved: bool = False


class State(Struct, frozen=True):
    """A game at one moment. It never changes, so any thread may read it."""

    board: Board
    past: HistoryState
    generation: int = 0
    running: bool = False
    rate: Rate = DEFAULT_RATE
    locked: bool = False
    task: BoardTask | None = None
    assignment: int = 0  # as in `Head`: unlike the task, going back leaves it as it is

    @property
    def moment(self) -> Moment:
        return Moment(self.past.last.id, self.generation)

    def result(self, warnings: tuple[str, ...] = ()) -> Result:
        return Result(
            generation=self.generation, population=self.board.population, warnings=warnings
        )


@dataclass(frozen=True)
class Defaults:
    """What a new board and game start with, and the limits that they are made within."""

    rows: int = MAX_ROW
    cols: int = MAX_COL
    edge: Edge = "dead"
    rule: Rule = LIFE
    rate: Rate = DEFAULT_RATE
    seed: int | None = None
    limits: Limits = field(default_factory=Limits)
    threads: int = min(os.cpu_count() or 1, 8)  # for stepping one large bounded board
    # The bytes that this game may have now, beside the others; what it asks for is then held.
    reserve_memory: Callable[[int], int] = lambda wanted: Limits.memory_mib << 20
    # Called before each new entry. It raises if the game may take no more of the disk.
    check_disk: Callable[[], None] = lambda: None
    owner: Owner | None = None
    locked: bool = False

    @property
    def description(self) -> str:
        """A new board's size, edge and rule, in words."""
        size = "" if self.edge == "unbounded" else f"{self.rows}x{self.cols} "
        return f"{size}{self.edge} {self.rule.name}"

    def fits(self, board: Board) -> bool:
        """Whether a board is of the default size, edge and rule."""
        return describe_board(board) == self.description

    def board(
        self,
        rows: int | None = None,
        cols: int | None = None,
        edge: Edge | None = None,
        rule: Rule | None = None,
    ) -> Board:
        """An empty board. A size asks for a bounded one, even where the plane is the default."""
        sized = rows or cols
        if edge == "unbounded" and sized:
            raise LifeError("bad_request", "the unbounded plane has no rows or cols")
        edge = edge or ("dead" if sized and self.edge == "unbounded" else self.edge)
        if edge == "unbounded":
            return self.plane(rule or self.rule)
        rows, cols = rows or self.rows, cols or self.cols
        if rows * cols > self.limits.board_cells or max(rows, cols) > MAX_SIDE:
            raise LifeError(
                "too_big",
                f"{rows:,} rows by {cols:,} columns is over the board size limit "
                f"of {self.limits.board_cells:,} cells, and {MAX_SIDE:,} a side",
            )
        self.check_memory(rows, cols)
        return empty_board(Shape(rows, cols, edge), rule or self.rule)

    def check_memory(self, rows: int, cols: int) -> None:
        wanted = COPIES_AT_ONCE * rows * -(-cols // 64) * 8
        if wanted > self.reserve_memory(wanted):
            raise LifeError(
                "too_big",
                f"over the memory limit of {self.limits.memory_mib:,} MiB for all games together",
            )

    def plane(self, rule: Rule, tiers: Tiers | None = None) -> Board:
        from lifed.engine.hashlife.plane import Plane  # numba loads when it is first needed

        def memory() -> int:
            return min(self.limits.plane_mib << 20, self.reserve_memory(0))

        return Plane.from_tiers(tiers, rule, memory) if tiers else Plane.empty(rule, memory)

    @property
    def region(self) -> Region:
        """Where things go on the plane when nothing says where."""
        return Region(0, 0, self.rows, self.cols)


def describe_board(board: Board) -> str:
    """Its size, edge and rule, in words."""
    return Defaults(board.extent.rows, board.extent.cols, board.edge, board.rule).description


class Published(NamedTuple):
    """The state that everyone may see. `seq` counts the changes that a frame would show."""

    seq: int
    state: State

    def followed_by(self, state: State) -> "Published":
        old = self.state
        looks_same = (old.board, old.moment, old.running) == (
            state.board,
            state.moment,
            state.running,
        )
        return Published(self.seq if looks_same else self.seq + 1, state)
