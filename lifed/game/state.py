"""A game at one moment, and what a new one starts with."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Edge, Region, Shape
from lifed.base.limits import DEFAULT_RATE, MAX_COL, MAX_ROW, MAX_SIDE, Limits
from lifed.engine.board import COPIES_AT_ONCE, Board
from lifed.engine.boards import bytes_for, check_runs, empty_board
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import shape_name
from lifed.engine.rules.trees import TreeRule
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.game.history.journal import Entry, Moment, Owner
from lifed.game.matches.match import DuelResult, Match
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
    match: Match | None = None
    unrated: tuple[DuelResult, ...] = ()  # as in `Head`
    stride: int = 1
    credits: Credits = NO_CREDITS  # of the pattern that the board began with

    @property
    def generations_a_tick(self) -> int:
        """The stride, which a match takes no notice of."""
        return 1 if self.match and self.match.is_live else self.stride

    @property
    def moment(self) -> Moment:
        return Moment(self.past.last.id, self.generation)

    def with_match(self, match: Match | None) -> "State":
        """A match that is live, or was until now, decides whether the clock runs."""
        if not any(each and each.is_live for each in (self.match, match)):
            return replace(self, match=match)
        return replace(self, match=match, running=bool(match and match.runs))

    def with_clock(self, running: bool) -> "State":
        """During a match, this pauses it or lets it go on."""
        if self.match and self.match.is_live:
            return self.with_match(replace(self.match, paused=not running))
        return replace(self, running=running)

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
    def shape(self) -> Shape:
        return UNBOUNDED if self.edge == "unbounded" else Shape(self.rows, self.cols, self.edge)

    @property
    def description(self) -> str:
        """A new board's size, edge and rule, in words. Stores hold it."""
        return _describe(self.shape, self.rule)

    def fits(self, board: Board) -> bool:
        """Whether a board is of the default size, edge and rule."""
        return (board.shape, board.rule) == (self.shape, self.rule)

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
            return self.shaped(UNBOUNDED, rule or self.rule)
        return self.shaped(Shape(rows or self.rows, cols or self.cols, edge), rule or self.rule)

    def shaped(self, shape: Shape, rule: Rule) -> Board:
        """An empty board of any shape that is within the limits."""
        rows, cols = shape.rows, shape.cols
        if shape.edge == "sphere" and rows != cols:
            raise LifeError(
                "bad_request", f"a sphere is square, and not {rows:,} rows by {cols:,} columns"
            )
        if rows * cols > self.limits.board_cells or max(rows, cols) > MAX_SIDE:
            size = " by ".join(
                f"{side:,} {noun}" if side else f"endless {noun}"
                for side, noun in ((rows, "rows"), (cols, "columns"))
            )
            raise LifeError(
                "too_big",
                f"{size} is over the board size limit "
                f"of {self.limits.board_cells:,} cells, and {MAX_SIDE:,} a side",
            )
        return self.of_any_size(shape, rule)

    def of_any_size(self, shape: Shape, rule: Rule) -> Board:
        """An empty board that needs its memory, but may be over the size limit."""
        self.check_memory(shape, rule)
        return empty_board(shape, rule, self._plane_memory)

    def check_memory(self, shape: Shape, rule: Rule) -> None:
        """Hold the memory for such a board. One with an endless side asks for it as it grows."""
        check_runs(shape, rule)
        wanted = bytes_of_file(rule)
        if shape.is_bounded:
            wanted += COPIES_AT_ONCE * bytes_for(shape, rule)
        if wanted and wanted > self.reserve_memory(wanted):
            raise LifeError(
                "too_big",
                f"over the memory limit of {self.limits.memory_mib:,} MiB for all games together",
            )

    def plane(self, rule: Rule) -> Board:
        return self.of_any_size(UNBOUNDED, rule)

    def region_on(self, shape: Shape) -> Region:
        """Where things go when nothing says where. An endless side has the default length."""
        return Region(0, 0, shape.rows or self.rows, shape.cols or self.cols)

    def _plane_memory(self) -> int:
        return min(self.limits.plane_mib << 20, self.reserve_memory(0))


def bytes_of_file(rule: Rule) -> int:
    """The memory that a rule holds if it came as a file. Games share all other rules."""
    if isinstance(rule, TreeRule) and rule.source:
        return len(rule.source) + rule.tree.entries.nbytes
    return 0


def describe_board(board: Board) -> str:
    """Its size, edge and rule, in words."""
    return _describe(board.shape, board.rule)


def _describe(shape: Shape, rule: Rule) -> str:
    if shape == UNBOUNDED:
        return f"unbounded {rule.name}"
    if shape.shift or shape.sideways or not shape.is_bounded:
        return f"{shape_name(shape)} {rule.name}"
    return f"{shape.rows}x{shape.cols} {shape.edge} {rule.name}"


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
