"""The figures, on a few pages, whose labels a question names."""

import sqlite3
from typing import Any

from rnsr_query.corpus.reading import records
from rnsr_query.search.lexical import Hit
from rnsr_query.search.terms import terms_of, words_of

STEM = 5  # letters; enough to match "invoices" with "invoice"


def facts_near(
    db: sqlite3.Connection, question: str, hits: list[Hit], most: int
) -> list[dict[str, Any]]:
    asked = _stems(" ".join(terms_of(question)))
    query = """
        SELECT path, page, char_start, char_end, table_name, row_label, column_heading, text, value,
               unit, scale, kind, trust
        FROM facts JOIN documents USING (doc_id) WHERE doc_id = ? AND page = ?"""
    scored = []
    for rank, hit in enumerate(hits):
        for fact in records(db, query, hit.doc_id, hit.page):
            label, heading = _stems(fact["row_label"]), _stems(fact["column_heading"])
            if shared := len(asked & label):
                scored.append(
                    (shared + shared / len(label) + len(asked & heading) - rank / 4, fact)
                )
    return [fact for _, fact in sorted(scored, key=lambda pair: -pair[0])[:most]]


def _stems(text: str) -> set[str]:
    return {word[:STEM].rstrip("s") for word in words_of(text)}
