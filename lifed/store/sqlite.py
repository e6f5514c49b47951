"""Sessions on SQLite files.

A file is only read until something changes. So looking leaves no trace, and a disk that cannot be
written to refuses only the change. A file appears whole, so an empty one is damaged.

A file of an earlier version is read through a migrated copy in memory. The file itself is migrated
only once that has been found sound, so a damaged one is left as it was.
"""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lifed.base.errors import LifeError
from lifed.store.game_schema import APPLICATION_ID, GAME
from lifed.store.session import GameSession, Schema, Session, Step, migrate, too_new

FILE_SUFFIXES = "", "-wal", "-shm", "-journal"

_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_COPYING_AN_EMPTY_ONE = threading.Lock()
_GAME_SETTINGS = (
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
    "PRAGMA journal_size_limit = 4194304;"
)
_OTHER_SETTINGS = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON"


def connect(path: Path | None, options: str = "mode=rw") -> sqlite3.Connection:
    """With no path it is in memory. Any thread may use it, but one at a time."""
    # `Path.as_uri` would make a network folder's server the URI's host, which SQLite refuses.
    place = f"{quote(os.fsencode(path.absolute()), safe='')}?{options}" if path else ":memory:"
    opened = sqlite3.connect(
        f"file:{place}", uri=True, isolation_level=None, check_same_thread=False, timeout=1
    )
    opened.text_factory = bytes.decode  # whose error tells of damage
    return opened


@cache
def _translated(statement: str) -> str:
    return statement.format(ours="TRUE", key="")


class SqliteSession(Session):
    """One connection, to a file or to memory."""

    def __init__(self, connection: sqlite3.Connection, schema: Schema, path: Path) -> None:
        self.connection = connection
        self.schema = schema
        self.path = path  # for messages
        self._damage: str | None = None

    def read(self, query: str, *values: object) -> list[Any]:
        with self._failing("read"):
            return self.connection.execute(_translated(query), values).fetchall()

    def begin(self) -> None:
        if self._damage:
            raise self.damaged(self._damage)
        if not self.connection.in_transaction:
            with self._failing("write"):
                self._prepare_to_write()
                self.connection.execute("BEGIN IMMEDIATE")

    def write(self, statement: str, *values: object) -> None:
        self.begin()
        with self._failing("write"):
            self.connection.execute(_translated(statement), values)

    def write_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self.begin()
        with self._failing("write"):
            self.connection.executemany(_translated(statement), rows)

    def commit(self) -> None:
        with self._failing("write"):
            self.connection.commit()

    def rollback(self) -> None:
        with suppress(sqlite3.Error):
            self.connection.rollback()

    def close(self) -> None:
        self.connection.close()

    def version(self) -> int:
        return int(self.read("PRAGMA user_version")[0][0])

    def set_version(self, version: int) -> None:
        self.write(f"PRAGMA user_version = {version}")

    def size(self) -> int:
        pages, free, size = (
            self.read(f"PRAGMA {name}")[0][0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    def damaged(self, cause: object) -> LifeError:
        self._damage = str(cause)
        return LifeError(
            "storage",
            f"{self.path} is damaged ({cause}). It was left as it is: put back a copy, "
            f"or move it away, which {self.schema.cost_of_loss}",
        )

    def _prepare_to_write(self) -> None:
        """Memory needs nothing."""

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        """Turns a failure of the disk or the file into a `storage` error, but never a bug."""
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LifeError("storage", f"cannot {verb} {self.path.name}: {cause}") from error
        except UnicodeDecodeError as error:
            raise self.damaged("a text is not UTF-8") from error
        except sqlite3.DatabaseError as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if primary_code not in _SIGNS_OF_DAMAGE:
                raise
            raise self.damaged(error) from error


@cache
def _empty(name: str, steps: tuple[Step, ...]) -> SqliteSession:
    """Copying it is far quicker than making the tables. It is only read."""
    session = SqliteSession(connect(None), Schema(name, steps, (0, ()), {}, ""), Path(name))
    migrate(session)
    return session


def in_memory(schema: Schema, path: Path, source: SqliteSession | None = None) -> SqliteSession:
    """One of the present version, which is empty or else holds what `source` does."""
    session = SqliteSession(connect(None), schema, path)
    with nullcontext() if source else _COPYING_AN_EMPTY_ONE:
        (source or _empty(schema.name, schema.steps)).connection.backup(session.connection)
    try:
        migrate(session)
    except sqlite3.IntegrityError as error:
        raise session.damaged(error) from error
    return session


class SqliteFile(SqliteSession, GameSession):
    """A file, which the first write makes. Until then it reads as empty."""

    def __init__(
        self,
        path: Path,
        schema: Schema,
        check_writable: Callable[[], None],
        whole: bool = True,
        on_stored: Callable[[Path], None] = lambda path: None,
    ) -> None:
        """Without `whole`, a game's file is opened quickly, and only its head may be read."""
        self.schema, self.path, self._damage = schema, path, None
        self._log = Path(f"{path}-wal")
        self.is_stored = path.exists()
        self._check_writable = check_writable
        self._on_stored = on_stored
        self._is_writable = self._is_outdated = False
        with self._failing("read"):
            if self.is_stored:
                self._inode = path.stat().st_ino
                self._open_to_read(whole)
            else:
                self.connection = in_memory(schema, path).connection

    def fill(self, source: Session, head: str | None = None) -> None:
        assert isinstance(source, SqliteSession)
        self._check_writable()
        path, draft = self.path, self.path.with_suffix(".draft")
        with self._failing("write"):
            try:
                remove(draft)
                draft.touch(0o644 if self.schema is GAME else 0o600)
                with closing(connect(draft)) as target:
                    source.connection.backup(target)
                    if head:
                        target.execute("UPDATE head SET facts = ?", [head])
                remove(path)  # a log left by a deletion that was cut short
                draft.rename(path)
                sync_folder(path.parent)
                self._inode = path.stat().st_ino
            finally:
                with suppress(OSError):
                    remove(draft)
            self.connection.close()
            self.is_stored = True
            self._open_to_read(whole=False)

    def upgrade(self) -> None:
        """If that fails, the next write tries again."""
        if self._is_outdated:
            self.begin()
            self.commit()

    def _open_to_read(self, whole: bool) -> None:
        """It leaves the file exactly as it is, and works on a read-only disk."""
        if self.schema is GAME:
            self.connection = connect(self.path, "mode=ro" if self._log.exists() else "immutable=1")
        else:  # a write that was cut short has to be taken back
            self.connection = connect(self.path)
        try:
            self._check_format(thorough=whole and self.schema is GAME)
            if whole and self.version() < self.schema.version:
                with closing(self.connection):
                    self.connection = in_memory(self.schema, self.path, self).connection
                self._is_outdated = True
        except BaseException:
            self.connection.close()
            raise
        self._on_stored(self.path)

    def _check_format(self, thorough: bool) -> None:
        if not (version := self.version()):
            raise self.damaged("it is empty, or is not a lifed store")
        if self.schema is GAME and self.read("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise self.damaged("it is not a lifed store")
        if version > self.schema.version:
            raise too_new(self.path, version, self.schema)
        if thorough and (verdict := self.read("PRAGMA quick_check(1)")[0][0]) != "ok":
            raise self.damaged(verdict.splitlines()[-1])

    def _prepare_to_write(self) -> None:
        self._check_writable()
        if not self.is_stored:
            self.fill(self)
        self._check_in_place()
        if self._is_writable:
            return
        writable = SqliteSession(connect(self.path), self.schema, self.path)
        try:
            settings = _GAME_SETTINGS if self.schema is GAME else _OTHER_SETTINGS
            writable.connection.executescript(settings)
            migrate(writable)
            writable.begin()  # fails if SQLite fell back to reading only
            writable.rollback()
        except BaseException:
            writable.close()
            raise
        self.connection.close()
        self.connection, self._is_writable, self._is_outdated = writable.connection, True, False

    def _check_in_place(self) -> None:
        """The system would let us go on writing to a file that no restart could find."""
        needs_log = self._is_writable and self.schema is GAME
        with suppress(FileNotFoundError):
            if self.path.stat().st_ino == self._inode:
                if needs_log:
                    self._log.stat()
                return
        raise LifeError(
            "storage",
            f"{self.path.name} or its log was deleted or replaced while lifed was running, so no "
            "change would last. A fork keeps the game as it is now",
        )


def remove(path: Path) -> None:
    for suffix in FILE_SUFFIXES:
        file = Path(f"{path}{suffix}")
        if file.exists():
            file.unlink()


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
