"""The inventory that a corpus carries of itself."""

import json
import sqlite3
from typing import Any

from rnsr_pipeline.readers.scans.causes import PENDING
from rnsr_query.format.lookups import records


def take_inventory(db: sqlite3.Connection) -> dict[str, Any]:
    def counts(query: str, keys: tuple[str, ...]) -> dict[str, int]:
        return dict.fromkeys(keys, 0) | dict(db.execute(query).fetchall())

    def count(relation: str) -> int:
        return int(db.execute(f"SELECT count(*) FROM {relation}").fetchone()[0])

    statuses = counts(
        "SELECT status, count(*) FROM documents GROUP BY 1", ("ok", "partial", "failed", "skipped")
    )
    trust = counts(
        "SELECT trust, count(*) FROM source_tables GROUP BY 1",
        ("trusted", "unchecked", "untrusted", "reviewed"),
    )
    return {
        "documents": count("documents"),
        "documents_by_status": statuses,
        "duplicates": count("documents WHERE duplicate_of IS NOT NULL"),
        "readable_documents": count("routes"),
        # Those that are mostly a family's tables, and not reports that happen to share one.
        "look_alike_documents": count(
            "(SELECT 1 FROM source_tables JOIN documents USING (doc_id) GROUP BY doc_id"
            " HAVING 2 * count(family) >= count(*) AND max(pages) <= 10 * count(family)"
            " AND count(DISTINCT family) <= 5)"
        ),
        "pages": count("pages"),
        "pending_pages": count(f"pages WHERE gap = '{PENDING}'"),
        "chunks": count("chunk_ranges"),
        "fields": count("fields"),
        "tables": count("source_tables"),
        "tables_by_trust": trust,
        "trade": {
            "by_kind": counts("SELECT kind, count(*) FROM trade_documents GROUP BY 1", ()),
            "replaced": count("trade_documents WHERE replaced_by NOT NULL"),
            "billed_by_status": counts(
                "SELECT status, count(*) FROM invoices GROUP BY 1",
                ("proved", "read", "doubtful", "reviewed"),
            ),
            "suspicious_pairs": count("trade_pairs WHERE both_count"),
        },
        "unread": records(
            db,
            "SELECT path, status, error AS cause FROM documents WHERE status != 'ok' ORDER BY path",
        ),
        "lapsed_reviews": records(
            db, "SELECT path, page, cause FROM lapsed_reviews JOIN documents USING (doc_id)"
        ),
        "families": [
            family | {"look_alikes": json.loads(family["look_alikes"])}
            for family in records(db, "SELECT * FROM families ORDER BY tables DESC, family")
        ],
    }
