"""Put the typed tables into the file, and make every table refuse changes."""

import sqlite3

from rnsr_query.corpus.frozen import triggers
from rnsr_query.corpus.typed import create_typed

# SQLite reads its whole schema on opening, so the rest are derived on first use.
MOST_STORED_TABLES = 4_000


def freeze(db: sqlite3.Connection) -> None:
    wanted = """
        SELECT name FROM (
            SELECT family AS name, -tables AS rank FROM families
            UNION ALL SELECT table_name, table_id FROM source_tables
        ) ORDER BY rank, name LIMIT ?"""
    names = [name for (name,) in db.execute(wanted, (MOST_STORED_TABLES,))]
    db.execute("BEGIN")
    for name in names:
        create_typed(db, name, temporary=False)
    rows = list(triggers(db, names))
    # CREATE TRIGGER scans the whole schema each time, which for thousands of tables takes longer
    # than the rest of publishing. A trigger is no more than its row in the schema table.
    db.execute("PRAGMA writable_schema = ON")
    db.executemany("INSERT INTO sqlite_schema VALUES ('trigger', ?, ?, 0, ?)", rows)
    db.commit()
