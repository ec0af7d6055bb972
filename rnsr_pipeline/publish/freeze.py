"""Put the typed tables into the file, and make every table refuse changes."""

import sqlite3
from typing import Any

from rnsr_query.format.frozen import triggers
from rnsr_query.format.schema import DATA_TABLES, TEXT_TABLES
from rnsr_query.format.typed import create_typed

# SQLite reads its whole schema on opening, so the rest are derived on first use.
MOST_STORED_TABLES = 4_000


def store_typed(db: sqlite3.Connection) -> list[Any]:
    """Returns their rows of the schema table, which `freeze` puts back.

    Each CREATE scans the whole schema table, which for thousands of tables and triggers takes
    longer than the rest of publishing. So that table is kept short until the end.
    """
    wanted = """
        SELECT name FROM (
            SELECT family AS name, -tables AS rank FROM families
            UNION ALL SELECT table_name, rowid FROM source_tables
        ) ORDER BY rank, name LIMIT ?"""
    db.execute("PRAGMA writable_schema = ON")
    entries: list[Any] = []
    for count, (name,) in enumerate(db.execute(wanted, (MOST_STORED_TABLES,)).fetchall(), 1):
        create_typed(db, name, temporary=False)
        entries += db.execute("DELETE FROM sqlite_schema WHERE name = ? RETURNING *", (name,))
        if count % 200 == 0:  # SQLite's own list of them is slow to search too
            db.execute("PRAGMA writable_schema = RESET")
            db.execute("PRAGMA writable_schema = ON")
    return entries


def freeze(db: sqlite3.Connection, typed: list[Any]) -> None:
    """A trigger is no more than its row in the schema table."""
    tables = [*TEXT_TABLES, *DATA_TABLES, *(row[1] for row in typed)]
    guards = [("trigger", name, table, 0, sql) for name, table, sql in triggers(tables)]
    db.executemany("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)", typed + guards)
