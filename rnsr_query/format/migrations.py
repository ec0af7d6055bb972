"""Read a corpus of an earlier format as if it were of the current one.

A migration adds temporary tables and views, which hide the file's own of the same name. So the file
is never changed, may be read-only, and keeps its digest. The next ingest writes the current format.
"""

import sqlite3
from collections.abc import Callable

from rnsr_query.format.schema import DATA_TABLES, DATA_VIEWS, FORMAT_VERSION, TEXT_TABLES, Relation

# What an earlier format calls a relation. A view cannot stand in for a full-text index.
_EARLIER_NAMES = {1: {"page_labels": "signposts", "page_labels_fts": "signposts_fts"}}


def _empty(relation: str) -> str:
    return f"TABLE {relation} ({', '.join(DATA_TABLES[relation].columns)})"


def _from_1_to_2(db: sqlite3.Connection) -> None:
    for statement in (
        "VIEW page_labels AS SELECT * FROM main.signposts",
        "VIEW cells AS SELECT *, 0 AS corrected FROM main.cells",
        "TABLE table_notes (table_name TEXT, col INTEGER, kind TEXT, note TEXT)",
        "TABLE corrections (table_name TEXT, row INTEGER, col INTEGER, was TEXT, now TEXT)",
        "TABLE lapsed_reviews (doc_id TEXT, page INTEGER, cause TEXT)",
        "VIEW fields AS SELECT *, NULL AS bbox, NULL AS confidence FROM main.fields",
        *(_empty(name) for name in DATA_TABLES if name.startswith("trade_")),
        *(f"VIEW {name} AS {DATA_VIEWS[name]}" for name in ("invoices", "invoice_lines")),
        # Format 1 has the cause only in words.
        "VIEW table_columns AS SELECT *, iif(rule GLOB 'kept as text*', 'words', NULL)"
        " AS kept_as_text, NULL AS totalled, NULL AS scale_source FROM main.table_columns",
    ):
        db.execute(f"CREATE TEMP {statement}")


_MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: _from_1_to_2}


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA main.user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Once for each connection."""
    for version in range(format_of(db), FORMAT_VERSION):
        _MIGRATIONS[version](db)


def stored_name(db: sqlite3.Connection, relation: str) -> str:
    return _EARLIER_NAMES.get(format_of(db), {}).get(relation, relation)


def stored_relations(db: sqlite3.Connection) -> dict[str, Relation]:
    """The fixed relations as this file has them, without what a later format added."""
    found = {}
    for name, relation in (TEXT_TABLES | DATA_TABLES).items():
        name = stored_name(db, name)
        if present := [row[1] for row in db.execute(f"PRAGMA main.table_info({name})")]:
            columns = {c: relation.columns[c] for c in present if c in relation.columns}
            found[name] = relation._replace(columns=columns)
    return found
