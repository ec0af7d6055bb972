"""The working layer: the only part of a corpus that changes. It passes to each new version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rnsr_query.corpus.annotations import column_names, fill_columns, subjects
from rnsr_query.corpus.connect import LOCK_SECONDS
from rnsr_query.corpus.typed import columns_of, create_typed


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection | None]:
    """A transaction on whichever version is at `path`. None if that cannot be written.

    The publisher holds one too while it swaps a version in, so nothing is written to an old one.
    """
    while path.exists() and (before := path.stat()).st_mode & 0o200:
        uri = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(uri, LOCK_SECONDS, isolation_level=None, uri=True)) as db:
            try:
                db.execute("BEGIN IMMEDIATE")
                # Only a write shows whether the folder has room for a journal.
                db.execute(
                    f"PRAGMA user_version = {db.execute('PRAGMA user_version').fetchone()[0]}"
                )
                is_open = True
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname == "SQLITE_BUSY":
                    raise
                is_open = False
            if path.stat().st_ino != before.st_ino:
                continue
            if not is_open:
                break
            db.rollback()
            db.execute("BEGIN IMMEDIATE")
            if path.stat().st_ino == before.st_ino:
                with db:
                    yield db
                return
    yield None


def has_work(db: sqlite3.Connection) -> bool:
    return bool(
        db.execute("SELECT 1 FROM embeddings UNION ALL SELECT 1 FROM annotation_columns").fetchone()
    )


def carry_over(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """Copy the annotations and embeddings of content that the new version still has."""
    if old.execute("SELECT 1 FROM embeddings").fetchone():
        held = {chunk.hash for chunk in subjects(new, "chunks")}
        vectors = (row for row in old.execute("SELECT * FROM embeddings") if row[1] in held)
        new.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)", vectors)
    relations = [
        name for (name,) in old.execute("SELECT DISTINCT relation FROM annotation_columns")
    ]
    renamed = _renamed(old, new) if relations else {}
    for relation in relations:
        doc_id, _, number = relation[2:].rpartition("_")
        target = f"t_{renamed.get(doc_id, doc_id)}_{number}" if relation[:2] == "t_" else relation
        if not column_names(new, target) and not create_typed(new, target, temporary=True):
            continue
        held_rows = {(row.doc_id, row.hash) for row in subjects(new, target)}
        printed = {column.name for column in columns_of(new, target)}
        for _, name, *about in old.execute(
            "SELECT * FROM annotation_columns WHERE relation = ?", (relation,)
        ):
            if name in printed:
                continue
            new.execute(
                "INSERT OR REPLACE INTO annotation_columns VALUES (?, ?, ?, ?, ?, ?, ?)",
                (target, name, *about),
            )
            logged = "SELECT * FROM annotation_log WHERE relation = ? AND column_name = ?"
            new.executemany(
                "INSERT OR REPLACE INTO annotation_log VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (target, name, renamed.get(doc, doc), hash, *rest)
                    for _, _, doc, hash, *rest in old.execute(logged, (relation, name))
                    if (renamed.get(doc, doc), hash) in held_rows
                ),
            )
        fill_columns(new, target)


def _renamed(old: sqlite3.Connection, new: sqlite3.Connection) -> dict[str, str]:
    """The new id of each document whose content has moved to one."""
    query = "SELECT doc_id, sha256 FROM documents WHERE pages ORDER BY duplicate_of IS NULL"
    hashes = dict(new.execute(query))
    holders = {sha256: doc_id for doc_id, sha256 in hashes.items()}
    return {
        doc_id: holders[sha256]
        for doc_id, sha256 in old.execute(query)
        if sha256 in holders and hashes.get(doc_id) != sha256
    }
