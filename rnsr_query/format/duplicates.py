"""The pairs of documents in a corpus that may be the same thing twice."""

import sqlite3
from typing import Any

from rnsr_query.format.lookups import records

_TRADE = """
    SELECT a.path, b.path AS other_path, p.reason, p.both_count, x.number,
        y.number AS other_number, x.date, y.date AS other_date, x.total, y.total AS other_total,
        x.currency
    FROM trade_pairs p JOIN trade_documents x USING (trade_id)
    JOIN trade_documents y ON y.trade_id = p.other_id
    JOIN documents a ON a.doc_id = x.doc_id JOIN documents b ON b.doc_id = y.doc_id"""
_FILES = """
    SELECT a.path, b.path,
        iif(b.duplicate_of NOT NULL, 'identical files', 'mostly the same wording'),
        b.duplicate_of IS NULL, NULL, NULL, a.date, b.date, NULL, NULL, NULL
    FROM documents b JOIN documents a ON a.doc_id = coalesce(b.duplicate_of, b.version_of)
    WHERE b.duplicate_of NOT NULL OR b.doc_id NOT IN (SELECT doc_id FROM trade_documents)"""


def list_duplicates(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """Those that a sum would count twice come first."""
    found = records(db, f"{_TRADE} UNION ALL {_FILES} ORDER BY 4 DESC, 1, 2")
    return [pair | {"both_count": bool(pair["both_count"])} for pair in found]
