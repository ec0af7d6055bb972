"""Plain look-ups in an open corpus: its manifest, pages and tables."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from rnsr_query.errors import CorpusError
from rnsr_query.format.typed import columns_of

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
        "cells": "SELECT row, col, row_span, col_span, kind, text, value, covered, page,"
        " corrected FROM cells",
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
    """What must be said beside a figure from any of these tables."""
    query = """
        SELECT DISTINCT table_name || ' ' || note FROM table_notes
        WHERE table_name IN (SELECT value FROM json_each(?)) ORDER BY rowid"""
    return [note for (note,) in db.execute(query, (json.dumps(list(tables)),))]
