"""Pages ranked by exact text (rung 1) and by BM25 (rung 2)."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass

from rnsr_query.errors import RnsrError
from rnsr_query.search.terms import MOST_TERMS, any_of, terms_of, words_of

EXACT, BM25 = 1, 2
CHUNKS_A_HIT = 8  # fetched for each page wanted, since a page has several


@dataclass(frozen=True)
class Hit:
    path: str
    doc_id: str
    page: int
    char_start: int
    char_end: int
    text: str
    rung: int


def search(
    db: sqlite3.Connection,
    text: str,
    k: int = 10,
    doc_id: str | None = None,
    rung: int | None = None,
) -> list[Hit]:
    """The best chunk of each of the best `k` pages, from one rung or from both."""
    if rung not in (None, EXACT, BM25):
        raise RnsrError("the rungs are 1 (exact text) and 2 (BM25)")
    pages: dict[tuple[str, int], Hit] = {}
    for hit in _hits(db, text, min(CHUNKS_A_HIT * k + 50, 2**31), doc_id, rung):
        if len(pages) >= k:
            break
        pages.setdefault((hit.doc_id, hit.page), hit)
    return list(pages.values())


def _hits(
    db: sqlite3.Connection, text: str, limit: int, doc_id: str | None, rung: int | None
) -> Iterator[Hit]:
    words, exact = words_of(text), " ".join(text.lower().split())
    found = False
    if rung != BM25 and 0 < len(words) <= MOST_TERMS and (rung or words[1:]):
        for hit in _matches(db, any_of([" ".join(words)]), EXACT, limit, doc_id):
            if exact in " ".join(hit.text.lower().split()):
                found = True
                yield hit
    if rung != EXACT and (terms := terms_of(text)):
        for hit in _matches(db, any_of(terms), BM25, limit, doc_id):
            found = True
            yield hit
    if rung != BM25 and exact and not found:  # signs, part of a word, or a script without spaces
        where = "WHERE instr(lower(text), ?1) AND (?2 IS NULL OR doc_id = ?2) LIMIT ?3"
        wanted = exact.encode(errors="replace").decode()
        for row in db.execute(f"{_chunks(EXACT)} {where}", (wanted, doc_id, limit)):
            yield Hit(*row)


def _chunks(rung: int) -> str:
    return (
        f"SELECT path, doc_id, page, char_start, char_end, text, {rung}"
        " FROM chunks JOIN documents USING (doc_id)"
    )


def _matches(
    db: sqlite3.Connection, query: str, rung: int, limit: int, doc_id: str | None
) -> Iterator[Hit]:
    scope = "SELECT min(chunk_id), max(chunk_id) FROM chunk_ranges WHERE doc_id = ?"
    first, last = db.execute(scope, (doc_id,)).fetchone() if doc_id else (0, 2**62)
    ranked = """
        SELECT rowid FROM chunks_fts WHERE chunks_fts MATCH ? AND rowid BETWEEN ? AND ?
        ORDER BY bm25(chunks_fts), rowid LIMIT ?"""
    for (chunk_id,) in db.execute(ranked, (query, first or 0, last or 0, limit)).fetchall():
        yield Hit(*db.execute(f"{_chunks(rung)} WHERE chunk_id = ?", (chunk_id,)).fetchone())
