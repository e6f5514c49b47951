"""Answers to the three questions. Each has a `summary`: a sentence with no capital or full stop."""

from typing import Literal

from msgspec import Struct

from lifed.base.geometry import Cell, Region
from lifed.protocol.messages.base import Result


class CollisionObject(Struct, frozen=True):
    """One kind of object that a collision leaves."""

    apgcode: str
    name: str | None
    count: int
    made: int  # how many of them are new: not yet on the board, nor the piece


class Collision(Struct, frozen=True):
    """One result, and a way to get it. `place` takes the first four fields as they are."""

    at: Cell
    rotate: Literal[0, 90, 180, 270]
    flip: Literal["horizontal", "vertical"] | None
    advance: int
    summary: str
    since: int | None  # the generation at which it settles; None if it was not seen to
    reacts: bool  # whether the piece and the board affect each other
    survives: bool  # whether they do, and the piece ends as it would have alone
    objects: list[CollisionObject]
    ways: int  # how many of the tries ended so
    before: list[str]  # a grid of X and dots, of 24 rows and columns at most, around the piece
    after: list[str]  # the same of all the ash, scaled down if need be


class Outcomes(Result, frozen=True, kw_only=True, omit_defaults=False):
    """The result of `outcomes`."""

    summary: str
    tried: int
    completed: bool  # or else the time ran out, and these are the outcomes so far
    outcomes: list[Collision]  # the simplest first


class Origin(Result, frozen=True, kw_only=True, omit_defaults=False):
    """The result of `origin`."""

    summary: str
    when: int  # the generation at which the ingredients were on the board
    earliest: bool  # whether history has nothing further back to show
    region: Region  # the ingredients' bounds
    cells: list[Cell]
    text: str  # the same, as RLE


class Parent(Result, frozen=True, kw_only=True, omit_defaults=False):
    """The result of `parent`. To take one, give `place` its `text`, `at`, `over` and `checksum`."""

    summary: str
    kind: Literal["found", "none", "unknown"]  # none is proved; unknown means the time ran out
    region: Region  # where it was looked for: the cells' bounds, and the margin
    at: Cell | None  # the top left of its own cells
    over: tuple[int, int, int, int] | None  # the bounds of the cells that it becomes
    checksum: int | None  # of those cells
    cells: list[Cell]
    text: str  # the same, as RLE
