"""Pass annotations, grids and embeddings from one version of a corpus to the next.

What the new version has no content for is set aside, and comes back when that content does.
"""

import sqlite3
from collections import defaultdict
from typing import Any, NamedTuple

from rnsr_query.format.annotations import Outcome, Verdict, column_names, fill_columns
from rnsr_query.format.grid_carry_over import carry_grids
from rnsr_query.format.set_aside import SetAside
from rnsr_query.format.subjects import subjects
from rnsr_query.format.typed import columns_of, create_typed

# The rows of a relation. For the document and each hash that one is known by: its `content_hash`.
Held = dict[tuple[str, str], str]


class Judgment(NamedTuple):
    """A row of `annotation_log`, and the file that it was made on."""

    relation: str
    column_name: str
    doc_id: str
    content_hash: str
    prompt_hash: str
    model: str
    value: Any
    error: str | None
    created: str
    sha256: str | None


class Carried(NamedTuple):
    """The rows of what was set aside that are now in the new version."""

    judgments: list[int]
    embeddings: list[int]
    grid_log: list[int]


def has_work(db: sqlite3.Connection) -> bool:
    return bool(
        column_names(db, "grid_log")
        or db.execute(
            "SELECT 1 FROM embeddings UNION ALL SELECT 1 FROM annotation_columns"
        ).fetchone()
    )


def carry_over(old: sqlite3.Connection, new: sqlite3.Connection, aside: SetAside) -> Carried:
    """Once the new version is safely in place, pass the result to `SetAside.forget`."""
    judgments = _carry_judgments(old, new, aside)
    return Carried(judgments, _carry_embeddings(old, new, aside), carry_grids(old, new, aside))


def _carry_embeddings(
    old: sqlite3.Connection, new: sqlite3.Connection, aside: SetAside
) -> list[int]:
    waiting = aside.read("SELECT rowid, * FROM embeddings")
    if not (waiting or old.execute("SELECT 1 FROM embeddings").fetchone()):
        return []
    held = {chunk.hash for chunk in subjects(new, "chunks")}
    back = [row for row in waiting if row[2] in held]
    insert = "INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?)"
    new.executemany(
        insert, (row for row in old.execute("SELECT * FROM embeddings") if row[1] in held)
    )
    new.executemany(insert, (row[1:] for row in back))
    aside.keep(
        "embeddings", [r for r in old.execute("SELECT * FROM embeddings") if r[1] not in held]
    )
    return [row[0] for row in back]


def _carry_judgments(
    old: sqlite3.Connection, new: sqlite3.Connection, aside: SetAside
) -> list[int]:
    in_old = old.execute("SELECT * FROM annotation_columns").fetchall()
    columns = {row[:2]: row for row in (*aside.read("SELECT * FROM annotation_columns"), *in_old)}
    logged = "SELECT NULL, l.*, sha256 FROM annotation_log l LEFT JOIN documents USING (doc_id)"
    by_relation: dict[str, list[tuple[int | None, Judgment]]] = defaultdict(list)
    for rowid, *row in (*aside.read("SELECT rowid, * FROM annotation_log"), *old.execute(logged)):
        by_relation[row[0]].append((rowid, Judgment(*row)))
    if by_relation["documents"]:
        by_relation["documents"] = _untitled(by_relation["documents"], old)
    documents, current = _Documents(new), {row[:2] for row in in_old}
    back, left, targets = [], [], set()
    for relation in dict.fromkeys(relation for relation, _ in columns):
        entries = by_relation[relation]
        target, held = _target(new, relation, [judgment for _, judgment in entries], documents)
        printed = {column.name for column in columns_of(new, target)}
        names = {name for other, name in current if other == relation and held} - printed
        for rowid, judgment in entries:
            holders = [d for d in documents.of(judgment) if (d, judgment.content_hash) in held]
            if holders and judgment.column_name not in printed:
                # A document that was renamed may be any of the copies of its file.
                for doc_id in holders[:1] if judgment.doc_id in holders else holders:
                    content = held[doc_id, judgment.content_hash]
                    moved = judgment._replace(relation=target, doc_id=doc_id, content_hash=content)
                    new.execute(_LOG, moved[:-1])
                names.add(judgment.column_name)
                back += [rowid] if rowid else []
            elif not rowid and Verdict(judgment.value, judgment.error).outcome != Outcome.FAILED:
                left.append(judgment)
        for key, (_, name, *about) in columns.items():
            if key[0] == relation and name in names:
                how = "REPLACE" if key in current else "IGNORE"
                new.execute(
                    f"INSERT OR {how} INTO annotation_columns VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (target, name, *about),
                )
                targets.add(target)
    for target in targets:
        fill_columns(new, target)
    aside.keep("annotation_columns", [columns[key] for key in {judgment[:2] for judgment in left}])
    aside.keep("annotation_log", left)
    return back


def _untitled(
    entries: list[tuple[int | None, Judgment]], old: sqlite3.Connection
) -> list[tuple[int | None, Judgment]]:
    """Judgments of documents, under hashes that still hold when their files are renamed."""
    hashes = {
        (row.doc_id, content): untitled
        for row in subjects(old, "documents")
        for content, untitled in row.logged_hashes().items()
    }

    def untitled(judgment: Judgment) -> Judgment:
        content = hashes.get((judgment.doc_id, judgment.content_hash))
        return judgment._replace(content_hash=content or judgment.content_hash)

    return [(rowid, untitled(judgment)) for rowid, judgment in entries]


_LOG = """
    INSERT INTO annotation_log VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
    ON CONFLICT DO UPDATE SET (value, error, created) = (?7, ?8, ?9) WHERE error NOT NULL"""


class _Documents:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._by_hash: dict[str | None, list[str]] = defaultdict(list)
        query = "SELECT sha256, doc_id FROM documents WHERE pages ORDER BY duplicate_of NOT NULL"
        for sha256, doc_id in db.execute(query):
            self._by_hash[sha256].append(doc_id)

    def of(self, judgment: Judgment) -> list[str]:
        """Where its content may be now: in the same file under any name, or in the file edited."""
        same = self._by_hash.get(judgment.sha256, [])
        return [judgment.doc_id, *same] if judgment.doc_id in same else [*same, judgment.doc_id]


def _target(
    db: sqlite3.Connection, relation: str, judgments: list[Judgment], documents: _Documents
) -> tuple[str, Held]:
    """The relation that has the judged rows now, and all its rows."""

    def rows_of(name: str) -> Held:
        exists = column_names(db, name) or create_typed(db, name, temporary=True)
        return {
            (row.doc_id, known_by): content
            for row in (subjects(db, name) if exists else ())
            for content, untitled in row.logged_hashes().items()
            for known_by in (content, untitled)
        }

    if not relation.startswith("t_"):
        return relation, rows_of(relation)
    # A table's name changes with its file's, and its number when another is found before it.
    wanted = {judgment.content_hash for judgment in judgments}
    owners = dict.fromkeys(d for judgment in judgments[-1:] for d in documents.of(judgment))
    listed = "SELECT table_name FROM source_tables WHERE doc_id = ? ORDER BY rowid"
    names = [name for owner in owners for (name,) in db.execute(listed, (owner,))]
    best: tuple[int, str, Held] = 0, relation, {}
    for name in sorted(names, key=lambda name: name[-4:] != relation[-4:]):
        held = rows_of(name)
        found = len(wanted & {content for _, content in held})
        if found > best[0] or (not best[0] and name == relation):
            best = found, name, held
        if found == len(wanted):
            break
    return best[1:]
