"""Plain look-ups in an open corpus: its manifest, pages and tables."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from rnsr_query.errors import CorpusError
from rnsr_query.format.typed import columns_of

NAMED_IN_A_NOTE = 5
TABLES_WITH_NOTES_SHOWN = 3  # each note is a sentence or two
_TABLES = """
    SELECT table_name, doc_id, path, page_start, page_end, t.title, item_rows, trust, trust_reason,
           extractor, family, near_duplicate_of
    FROM source_tables t JOIN documents USING (doc_id)"""


def records(db: sqlite3.Connection, query: str, *params: Any) -> list[dict[str, Any]]:
    rows = db.execute(query, params)
    names = [column[0] for column in rows.description]
    return [dict(zip(names, row, strict=True)) for row in rows]


def read_manifest(db: sqlite3.Connection) -> dict[str, Any]:
    return {key: json.loads(value) for key, value in db.execute("SELECT * FROM manifest")}


def manifest_entry(db: sqlite3.Connection, key: str) -> Any:
    """None if the corpus is of a format that lacks it."""
    found = db.execute("SELECT value FROM manifest WHERE key = ?", (key,)).fetchone()
    return json.loads(found[0]) if found else None


def digests_of_these_files(manifest: dict[str, Any]) -> list[str]:
    """The corpus's digest, and those of its earlier versions that had exactly the same files."""
    return [manifest["digest"], *manifest.get("earlier_digests", ())]


def find_document(db: sqlite3.Connection, name: str) -> tuple[str, str]:
    """The id and path that hold the content of a document, given its id, path or name."""
    query = """
        SELECT o.doc_id, o.path FROM documents d
        JOIN documents o ON o.doc_id = coalesce(d.duplicate_of, d.doc_id) WHERE d.{} = ?"""
    for column in ("doc_id", "path"):
        if found := db.execute(query.format(column), (name,)).fetchone():
            return found[0], found[1]
    named = "SELECT doc_id FROM documents WHERE substr(path, -length(?1)) = ?1 LIMIT 2"
    if len(found := db.execute(named, (f"/{name}",)).fetchall()) == 1:
        return find_document(db, found[0][0])
    raise CorpusError(f"there is no document {name!r}; see: SELECT doc_id, path FROM documents")


def page_texts(db: sqlite3.Connection, doc_id: str) -> list[str]:
    query = "SELECT text FROM pages WHERE doc_id = ? ORDER BY page"
    return [text for (text,) in db.execute(query, (doc_id,))]


def page_text(db: sqlite3.Connection, doc: str, number: int) -> str:
    query = "SELECT text FROM pages WHERE doc_id = ? AND page = ?"
    if not (found := db.execute(query, (find_document(db, doc)[0], number)).fetchone()):
        raise CorpusError(f"{doc} has no page {number}")
    return str(found[0])


class PageCache:
    """Slices many ranges from one page. SQLite's substr would read the page again for each."""

    def __init__(self, db: sqlite3.Connection) -> None:
        query = "SELECT text FROM pages WHERE doc_id = ? AND page = ?"
        self.text: Callable[[str, int], str] = lru_cache(16)(
            lambda *place: db.execute(query, place).fetchone()[0]
        )


def is_transcribed(db: sqlite3.Connection, doc_id: str, page: int) -> bool:
    query = "SELECT transcribed FROM pages WHERE doc_id = ? AND page = ?"
    return bool(db.execute(query, (doc_id, page)).fetchone()[0])


def list_tables(db: sqlite3.Connection, doc: str | None, trust: str | None) -> list[dict[str, Any]]:
    doc_id = doc and find_document(db, doc)[0]
    where = "WHERE (?1 IS NULL OR doc_id = ?1) AND (?2 IS NULL OR trust = ?2) ORDER BY t.rowid"
    return records(db, f"{_TABLES} {where}", doc_id, trust)


def describe_table(db: sqlite3.Connection, name: str) -> dict[str, Any]:
    """One table with its columns, its cells as printed, its checks and any second attempts."""
    found = records(db, f"{_TABLES} WHERE table_name = ?", name)
    if not found:
        raise CorpusError(f"there is no table {name}; list them with: rnsr tables CORPUS")
    parts = {
        "cells": "SELECT row, col, row_span, col_span, kind, text, value, scale, covered,"
        " page, corrected FROM cells",
        "checks": "SELECT kind, passed, row, col, printed, computed, tolerance, detail FROM checks",
        "attempts": "SELECT extractor, outcome, detail FROM attempts",
        "notes": "SELECT col, kind, note FROM table_notes",
        "corrections": "SELECT row, col, was, now FROM corrections",
    }
    details = {
        key: records(db, f"{query} WHERE table_name = ?", name) for key, query in parts.items()
    }
    return found[0] | {"columns": [c._asdict() for c in columns_of(db, name)]} | details


def lineage(db: sqlite3.Connection, subject: str) -> dict[str, Any]:
    """What a table, or a document given by id or path, was made from and how."""
    tables = records(db, f"{_TABLES} WHERE table_name = ?", subject)
    doc_id = tables[0]["doc_id"] if tables else find_document(db, subject)[0]
    (about,) = records(
        db, "SELECT doc_id, path, sha256, status, error FROM documents WHERE doc_id = ?", doc_id
    )
    pages = db.execute(
        "SELECT extractor, count(*) FROM pages WHERE doc_id = ? GROUP BY 1", (doc_id,)
    )
    tried = "SELECT extractor, outcome, detail FROM attempts WHERE table_name = ?"
    manifest = read_manifest(db)
    return about | {
        "steps": manifest["steps"],
        "settings": manifest["settings"],
        "pages": dict(pages),
        "tables": [
            table | {"attempts": records(db, tried, table["table_name"])}
            for table in tables or list_tables(db, doc_id, None)
        ],
    }


def table_notes(db: sqlite3.Connection, tables: Iterable[str]) -> list[str]:
    """What must be said beside any figure from these tables. Other notes are only for sums."""
    query = """
        SELECT table_name, note FROM table_notes WHERE (col IS NULL OR kind = 'review')
        AND table_name IN (SELECT value FROM json_each(?)) ORDER BY rowid"""
    names = list(tables)
    return first_notes(db.execute(query, (json.dumps(names),))) if names else []


def first_notes(found: Iterable[tuple[str, str]]) -> list[str]:
    """The notes of the first few tables, each after its table's name, and a count of the rest."""
    notes = list(dict.fromkeys(found))
    tables = list(dict.fromkeys(table for table, _ in notes))
    first, rest = tables[:TABLES_WITH_NOTES_SHOWN], tables[TABLES_WITH_NOTES_SHOWN:]
    shown = [f"{table} {note}" for table, note in notes if table in first]
    if rest:
        shown.append(
            f"{len(rest):,} more table(s), such as {rest[0]}, have notes too;"
            " see SELECT * FROM table_notes"
        )
    return shown


def _name_column(relation: str) -> str:
    """Where `table_columns` has the names by which a relation knows its tables' columns."""
    return "family_column" if relation.startswith("f_") else "name"


def has_hidden_cells(db: sqlite3.Connection, relation: str = "", column: str = "") -> bool:
    """In a column of a typed table or family, or else anywhere."""
    if not relation.startswith("t_"):  # an index answers this at once, for any number of tables
        is_anywhere = db.execute("SELECT 1 FROM table_cells WHERE hidden").fetchone() is not None
        if not (is_anywhere and relation):
            return is_anywhere
    query = f"""
        SELECT 1 FROM source_tables t CROSS JOIN table_columns k USING (table_name)
        CROSS JOIN table_cells c ON (c.table_id, c.col) = (t.table_id, k.col)
        WHERE t.{"family" if relation.startswith("f_") else "table_name"} = ?
        AND k.{_name_column(relation)} = ? AND hidden"""
    return db.execute(query, (relation, column)).fetchone() is not None


def _cells_of(relation: str, column: str | int) -> str:
    key = "col" if isinstance(column, int) else _name_column(relation)
    return f"""
        FROM source_tables t CROSS JOIN table_columns k USING (table_name)
        CROSS JOIN table_cells c ON (c.table_id, c.col) = (t.table_id, k.col)
        WHERE table_name = ? AND k.{key} = ?"""


def hidden_rows(
    db: sqlite3.Connection, table: str | None, relation: str, column: str | int
) -> frozenset[int]:
    """Of a table's column, which is given by its place, or by its name in `relation`."""
    query = f"SELECT row {_cells_of(relation, column)} AND hidden"
    return frozenset(row for (row,) in db.execute(query, (table, column)))


def is_repeated_cell(
    db: sqlite3.Connection, table: str | None, relation: str, column: str | int, row: int | None
) -> bool:
    query = f"SELECT 1 {_cells_of(relation, column)} AND row = ? AND kind = 'repeated'"
    return db.execute(query, (table, column, row)).fetchone() is not None
