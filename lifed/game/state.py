"""A game at one moment, and what a new one starts with."""

from dataclasses import dataclass

from lifed.engine.board import Board
from lifed.engine.bounded import BoundedBoard
from lifed.engine.rules import LIFE, Rule
from lifed.protocol.errors import LifeError
from lifed.protocol.geometry import Edge, Region
from lifed.protocol.limits import DEFAULT_RATE, MAX_COL, MAX_ROW
from lifed.protocol.messages import Rate, Result


@dataclass(frozen=True)
class State:
    board: Board
    generation: int = 0
    running: bool = False
    rate: Rate = DEFAULT_RATE

    def result(self, warnings: tuple[str, ...] = ()) -> Result:
        return Result(
            generation=self.generation, population=self.board.population, warnings=warnings
        )


@dataclass(frozen=True)
class Defaults:
    rows: int = MAX_ROW
    cols: int = MAX_COL
    edge: Edge = "dead"
    rule: Rule = LIFE
    rate: Rate = DEFAULT_RATE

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
        if edge != "unbounded":
            return BoundedBoard.empty(rows or self.rows, cols or self.cols, edge, rule or self.rule)
        from lifed.engine.plane import Plane  # numba loads when it is first needed

        return Plane.empty(rule or self.rule)

    @property
    def region(self) -> Region:
        """Where things go on the plane when nothing says where."""
        return Region(0, 0, self.rows, self.cols)
