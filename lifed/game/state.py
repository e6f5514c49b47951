"""A game at one moment, and the hook by which a feature has a part in it."""

from collections.abc import Collection, Hashable, Iterable, Set
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lifed.base.limits import DEFAULT_RATE
from lifed.engine.board import Board
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.game.history.journal import Entry, Head, Journal, Moment
from lifed.protocol.commands import Command
from lifed.protocol.messages import Event, Rate, Result, Role


class Sender(NamedTuple):
    """Who sent a command. The default is the daemon itself, which may send any."""

    name: str = ""
    key: str = ""  # their identity; for a guest, something that only this connection has
    identity: str | None = None
    role: Role = Role.HOST  # in this game
    is_daemon_host: bool = False
    is_muted: bool = False
    is_invited: bool = False
    is_bot: bool = False


class Stake(IntEnum):
    """What people would lose if a game that they have left were ended to make room."""

    NONE = 0
    SOME = 1
    ALL = 2  # so it never is


class Feature(Struct, frozen=True):
    """What a feature keeps in a game. It is saved with the board, and taken back with it.

    A subclass gives each field a default, and overrides only what it has a say in.
    """

    name: ClassVar[str]  # in the store

    @classmethod
    def stored_in(cls, head: Head) -> Self:
        return msgspec.convert(head.features.get(cls.name, {}), cls)

    def stored(self) -> Any:
        return msgspec.to_builtins(self)

    def following(self, entry: Entry, journal: Journal, is_new_board: bool) -> Self:
        """As it is once an entry has happened, or once the game has opened at that entry."""
        return self

    def for_fork(self) -> Self:
        return self

    def listing(self, locked: bool, present: Set[str]) -> dict[str, Any]:
        """Its fields of a `GameListing` or a `Tile`, given the keys of those who are there."""
        return {}

    @property
    def has_work(self) -> bool:
        """Whether its game is to open when the daemon starts, though nobody is there."""
        return False

    @property
    def is_whole_game(self) -> bool:
        """Whether its game has held nothing else, and what it holds is kept elsewhere once over."""
        return False

    @property
    def stake(self) -> Stake:
        return Stake.NONE

    def hides_from(self, key: str) -> bool:
        """Whether its game is left out of this person's lists."""
        return False

    def check(self, kind: type[Command[Any]], sender: Sender) -> None:
        """Refuse a kind of command that this person may not send now."""

    @property
    def grounds(self) -> Hashable:
        """All that `check` goes by. When it changes, everyone is told anew what they may do."""
        return None

    def knows(self, key: str) -> bool:
        """Whether `check` may treat this person otherwise than others of their role."""
        return False

    def check_command(self, command: Command[Any], sender: Sender) -> None:
        """As `check`, for one command, whose fields may make a difference."""
        self.check(type(command), sender)

    @property
    def is_built_at_zero(self) -> bool:
        """Whether only generation 0 counts, so that a reset leads there."""
        return False

    @property
    def keeps_rule(self) -> bool:
        """Whether a file is to go under the board's rule, where that runs it alike."""
        return False


class Timekeeper(Feature, frozen=True):
    """A feature that may take over the game's clock. A tick is then one generation."""

    @property
    def has_clock(self) -> bool:
        raise NotImplementedError

    @property
    def runs(self) -> bool:
        raise NotImplementedError

    def with_pause(self, paused: bool) -> Self:
        raise NotImplementedError

    def generations_ahead(self, generation: int) -> int:
        """How far the board may run before `after_tick` must see it."""
        raise NotImplementedError

    def after_tick(self, state: "State") -> tuple["State", Event | None]:
        raise NotImplementedError


FeatureT = TypeVar("FeatureT", bound=Feature)


def listing_fields(
    features: Iterable[Feature], locked: bool, present: Set[str] = frozenset()
) -> dict[str, Any]:
    return dict(field for each in features for field in each.listing(locked, present).items())


def is_spent(features: Collection[Feature]) -> bool:
    """Whether nothing would be lost with their game."""
    has_clock = any(isinstance(each, Timekeeper) and each.has_clock for each in features)
    return any(each.is_whole_game for each in features) and not has_clock


class HistoryState(Struct, frozen=True):
    """The few facts about its history that a game keeps in memory."""

    last: Entry
    horizon: Moment  # the earliest that can be reached
    reach: int  # the earliest generation that `rewind` can go to
    effort: float = 0  # of replaying from the last snapshot
    spacing: float = 0  # the effort at which another is due
    ahead: int = 0  # the furthest generation that the rewinds since the last edit have left
    size: int = 0  # of the journal, in bytes


class State(Struct, frozen=True):
    """A game at one moment. It never changes, so any thread may read it."""

    board: Board
    past: HistoryState
    generation: int = 0
    running: bool = False
    rate: Rate = DEFAULT_RATE
    locked: bool = False
    stride: int = 1
    credits: Credits = NO_CREDITS  # of the pattern that the board began with
    features: tuple[Feature, ...] = ()

    @property
    def moment(self) -> Moment:
        return Moment(self.past.last.id, self.generation)

    def feature(self, kind: type[FeatureT]) -> FeatureT:
        for each in self.features:
            if isinstance(each, kind):
                return each
        raise LookupError(kind)

    def with_feature(self, new: Feature) -> "State":
        """One that has the clock, or had it until now, decides whether it runs."""
        features = tuple(new if type(each) is type(new) else each for each in self.features)
        later = replace(self, features=features)
        if isinstance(new, Timekeeper) and (self.timekeeper or later.timekeeper):
            return replace(later, running=new.runs)
        return later

    @property
    def timekeeper(self) -> Timekeeper | None:
        """The feature that has the clock now, if any does."""
        for each in self.features:
            if isinstance(each, Timekeeper) and each.has_clock:
                return each
        return None

    @property
    def is_built_at_zero(self) -> bool:
        return any(each.is_built_at_zero for each in self.features)

    @property
    def generations_a_tick(self) -> int:
        return 1 if self.timekeeper else self.stride

    def with_clock(self, running: bool) -> "State":
        if timekeeper := self.timekeeper:
            return self.with_feature(timekeeper.with_pause(not running))
        return replace(self, running=running)

    def result(self, warnings: tuple[str, ...] = ()) -> Result:
        return Result(
            generation=self.generation, population=self.board.population, warnings=warnings
        )


class Published(NamedTuple):
    """The state that everyone may see. `seq` counts the changes that a frame would show."""

    seq: int
    state: State

    def followed_by(self, state: State) -> "Published":
        old = self.state
        looks_same = (
            old.board == state.board and old.moment == state.moment and old.running == state.running
        )
        return Published(self.seq if looks_same else self.seq + 1, state)
