"""The files of games that are on their way from one node to another.

A file's name says which move it belongs to and how far that has come, so each step is one rename.
"""

import hashlib
import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from lifed.base.errors import LifeError
from lifed.base.limits import GAME_NAME
from lifed.store import database
from lifed.store.journal import SqliteJournal


class Move(NamedTuple):
    """One attempt to take a game from one node to another."""

    game: str
    source: str
    target: str
    ticket: str  # no other attempt has the same


class Stage(StrEnum):
    ARRIVING = "arriving"  # at the target: a copy, of a game that may yet stay where it is
    LEFT = "left"  # at the source: the game is the target's, which may not know that yet
    ACCEPTED = "accepted"  # at the target: it knows, and has yet to put the file in its place


_FILE_NAME = rf"({'|'.join(Stage)})" + rf"\.({GAME_NAME})" * len(Move._fields)


class TransitStore:
    """Part of a data folder. Any thread may call it, but one at a time for a game."""

    def __init__(
        self, folder: Path, store_of: Callable[[str], Path], check_writable: Callable[[], None]
    ) -> None:
        self._folder = folder
        self._store_of = store_of
        self._check_writable = check_writable

    def moves(self) -> list[Move]:
        """Those that have a file here."""
        matches = (re.fullmatch(_FILE_NAME, file.name) for file in self._folder.iterdir())
        return [Move(*match.groups()[1:]) for match in matches if match]

    def stage_of(self, move: Move) -> Stage | None:
        return next((stage for stage in Stage if self._file(move, stage).exists()), None)

    def pack(self, move: Move) -> tuple[int, str]:
        """Make a closed game's store one file, and give its size and digest."""
        store = self._store_of(move.game)
        with self._changing(move):
            database.open_to_read(store, thorough=True).close()
            if Path(f"{store}-wal").exists():
                with closing(database.open_to_write(store)) as opened:
                    is_busy, *_ = opened.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if is_busy:
                    raise LifeError("storage", f"another program is reading {store}")
            return store.stat().st_size, _digest_of(store)

    def read(self, move: Move, offset: int, size: int) -> bytes:
        with self._changing(move), self._store_of(move.game).open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def begin_copy(self, move: Move) -> None:
        with self._changing(move):
            self._file(move, Stage.ARRIVING).touch()

    def write(self, move: Move, offset: int, data: bytes) -> None:
        with self._changing(move), self._file(move, Stage.ARRIVING).open("r+b") as file:
            file.seek(offset)
            file.write(data)

    def seal(self, move: Move, digest: str) -> None:
        """Check that the copy is whole and that this lifed can read it, and make it durable."""
        copy = self._file(move, Stage.ARRIVING)
        with self._changing(move):
            if _digest_of(copy) != digest:
                raise LifeError("storage", f"the copy of {move.game} differs from its store")
            with closing(SqliteJournal(copy, self._check_writable)) as journal:
                journal.head()
            with copy.open("r+b") as file:
                os.fsync(file.fileno())
            database.sync_folder(self._folder)

    def leave(self, move: Move) -> None:
        """This is the moment at which the game becomes the target's."""
        with self._changing(move):
            self._rename(self._store_of(move.game), self._file(move, Stage.LEFT))
            database.remove(self._store_of(move.game))  # its empty log, if there is one

    def accept(self, move: Move) -> None:
        with self._changing(move):
            self._rename(self._file(move, Stage.ARRIVING), self._file(move, Stage.ACCEPTED))

    def put_in_place(self, move: Move) -> None:
        store = self._store_of(move.game)
        with self._changing(move):
            if store.exists():
                raise LifeError("conflict", f"{store} is in the way of a game that is arriving")
            database.remove(store)  # a log left by a deletion that was cut short
            self._rename(self._file(move, Stage.ACCEPTED), store)

    def discard(self, move: Move, stage: Stage) -> None:
        with self._changing(move):
            self._file(move, stage).unlink(missing_ok=True)
            database.sync_folder(self._folder)

    def _file(self, move: Move, stage: Stage) -> Path:
        name = ".".join([stage, *move])
        if not re.fullmatch(_FILE_NAME, name):
            raise LifeError("bad_request", "a move's game and nodes need proper names")
        return self._folder / name

    def _rename(self, old: Path, new: Path) -> None:
        old.rename(new)
        database.sync_folder(self._folder)

    @contextmanager
    def _changing(self, move: Move) -> Iterator[None]:
        self._check_writable()
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise LifeError("storage", f"cannot move the store of {move.game}: {cause}") from error


def _digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
