"""One connection to a game, and who is behind it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from lifed.base.geometry import Cell, Region
from lifed.game.cancellation import CancelToken
from lifed.game.history.journal import Author, Owner
from lifed.game.matches.match import Player
from lifed.protocol.messages import Event, Person, Role, Standing
from lifed.server.delivery.endpoint import Endpoint
from lifed.server.delivery.sending import Feed, Watching


@dataclass(eq=False, slots=True)
class Member:
    """One connection to a game, and what the others see of it. The event loop owns it."""

    peer: Endpoint
    join_feed: Callable[[Feed, int | None], Watching]  # given the most frames unacknowledged
    token_role: Role
    address: str
    chosen_name: str = ""
    identity: str | None = None
    own_game: str | None = None  # if they came by invitation
    id: int = 0  # within its game
    shown_name: str = ""  # the chosen one, with a number if that looks like someone else's
    joined: float = field(default_factory=time.time)
    owns_game: bool = False
    muted: bool = False
    is_greeted: bool = False  # `hello` must be the first message
    cursor: Cell | None = None
    view: Region | None = None
    following: int | None = None
    viewer: Watching | None = None  # while it is watching
    token: CancelToken = field(default_factory=CancelToken)  # the parent of its requests' tokens

    @property
    def name(self) -> str:
        return self.shown_name or f"guest-{self.id}"

    @property
    def role(self) -> Role:
        """In this game. A player who owns it is its host."""
        if self.muted:
            return Role.VIEWER
        return Role.HOST if self.owns_game and self.token_role is Role.PLAYER else self.token_role

    @property
    def is_daemon_host(self) -> bool:
        return self.token_role is Role.HOST and not self.muted

    @property
    def is_nameless_guest(self) -> bool:
        return not (self.identity or self.chosen_name)

    @property
    def guest_key(self) -> str:
        """All that someone without an identity can be known again by."""
        return f"{self.address} {self.chosen_name}"

    @property
    def author(self) -> Author:
        """A guest who is a host gets a key that no player can match by taking their name."""
        kind = "host" if self.token_role is Role.HOST else "guest"
        key = self.identity or f"{kind} {self.guest_key}"
        since = self.joined if self.is_nameless_guest else None
        return Author(key, self.identity, self.is_daemon_host, since)

    @property
    def holder(self) -> str:
        """What holds their seat in a match. A guest's lasts only as long as this connection."""
        return self.identity or f"{self.id} {self.joined}"

    def as_player(self, present: frozenset[str]) -> Player:
        return Player(self.author.key, self.holder, self.name, self.identity, present)

    @property
    def as_owner(self) -> Owner:
        name = self.shown_name or self.chosen_name or "a guest"
        return Owner(self.author.key, name, self.identity, self.is_daemon_host)

    @property
    def person(self) -> Person:
        seen = self.cursor, self.view, self.following
        return Person(
            self.id, self.name, self.role, *seen, self.identity, self.muted, self.is_daemon_host
        )

    @property
    def standing(self) -> Standing:
        return Standing(self.name, self.role, self.muted, self.is_daemon_host)

    def event(self, kind: str, summary: str) -> Event:
        """News of something that this member did. Whoever announces it fills in the generation."""
        return Event(
            kind, self.name, 0, summary, identity=self.identity, daemon_host=self.is_daemon_host
        )
