"""What a corpus had for files that it does not hold at present, in case they come back.

A judgment can quote its document, and a name can be a file's. So they wait outside the corpus, in
`data_dir`, until `rnsr gc --all` drops them.
"""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from rnsr_query.format.files import private_folder
from rnsr_query.settings import Settings

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS annotation_columns (
        relation, name, type, prompt, labels, model, prompt_hash, PRIMARY KEY (relation, name)
    );
    CREATE TABLE IF NOT EXISTS annotation_log (
        relation, column_name, doc_id, content_hash, prompt_hash, model, value, error, created,
        sha256, PRIMARY KEY (relation, column_name, prompt_hash, doc_id, content_hash, sha256)
    );
    CREATE TABLE IF NOT EXISTS embeddings (
        model, text_hash, vector, PRIMARY KEY (model, text_hash)
    );
    CREATE TABLE IF NOT EXISTS grid_log (sha256, key, entry, created, PRIMARY KEY (sha256, key));
    CREATE TABLE IF NOT EXISTS document_ids (path PRIMARY KEY, doc_id);
    CREATE TABLE IF NOT EXISTS family_names (header PRIMARY KEY, family)"""


def set_aside_folder(settings: Settings) -> Path:
    return settings.data / "set-aside"


def corpus_id_of(manifest: dict[str, Any]) -> str:
    """All versions of a corpus share it, wherever the file is moved. Format 1 has none stored."""
    first = f"{manifest['built']} {manifest['digest']}".encode()
    return str(manifest.get("corpus_id") or hashlib.sha256(first).hexdigest()[:32])


class SetAside:
    """Its file is made only when there is something to keep."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, manifest: dict[str, Any], settings: Settings) -> "SetAside":
        name = hashlib.sha256(corpus_id_of(manifest).encode()).hexdigest()[:32]
        return cls(set_aside_folder(settings) / f"{name}.db")

    def _opened(self) -> closing[sqlite3.Connection]:
        private_folder(self.path.parent)
        if not self.path.exists():
            self.path.touch(0o600)
        db = sqlite3.connect(self.path, timeout=60)
        db.executescript(f"PRAGMA secure_delete = ON; {_SCHEMA}")
        return closing(db)

    def read(self, query: str) -> list[Any]:
        if not self.path.exists():
            return []
        with self._opened() as db:
            return db.execute(query).fetchall()

    def keep(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            with self._opened() as db, db:
                db.executemany(f"REPLACE INTO {table} VALUES ({'?,' * (len(rows[0]) - 1)}?)", rows)

    def forget(self, judgments: list[int], embeddings: list[int], grid_log: list[int]) -> None:
        """By their rowids."""
        by_table = {"annotation_log": judgments, "embeddings": embeddings, "grid_log": grid_log}
        if any(by_table.values()):
            with self._opened() as db, db:
                for table, rowids in by_table.items():
                    db.executemany(f"DELETE FROM {table} WHERE rowid = ?", zip(rowids))
                db.execute(
                    "DELETE FROM annotation_columns WHERE (relation, name) NOT IN"
                    " (SELECT relation, column_name FROM annotation_log)"
                )

    def paid_for(self) -> int:
        """How many judgments, embeddings and entries of grids it holds."""
        tables = "annotation_log", "embeddings", "grid_log"
        counts = " UNION ALL ".join(f"SELECT count(*) FROM {table}" for table in tables)
        return sum(count for (count,) in self.read(counts))

    def forget_names(self) -> None:
        with self._opened() as db, db:
            db.execute("DELETE FROM document_ids")
            db.execute("DELETE FROM family_names")
