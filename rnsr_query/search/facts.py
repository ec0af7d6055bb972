"""The figures and fields whose labels a question names."""

import json
import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from rnsr_query.format.lookups import records
from rnsr_query.format.migrations import stored_name
from rnsr_query.format.names import slug
from rnsr_query.format.routing_words import STOP_WORDS
from rnsr_query.search.hits import Hit, Place, chunk_at
from rnsr_query.search.ranking import ParsedQuestion
from rnsr_query.search.scope import Scope, span_of
from rnsr_query.search.terms import stem, terms_of, words_of
from rnsr_query.values.periods import is_period_word

LONGEST_LABEL = 8  # terms
MOST_PAGES = 60
_ASIDE = re.compile(r"\([^()]*\)")


def labelled_places(db: sqlite3.Connection, parsed: ParsedQuestion, scope: Scope) -> list[Place]:
    """Fields and rows of figures that say all that is asked, and little else."""
    asked = _stems(" ".join(term for term in parsed.asked if not is_period_word(term)))
    asked &= _stems(_ASIDE.sub("", parsed.text))  # labels are indexed without theirs
    if not 0 < len(asked) <= LONGEST_LABEL:
        return []
    places = [*_fields(db, parsed.text, asked, scope), *_rows(db, parsed, asked, scope)]
    return [place for place in places if scope.holds(place.doc_id, chunk_at(db, place))]


def _fields(
    db: sqlite3.Connection, question: str, asked: set[str], scope: Scope
) -> Iterator[Place]:
    """By a value in the question, or else by a name that is the whole of it."""
    words = question.encode(errors="replace").decode().split()
    values = [word.strip("?.,:;") for word in words if any(map(str.isdigit, word))]
    wanted = "text IN (?1, upper(?1))" if values else "name = ?1"
    query = f"""
        SELECT doc_id, page, char_start, char_end, key, text FROM fields
        WHERE {wanted} AND (?2 IS NULL OR doc_id IN (SELECT value FROM json_each(?2))) LIMIT ?3"""
    within = None if scope.spans is None else json.dumps(list(scope.spans))
    for value in values or [slug(question)]:
        for doc_id, page, start, end, key, text in db.execute(query, (value, within, MOST_PAGES)):
            if asked <= _stems(f"{key} {text}"):
                yield Place(doc_id, page, max(0, start - len(key) - 2), end)


def _rows(
    db: sqlite3.Connection, parsed: ParsedQuestion, asked: set[str], scope: Scope
) -> Iterator[Place]:
    words = [word for word in words_of(parsed.text) if stem(word) in asked]
    every = " AND ".join(f'labels: "{word}"' for word in words)
    pages = f"""
        SELECT doc_id, page, s.labels
        FROM {stored_name(db, "page_labels_fts")}(?) f JOIN page_labels s ON s.chunk_id = f.rowid
        JOIN documents USING (doc_id) WHERE f.rowid BETWEEN ? AND ? ORDER BY path, page LIMIT ?"""
    rows = """
        SELECT label, min(char_start), max(char_end) FROM source_tables t
        JOIN table_rows r USING (table_id) JOIN table_cells c USING (table_id, row)
        WHERE doc_id = ?1 AND ?2 BETWEEN page_start AND page_end AND r.page = ?2 AND r.row < 5000
        GROUP BY table_id, r.row HAVING count(value)"""

    def says_it(label: str) -> bool:
        own = _stems(_ASIDE.sub("", label))
        return asked <= own and len(own) < 2 * len(asked)

    runs = scope.runs()
    spans = [span_of(db, file.doc_id) for file in parsed.routed] or [
        (r[0], runs[-1][1]) for r in runs[:1]
    ]
    for span in spans if words else ():
        for doc_id, page, labels in db.execute(pages, (every, *span, MOST_PAGES)).fetchall():
            if any(map(says_it, labels.split("\n"))):
                found = db.execute(rows, (doc_id, page))
                yield from (Place(doc_id, page, *ends) for label, *ends in found if says_it(label))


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
    return {stem(word) for word in words_of(text) if word not in STOP_WORDS}
