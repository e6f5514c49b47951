"""A game's journal, in SQLite.

A new game is kept in memory, and a stored one is only read, until something changes. So looking
at a game leaves no trace, and a disk that cannot be written to refuses only the change.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from lifed.base.errors import LifeError
from lifed.game.history.journal import Entry, Head, Mark, Moment
from lifed.store import database

_ENTRY = ", ".join(Entry._fields)
_PATCHES_AT_ONCE = 100


def _text(generation: int) -> str:
    return f"{len(str(generation)):02}{generation}"


def _key(moment: Moment) -> tuple[int, str]:
    return moment.entry, _text(moment.generation)


def _moment(entry: int, generation: str) -> Moment:
    return Moment(entry, int(generation[2:]))


def _entry(row: Sequence[Any]) -> Entry:
    return Entry._make([*row[:5], int(row[5][2:]), int(row[6][2:]), *row[7:]])


def _facts(head: Head) -> str:
    return msgspec.json.encode(head._asdict()).decode()


class SqliteJournal:
    def __init__(
        self, path: Path, thorough: bool = True, check_writable: Callable[[], None] = lambda: None
    ) -> None:
        self.path = path
        self._check_writable = check_writable
        self.is_stored = path.exists()
        self._is_born = self.is_stored
        self._is_writable = False
        self._damage: str | None = None
        with self._failing("read"):
            self._database = (
                database.open_to_read(path, thorough) if self.is_stored else database.in_memory()
            )

    def head(self) -> Head | None:
        if not self._is_born:
            return None
        facts = msgspec.json.decode(self._one("SELECT facts FROM head")[0])
        return msgspec.convert([facts[name] for name in Head._fields], Head)

    def set_head(self, head: Head) -> None:
        self._write("INSERT OR REPLACE INTO head VALUES (0, ?)", _facts(head))

    def entry(self, number: int) -> Entry:
        return _entry(self._one(f"SELECT {_ENTRY} FROM entries WHERE id = ?", number))

    def latest_entries(self, limit: int) -> list[Entry]:
        rows = self._read(f"SELECT {_ENTRY} FROM entries ORDER BY id DESC LIMIT ?", limit)
        return [_entry(row) for row in reversed(rows)]

    def entries_without_board(self) -> list[Entry]:
        rows = self._read(
            f"SELECT {_ENTRY} FROM entries WHERE patch IS NULL AND NOT EXISTS "
            "(SELECT 1 FROM snapshots WHERE (entry, snapshots.generation) = (id, start))"
        )
        return [_entry(row) for row in rows]

    def patches(self, after: int, through: int) -> Iterator[tuple[Moment, bytes]]:
        for first in range(after + 1, through + 1, _PATCHES_AT_ONCE):
            last = min(first + _PATCHES_AT_ONCE - 1, through)
            rows = self._read(
                "SELECT id, generation, patch FROM entries WHERE id BETWEEN ? AND ? "
                "AND patch IS NOT NULL ORDER BY id",
                first,
                last,
            )
            if len(rows) != last - first + 1:
                raise self.damaged("an edit or a snapshot is missing")
            for number, generation, patch in rows:
                yield _moment(number - 1, generation), patch

    def put_entry(self, entry: Entry, patch: bytes | None) -> None:
        row = [*entry[:5], _text(entry.generation), _text(entry.start), *entry[7:], patch]
        self._write(f"INSERT OR REPLACE INTO entries VALUES ({', '.join('?' * len(row))})", *row)

    def snapshot_before(self, moment: Moment) -> tuple[Moment, bytes]:
        entry, generation, board = self._one(
            "SELECT entry, generation, board FROM snapshots WHERE (entry, generation) <= (?, ?) "
            "ORDER BY entry DESC, generation DESC LIMIT 1",
            *_key(moment),
        )
        return _moment(entry, generation), board

    def marks(self) -> list[Mark]:
        rows = self._read("SELECT entry, generation, pinned, effort FROM snapshots ORDER BY 1, 2")
        return [Mark(_moment(*row[:2]), bool(row[2]), row[3]) for row in rows]

    def put_snapshot(self, mark: Mark, board: bytes) -> None:
        self._write(
            "INSERT INTO snapshots VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET pinned = pinned OR excluded.pinned",
            *_key(mark.moment),
            mark.pinned,
            mark.effort,
            board,
        )

    def merge_snapshot(self, dropped: Mark, following: Mark) -> None:
        where = "WHERE (entry, generation) = (?, ?)"
        self._write(f"DELETE FROM snapshots {where}", *_key(dropped.moment))
        self._write(
            f"UPDATE snapshots SET effort = effort + ? {where}",
            dropped.effort,
            *_key(following.moment),
        )

    def forget_before(self, moment: Moment) -> None:
        self._write("DELETE FROM snapshots WHERE (entry, generation) < (?, ?)", *_key(moment))
        self._write("DELETE FROM entries WHERE id < ?", moment.entry)

    def forget_snapshots_after(self, moment: Moment) -> None:
        self._write("DELETE FROM snapshots WHERE (entry, generation) > (?, ?)", *_key(moment))

    def size(self) -> int:
        pages, free, size = (
            self._one(f"PRAGMA {name}")[0] for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    def damaged(self, cause: object) -> LifeError:
        self._damage = str(cause)
        return database.damaged(self.path, cause)

    def commit(self) -> None:
        with self._failing("write"):
            self._database.commit()
        self._is_born = True

    def rollback(self) -> None:
        with suppress(sqlite3.Error):
            self._database.rollback()

    def copy_to(self, path: Path, head: Head) -> None:
        with self._failing("write"):
            database.copy(self._database, path, _facts(head))

    def close(self) -> None:
        self._database.close()

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._failing("read"):
            return self._database.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> Any:
        if not (rows := self._read(query, *values)):
            raise self.damaged("a record is missing")
        return rows[0]

    def _write(self, statement: str, *values: object) -> None:
        if self._damage:
            raise self.damaged(self._damage)
        with self._failing("write"):
            if self._is_born and not self._is_writable:
                self._open_to_write()
            if not self._database.in_transaction:
                self._database.execute("BEGIN IMMEDIATE")
            self._database.execute(statement, values)

    def _open_to_write(self) -> None:
        self._check_writable()
        if not self.is_stored:
            database.copy(self._database, self.path)
            self.is_stored = True
        writable = database.open_to_write(self.path)
        try:
            writable.execute("BEGIN IMMEDIATE")  # fails if SQLite fell back to reading only
        except sqlite3.Error:
            writable.close()
            raise
        self._database.close()
        self._database, self._is_writable = writable, True

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LifeError("storage", f"cannot {verb} {self.path.name}: {cause}") from error
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from error
