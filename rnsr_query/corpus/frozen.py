"""The triggers that make a corpus's tables refuse changes."""

import sqlite3
from collections.abc import Iterable, Iterator

from rnsr_query.corpus.names import quoted
from rnsr_query.corpus.schema import DATA_TABLES, TEXT_TABLES
from rnsr_query.corpus.typed import columns_of, declared_columns


def triggers(db: sqlite3.Connection, typed: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Each one's name, table and SQL. Annotation columns, which come later, are not frozen."""
    tables = {name: list(table.columns) for name, table in (TEXT_TABLES | DATA_TABLES).items()}
    tables |= {name: list(declared_columns(name, columns_of(db, name))) for name in typed}
    for table, columns in tables.items():
        for event in ("INSERT", "DELETE", f"UPDATE OF rowid, {', '.join(map(quoted, columns))}"):
            name = f"frozen_{event[:6].lower()}_{table}"
            action = "BEGIN SELECT RAISE(ABORT, 'the corpus is frozen'); END"
            yield (
                name,
                table,
                f"CREATE TRIGGER {quoted(name)} BEFORE {event} ON {quoted(table)} {action}",
            )
