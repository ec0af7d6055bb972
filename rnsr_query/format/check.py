"""Is a corpus as it was published?"""

import sqlite3
from collections.abc import Callable, Iterator

from rnsr_query.format.digest import corpus_digest, relation_digests, table_digest
from rnsr_query.format.frozen import sparing_annotations, triggers
from rnsr_query.format.lookups import PageCache, read_manifest
from rnsr_query.format.migrations import stored_relations
from rnsr_query.format.names import quoted
from rnsr_query.format.typed import columns_of, create_typed, declared_columns

# These put a cell's text on the page as it is. The others keep markup, or a reviewer's figures.
_VERBATIM = "'pdfium', 'calamine', 'csv', 'anydoc', 'email'"


def check_corpus(db: sqlite3.Connection) -> dict[str, list[str]]:
    """The problems that each check found."""
    checks: dict[str, Callable[[sqlite3.Connection], Iterator[str]]] = {
        "integrity": _integrity,
        "digest": _digest,
        "triggers": _triggers,
        "offsets": _offsets,
        "typed tables": _typed_tables,
    }
    found = {}
    for name, check in checks.items():
        try:
            found[name] = list(check(db))
        except (sqlite3.DatabaseError, KeyError, TypeError, ValueError) as error:
            found[name] = [f"it could not be checked: {error}"]
    return found


def _integrity(db: sqlite3.Connection) -> Iterator[str]:
    yield from (line for (line,) in db.execute("PRAGMA main.integrity_check") if line != "ok")


def _digest(db: sqlite3.Connection) -> Iterator[str]:
    manifest, digests = read_manifest(db), relation_digests(db, stored_relations(db))
    yield from (
        f"{name} has changed" for name in digests if digests[name] != manifest["digests"][name]
    )
    if corpus_digest(manifest["digests"]) != manifest["digest"]:
        yield "the manifest has changed"
    for table_id, name, digest in db.execute(
        "SELECT table_id, table_name, digest FROM source_tables"
    ):
        if table_digest(db, table_id) != digest:
            yield f"the cells or checks of {name} have changed"


def _stored(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB '[tf]_*'"
    return [name for (name,) in db.execute(query).fetchall() if columns_of(db, name)]


def _triggers(db: sqlite3.Connection) -> Iterator[str]:
    present = dict(db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'"))
    for name, table, sql in triggers([*stored_relations(db), *_stored(db)]):
        if present.get(name) != sql and not (
            "_update_" in name and present.get(name) == sparing_annotations(db, table)
        ):
            yield f"{table} is not frozen: {name} is missing or altered"


def _offsets(db: sqlite3.Connection) -> Iterator[str]:
    pages = PageCache(db)
    texts = {
        "chunk_ranges": "NULL FROM chunk_ranges",
        "fields": "text FROM fields",
        "trade_lines": "NULL FROM trade_lines",
        "trade_places": "NULL FROM trade_places",
        "cells": (
            f"iif(extractor IN ({_VERBATIM}), text, NULL) FROM source_tables"
            " JOIN table_cells USING (table_id)"
        ),
    }
    for name, text_from in texts.items():
        for doc_id, page, start, end, text in db.execute(
            f"SELECT doc_id, page, char_start, char_end, {text_from}"
        ):
            whole = pages.text(doc_id, page)
            if not 0 <= start <= end <= len(whole) or text not in (None, whole[start:end]):
                yield f"{name}: characters {start}-{end} of {doc_id}, page {page}, are not its text"


def _typed_tables(db: sqlite3.Connection) -> Iterator[str]:
    for name in _stored(db):
        columns = ", ".join(map(quoted, declared_columns(name, columns_of(db, name))))
        create_typed(db, name, temporary=True)
        stored, derived = (
            db.execute(f"SELECT {columns} FROM {place}.{quoted(name)} ORDER BY rowid").fetchall()
            for place in ("main", "temp")
        )
        db.execute(f"DROP TABLE temp.{quoted(name)}")
        if stored != derived:
            yield f"{name} differs from its cells"
