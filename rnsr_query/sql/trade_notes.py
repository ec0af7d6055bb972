"""What must be said beside a sum of invoices, or of tables that stand in such documents."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator

from rnsr_query.format.describe import counted, some
from rnsr_query.format.lookups import NAMED_IN_A_NOTE
from rnsr_query.format.schema import IS_BILLED, TRADE_LINES
from rnsr_query.sql.measures import Origin

_STATUSES = {
    "proved": "proved",
    "reviewed": "reviewed",
    "read": "only read",
    "doubtful": "doubtful",
}
_LATER = "(SELECT path FROM documents WHERE doc_id = replaced_by)"
_TABLES_IN_TRADE = """
    source_tables s CROSS JOIN trade_documents t
    ON t.doc_id = s.doc_id AND s.page_start BETWEEN t.page_start AND t.page_end"""


def trade_notes(db: sqlite3.Connection, summed: set[Origin]) -> Iterator[str]:
    ids = json.dumps(sorted({origin.trade_id for origin in summed if origin.trade_id}))
    relations = {origin.column.relation for origin in summed if origin.trade_id}
    if not relations:
        return
    query = f"""
        SELECT d.path, t.status, reason, kind, {_LATER}, t.total
        FROM json_each(?) CROSS JOIN trade_documents t ON trade_id = value
        JOIN documents d USING (doc_id) ORDER BY 1"""
    rows = db.execute(query, (ids,)).fetchall()
    statuses = Counter(status for _, status, *_ in rows)
    parts = [f"{statuses[key]:,} {word}" for key, word in _STATUSES.items() if statuses[key]]
    yield f"the sum covers {counted(len(rows), 'document')}: {', '.join(parts)}"
    if doubtful := [f"{path} ({why})" for path, status, why, *_ in rows if status == "doubtful"]:
        yield f"the sum includes doubtful documents: {some(doubtful, NAMED_IN_A_NOTE)}"
    if unproved := [path for path, status, *_ in rows if status == "read"]:
        yield f"nothing proves the totals of: {some(unproved, NAMED_IN_A_NOTE)}"
    missing = "line_count = 0" if relations & {*TRADE_LINES} else "total IS NULL"
    query = f"SELECT path FROM invoices JOIN documents USING (doc_id) WHERE {missing} ORDER BY 1"
    if paths := [path for (path,) in db.execute(query)]:
        lack = "no lines" if relations & {*TRADE_LINES} else "no total"
        yield f"these look like invoices but gave {lack}: {some(paths, NAMED_IN_A_NOTE)}"
    query = """
        SELECT count(*) FROM trade_pairs WHERE both_count
        AND trade_id IN (SELECT value FROM json_each(?1))
        AND other_id IN (SELECT value FROM json_each(?1))"""
    if pairs := db.execute(query, (ids,)).fetchone()[0]:
        yield f"{counted(pairs, 'pair')} of them may be one bill twice; see rnsr duplicates"
    if relations & {"trade_documents", "trade_lines"}:
        kinds = [(path, kind, replaced, total) for path, _, _, kind, replaced, total in rows]
        yield from _not_simply_billed(kinds, "use invoices or invoice_lines")


def family_notes(db: sqlite3.Connection, tables: set[str]) -> Iterator[str]:
    query = f"""
        SELECT DISTINCT d.path, kind, {_LATER}, total
        FROM json_each(?) CROSS JOIN {_TABLES_IN_TRADE}
        JOIN documents d ON d.doc_id = s.doc_id WHERE table_name = value ORDER BY 1"""
    rows = db.execute(query, (json.dumps(sorted(tables)),)).fetchall() if tables else []
    yield from _not_simply_billed(rows, "invoice_lines has only what was billed")


def may_need_family_notes(db: sqlite3.Connection, family: str) -> bool:
    query = f"""
        SELECT 1 FROM {_TABLES_IN_TRADE}
        WHERE family = ? AND (kind = 'credit_note' OR NOT ({IS_BILLED}))"""
    return db.execute(query, (family,)).fetchone() is not None


def _not_simply_billed(
    documents: list[tuple[str, str, str | None, float | None]], advice: str
) -> Iterator[str]:
    """Quotations may be added to each other, but not to invoices."""
    is_mixed = len({kind.replace("receipt", "invoice") for _, kind, _, _ in documents}) > 1
    named = [
        f"{path} (replaced by {later})" if later else f"{path} ({kind.replace('_', ' ')})"
        for path, kind, later, total in documents
        if later
        or (is_mixed and kind not in ("invoice", "receipt", "credit_note"))
        or (is_mixed and kind == "credit_note" and (total or 0) >= 0)
    ]
    if named:
        yield f"the sum adds what is not billed: {some(named, NAMED_IN_A_NOTE)}; {advice}"
