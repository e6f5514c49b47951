"""Opening, checking and copying a game's file."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from lifed.base.errors import LifeError
from lifed.store.migrations import APPLICATION_ID, FORMAT_VERSION, migrate, version_of


def _connect(uri: str) -> sqlite3.Connection:
    """A game's turns run on any thread, but one at a time."""
    return sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False, timeout=1)


def _uri(path: Path) -> str:
    """`Path.as_uri` would make a network folder's server the URI's host, which SQLite refuses."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}"


def in_memory(source: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """A database of the present version, which is empty or else holds what `source` does."""
    database = _connect("file::memory:")
    if source:
        source.backup(database)
    migrate(database)
    return database


def open_to_read(path: Path, thorough: bool) -> sqlite3.Connection:
    """Leaves the file exactly as it is, and works on a read-only disk."""
    has_log = Path(f"{path}-wal").exists()
    database = _connect(f"{_uri(path)}?{'mode=ro' if has_log else 'immutable=1'}")
    try:
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise damaged(path, "it is not a lifed store")
        version = version_of(database)
        if version < 1:
            raise damaged(path, "it has no format version")
        if version > FORMAT_VERSION:
            raise LifeError(
                "storage",
                f"{path} has format version {version}, newer than this lifed's {FORMAT_VERSION}. "
                "It was left as it is: upgrade lifed, or use another --data-dir",
            )
        if thorough:
            [verdict] = database.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise damaged(path, verdict.splitlines()[-1])
    except BaseException:
        database.close()
        raise
    return database


def open_to_write(path: Path) -> sqlite3.Connection:
    """Migrates the file, if it is of an earlier version."""
    database = _connect(f"{_uri(path)}?mode=rw")
    try:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA journal_size_limit = 4194304;"
        )
        migrate(database)
    except BaseException:
        database.close()
        raise
    return database


def copy(source: sqlite3.Connection, path: Path, head: str | None = None) -> None:
    """The new file appears whole or not at all, with another `head` if one is given."""
    draft = path.with_suffix(".draft")
    try:
        remove(draft)
        with closing(_connect(_uri(draft))) as target:
            source.backup(target)
            if head:
                target.execute("UPDATE head SET facts = ?", [head])
        remove(path)  # a log left by a deletion that was cut short
        draft.rename(path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            remove(draft)


def remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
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


def damaged(path: Path, cause: object) -> LifeError:
    return LifeError(
        "storage",
        f"{path} is damaged ({cause}). It was left as it is: put back a copy, "
        "or move it away to start that game afresh",
    )
