"""Columns of a model's judgments. `annotation_log` is the source of truth, and they follow it."""

import hashlib
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from rnsr_query.format.frozen import sparing_annotations
from rnsr_query.format.lookups import PageCache
from rnsr_query.format.names import quoted
from rnsr_query.format.schema import TEXT_VIEWS
from rnsr_query.format.typed import columns_of

LONGEST_CONTENT = 12_000  # characters of a row that are shown to the model


class Subject(NamedTuple):
    """A row to be judged. A judgment follows its content, into later versions of the corpus too."""

    key: int
    doc_id: str
    content: str
    # Of a document: the hash of its content without the title, which may be just its file's name.
    untitled_hash: str | None = None

    @property
    def hash(self) -> str:
        return text_hash(self.content)


def text_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def key_column(relation: str) -> str:
    return "chunk_id" if relation == "chunks" else "rowid"


def subjects(db: sqlite3.Connection, relation: str) -> Iterator[Subject]:
    if relation == "chunks":
        pages = PageCache(db)
        ranges = "SELECT chunk_id, doc_id, page, char_start, char_end FROM chunk_ranges"
        for key, doc_id, page, start, end in db.execute(ranges):
            yield Subject(key, doc_id, pages.text(doc_id, page)[start:end])
    elif relation == "documents":
        listed = (
            "SELECT rowid, doc_id, coalesce(duplicate_of, doc_id), title FROM documents WHERE pages"
        )
        for key, doc_id, holder, title in db.execute(listed):
            text = ""
            for (page,) in db.execute(
                "SELECT text FROM pages WHERE doc_id = ? ORDER BY page", (holder,)
            ):
                if len(text := f"{text}\n\n{page}") > LONGEST_CONTENT:
                    break
            content = f"Title: {title}{text}"[:LONGEST_CONTENT]
            yield Subject(key, doc_id, content, text_hash(text[:LONGEST_CONTENT]))
    else:
        columns = columns_of(db, relation)
        printed = ", ".join(quoted(c.name + "__raw" * (c.type != "text")) for c in columns)
        owner = "(SELECT doc_id FROM source_tables WHERE table_name = :name)"
        query = f"SELECT rowid, {'_doc_id' if relation[0] == 'f' else owner}, _section, {printed}"
        labels = ["Section", *(column.heading or column.name for column in columns)]
        for key, doc_id, *cells in db.execute(
            f"{query} FROM {quoted(relation)}", {"name": relation}
        ):
            lines = (f"{label}: {cell}" for label, cell in zip(labels, cells, strict=True) if cell)
            yield Subject(key, doc_id, "\n".join(lines)[:LONGEST_CONTENT])


def annotation_columns(db: sqlite3.Connection, relation: str) -> dict[str, str]:
    """Each one's SQL type, by name."""
    query = "SELECT name, type FROM annotation_columns WHERE relation = ? ORDER BY rowid"
    return dict(db.execute(query, (relation,)))


def fill_columns(db: sqlite3.Connection, relation: str) -> None:
    """Bring a relation's annotation columns in line with the log, if the relation is there."""
    wanted = annotation_columns(db, relation)
    table = "chunk_ranges" if relation == "chunks" else relation
    if not wanted or not (present := column_names(db, table)):
        return
    rows = [(row.key, row.doc_id, row.hash) for row in subjects(db, relation)]
    logged = """
        SELECT doc_id, content_hash, value FROM annotation_log l JOIN annotation_columns c
        ON (c.relation, c.name, c.prompt_hash) = (l.relation, l.column_name, l.prompt_hash)
        WHERE c.relation = ? AND c.name = ?"""
    if (
        db.execute(
            "SELECT 1 FROM sqlite_schema WHERE name = ?", (guard := f"frozen_update_{table}",)
        ).fetchone()
        and not wanted.keys() & present
    ):
        db.execute(f"DROP TRIGGER {guard}")
        db.execute(sparing_annotations(db, table))
    for name in wanted:
        if name not in present:  # untyped, so that a later prompt may give it another type
            db.execute(f"ALTER TABLE {quoted(table)} ADD COLUMN {quoted(name)}")
        values = {
            (doc_id, hash): value for doc_id, hash, value in db.execute(logged, (relation, name))
        }
        db.executemany(
            f"UPDATE {quoted(table)} SET {quoted(name)} = ?1 WHERE rowid = ?2"
            f" AND {quoted(name)} IS NOT ?1",
            ((values.get((doc_id, hash)), key) for key, doc_id, hash in rows),
        )
    if relation == "chunks" and not wanted.keys() <= set(present):
        added = "".join(f", c.{quoted(name)}" for name in wanted)
        db.execute("DROP VIEW chunks")
        db.execute(
            "CREATE VIEW chunks"
            f" AS {TEXT_VIEWS['chunks'].replace('c.section_id', 'c.section_id' + added)}"
        )


def column_names(db: sqlite3.Connection, relation: str) -> list[str]:
    return [row[1] for row in db.execute(f"PRAGMA table_info({quoted(relation)})")]


def source_columns(db: sqlite3.Connection, relation: str) -> set[str]:
    """Those that are not annotations."""
    annotated = "chunks" if relation == "chunk_ranges" else relation
    return set(column_names(db, relation)).difference(annotation_columns(db, annotated))
