"""The content digest. It can be worked out again from the file alone."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from rnsr_query.format.schema import DATA_TABLES, PER_TABLE, Relation

Batch = Sequence[Sequence[Any]]
_BATCH = 2_000
_encode = msgspec.json.Encoder().encode_lines  # NaN and None are both null, as in SQLite


class Digest:
    """Of rows, however they are batched."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()

    def add(self, rows: Batch) -> None:
        self._hash.update(_encode(rows))

    @classmethod
    def of(cls, batches: Iterable[Batch]) -> str:
        digest = cls()
        for rows in batches:
            digest.add(rows)
        return digest.text

    @property
    def text(self) -> str:
        return self._hash.hexdigest()


def relation_digests(db: sqlite3.Connection, relations: dict[str, Relation]) -> dict[str, str]:
    """The rows of each table's own relations are covered by `source_tables.digest`."""
    return {
        name: Digest.of(
            _batches(db, f"SELECT {', '.join(relation.columns)} FROM main.{name} ORDER BY rowid")
        )
        for name, relation in relations.items()
        if name not in (*PER_TABLE, "manifest")
    }


def corpus_digest(relations: dict[str, str]) -> str:
    return Digest.of([sorted(relations.items())])


def table_digest(db: sqlite3.Connection, table_id: int) -> str:
    def query(name: str) -> str:
        relation = DATA_TABLES[name]
        columns, order = ", ".join(list(relation.columns)[1:]), ", ".join(relation.key) or "rowid"
        return f"SELECT {columns} FROM {name} WHERE table_id = {table_id} ORDER BY {order}"

    return Digest.of(rows for name in PER_TABLE for rows in _batches(db, query(name)))


def _batches(db: sqlite3.Connection, query: str) -> Iterator[Batch]:
    cursor = db.execute(query)
    while rows := cursor.fetchmany(_BATCH):
        yield rows
