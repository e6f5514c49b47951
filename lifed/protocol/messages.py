"""What the daemon sends: results of commands, and the messages that carry them."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, field

from lifed.base.geometry import LIVE, Cell, Region

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PROTOCOL_VERSION = 1

MENU_FILES = ("pattern1", "pattern2", "pattern3")

CLOSE_TOO_SLOW, CLOSE_DELETED, CLOSE_REMOVED = 4000, 4001, 4002

RequestId = int | float | str | None
Rate = int | float | Literal["max"]
MatchKind = Literal["duel", "arena"]
Phase = Literal["waiting", "placing", "running", "over"]
Level = Literal["easy", "hard"]


class Role(StrEnum):
    """What a connection may do. Each role may do all that the one before it may."""

    VIEWER = "viewer"
    PLAYER = "player"
    HOST = "host"

    def covers(self, other: "Role") -> bool:
        return self is other or self is Role.HOST or other is Role.VIEWER


class _WithGrid:
    """Other forms of a message's grid, for the Python API."""

    __slots__ = ()
    if TYPE_CHECKING:

        @property
        def top(self) -> int: ...
        @property
        def left(self) -> int: ...
        @property
        def scale(self) -> int: ...
        @property
        def grid(self) -> list[str]: ...
        @property
        def states(self) -> list[str] | None: ...

    @property
    def cells(self) -> set[Cell]:
        """The live cells, as the board counts them. Above scale 1, each live square's top left."""
        return {
            (self.top + row * self.scale, self.left + found.start() * self.scale)
            for row, line in enumerate(self.grid)
            for found in re.finditer(LIVE, line)
        }

    def to_numpy(self) -> "NDArray[np.bool_]":
        """The grid as an array of booleans, whose [0, 0] is at `top` and `left`."""
        import numpy as np  # slow to import, and only some programs want it

        characters = np.frombuffer("".join(self.grid).encode(), np.uint8)
        cols = len(self.grid[0]) if self.grid else 0
        is_live: NDArray[np.bool_] = characters.reshape(len(self.grid), cols) == ord(LIVE)
        return is_live

    @property
    def cell_states(self) -> dict[Cell, int]:
        """The state of each cell that is not empty, with cells counted as in `cells`."""
        return {
            (self.top + row * self.scale, self.left + col * self.scale): state
            for row, line in enumerate(self._state_rows())
            for col, state in enumerate(line)
            if state
        }

    def states_to_numpy(self) -> "NDArray[np.uint8]":
        """The states as an array of bytes, laid out as `to_numpy` is."""
        import numpy as np

        states = np.frombuffer(bytearray().join(self._state_rows()), np.uint8)
        return states.reshape(len(self.grid), len(self.grid[0]) if self.grid else 0)

    def _state_rows(self) -> list[bytes]:
        if self.states is None:
            raise ValueError("this has no states: ask for them with states=True")
        return [bytes.fromhex(line) for line in self.states]


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The game just after a command."""

    generation: int
    population: int
    warnings: tuple[str, ...] = ()


class Reach(Struct, frozen=True, omit_defaults=True):
    """How far history goes back."""

    generation: int  # the earliest for `rewind`
    entry: int  # the earliest for `restore`
    undo: int | None  # the entry that `undo` would take back
    redo: int | None
    ahead: int | None = None  # the latest generation for `rewind` with `forward`


class TaskStatus(Struct, frozen=True):
    """The task that is set on a board."""

    title: str
    text: str
    budget: int | None  # the most cells that may be added
    area: Region | None  # where they may be added
    library: bool  # whether its patterns may be placed
    assigned: bool  # by a host, so that it counts in `report`
    solved: bool


class Teammate(Struct, frozen=True):
    """Someone with a seat in a match."""

    name: str
    ready: bool


class Team(Struct, frozen=True):
    """One side of a match."""

    team: int  # from 1; it is also the state of its cells
    name: str
    territory: Region
    computer: bool
    seats: int  # how many have joined it
    ready: int  # how many of those are ready
    players: list[Teammate]  # up to eight, with those who are not ready first


class MatchStatus(Struct, frozen=True):
    """The match on a board. It never tells of a hidden move."""

    kind: MatchKind
    phase: Phase
    round: int  # 0 while a duel is waiting; in an arena, how many matches it has begun
    scores: list[int]  # each team's live cells
    winner: int | None
    teams: list[Team]
    rounds: int
    budget: int  # a team's cells for a round; in an arena, the most that one person can save up
    generations: int  # of a round, or of an arena's match
    seconds: float  # for placing; in an arena, between two matches
    interval: int | None  # in an arena, the generations that earn a cell
    level: Level | None  # the computer's, if it plays
    seconds_left: float | None  # when this was sent, if a round or an arena is waiting on time
    paused: bool
    abandoned: bool
    graph: list[list[int]]  # points so far: a generation, and then each team's score
    replay: int | None  # the last generation of the last finished match, for `replay`


class MatchListing(Struct, frozen=True):
    """A match, as `games` and the wall show it."""

    kind: MatchKind
    phase: Phase
    teams: int
    seats: int  # that are taken by people
    open: bool  # whether it is waiting for players, or is an arena that takes more


class Status(Result, frozen=True, kw_only=True):
    """The result of `status`."""

    running: bool
    rate: Rate
    rule: str
    edge: str
    rows: int | None
    cols: int | None
    viewers: int
    locked: bool
    bounds: Region | None
    history: Reach
    owner: str | None = None  # their name
    task: TaskStatus | None = None
    palette: tuple[str, ...] = ()  # a #rrggbb for each state
    state_names: tuple[str, ...] = ()  # one for each state, if the rule names them
    shape: str | None = None  # as Golly writes it; None for the plane
    # A plain default would leave the field out, and it is to be sent as null.
    match: MatchStatus | None = field(default_factory=lambda: None)
    stride: int = field(default_factory=lambda: 1)  # generations a tick
    pattern: str | None = None  # the name in `about`


class Stepped(Result, frozen=True, kw_only=True):
    """The result of `step`."""

    completed: bool


class Placed(Result, frozen=True, kw_only=True):
    """The result of `place`."""

    at: Cell


class Inspected(Result, frozen=True, kw_only=True):
    """The result of `inspect`."""

    name: str | None
    rows: int
    cols: int
    rule: str | None
    comments: tuple[str, ...]
    cells: list[Cell]  # the live ones
    states: list[int] | None = None  # of `cells`, if the pattern has more than two
    palette: tuple[str, ...] = ()  # of its rule, beside `states`
    marks: list[tuple[int, int, int]] | None = None  # row, column and state of those not live
    discoverer: str | None = None
    # With `advance`, the cells lie at `offset` from the top left of the unadvanced pattern, whose
    # rows and columns are `frame`. `place` flips and rotates that frame, and puts its corner `at`.
    offset: Cell | None = None
    frame: tuple[int, int] | None = None


class Listing(Struct, frozen=True):
    """A pattern in the library. `key` is what `place` takes."""

    key: str
    name: str
    kind: str | None
    period: int | None
    speed: str | None
    discoverer: str | None
    rule: str | None = None  # unless it is Life
    folder: str = ""  # below the daemon's `--patterns`, with / between its parts

    @property
    def facts(self) -> list[str]:
        period = f"period {self.period}" if self.period else None
        facts = (self.rule, self.kind, period, self.speed, self.discoverer)
        return [fact for fact in facts if fact]

    @property
    def search_text(self) -> str:
        """All that a query's words are looked for in."""
        return _spaced(" ".join([self.name, self.key, *self.facts]))

    def _rank(self, query: str) -> int | None:
        """How well it matches, from 0 for its very name; None if it does not."""
        names = [_spaced(self.name), _spaced(self.key)]
        if query in names:
            return 0
        if any(name.startswith(query) for name in names):
            return 1
        if has_words(" ".join(names), query.split()):
            return 2
        return 3 if has_words(self.search_text, query.split()) else None


def has_words(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)


def words_in(query: str) -> list[str]:
    """As they would stand in a listing's `search_text`."""
    return _spaced(query).split()


def _spaced(text: str) -> str:
    return " ".join(text.lower().replace("-", " ").replace("_", " ").split())


def best_matches(listings: list[Listing], query: str) -> list[Listing]:
    """Those with every word of the query, by name before those that have it among their facts.

    A search leaves out a menu's file that only repeats another pattern which it has found.
    """
    query = _spaced(query)
    if not query:
        return listings
    ranks = {listing: listing._rank(query) for listing in listings}
    found = [listing for listing in listings if ranks[listing] is not None]
    others = {listing.name for listing in found if listing.key not in MENU_FILES}
    found = [each for each in found if each.key not in MENU_FILES or each.name not in others]
    return sorted(found, key=lambda listing: ranks[listing] or 0)


class Listed(Result, frozen=True, kw_only=True):
    """The result of `patterns`."""

    patterns: list[Listing]
    folders: tuple[str, ...] = ()  # with `folder` and no query, those just below it, as whole paths
    total: int | None = None  # how many patterns matched, if `skip` or `limit` left some out


class Identified(Result, frozen=True, kw_only=True, omit_defaults=False):
    """The result of `identify`."""

    kind: str  # dies out, still life, oscillator, spaceship, or unknown
    searched: int  # how many generations were run
    since: int | None = None
    period: int | None = None
    displacement: Cell | None = None
    apgcode: str | None = None


class Returned(Result, frozen=True, kw_only=True):
    """The result of `undo`, `redo`, `rewind`, `restore` and `reset`."""

    undo: int | None
    redo: int | None


class HistoryEntry(Struct, frozen=True):
    """One edit, as `history` lists it."""

    entry: int
    kind: str
    who: str
    time: float  # seconds since 1970
    generation: int
    summary: str
    identity: str | None = None  # None for a guest


class Entries(Result, frozen=True, kw_only=True):
    """The result of `history`."""

    entries: list[HistoryEntry]


class GameListing(Struct, frozen=True, omit_defaults=True):
    """One game, as `games` lists it."""

    name: str
    generation: int
    population: int
    running: bool
    viewers: int
    problem: str | None = None  # why it cannot be opened
    owner: str | None = None  # their name
    identity: str | None = None  # the owner's
    memory: int = 0  # bytes
    disk: int = 0
    match: MatchListing | None = None
    node: str | None = None  # which owns it, in a cluster


class Games(Result, frozen=True, kw_only=True):
    """The result of `games`."""

    games: list[GameListing]


class Explained(Result, frozen=True, kw_only=True):
    """The result of `explain`."""

    at: Cell
    alive: bool
    neighbours: int
    lives: bool  # in the next generation
    reason: str
    state: int | None = None  # with `next_state`, under a rule of more than two states
    next_state: int | None = None


class Person(Struct, frozen=True):
    """One connection to a game, as the others see it."""

    id: int
    name: str
    role: Role
    cursor: Cell | None
    view: Region | None
    following: int | None
    identity: str | None = None  # None for a guest
    muted: bool = False
    daemon_host: bool = False  # not only of this game, as its owner is


class Present(Result, frozen=True, kw_only=True):
    """The result of `who`."""

    people: list[Person]


class Exported(Result, frozen=True, kw_only=True):
    """The result of `export`."""

    text: str


class Viewed(Result, _WithGrid, frozen=True, kw_only=True):
    """The result of `view`."""

    top: int
    left: int
    scale: int
    grid: list[str]
    states: list[str] | None = None  # if asked for: as `grid`, with two hex digits a cell


class Renamed(Result, frozen=True, kw_only=True):
    """The result of `rename`."""

    name: str


class Link(Struct, frozen=True):
    """An address for a browser or `--url`, and its QR code as a grid, with `X` for dark."""

    url: str
    qr: list[str]


class Shared(Result, frozen=True, kw_only=True):
    """The result of `share`."""

    role: Role
    links: list[Link]


class Invitation(Struct, frozen=True, omit_defaults=True):
    """One invited person's way in."""

    name: str
    token: str
    game: str  # their own board
    url: str
    role: Role
    identity: str
    muted: bool
    qr: list[str] | None = None  # the `url`, as in `Link`


class Invited(Result, frozen=True, kw_only=True):
    """The result of `invite`."""

    invitations: list[Invitation]
    csv: str  # their names and links, for a spreadsheet
    restricted: bool  # whether the shared player's link is off


class Purged(Result, frozen=True, kw_only=True):
    """The result of `purge`."""

    deleted: list[str]


class Reverted(Result, frozen=True, kw_only=True):
    """The result of `revert`. If it fell back on `undo`, nothing was `reverted`."""

    entry: int  # its own, which can be reverted in its turn
    reverted: list[int]


class Tile(Struct, frozen=True, omit_defaults=True):
    """One game on the wall."""

    name: str
    owner: str | None  # their name
    identity: str | None  # the owner's
    people: list[str]  # the names of up to ten who are there
    muted: bool  # whether its owner is
    generation: int
    population: int
    running: bool
    task: str | None  # its title
    solved: bool
    grid: list[str] | None  # at most 48 rows of 96; None if unchanged since the stamp given
    states: list[str] | None = None  # beside `grid`, under a rule of more than two states
    palette: tuple[str, ...] = ()  # beside `states`
    match: MatchListing | None = None


class Tiles(Result, frozen=True, kw_only=True):
    """The result of `wall`."""

    tiles: list[Tile]
    total: int  # of games
    stamp: float
    spotlight: str | None


class Puzzle(Struct, frozen=True):
    """A task that comes with lifed. `key` is what `attempt` and `assign` take."""

    key: str
    title: str
    text: str


class PuzzleList(Result, frozen=True, kw_only=True):
    """The result of `puzzles`."""

    puzzles: list[Puzzle]


class Checked(Result, frozen=True, kw_only=True):
    """The result of `check`."""

    solved: bool
    reason: str
    cells: int  # that were added


class Marks(Struct, frozen=True):
    """How one invited player has done."""

    name: str
    solved: bool
    cells: int | None  # the fewest that solved it, or else those of the last check
    attempts: int  # how often they have checked
    identity: str


class Reported(Result, frozen=True, kw_only=True):
    """The result of `report`."""

    task: str  # its title
    people: list[Marks]
    csv: str


class Seated(Result, frozen=True, kw_only=True):
    """The result of `enlist`, `move`, `ready` and `seat`. Only its own player ever gets it."""

    team: int | None  # None for someone without a seat
    territory: Region | None
    round: int
    left: int  # the cells that may still be placed
    ready: bool
    cells: list[Cell]  # their own hidden move
    team_cells: list[Cell]  # their teammates'


class Replayed(Viewed, frozen=True, kw_only=True):
    """The result of `preview` and `replay`. Its generation and population are the board's shown."""

    scores: list[int]


class Rating(Struct, frozen=True):
    """One person on the ladder."""

    name: str
    rating: float
    played: int
    won: int
    identity: str


class Ranked(Result, frozen=True, kw_only=True):
    """The result of `ladder`."""

    people: list[Rating]  # the best first


class NodeListing(Struct, frozen=True):
    """One node of a cluster, as `nodes` lists it."""

    name: str
    games: int
    running: bool
    takes_games: bool


class NodeList(Result, frozen=True, kw_only=True):
    """The result of `nodes`."""

    nodes: list[NodeListing]  # none without a cluster


class Relocated(Result, frozen=True, kw_only=True):
    """The result of `relocate`."""

    source: str  # the node that had the game
    node: str


class Emptied(Result, frozen=True, kw_only=True):
    """The result of `empty`."""

    moved: dict[str, str]  # each game's new node
    remaining: list[str]  # the games that the node still has


class CensusLine(Struct, frozen=True):
    """One kind of object in a census."""

    apgcode: str
    name: str | None  # of a common one
    count: int
    places: list[Region]  # the boxes of the first few, at the generation `since`


class Censused(Result, frozen=True, kw_only=True, omit_defaults=False):
    """The result of `census`."""

    kind: str  # settled, growing or unknown
    searched: int  # how many generations were run
    since: int | None  # the generation at which it settled
    objects: list[CensusLine]  # the commonest first


class Transformed(Result, frozen=True, kw_only=True):
    """The result of `transform`."""

    region: Region  # where the cells are now


class Credits(Result, frozen=True, kw_only=True):
    """The result of `about`."""

    name: str | None
    discoverer: str | None
    comments: tuple[str, ...]


class Message(Struct, frozen=True, tag_field="type", tag=str.lower):
    """The base of what the daemon sends. A class's name is its `type`."""


class Hello(Message, frozen=True):
    """The first message of a connection."""

    protocol: int
    game: str
    role: Role
    name: str
    person: int
    status: Status
    identity: str | None = None  # None for a guest
    muted: bool = False
    daemon_host: bool = False  # not only of this game, as its owner is
    own_game: str | None = None  # an invited person's own board
    spotlight: str | None = None  # the game that a host has put before everyone


class Reply(Message, frozen=True):
    """The answer to a request that was carried out."""

    id: RequestId
    result: Any


class Error(Message, frozen=True):
    """The answer to a request that was refused."""

    id: RequestId
    code: str
    message: str


class Progress(Message, frozen=True):
    """How far a long command has come."""

    id: RequestId
    done: int
    total: int


class Frame(Message, _WithGrid, frozen=True, omit_defaults=True):
    """The whole of one view; it never depends on an earlier frame."""

    seq: int
    generation: int
    population: int
    running: bool
    top: int
    left: int
    scale: int
    grid: list[str]
    states: list[str] | None = None  # as in `Viewed`


class Event(Message, frozen=True, omit_defaults=True):
    """Something that somebody did."""

    kind: str
    who: str
    generation: int
    summary: str  # follows `who`: "cleared the board"
    entry: int | None = None  # an edit's place in history; then `undo` and `redo` are as in `Reach`
    undo: int | None = None
    redo: int | None = None
    period: int | None = None  # of a game that has settled
    restarts: bool = False  # whether the edit put a fresh board in the old one's place
    identity: str | None = None  # of `who`
    daemon_host: bool = False  # whether `who` is one
    game: str | None = None  # of a spotlight


class Standing(Message, frozen=True):
    """A change to what `hello` said of this connection."""

    name: str
    role: Role
    muted: bool
    daemon_host: bool


class People(Message, frozen=True):
    """Who is watching, and where."""

    people: list[Person]


class StatusChange(Status, frozen=True, tag_field="type", tag="status"):
    """A `Status` that comes unasked."""


class SeatChange(Seated, frozen=True, tag_field="type", tag="seat"):
    """A `Seated` that comes unasked, to a connection that has sent `enlist` or `seat`."""


Notice = Frame | Event | StatusChange | People | SeatChange
