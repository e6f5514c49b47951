"""Every command, declared once: its fields, help, needed role and result.

The daemon's checks, the shell's subcommands and the Python API all derive from these classes.
A class's name is its `cmd`, and its docstring is its help. Programs pass fields by position, so a
new one goes last.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from types import MappingProxyType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    Protocol,
    TypeVar,
    get_args,
    runtime_checkable,
)

from msgspec import Meta, Struct

from lifed.base.geometry import Edge, Region
from lifed.base.limits import (
    FASTEST_RATE,
    GAME_NAME,
    MAX_COORDINATE,
    MAX_MATCH_SIDE,
    MAX_MOVE_CELLS,
    SLOWEST_RATE,
)
from lifed.protocol import messages
from lifed.protocol.messages import Level, MatchKind, Result, Role

ResultT_co = TypeVar("ResultT_co", bound=Result, covariant=True)

Coordinate = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Length = Annotated[int, Meta(ge=1, le=2 * MAX_COORDINATE + 1)]
Count = Annotated[int, Meta(ge=0)]
# JavaScript rounds a number past 2^53, so these fields may also be sent as strings of digits.
LARGE_COUNTS = ("generations", "generation", "back", "seed")
CellState = Annotated[int, Meta(ge=0, le=255)]
Position = tuple[Coordinate, Coordinate]
Word = Annotated[str, Meta(max_length=256)]
RoleName = Literal["viewer", "player", "host"]
PersonName = Annotated[Word, Meta(description="their name, or their identity")]
PasteMode = Annotated[
    Literal["or", "xor", "copy"], Meta(description="add cells, toggle them, or overwrite their box")
]
GameName = Annotated[str, Meta(pattern=rf"^{GAME_NAME}\Z", description="of a-z, 0-9, _ and -")]
NodeName = Annotated[str, Meta(pattern=rf"^{GAME_NAME}\Z", description="as `nodes` lists it")]


@runtime_checkable
class Sendable(Protocol):
    """What can stand for a file, as a `lifed.Pattern` does. The client never imports that class."""

    def _lifed_file_(self) -> str: ...


# The Python API reads a path that is given for one of these, so only content is ever sent.
if TYPE_CHECKING:
    PatternName = str | PathLike[str] | Sendable
    FileBytes = bytes | PathLike[str] | Sendable
else:
    PatternName, FileBytes = Word, bytes


def _help(text: str) -> Meta:
    return Meta(description=text)


class Command(
    Struct,
    Generic[ResultT_co],
    frozen=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag_field="cmd",
    tag=str.lower,
):
    """The base of every command. Its type argument is the command's result."""

    needs: ClassVar[Role] = Role.PLAYER  # the least role that may send it
    is_daemon_wide: ClassVar[bool] = False  # then owning a game does not give the role
    despite_lock: ClassVar[bool] = False  # it leaves the game as it is, so a lock does not bar it
    positional: ClassVar[tuple[str, ...]] = ()  # the fields that a shell takes without a flag


class InRegion(Command[ResultT_co], frozen=True, kw_only=True):
    """Lends a command the fields of a region."""

    top: Annotated[Coordinate | None, _help("the region's first row")] = None
    left: Annotated[Coordinate | None, _help("the region's first column")] = None
    rows: Annotated[Length | None, _help("the region's height")] = None
    cols: Annotated[Length | None, _help("the region's width")] = None

    def region_in(self, whole: Region) -> Region | None:
        """The region that it names, if any. A side that it leaves out is that of `whole`."""
        if (self.top, self.left, self.rows, self.cols) == (None, None, None, None):
            return None
        top = whole.top if self.top is None else self.top
        left = whole.left if self.left is None else self.left
        rows, cols = self.rows or whole.bottom - top, self.cols or whole.right - left
        return Region(top, left, max(rows, 1), max(cols, 1))


class InView(InRegion[ResultT_co], frozen=True, kw_only=True):
    """Lends a command the fields of a view: a region, and a scale."""

    needs = Role.VIEWER
    scale: Annotated[Length | None, _help("cells a character, each way: a power of two")] = None


class WithFile(Command[ResultT_co], frozen=True, kw_only=True):
    """Lends a command the fields that carry a file."""

    text: Annotated[str | None, _help("a file's text")] = None
    data: Annotated[FileBytes | None, _help("a file's bytes; in Python, or its Path")] = None
    format: Annotated[Word | None, _help("the file's format, where its content leaves a doubt")] = (
        None
    )

    @property
    def content(self) -> str | bytes:
        """The file as the daemon gets it. It is empty if the command carries none."""
        return self.text or (self.data if isinstance(self.data, bytes) else "")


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
    generations: Annotated[Count, _help("how many (1)")] = 1


class Speed(Command[Result], frozen=True):
    """Set the clock's rate."""

    positional = ("rate",)
    rate: Annotated[
        Annotated[float, Meta(ge=SLOWEST_RATE, le=FASTEST_RATE)] | Literal["max"],
        _help("ticks a second, or max"),
    ]


class Clear(Command[Result], frozen=True):
    """Kill every cell, stop, and return to generation 0."""


class New(Command[Result], frozen=True, kw_only=True):
    """Start again on another board; what is left out takes the daemon's default."""

    needs = Role.HOST
    rows: Annotated[Length | None, _help("the board's height")] = None
    cols: Annotated[Length | None, _help("the board's width")] = None
    edge: Annotated[Edge | None, _help("what happens at the rim")] = None
    rule: Annotated[Word | None, _help("such as B3/S23")] = None
    keep: Annotated[bool, _help("bring the cells along")] = False
    shape: Annotated[Word | None, _help("size and edge as Golly writes them: K40*,20")] = None


class Set(Command[Result], frozen=True):
    """Bring cells to life, or kill them."""

    positional = ("cells",)
    cells: Annotated[Sequence[Position], _help("row and column numbers, pair after pair")]
    alive: Annotated[bool, _help("make them live (the default), or dead")] = True
    state: Annotated[CellState | None, _help("the state to give them (1)")] = None


class Place(WithFile[messages.Placed], frozen=True):
    """Add a named pattern, or a file's cells, to the board."""

    pattern: Annotated[PatternName | None, _help("a name in the library; in Python, or a Path")] = (
        None
    )
    at: Annotated[Position | None, _help("where its top left goes (at random)")] = None
    rotate: Annotated[Literal[0, 90, 180, 270], _help("degrees clockwise")] = 0
    flip: Annotated[Literal["horizontal", "vertical"] | None, _help("before rotating")] = None
    replace: Annotated[bool, _help("clear the board first")] = False
    advance: Annotated[Count, _help("generations for the piece alone, before it is placed")] = 0
    mode: PasteMode = "or"


class Inspect(WithFile[messages.Inspected], frozen=True):
    """Describe a named pattern or a file, and change nothing."""

    needs = Role.VIEWER
    pattern: Annotated[PatternName | None, _help("a name in the library; in Python, or a Path")] = (
        None
    )
    advance: Annotated[int, Meta(ge=0, le=10**6), _help("describe it so many generations on")] = 0


class Random(InRegion[Result], frozen=True):
    """Overwrite the board, or a region, with soup."""

    density: Annotated[float, Meta(ge=0, le=1), _help("the share of live cells (0.5)")] = 0.5
    seed: Annotated[Count | None, _help("the same seed gives the same soup")] = None


class Load(WithFile[Result], frozen=True, kw_only=True):
    """Replace the board with a file's, and stop."""

    grow: Annotated[bool, _help("if it does not fit, use the unbounded plane")] = False


class Export(InRegion[messages.Exported], frozen=True):
    """Give the board, or a region, as the text of a file."""

    needs = Role.VIEWER
    positional = ("format",)
    format: Annotated[Word, _help("coords, rle, cells, life106, macrocell or lab")] = "coords"
    walls: Annotated[
        bool, _help("give the board's size and edge (the default), or leave them out")
    ] = True
    credits: Annotated[
        bool | None,
        _help("give what `about` does; by default, not for a region or lifed's own patterns"),
    ] = None


class View(InView[messages.Viewed], frozen=True, kw_only=True):
    """Give the board, or a region, as a grid of X and dots."""

    states: Annotated[bool, _help("also give each cell's state")] = False


class Watch(InView[Result], frozen=True, kw_only=True):
    """Get a frame now, and one after each change."""

    fps: Annotated[float, Meta(ge=0.001, le=1000), _help("most frames a second (60)")] = 60
    compress: Annotated[bool, _help("have frames sent compressed")] = False
    people: Annotated[bool, _help("also be told who is watching, and where")] = False
    window: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | None, _help("most frames unacknowledged")
    ] = None
    states: Annotated[bool, _help("also give each cell's state")] = False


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
    rule: Annotated[PatternName | None, _help("such as B36/S23; in Python, or a Path")] = None


class Patterns(Command[messages.Listed], frozen=True):
    """List the library's patterns."""

    needs = Role.VIEWER
    positional = ("query",)
    query: Annotated[Word, _help("words to look for among their facts")] = ""
    folder: Annotated[
        Word | None, _help("list just this folder, or search in and below it; '' is the top")
    ] = None
    limit: Annotated[Annotated[int, Meta(ge=1)] | None, _help("the most to give (all)")] = None
    skip: Annotated[Count, _help("how many to leave out at the start")] = 0


class Identify(InRegion[messages.Identified], frozen=True):
    """Say what the board, or a region on its own, holds or becomes."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10**6), _help("most generations to try (4000)")] = 4000


class Undo(Command[messages.Returned], frozen=True):
    """Go back to just before the last edit, and stop."""

    entry: Annotated[Count | None, _help("refuse unless this is the next to undo")] = None


class Redo(Command[messages.Returned], frozen=True):
    """Go back to just before the last undo, and stop."""

    entry: Annotated[Count | None, _help("refuse unless this is the next to redo")] = None


class Rewind(Command[messages.Returned], frozen=True):
    """Go back to an earlier generation of this board, and stop."""

    positional = ("generation",)
    generation: Annotated[Count | None, _help("which one")] = None
    back: Annotated[Count | None, _help("or how many to go back")] = None
    forward: Annotated[bool, _help("also to a later one that rewinding has left behind")] = False


class History(Command[messages.Entries], frozen=True):
    """List who did what, and when."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10_000), _help("how many of the latest (100)")] = 100


class Restore(Command[messages.Returned], frozen=True):
    """Go back to just before an entry in the history, and stop."""

    positional = ("entry",)
    entry: Annotated[Count, _help("its number")]


class Fork(Command[Result], frozen=True):
    """Copy this game, with its history, to a new one."""

    despite_lock = True
    positional = ("name",)
    name: GameName


class Games(Command[messages.Games], frozen=True):
    """List the games."""

    needs = Role.VIEWER


class Delete(Command[Result], frozen=True):
    """Remove a game and its history for good: your own, or as a host anyone's."""

    despite_lock = True
    positional = ("name",)
    name: GameName


class Erase(InRegion[Result], frozen=True):
    """Kill the cells of a region, and go on."""


class Explain(Command[messages.Explained], frozen=True):
    """Say what happens to a cell next, and why."""

    needs = Role.VIEWER
    positional = ("at",)
    at: Annotated[Position, _help("the cell's row and column")]


class Cursor(Command[Result], frozen=True):
    """Show the others where you are pointing."""

    needs = Role.VIEWER
    at: Annotated[Position | None, _help("the cell (nowhere)")] = None
    following: Annotated[Coordinate | None, _help("the id of the person whose view you take")] = (
        None
    )


class Who(Command[messages.Present], frozen=True):
    """List who is connected to this game."""

    needs = Role.VIEWER


class Lock(Command[Result], frozen=True):
    """Let only hosts change the game, or everyone again."""

    needs = Role.HOST
    locked: Annotated[bool, _help("lock it (the default), or unlock it")] = True


class Remove(Command[Result], frozen=True):
    """Disconnect someone from this game."""

    needs = Role.HOST
    positional = ("person",)
    person: Annotated[int | Word, _help("their name, or their id in `who`")]


class Ping(Command[Result], frozen=True):
    """Get a reply at once, ahead of any other, to learn that the daemon is there."""

    needs = Role.VIEWER


class Rename(Command[messages.Renamed], frozen=True):
    """Change what the others see this connection as."""

    needs = Role.VIEWER
    positional = ("name",)
    name: Annotated[Word, _help("up to 32 characters; an empty one makes you a guest again")]


class Share(Command[messages.Shared], frozen=True):
    """Give a link to this game, with its QR code."""

    needs = Role.VIEWER
    positional = ("role",)
    role: Annotated[
        RoleName | None,
        _help("what it lets someone be, up to your own role (a player)"),
    ] = None


class OfTheDaemon(Command[ResultT_co], frozen=True):
    """The base of commands that concern every game, and so need a host of the daemon."""

    needs = Role.HOST
    is_daemon_wide = True


class WithTask(WithFile[ResultT_co], frozen=True):
    """Lends a command the fields that give a task: a file, or the name of a puzzle."""

    puzzle: Annotated[PatternName | None, _help("a key in `puzzles`; in Python, or a Path")] = None


class Invite(WithFile[messages.Invited], frozen=True):
    """Give each person a link and a board of their own; with no names, list them all."""

    needs = Role.HOST
    is_daemon_wide = True
    positional = ("names",)
    names: Annotated[Sequence[Word], _help("who to invite")] = ()
    role: Annotated[RoleName | None, _help("what they may do (player)")] = None
    qr: Annotated[bool, _help("also give each link's QR code")] = False


class Mute(OfTheDaemon[Result], frozen=True):
    """Let someone only watch, in every game, or play again."""

    positional = ("person",)
    person: PersonName
    muted: Annotated[bool, _help("mute them (the default), or lift that")] = True


class Dismiss(OfTheDaemon[Result], frozen=True):
    """Disconnect someone from every game, and make their invitation or key stop working."""

    positional = ("person",)
    person: PersonName


class Restrict(OfTheDaemon[Result], frozen=True):
    """Turn the shared player's link off, so that only invitations let players in; or on again."""

    restricted: Annotated[bool, _help("turn it off (the default), or on")] = True


class Purge(OfTheDaemon[messages.Purged], frozen=True):
    """Delete every game that one person owns, for good."""

    positional = ("person",)
    person: PersonName


class Revert(Command[messages.Reverted], frozen=True):
    """Take back an edit, by default your last, and keep all that others have done since."""

    entry: Annotated[Count | None, _help("its number in the history")] = None
    person: Annotated[Word | None, _help("or all this person's since the last fresh start")] = None
    fallback: Annotated[
        bool, _help("if the very last entry is yours and cannot be reverted, undo it")
    ] = False


class Say(Command[Result], frozen=True):
    """Show a line of text to this game's viewers; a host's goes to every game."""

    despite_lock = True
    positional = ("text",)
    text: Annotated[str, Meta(min_length=1, max_length=280), _help("up to 280 characters")]
    here: Annotated[bool, _help("keep a host's line to this game")] = False


class Wall(Command[messages.Tiles], frozen=True):
    """Give a thumbnail of every game, with its owner, its people and its task."""

    needs = Role.VIEWER
    skip: Annotated[Count, _help("how many games to leave out at the start")] = 0
    limit: Annotated[int, Meta(ge=1, le=1000), _help("most games to give (1000)")] = 1000
    since: Annotated[float, Meta(ge=0), _help("leave out grids unchanged since this `stamp`")] = 0


class Spotlight(OfTheDaemon[Result], frozen=True):
    """Put one game before everyone, or with no name send them back."""

    positional = ("name",)
    name: Annotated[GameName | None, _help("the game")] = None


class Puzzles(Command[messages.PuzzleList], frozen=True):
    """List the puzzles that come with lifed, from the easiest on."""

    needs = Role.VIEWER


class Attempt(WithTask[Result], frozen=True):
    """Set a task on this board, in place of its cells; with none given, start its task again."""

    assigned: Annotated[bool, _help("take the task that was last assigned to the class")] = False


class Assign(WithTask[Result], frozen=True):
    """Set a task on the own board of every invited player."""

    needs = Role.HOST
    is_daemon_wide = True


class Check(Command[messages.Checked], frozen=True):
    """Judge what was built at generation 0 against this board's task."""


class Report(OfTheDaemon[messages.Reported], frozen=True):
    """Give each invited player's marks for the task that was last assigned."""


MatchSide = Annotated[int, Meta(ge=4, le=MAX_MATCH_SIDE)]
MatchLength = Annotated[int, Meta(ge=1, le=10**9)]
RoundNumber = Annotated[Count | None, _help("refuse unless this is still the round")]


class Match(Command[Result], frozen=True):
    """Open a duel or an arena, on an empty board."""

    needs = Role.HOST
    positional = ("kind",)
    kind: Annotated[MatchKind, _help("hidden moves in rounds, or a board that never stops")]
    teams: Annotated[int, Meta(ge=2, le=4), _help("how many (2)")] = 2
    rows: Annotated[MatchSide | None, _help("the board's height")] = None
    cols: Annotated[MatchSide | None, _help("the board's width")] = None
    edge: Annotated[Literal["dead", "wrap"] | None, _help("what happens at the rim")] = None
    budget: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_MOVE_CELLS)] | None,
        _help("a team's cells a round; in an arena, the most that one can save up"),
    ] = None
    rounds: Annotated[Annotated[int, Meta(ge=1, le=100)] | None, _help("of a duel")] = None
    generations: Annotated[MatchLength | None, _help("of a round, or of an arena's match")] = None
    seconds: Annotated[
        Annotated[float, Meta(gt=0, le=10**6)] | None,
        _help("for placing; in an arena, between two matches"),
    ] = None
    computer: Annotated[int, Meta(ge=0, le=4), _help("how many teams the daemon plays (0)")] = 0
    level: Annotated[Level, _help("how well it plays (easy)")] = "easy"
    interval: Annotated[MatchLength | None, _help("generations that earn an arena's cell")] = None


class Enlist(Command[messages.Seated], frozen=True):
    """Take a seat in the match, or learn of the one that you have."""

    despite_lock = True  # a lock only keeps newcomers out
    positional = ("team",)
    team: Annotated[Annotated[int, Meta(ge=1, le=4)] | None, _help("its number (the smallest)")] = (
        None
    )


class Move(Command[messages.Seated], frozen=True):
    """In a duel, replace your hidden move for this round; in an arena, place cells now."""

    despite_lock = True
    positional = ("cells",)
    cells: Annotated[Sequence[Position], _help("row and column numbers, pair after pair")]
    round: RoundNumber = None


class Ready(Command[messages.Seated], frozen=True):
    """Make your move in a duel final for this round."""

    despite_lock = True
    round: RoundNumber = None


class Seat(Command[messages.Seated], frozen=True):
    """Tell your team, your cells left and your team's hidden moves."""

    needs = Role.VIEWER


class Preview(InView[messages.Replayed], frozen=True, kw_only=True):
    """Show your team's move running against the board as it stands, and change nothing."""

    generations: Annotated[
        Annotated[int, Meta(ge=0, le=10_000)] | None, _help("how far (a round, up to 10,000)")
    ] = None
    cells: Annotated[Sequence[Position] | None, _help("to try in place of your own move")] = None


class Replay(InView[messages.Replayed], frozen=True):
    """Show one generation of the last finished match, and change nothing."""

    positional = ("generation",)
    generation: Annotated[Count | None, _help("which one (its last)")] = None


class Abandon(Command[Result], frozen=True):
    """End the match now, with no winner."""

    needs = Role.HOST


class Rematch(Command[Result], frozen=True):
    """Open another match like the one that is over, and keep your team."""

    despite_lock = True


class Ladder(Command[messages.Ranked], frozen=True):
    """List the ratings that duels have given people."""

    needs = Role.VIEWER


class Census(InRegion[messages.Censused], frozen=True):
    """Count the objects that the board, or a region on its own, settles into."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10**6), _help("most generations to try (100000)")] = 100_000


class Transform(InRegion[messages.Transformed], frozen=True, kw_only=True):
    """Advance, flip, rotate and move a region's cells, while the rest of the board stands still."""

    advance: Annotated[Count, _help("generations for these cells alone, first")] = 0
    flip: Annotated[Literal["horizontal", "vertical"] | None, _help("before rotating")] = None
    rotate: Annotated[Literal[0, 90, 180, 270], _help("degrees clockwise, about its middle")] = 0
    move: Annotated[Position, _help("rows down and columns across, last")] = (0, 0)
    mode: PasteMode = "or"


class Reset(Command[messages.Returned], frozen=True):
    """Go back to just after the last edit, and stop."""


class Stride(Command[Result], frozen=True):
    """Set how many generations the clock takes at each tick."""

    positional = ("generations",)
    generations: Annotated[int, Meta(ge=1, le=10**15), _help("how many; `speed` counts ticks")]


class About(Command[messages.Credits], frozen=True):
    """Give the name, discoverer and comments of the pattern that the board began with."""

    needs = Role.VIEWER


class Nodes(OfTheDaemon[messages.NodeList], frozen=True):
    """List the nodes of the cluster that own games."""


class Relocate(OfTheDaemon[messages.Relocated], frozen=True):
    """Move a game, with all its history, to another node of the cluster."""

    positional = ("name", "node")
    name: GameName
    node: NodeName


class Empty(OfTheDaemon[messages.Emptied], frozen=True):
    """Move all of a node's games to the other nodes, and give it no new ones."""

    positional = ("node",)
    node: NodeName
    undo: Annotated[bool, _help("let it take new games again, and move nothing")] = False


def name_of(kind: type[Command[Any]]) -> str:
    return str(kind.__struct_config__.tag)


def result_of(kind: type[Command[ResultT_co]]) -> type[ResultT_co]:
    result: type[ResultT_co] = get_args(vars(kind)["__orig_bases__"][0])[0]
    return result


def _is_command(value: object) -> bool:
    """A class that only lends its fields to others is not a command itself."""
    return isinstance(value, type) and issubclass(value, Command) and not value.__subclasses__()


COMMANDS: Mapping[str, type[Command[Any]]] = MappingProxyType(
    {name_of(kind): kind for kind in filter(_is_command, list(globals().values()))}
)
