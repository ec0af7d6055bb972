"""What must be said beside a sum: what it may miss, and what is doubted in the columns it adds."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable

from rnsr_query.format.describe import some
from rnsr_query.format.lookups import NAMED_IN_A_NOTE, first_notes, table_notes
from rnsr_query.sql.findings import Findings
from rnsr_query.sql.measures import MOST_PICKED_CELLS, Origin
from rnsr_query.sql.trade_notes import family_notes, trade_notes

# A column of prices or balances may be averaged or multiplied, though it is not to be added.
_AGAINST_ADDING = ("rate", "balance")
# Sound, video, fonts, programs and signatures. Any other file that was skipped could hold a figure.
_HOLDS_NO_FIGURES = re.compile(
    r"(?i)\.(?:mp[34]|wav|m4a|mov|avi|mkv|[ot]tf|woff2?|ico|css|exe|dll|p7s|vcf)$"
)


def sum_notes(db: sqlite3.Connection, found: Findings) -> list[str]:
    # A typed table that is untrusted is said to be so, whatever the statement does with it.
    gathered = {o.table for o in found.summed if o.table and o.table != o.column.relation}
    in_families = {o.table for o in found.summed if o.table and o.column.relation.startswith("f_")}
    named: dict[str, Collection[str]] = {
        "the sum leaves out cells that are not numbers: {}": found.unread_cells,
        "the sum adds figures with no stated unit to ones in {}": found.units_beside_none,
        "the sum mixes {}, which its multipliers must convert": found.units_converted,
        "it takes tables whose scale is unknown to have the same one: {}": (
            found.tables_of_unknown_scale
        ),
        "the sum includes rows of untrusted tables: {}": _where(
            db, gathered, "trust = 'untrusted'"
        ),
        "the sum includes likely second copies ({}); to leave them out, add"
        " WHERE _near_duplicate_of IS NULL": _where(db, in_families, "near_duplicate_of NOT NULL"),
        "the sum includes hidden rows, columns or sheets of {}; cells.hidden marks them": {
            origin.table for origin in found.summed if origin.table and origin.is_hidden
        },
        "the sum may miss figures in what was not read: {}; see SELECT * FROM gaps": (
            _unread_files(db) if found.reaches_any_document else _unread_beside(db, found.summed)
        ),
    }
    notes = [*trade_notes(db, set(found.summed)), *family_notes(db, in_families)]
    notes += [
        wording.format(some(names if isinstance(names, list) else sorted(names), NAMED_IN_A_NOTE))
        for wording, names in named.items()
        if names
    ]
    if found.adds_only_repeats:
        notes.append("the sum is of figures that only repeat those of earlier lines")
    notes += _column_notes(db, summed_down(db, found))
    return notes + table_notes(db, {origin.table for origin in found.used if origin.table})


def summed_down(db: sqlite3.Connection, found: Findings) -> set[Origin]:
    """The columns that were added down, and not just picked from."""
    items = (
        "SELECT count(*) FROM cells WHERE table_name = ? AND col = ? AND kind = 'item' AND value"
    )
    return {
        origin
        for origin, count in found.summed.items()
        if origin.col is None
        or count is None
        or count > MOST_PICKED_CELLS
        or (count > 1 and (count,) == db.execute(items, (origin.table, origin.col)).fetchone())
    }


def is_from(origin: Origin, col: int, name: str, family_column: str | None) -> bool:
    """Whether figures came from a given column of their table."""
    if origin.col is not None:
        return origin.col == col
    return origin.column.name == (family_column if origin.column.relation[:2] == "f_" else name)


def _column_notes(db: sqlite3.Connection, origins: Iterable[Origin]) -> list[str]:
    by_table = defaultdict(list)
    for origin in origins:
        by_table[origin.table].append(origin)
    query = """
        SELECT table_name, col, name, family_column, kind, note
        FROM table_notes n JOIN table_columns USING (table_name, col)
        WHERE table_name IN (SELECT value FROM json_each(?)) AND kind != 'review'
        ORDER BY n.rowid"""
    rows = db.execute(query, (json.dumps(list(by_table)),))
    return first_notes(
        (table, note)
        for table, *column, kind, note in rows
        for origin in by_table[table]
        if is_from(origin, *column) and (origin.is_added_as_printed or kind not in _AGAINST_ADDING)
    )


def _where(db: sqlite3.Connection, tables: set[str], condition: str) -> set[str]:
    query = "SELECT table_name FROM json_each(?) JOIN source_tables ON table_name = value WHERE "
    return {name for (name,) in db.execute(query + condition, (json.dumps(list(tables)),))}


def _unread_files(db: sqlite3.Connection) -> list[str]:
    """Those that failed come first, since they were of a kind that would have been read."""
    query = """
        SELECT value ->> 'path', value ->> 'status'
        FROM json_each((SELECT value FROM manifest WHERE key = 'unread'))
        ORDER BY value ->> 'status', key"""
    return [
        f"part of {path}" if status == "partial" else path
        for path, status in db.execute(query)
        if status != "skipped" or not _HOLDS_NO_FIGURES.search(path)
    ]


def _unread_beside(db: sqlite3.Connection, origins: Collection[Origin]) -> list[str]:
    """For a sum of tables or documents that the statement names."""
    tables = json.dumps([origin.table for origin in origins])
    documents = """
        SELECT DISTINCT doc_id FROM json_each(?) JOIN source_tables ON table_name = value LIMIT 2"""
    if len(db.execute(documents, (tables,)).fetchall()) > 1:
        return _unread_files(db)
    pages = """
        SELECT DISTINCT d.path, page, gap FROM json_each(?) j
        CROSS JOIN source_tables t ON table_name = j.value CROSS JOIN documents d USING (doc_id)
        CROSS JOIN pages p ON p.doc_id = t.doc_id AND (? OR page BETWEEN page_start AND page_end)
        WHERE status = 'partial' AND gap NOT NULL ORDER BY page"""
    takes_any_page = any(origin.table != origin.column.relation for origin in origins)
    rows = db.execute(pages, (tables, takes_any_page))
    return [f"page {page} of {path} ({gap})" for path, page, gap in rows]
