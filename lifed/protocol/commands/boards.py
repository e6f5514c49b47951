"""Commands that read or change a game's board and its clock."""

from collections.abc import Sequence
from typing import (
    Annotated,
    Literal,
)

from msgspec import Meta

from lifed.base.geometry import Edge
from lifed.base.limits import (
    FASTEST_RATE,
    SLOWEST_RATE,
)
from lifed.protocol import messages
from lifed.protocol.commands.base import (
    CellState,
    Command,
    Coordinate,
    Count,
    InRegion,
    InView,
    Length,
    PasteMode,
    PatternName,
    Position,
    WithFile,
    WithPattern,
    Word,
    described,
)
from lifed.protocol.messages import Result, Role


class Status(Command[messages.Status], frozen=True):
    """Tell the game's size, rule, speed and population."""

    needs = Role.VIEWER


class Play(Command[Result], frozen=True):
    """Start the clock."""


class Stop(Command[Result], frozen=True):
    """Stop the clock, and anyone's long step."""


class Cancel(Command[Result], frozen=True):
    """End a long command that this connection sent."""

    needs = Role.VIEWER
    request: int | float | str


class Step(Command[messages.Stepped], frozen=True):
    """Advance by exactly so many generations."""

    positional = ("generations",)
    generations: Annotated[Count, described("how many (1)")] = 1


class Speed(Command[Result], frozen=True):
    """Set the clock's rate."""

    positional = ("rate",)
    rate: Annotated[
        Annotated[float, Meta(ge=SLOWEST_RATE, le=FASTEST_RATE)] | Literal["max"],
        described("ticks a second, or max"),
    ]


class Clear(Command[Result], frozen=True):
    """Kill every cell, stop, and return to generation 0."""


class New(Command[Result], frozen=True, kw_only=True):
    """Start again on another board; what is left out takes the daemon's default."""

    needs = Role.HOST
    rows: Annotated[Length | None, described("the board's height")] = None
    cols: Annotated[Length | None, described("the board's width")] = None
    edge: Annotated[Edge | None, described("what happens at the rim")] = None
    rule: Annotated[Word | None, described("such as B3/S23")] = None
    keep: Annotated[bool, described("bring the cells along")] = False
    shape: Annotated[Word | None, described("size and edge as Golly writes them: K40*,20")] = None


class Set(Command[Result], frozen=True):
    """Bring cells to life, or kill them."""

    positional = ("cells",)
    cells: Annotated[Sequence[Position], described("row and column numbers, pair after pair")]
    alive: Annotated[bool, described("make them live (the default), or dead")] = True
    state: Annotated[CellState | None, described("the state to give them (1)")] = None


class Place(WithPattern[messages.Placed], frozen=True):
    """Add a named pattern, or a file's cells, to the board."""

    pattern: Annotated[
        PatternName | None, described("a name in the library; in Python, or a Path")
    ] = None
    at: Annotated[Position | None, described("where its top left goes (at random)")] = None
    rotate: Annotated[Literal[0, 90, 180, 270], described("degrees clockwise")] = 0
    flip: Annotated[Literal["horizontal", "vertical"] | None, described("before rotating")] = None
    replace: Annotated[bool, described("clear the board first")] = False
    advance: Annotated[Count, described("generations for the piece alone, before it is placed")] = 0
    mode: PasteMode = "or"
    over: Annotated[
        tuple[Coordinate, Coordinate, Length, Length] | None,
        described("a region to erase first: its top, left, rows and cols"),
    ] = None
    checksum: Annotated[
        Count | None, described("from `parent`: refuse if that region has changed since")
    ] = None


class Inspect(WithPattern[messages.Inspected], frozen=True):
    """Describe a named pattern or a file, and change nothing."""

    needs = Role.VIEWER
    pattern: Annotated[
        PatternName | None, described("a name in the library; in Python, or a Path")
    ] = None
    advance: Annotated[
        int, Meta(ge=0, le=10**6), described("describe it so many generations on")
    ] = 0


class Random(InRegion[Result], frozen=True):
    """Overwrite the board, or a region, with soup."""

    density: Annotated[float, Meta(ge=0, le=1), described("the share of live cells (0.5)")] = 0.5
    seed: Annotated[Count | None, described("the same seed gives the same soup")] = None


class Load(WithPattern[Result], frozen=True, kw_only=True):
    """Replace the board with a file's, or a named pattern's, and stop."""

    pattern: Annotated[PatternName | None, described("a name in the library")] = None
    grow: Annotated[bool, described("if it does not fit, use the unbounded plane")] = False


class Export(InRegion[messages.Exported], frozen=True):
    """Give the board, or a region, as the text of a file."""

    needs = Role.VIEWER
    positional = ("format",)
    format: Annotated[Word, described("coords, rle, cells, life106, macrocell or lab")] = "coords"
    walls: Annotated[
        bool, described("give the board's size and edge (the default), or leave them out")
    ] = True
    credits: Annotated[
        bool | None,
        described("give what `about` does; by default, not for a region or lifed's own patterns"),
    ] = None


class View(InView[messages.Viewed], frozen=True, kw_only=True):
    """Give the board, or a region, as a grid of X and dots."""

    states: Annotated[bool, described("also give each cell's state")] = False


class Watch(InView[Result], frozen=True, kw_only=True):
    """Get a frame now, and one after each change."""

    fps: Annotated[float, Meta(ge=0.001, le=1000), described("most frames a second (60)")] = 60
    compress: Annotated[bool, described("have frames sent compressed")] = False
    people: Annotated[bool, described("also be told who is watching, and where")] = False
    window: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None, described("most frames unacknowledged")
    ] = None
    states: Annotated[bool, described("also give each cell's state")] = False


class Unwatch(Command[Result], frozen=True):
    """Get no more frames."""

    needs = Role.VIEWER


class Ack(Command[Result], frozen=True):
    """Acknowledge the frames up to `seq`. There is no reply."""

    needs = Role.VIEWER
    seq: Count


class Rule(WithFile[Result], frozen=True):
    """Change the rule, by its name or to a .rule file's, and keep the cells."""

    needs = Role.HOST
    positional = ("rule",)
    rule: Annotated[PatternName | None, described("such as B36/S23; in Python, or a Path")] = None


class Patterns(Command[messages.Listed], frozen=True):
    """List the library's patterns."""

    needs = Role.VIEWER
    positional = ("query",)
    query: Annotated[Word, described("words to look for among their facts")] = ""
    folder: Annotated[
        Word | None, described("list just this folder, or search in and below it; '' is the top")
    ] = None
    limit: Annotated[Annotated[int, Meta(ge=1)] | None, described("the most to give (all)")] = None
    skip: Annotated[Count, described("how many to leave out at the start")] = 0


class Identify(InRegion[messages.Identified], frozen=True):
    """Say what the board, or a region on its own, holds or becomes."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10**6), described("most generations to try (4000)")] = 4000


class Erase(InRegion[Result], frozen=True):
    """Kill the cells of a region, and go on."""


class Explain(Command[messages.Explained], frozen=True):
    """Say what happens to a cell next, and why."""

    needs = Role.VIEWER
    positional = ("at",)
    at: Annotated[Position, described("the cell's row and column")]


class Census(InRegion[messages.Censused], frozen=True):
    """Count the objects that the board, or a region on its own, settles into."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10**6), described("most generations to try (100000)")] = (
        100_000
    )


class Populations(InRegion[messages.Series], frozen=True):
    """Give the population of the board, or a region on its own, at each generation from now."""

    needs = Role.VIEWER
    positional = ("generations",)
    generations: Annotated[int, Meta(ge=0, le=100_000), described("how many (100)")] = 100


class Transform(InRegion[messages.Transformed], frozen=True, kw_only=True):
    """Advance, flip, rotate and move a region's cells, while the rest of the board stands still."""

    advance: Annotated[Count, described("generations for these cells alone, first")] = 0
    flip: Annotated[Literal["horizontal", "vertical"] | None, described("before rotating")] = None
    rotate: Annotated[
        Literal[0, 90, 180, 270], described("degrees clockwise, about its middle")
    ] = 0
    move: Annotated[Position, described("rows down and columns across, last")] = (0, 0)
    mode: PasteMode = "or"
    carrying: Annotated[
        Count | None, described("the entry of the last transform: take only the cells that it did")
    ] = None


class Stride(Command[Result], frozen=True):
    """Set how many generations the clock takes at each tick."""

    positional = ("generations",)
    generations: Annotated[int, Meta(ge=1, le=10**15), described("how many; `speed` counts ticks")]


class About(Command[messages.Credits], frozen=True):
    """Give the name, discoverer and comments of the pattern that the board began with."""

    needs = Role.VIEWER
