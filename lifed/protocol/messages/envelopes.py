"""The messages themselves: those that answer a request, and those that come unasked."""

from typing import Any, Self

from msgspec import Struct

from lifed.base.errors import LifeError
from lifed.protocol.messages.base import RequestId, Role, WithGrid
from lifed.protocol.messages.boards import Status
from lifed.protocol.messages.lobby import LobbyListing
from lifed.protocol.messages.matches import Seated
from lifed.protocol.messages.people import Person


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
    may: tuple[str, ...] = ()  # the commands that it may send in this game now


class Reply(Message, frozen=True, omit_defaults=True):
    """The answer to a request that was carried out."""

    id: RequestId
    result: Any
    may: tuple[str, ...] | None = None  # in place of a `Standing`, to one who asked for no news


class Error(Message, frozen=True):
    """The answer to a request that was refused."""

    id: RequestId
    code: str
    message: str
    reason: str = ""

    @classmethod
    def of(cls, request_id: RequestId, error: LifeError) -> Self:
        return cls(request_id, error.code, error.message, error.reason)


class Progress(Message, frozen=True, omit_defaults=True):
    """How far a long command has come."""

    id: RequestId
    done: int
    total: int
    compiling: bool = False  # it waits for a kernel to be compiled, and `done` and `total` are 0


class Frame(Message, WithGrid, frozen=True, omit_defaults=True):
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
    game: str | None = None  # of a spotlight, or a challenge


class Standing(Message, frozen=True):
    """A change to what `hello` said of this connection."""

    name: str
    role: Role
    muted: bool
    daemon_host: bool
    may: tuple[str, ...] = ()


class People(Message, frozen=True):
    """Who is watching, and where."""

    people: list[Person]


class StatusChange(Status, frozen=True, tag_field="type", tag="status"):
    """A `Status` that comes unasked."""


class SeatChange(Seated, frozen=True, tag_field="type", tag="seat"):
    """A `Seated` that comes unasked, to a connection that has sent `enlist` or `seat`."""


class LobbyChange(LobbyListing, frozen=True, tag_field="type", tag="lobby"):
    """A `LobbyListing` that comes unasked, to a connection that watches the lobby."""


Notice = Frame | Event | StatusChange | People | SeatChange | LobbyChange
