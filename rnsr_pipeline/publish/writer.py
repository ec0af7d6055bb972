"""Write rows into a corpus under construction, keeping a digest of all of them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from rnsr_query.corpus.schema import Relation

BATCH = 5_000


class Writer:
    def __init__(self, path: Path) -> None:
        import sqlite_utils  # slow to import, and not needed for a drive that has not changed

        self.db = sqlite3.connect(path)
        # A draft that a crash cuts short is thrown away, so it needs no journal.
        self.db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        self._schema = sqlite_utils.Database(self.db, execute_plugins=False)
        self._digest = hashlib.sha256()

    def create(self, tables: dict[str, Relation], views: dict[str, str]) -> None:
        for name, relation in tables.items():
            key = relation.key[0] if len(relation.key) == 1 else relation.key or None
            table = self._schema.create_table(name, dict(relation.columns), pk=key)
            for columns in relation.indexes:
                table.create_index(columns)
        for name, query in views.items():
            self._schema.create_view(name, query)

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        rows = iter(rows)
        while batch := list(islice(rows, BATCH)):
            self._digest.update(msgspec.msgpack.encode((table, batch)))
            self.db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(batch[0]))})", batch
            )

    def note(self, **entries: Any) -> None:
        """Set entries of the manifest. They are no part of the digest."""
        rows = [(key, json.dumps(value, ensure_ascii=False)) for key, value in entries.items()]
        self.db.executemany("INSERT OR REPLACE INTO manifest VALUES (?, ?)", rows)

    def seal(self) -> None:
        """Add what was written to the content digest of the stages before, and commit."""
        earlier = self.db.execute("SELECT value FROM manifest WHERE key = 'digest'").fetchone()
        self._digest.update(earlier[0].encode() if earlier else b"")
        self.note(digest=self._digest.hexdigest())
        self.db.commit()

    def close(self) -> None:
        self.db.close()
