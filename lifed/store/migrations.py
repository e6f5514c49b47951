"""The store's schema, as the steps that lead from an empty file to the present version.

A released step is never changed: a change to the schema is another step at the end. The `head`
table stays as it is, since listing the games reads it in a file of any version.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"life")

# Generations pass 64 bits, so they are text: two digits of length, then the number. That sorts.
_TO_VERSION_1 = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    "CREATE TABLE head (id INTEGER PRIMARY KEY CHECK (id = 0), facts TEXT NOT NULL)",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, kind TEXT NOT NULL, who TEXT NOT NULL, time REAL NOT NULL,
        summary TEXT NOT NULL, generation TEXT NOT NULL, start TEXT NOT NULL, origin INTEGER,
        base INTEGER NOT NULL, undo INTEGER, redo INTEGER, patch BLOB
    )""",
    """CREATE TABLE snapshots (
        entry INTEGER NOT NULL, generation TEXT NOT NULL, pinned INTEGER NOT NULL,
        effort REAL NOT NULL, board BLOB NOT NULL, PRIMARY KEY (entry, generation)
    )""",
)

# In version 1, only its summary told a step back from another rewind.
_TO_VERSION_2 = (
    "ALTER TABLE entries ADD COLUMN steps_back INTEGER NOT NULL DEFAULT 0",
    "UPDATE entries SET steps_back = 1 WHERE kind = 'rewind' AND summary LIKE 'stepped back %'",
)

# Entries from before version 3 are nobody's own, and have no detail.
_TO_VERSION_3 = (
    "ALTER TABLE entries ADD COLUMN author TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE entries ADD COLUMN identity TEXT",
    "ALTER TABLE entries ADD COLUMN detail TEXT",
    "ALTER TABLE entries ADD COLUMN task INTEGER",
    """CREATE TABLE tasks (
        id INTEGER PRIMARY KEY, source TEXT NOT NULL, assignment INTEGER NOT NULL,
        solved INTEGER NOT NULL
    )""",
)

# Version 4 has the same tables. Its snapshots and patches may hold states, rule files and shapes
# that an earlier release would take for damage, or misread.
_TO_VERSION_4 = ()

# In version 5 the head may hold a match, which an earlier release would drop.
_TO_VERSION_5 = ()

# In version 6 a board has credits. Its head may also hold a stride, and its patches may toggle or
# move cells, which an earlier release would misread.
_TO_VERSION_6 = (
    "ALTER TABLE entries ADD COLUMN credits INTEGER",
    "CREATE TABLE credits (id INTEGER PRIMARY KEY, facts TEXT NOT NULL)",
)

_STEPS = (_TO_VERSION_1, _TO_VERSION_2, _TO_VERSION_3, _TO_VERSION_4, _TO_VERSION_5, _TO_VERSION_6)
FORMAT_VERSION = len(_STEPS)


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection) -> None:
    """Bring a database up to `FORMAT_VERSION`.

    Each step is one transaction that includes its version number. So after a kill or a full disk
    the file is whole at one version or the next, and a later call carries on from there.
    """
    for version in range(version_of(database), FORMAT_VERSION):
        database.execute("BEGIN IMMEDIATE")
        with database:  # commits, or rolls back
            for statement in _STEPS[version]:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {version + 1}")
