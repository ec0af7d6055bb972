"""The free rungs: facts and fields (0), exact text (1) and ranked pages (2)."""

import re
import sqlite3
import time
from collections.abc import Iterator
from itertools import islice

from rnsr_query.errors import RnsrError
from rnsr_query.format.lookups import PageCache
from rnsr_query.search.facts import labelled_places
from rnsr_query.search.hits import BM25, EXACT, FACTS, Hit, Place, chunk_at, hits_at, place_of
from rnsr_query.search.ranking import rank_pages, read_question
from rnsr_query.search.scope import EVERYWHERE, Scope
from rnsr_query.search.terms import MOST_TERMS, any_of, words_of

SCAN_SECONDS = 10
CONTEXT = 300  # characters on each side of a match
_PATTERN = re.compile(r"[\\|\[^*+?{]")


def search(db: sqlite3.Connection, text: str, k: int = 10, scope: Scope = EVERYWHERE) -> list[Hit]:
    """All three together. Pages that hold the very label or words come first, in ranked order."""
    parsed = read_question(db, text, scope)
    ranked = rank_pages(db, parsed, k, scope)
    precise = (
        [(place, EXACT) for place in islice(phrase_places(db, text, scope), 8 * k)]
        if words_of(text)[1:]
        else []
    )
    precise += [(place, FACTS) for place in labelled_places(db, parsed, scope)]
    order = {place[:2]: rank for rank, place in enumerate(ranked)}
    precise.sort(key=lambda pair: order.get(pair[0][:2], k))
    places = precise + [(place, BM25) for place in ranked]
    if not places and (figure := re.fullmatch(r"([1-9]\d{3,14})(\.\d+)?", text.strip())):
        grouped = f"{int(figure[1]):,}{figure[2] or ''}"
        places = [(place, EXACT) for place in islice(phrase_places(db, grouped, scope), 8 * k)]
    if not places and text.strip():  # signs, part of a word, or a script without spaces
        places = [(place, EXACT) for place in scan(db, _literal(text), k, scope)]
    return hits_at(db, places, k)


def exact(db: sqlite3.Connection, text: str, k: int, scope: Scope) -> list[Place]:
    """The text itself, or failing that, what it matches as a regular expression."""
    places = list(islice(phrase_places(db, text, scope), 8 * k))
    patterns = [_literal(text), *[text] * bool(_PATTERN.search(text))] if text.strip() else []
    for pattern in patterns:
        places = places or scan(db, pattern, k, scope)
    return places


def phrase_places(db: sqlite3.Connection, text: str, scope: Scope) -> Iterator[Place]:
    words, wanted, pages = words_of(text), " ".join(text.lower().split()), PageCache(db)
    query = """
        SELECT chunk_id FROM chunks_fts(?) f JOIN chunk_ranges ON chunk_id = f.rowid
        JOIN documents USING (doc_id) ORDER BY rank, path, chunk_id"""
    for (chunk_id,) in (
        db.execute(query, (any_of([" ".join(words)]),)).fetchall()
        if 0 < len(words) <= MOST_TERMS
        else ()
    ):
        place = place_of(db, chunk_id)
        if scope.holds(place.doc_id, chunk_id):
            found = pages.text(*place[:2])[place.char_start : place.char_end]
            if wanted in " ".join(found.lower().split()):
                yield place


def _literal(text: str) -> str:
    return r"\s+".join(map(re.escape, text.split()))


def scan(db: sqlite3.Connection, pattern: str, k: int, scope: Scope) -> list[Place]:
    """The first match on each page, in any letter case."""
    import regex  # unlike re, it can be stopped

    deadline, places = time.monotonic() + SCAN_SECONDS, []
    query = "SELECT doc_id, page, text FROM pages"
    rows = (
        db.execute(query)
        if scope.spans is None
        else (
            row
            for doc_id in scope.spans
            for row in db.execute(f"{query} WHERE doc_id = ?", (doc_id,))
        )
    )
    try:
        compiled = regex.compile(pattern, regex.IGNORECASE | regex.MULTILINE)
        for doc_id, page, text in rows:
            for match in compiled.finditer(text, timeout=max(1e-3, deadline - time.monotonic())):
                start, end = match.start(), min(match.end(), match.start() + 10 * CONTEXT)
                if end > start and scope.holds(
                    doc_id, chunk_at(db, Place(doc_id, page, start, end))
                ):
                    places.append(
                        Place(doc_id, page, max(0, start - CONTEXT), min(len(text), end + CONTEXT))
                    )
                    break
            if len(places) >= k:
                break
            if time.monotonic() > deadline:
                raise TimeoutError
    except regex.error as error:
        raise RnsrError(
            f"that text is on no page, and is no regular expression ({error})"
        ) from error
    except TimeoutError:
        raise RnsrError(
            f"the search was stopped after {SCAN_SECONDS} s; narrow its scope or pattern"
        ) from None
    return places
