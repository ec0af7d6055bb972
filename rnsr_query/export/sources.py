"""The documents, pages and tables that exported rows were read from."""

import json
from itertools import groupby

from rnsr_query.export.dataset import SourceRow
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.verify.statements.receipt import sources_of

# For finding the rows that a statement read. After that, all of its relations' rows are listed.
TRACING_SECONDS = 600


def source_rows(safe: SafeSql, sql: str, result: Rows) -> list[SourceRow]:
    return _traced(safe, sql, result) or _named_in_rows(safe, result)


def _traced(safe: SafeSql, sql: str, result: Rows) -> list[SourceRow]:
    sources = sources_of(safe.db, sql, result, TRACING_SECONDS)
    return [
        SourceRow(s.path, s.doc_id, page_ranges(s.pages), s.table_name, s.trust) for s in sources
    ]


def _named_in_rows(safe: SafeSql, result: Rows) -> list[SourceRow]:
    """For a relation that a receipt does not follow, but that has a `doc_id` column."""
    if "doc_id" not in result.columns:
        return []
    place = result.columns.index("doc_id")
    named = json.dumps(list({str(row[place]) for row in result.rows}))
    query = """
        SELECT path, doc_id, '', NULL, NULL FROM documents
        WHERE doc_id IN (SELECT value FROM json_each(?)) ORDER BY path"""
    return [SourceRow(*row) for row in safe.db.execute(query, (named,))]


def page_ranges(pages: list[int]) -> str:
    """Such as "1-3, 7"."""
    numbered = enumerate(sorted(pages))
    runs = ([page for _, page in run] for _, run in groupby(numbered, lambda n: n[1] - n[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
