"""Write rows into a corpus under construction."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from rnsr_query.format.schema import DATA_TABLES, Relation


class Writer:
    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path, cached_statements=256)
        # A draft that a crash cuts short is thrown away, so it needs no journal.
        self.db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        self.db.execute("PRAGMA cache_size = -65536")

    def create(self, tables: dict[str, Relation], views: dict[str, str]) -> None:
        import sqlite_utils  # slow to import, and not needed for a drive that has not changed

        schema = sqlite_utils.Database(self.db, execute_plugins=False)
        for name, relation in tables.items():
            key = relation.key[0] if len(relation.key) == 1 else relation.key or None
            create = schema.create_table_sql(name, dict(relation.columns), pk=key)
            self.db.execute(create.rstrip("; \n") + " WITHOUT ROWID" * relation.clustered)
            for columns in relation.indexes:
                schema.table(name).create_index(columns)
            for flag, columns in relation.flagged:
                self.db.execute(
                    f"CREATE INDEX idx_{name}_{flag} ON {name} ({', '.join(columns)}) WHERE {flag}"
                )
        for name, query in views.items():
            schema.create_view(name, query)

    def insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self.db.executemany(f"INSERT INTO {table} VALUES ({'?,' * (len(rows[0]) - 1)}?)", rows)

    def insert_blocks(self, table: str, table_id: int, blocks: Iterable[list[Any]]) -> None:
        """Each block is the values of several rows, without their table_id."""
        for values in blocks:
            values.append(table_id)
            self.db.execute(_insert_many(table, len(values)), values)

    def note(self, **entries: Any) -> None:
        """Set entries of the manifest. They are no part of the digest."""
        rows = [(key, json.dumps(value, ensure_ascii=False)) for key, value in entries.items()]
        self.db.executemany("INSERT OR REPLACE INTO manifest VALUES (?, ?)", rows)

    def close(self) -> None:
        self.db.close()


@cache
def _insert_many(table: str, parameters: int) -> str:
    width = len(DATA_TABLES[table].columns) - 1
    rows = (
        ",".join(f"?{n}" for n in (parameters, *range(first, first + width)))
        for first in range(1, parameters, width)
    )
    return f"INSERT OR FAIL INTO {table} VALUES ({'),('.join(rows)})"
