"""Put the typed tables into the file, and make every table refuse changes."""

import sqlite3

from rnsr_query.corpus.names import quoted
from rnsr_query.corpus.schema import DATA_TABLES, FORMAT_VERSION, TEXT_TABLES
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
    triggers = [
        (trigger := f"frozen_{verb.lower()}_{table}", table, _trigger(trigger, verb, table))
        for table in (*TEXT_TABLES, *DATA_TABLES, *names)
        for verb in ("INSERT", "UPDATE", "DELETE")
    ]
    # CREATE TRIGGER scans the whole schema each time, which for thousands of tables takes longer
    # than the rest of publishing. A trigger is no more than its row in the schema table.
    db.execute("PRAGMA writable_schema = ON")
    db.executemany("INSERT INTO sqlite_schema VALUES ('trigger', ?, ?, 0, ?)", triggers)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    db.commit()


def _trigger(name: str, verb: str, table: str) -> str:
    return (
        f"CREATE TRIGGER {quoted(name)} BEFORE {verb} ON {quoted(table)}"
        " BEGIN SELECT RAISE(ABORT, 'the corpus is frozen'); END"
    )
