"""Commands for a game's history, and for games as a whole."""

from typing import (
    Annotated,
)

from msgspec import Meta

from lifed.protocol import messages
from lifed.protocol.commands.base import Command, Count, GameName, Word, described
from lifed.protocol.messages import Result, Role


class Undo(Command[messages.Returned], frozen=True):
    """Go back to just before the last edit, and stop."""

    entry: Annotated[Count | None, described("refuse unless this is the next to undo")] = None


class Redo(Command[messages.Returned], frozen=True):
    """Go back to just before the last undo, and stop."""

    entry: Annotated[Count | None, described("refuse unless this is the next to redo")] = None


class Rewind(Command[messages.Returned], frozen=True):
    """Go back to an earlier generation of this board, and stop."""

    positional = ("generation",)
    generation: Annotated[Count | None, described("which one")] = None
    back: Annotated[Count | None, described("or how many to go back")] = None
    forward: Annotated[bool, described("also to a later one that rewinding has left behind")] = (
        False
    )


class History(Command[messages.Entries], frozen=True):
    """List who did what, and when."""

    needs = Role.VIEWER
    limit: Annotated[int, Meta(ge=1, le=10_000), described("how many of the latest (100)")] = 100


class Restore(Command[messages.Returned], frozen=True):
    """Go back to just before an entry in the history, and stop."""

    positional = ("entry",)
    entry: Annotated[Count, described("its number")]


class Fork(Command[Result], frozen=True):
    """Copy this game, with its history, to a new one."""

    despite_lock = True
    positional = ("name",)
    name: GameName


class Games(Command[messages.Games], frozen=True):
    """List the games."""

    needs = Role.VIEWER
    after: Annotated[Word, described("the last name of the page before")] = ""
    limit: Annotated[Annotated[int, Meta(ge=1)] | None, described("most games to give (all)")] = (
        None
    )


class Delete(Command[Result], frozen=True):
    """Remove a game and its history for good: your own, or as a host anyone's."""

    despite_lock = True
    positional = ("name",)
    name: GameName


class Revert(Command[messages.Reverted], frozen=True):
    """Take back an edit, by default your last, and keep all that others have done since."""

    entry: Annotated[Count | None, described("its number in the history")] = None
    person: Annotated[Word | None, described("or all that this person did")] = None
    fallback: Annotated[
        bool, described("if the very last entry is yours and cannot be reverted, undo it")
    ] = False


class Reset(Command[messages.Returned], frozen=True):
    """Go back to just after the last edit, and stop."""


class Takeback(Command[messages.Reverted], frozen=True):
    """Take back your last edit, as the Undo key does: by going back if alone, else by reverting."""


class Putback(Command[messages.Reverted], frozen=True):
    """Put back what you last took back, as the Redo key does."""
