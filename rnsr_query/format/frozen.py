"""The triggers that make a corpus's tables refuse changes."""

import sqlite3
from collections.abc import Iterable, Iterator

from rnsr_query.format.names import quoted
from rnsr_query.format.schema import DATA_TABLES, TEXT_TABLES
from rnsr_query.format.typed import columns_of, declared_columns


def triggers(tables: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each one's name, table and SQL. They are short, since every opening parses them all."""
    for table in tables:
        for event in ("insert", "update", "delete"):
            yield f"frozen_{event}_{table}", table, _trigger(table, event)


def sparing_annotations(db: sqlite3.Connection, table: str) -> str:
    """In place of a table's update trigger, one that guards only its source columns."""
    fixed = (TEXT_TABLES | DATA_TABLES).get(table)
    columns = fixed.columns if fixed else declared_columns(table, columns_of(db, table))
    return _trigger(table, "update", f" OF rowid, {', '.join(map(quoted, columns))}")


def _trigger(table: str, event: str, columns: str = "") -> str:
    action = "BEGIN SELECT RAISE(ABORT, 'the corpus is frozen'); END"
    return f"CREATE TRIGGER frozen_{event}_{table} BEFORE {event}{columns} ON {table} {action}"
