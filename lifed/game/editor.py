"""Carrying out a command that changes a game.

A game's state is replaced whole, and only once a command cannot fail, so a refused command changes
nothing. A long command is a generator that yields after each slice of work; whoever drives it
decides on which thread, and when.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import wraps
from time import time as now
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from lifed.base.budget import Budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.engine.board import Board, Progress
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.game.cancellation import CancelToken, in_slices
from lifed.game.defaults import describe_board
from lifed.game.game import Game
from lifed.game.history.details import Detail, pack_detail
from lifed.game.history.detours import Detour, DetourPlayer
from lifed.game.history.journal import Entry, stored_credits
from lifed.game.history.snapshots import Patch
from lifed.game.permissions import check_allowed
from lifed.game.state import Sender
from lifed.protocol.commands import Command, name_of
from lifed.protocol.messages import Event, Placed, Result, Role

CommandT = TypeVar("CommandT")
FunctionT = TypeVar("FunctionT")
Prepared = ParamSpec("Prepared")


class Outcome(NamedTuple):
    """What a command's sender is told, and what the viewers are."""

    result: Result
    event: Event | None = None


Work = Generator[Progress, None, Outcome]
Change = Callable[["Editor"], Outcome | Work]


@dataclass(frozen=True)
class Submission:
    """A change on its way to a game."""

    change: Change
    command: Command[Any] | None = None  # that asked for it, if any did
    sender: Sender = field(default_factory=Sender)
    token: CancelToken = field(default_factory=CancelToken)
    budget: Budget = field(default_factory=Budget)  # for what an edit needs beside its board
    time: float = field(default_factory=now)
    is_checked: bool = True  # whether the sender has to be allowed the command


@dataclass(frozen=True)
class Edit:
    """The board that a command gives, and what history and its sender are told of it."""

    board: Board
    summary: str  # follows a name: "cleared the board"
    restart_at: int | None = None  # the generation of a fresh start, which stops the clock
    patch: Patch | None = None  # how to get the board from the one before, if that is brief
    at: Cell | None = None
    warnings: tuple[str, ...] = ()
    detail: Detail | None = None  # how to make it again, if no patch says and it is no fresh start
    credits: Credits = NO_CREDITS  # that a fresh start brings
    attachment: Struct | None = None  # a feature's, which stays with the board from here on
    detaches: bool = False  # whether it ends the board's present attachment
    is_owed: bool = False  # it is made even if its game's share of the disk is full


LongEdit = Generator[Progress, None, Edit]


def in_turn(handler: FunctionT) -> FunctionT:
    """Marks a function of a command and an `Editor` as that command's handler."""
    vars(handler)["runs"] = "in turn"
    return handler


def editing(
    make: Callable[Concatenate[CommandT, "Editor", Prepared], Edit | LongEdit],
) -> Callable[Concatenate[CommandT, "Editor", Prepared], Work]:
    """Has an edit made within its sender's budget, and only then applied."""

    @wraps(make)
    def change(
        command: CommandT, editor: "Editor", /, *prepared: Prepared.args, **named: Prepared.kwargs
    ) -> Work:
        chance = editor.game.random.bit_generator
        before = chance.state
        try:
            made = editor.budget.run(lambda: make(command, editor, *prepared, **named))
            if not isinstance(made, Edit):
                made = yield from in_slices(made, editor.token, editor.budget)
        except Exception:
            chance.state = before  # it may begin again, and a seed must give the same game
            raise
        return editor.apply(made)

    return change


def perform(game: Game, submission: Submission) -> Work:
    """What its sender may do is checked again here, since it may have changed while they waited."""
    if submission.command and submission.sender.key and submission.is_checked:
        check_allowed(submission.command, submission.sender, game.state)
    done = submission.change(Editor(game, submission))
    return done if isinstance(done, Outcome) else (yield from done)


def _are_alike(one: Board, other: Board) -> bool:
    """Whether two boards differ in nothing but their cells."""
    return (one.shape, one.rule) == (other.shape, other.rule)


class Editor:
    """A game, in the turn of one change."""

    def __init__(self, game: Game, submission: Submission) -> None:
        self.game = game
        self.sender = submission.sender
        self.token = submission.token
        self.budget = submission.budget
        self.time = submission.time
        self.kind = name_of(type(submission.command)) if submission.command else ""  # of its entry

    @property
    def board(self) -> Board:
        return self.game.state.board

    def done(self, summary: str | None = None) -> Outcome:
        """For what leaves no entry. What the daemon does of itself has no event either."""
        state, sender = self.game.state, self.sender
        if not (summary and sender.name):
            return Outcome(state.result())
        event = Event(self.kind, sender.name, state.generation, summary)
        return Outcome(state.result(), self._signed(event))

    def apply(self, edit: Edit) -> Outcome:
        entry = self.next_entry(edit.summary)
        if edit.attachment or edit.detaches:
            entry = entry._replace(attachment=entry.id if edit.attachment else None)
        if edit.detail:
            entry = entry._replace(detail=pack_detail(edit.detail))
        if edit.restart_at is not None:
            credits = entry.id if edit.credits else None
            entry = entry._replace(
                start=edit.restart_at, origin=None, base=entry.id, credits=credits
            )
        event = self.record(entry, edit)
        result = self.game.state.result(edit.warnings)
        return Outcome(Placed(**asdict(result), at=edit.at) if edit.at else result, event)

    def board_after(self, detour: Detour) -> Generator[Progress, None, Board]:
        game, state = self.game, self.game.state
        if detour.start == state.moment:
            return state.board
        game.going_back_from = state.past
        player = DetourPlayer(game.journal, game.defaults, game.history)
        return (yield from player.board_after(detour, state.past, self.token, self.budget))

    def next_entry(self, summary: str) -> Entry:
        """The next entry, filled in as for an edit that does not restart the board."""
        last, generation = self.game.state.past.last, self.game.state.generation
        return Entry(
            id=last.id + 1,
            kind=self.kind,
            who=self.sender.name,
            time=self.time,
            summary=summary,
            generation=generation,
            start=generation,
            origin=last.id,
            base=last.base,
            undo=last.id + 1,
            redo=None,
            author=self.sender.key,
            identity=self.sender.identity,
            attachment=last.attachment,
            credits=last.credits,
        )

    def record(self, entry: Entry, edit: Edit) -> Event:
        game, journal, state = self.game, self.game.journal, self.game.state
        board = edit.board.at_generation(entry.start)
        self._check_shape(board)
        if not edit.is_owed:
            game.defaults.check_disk()  # before the first write, which a refusal would leave
        if edit.credits:
            journal.put_credits(entry.id, edit.credits)
        if edit.attachment:
            journal.put_attachment(entry.id, edit.attachment)
        has_same_credits = entry.credits == state.past.last.credits
        is_new_board = entry.origin is None or not _are_alike(state.board, board)
        game.state = replace(
            state,
            credits=state.credits if has_same_credits else stored_credits(journal, entry),
            features=tuple(each.following(entry, journal, is_new_board) for each in state.features),
            board=board,
            past=game.history_writer.record(state.past, entry, board, edit.patch),
            generation=entry.start,
            running=state.running and entry.base != entry.id,
        )
        facts = entry.kind, entry.who, entry.generation, entry.summary
        return self._signed(
            Event(*facts, entry.id, entry.undo, entry.redo, restarts=entry.origin is None)
        )

    def _signed(self, event: Event) -> Event:
        return replace(event, identity=self.sender.identity, daemon_host=self.sender.is_daemon_host)

    def _check_shape(self, board: Board) -> None:
        if self.sender.role is Role.HOST or _are_alike(self.board, board):
            return
        old, new = describe_board(self.board), describe_board(board)
        if old == new:
            new = "another rule of that name"
        raise LifeError("needs_host", f"changing the board from {old} to {new} needs a host")
