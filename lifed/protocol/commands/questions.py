"""Three questions about a pattern: what if, where from, and what came before."""

from typing import Annotated, Literal

from msgspec import Meta

from lifed.base.limits import MOST_REACH
from lifed.protocol import messages
from lifed.protocol.commands.base import (
    Command,
    Count,
    InRegion,
    PatternName,
    Position,
    WithPattern,
    Word,
    described,
)
from lifed.protocol.messages import Role

Seconds = Annotated[float, Meta(gt=0, le=300), described("the most time to spend on it (30)")]


class Outcomes(WithPattern[messages.Outcomes], frozen=True, kw_only=True):
    """List what the board would settle into, with a piece landed at or near a place."""

    needs = Role.VIEWER
    pattern: Annotated[
        PatternName | None, described("a name in the library; in Python, or a Path")
    ] = None
    at: Annotated[Position, described("where its top left goes (0 0)")] = (0, 0)
    rotate: Annotated[Literal[0, 90, 180, 270], described("degrees clockwise")] = 0
    flip: Annotated[Literal["horizontal", "vertical"] | None, described("before rotating")] = None
    advance: Annotated[int, Meta(ge=0, le=10**6), described("generations for the piece alone")] = 0
    reach: Annotated[int, Meta(ge=0, le=MOST_REACH), described("cells each way to try (4)")] = 4
    exactly: Annotated[bool, described("try only this place, phase and orientation")] = False
    survives: Annotated[bool, described("only those in which the piece survives")] = False
    makes: Annotated[Word | None, described("only those that make this: a name or apgcode")] = None
    seconds: Seconds = 30


class Origin(Command[messages.Origin], frozen=True):
    """Find a few earlier cells that alone make an object that is on the board now."""

    needs = Role.VIEWER
    positional = ("at",)
    at: Annotated[Position, described("the row and column of one of its cells")]
    before: Annotated[Count | None, described("go further back than this generation")] = None
    seconds: Seconds = 30


class Parent(InRegion[messages.Parent], frozen=True):
    """Find few cells that become the board, or a region on its own, in one generation."""

    needs = Role.VIEWER
    margin: Annotated[int, Meta(ge=0, le=8), described("how far outside its cells to look (1)")] = 1
    seconds: Seconds = 30


QUESTIONS = Outcomes, Origin, Parent  # they would do a player's or a student's work for them
