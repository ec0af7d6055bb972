"""Rung 2: find the files that a question is about, then rank their pages by text and structure."""

import json
import re
import sqlite3
from functools import cache
from math import log
from typing import NamedTuple

from rnsr_query.format.lookups import manifest_entry
from rnsr_query.format.migrations import stored_name
from rnsr_query.format.routing_words import STOP_WORDS, initials
from rnsr_query.search.files import FileMatch, match_files
from rnsr_query.search.hits import Place
from rnsr_query.search.scope import Scope, Span, span_of
from rnsr_query.search.terms import any_of, stem, terms_of, words_of
from rnsr_query.values.periods import is_period_word, periods_in

MOST_ROUTED = 3
NAMED = 0.3  # the least score at which a question is taken to name a file
CLOSE = 0.7  # of the best file's score; files further behind are not searched by themselves
PAGES_A_FILE = 40
RAREST_TERMS = 6
ROOM_FOR_OTHERS = 0.2  # of the hits
# What a page scores for being in the best file, for its titles and row labels, and for being a
# table when a period is asked about. Its text scores up to one.
FILE, TITLES, LABELS, TABLE = 2.5, 1.0, 0.7, 0.25


class _Page(NamedTuple):
    place: Place
    text: float


class ParsedQuestion(NamedTuple):
    """A question, parted into the files that it is about and what it asks of them."""

    text: str
    files: list[FileMatch]
    routed: list[FileMatch]
    asked: list[str]


def read_question(db: sqlite3.Connection, question: str, scope: Scope) -> ParsedQuestion:
    files = match_files(db, question, None if scope.spans is None else list(scope.spans))
    terms = terms_of(question)
    routed = [f for f in files[:MOST_ROUTED] if f.score >= max(NAMED, CLOSE * files[0].score)]
    is_long = bool(routed) and _is_long(db, routed[0])
    asked = [t for t in terms if not (is_long and (t in routed[0].words or is_period_word(t)))]
    return ParsedQuestion(question, files, routed, asked or terms)


def rank_pages(db: sqlite3.Connection, parsed: ParsedQuestion, k: int, scope: Scope) -> list[Place]:
    question, files, routed, asked = parsed
    if not asked:
        return []
    rarity = rarities(db, asked)
    pages: dict[tuple[str, int], _Page] = {}
    for file in routed:
        span = scope.spans[file.doc_id] if scope.spans else span_of(db, file.doc_id)
        _gather(db, pages, asked, [span], max(PAGES_A_FILE, 3 * k))
        _gather_labelled(db, pages, file.doc_id, asked + _abbreviations(question), span)
    elsewhere = sorted(asked, key=lambda term: -rarity[term])[: RAREST_TERMS if routed else None]
    _gather(db, pages, elsewhere, scope.runs(), 4 * k + 20, keep={f.doc_id for f in routed})
    best = files[0].score if files else 0.0
    standing = {f.doc_id: max(0.0, f.score) / max(best, NAMED, 0.6) for f in files}
    weigh = _LabelMatch(db, question, rarity)
    top = max((page.text for page in pages.values()), default=0) or 1.0

    def score(page: _Page) -> float:
        text = (
            page.text / top * max(0.4, min(1, 4 / len(asked)))
        )  # a long question is mostly asides
        own = weigh(page.place)
        # The right file does not make a page good that has next to nothing of the question.
        return (
            text
            + own
            + FILE * standing.get(page.place.doc_id, 0) * min(1, 0.1 + 3 * page.text / top + own)
        )

    ranked = [page.place for page in sorted(pages.values(), key=lambda page: -score(page))]
    return _with_room(ranked, k)


def _is_long(db: sqlite3.Connection, file: FileMatch) -> bool:
    """In a long file, the words that name it are on most pages, and do not help to find one."""
    return bool(
        db.execute("SELECT pages > 3 FROM documents WHERE doc_id = ?", (file.doc_id,)).fetchone()[0]
    )


def rarities(db: sqlite3.Connection, terms: list[str]) -> dict[str, float]:
    """A term that is nowhere has none."""
    total = manifest_entry(db, "chunks") or 1
    counts = {
        t: db.execute("SELECT count(*) FROM chunks_fts(?)", (any_of([t]),)).fetchone()[0]
        for t in terms
    }
    return {term: log(1 + total / count) if count else 0.0 for term, count in counts.items()}


def _gather(
    db: sqlite3.Connection,
    pages: dict[tuple[str, int], _Page],
    terms: list[str],
    runs: list[Span],
    most: int,
    keep: set[str] | None = None,
) -> None:
    """Add the pages of the best chunks. Those of the documents to `keep` stay as they are."""
    if not runs:
        return
    within = (
        "AND +rowid IN (SELECT chunk_id FROM json_each(:runs) CROSS JOIN chunk_ranges"
        " ON chunk_id BETWEEN value ->> 0 AND value ->> 1)"
    )
    query = f"""
        SELECT doc_id, page, char_start, char_end, score FROM (
            SELECT rowid AS chunk_id, -bm25(chunks_fts) AS score FROM chunks_fts(:terms)
            WHERE rowid BETWEEN :first AND :last {within if runs[1:] else ""}
            ORDER BY 2 DESC LIMIT :most
        ) JOIN chunk_ranges USING (chunk_id) JOIN documents USING (doc_id)
        ORDER BY score DESC, path, chunk_id"""
    params = {
        "terms": any_of(terms),
        "first": runs[0][0],
        "last": runs[-1][1],
        "runs": json.dumps(runs),
        "most": min(2 * most, 2**31),
    }
    for *place, score in db.execute(query, params):
        if keep and place[0] in keep:
            continue
        pages.setdefault((place[0], place[1]), _Page(Place(*place), score))


def _gather_labelled(
    db: sqlite3.Connection,
    pages: dict[tuple[str, int], _Page],
    doc_id: str,
    terms: list[str],
    span: Span,
) -> None:
    index = stored_name(db, "page_labels_fts")
    query = f"""
        SELECT doc_id, page, char_start, char_end FROM (
            SELECT rowid AS chunk_id FROM {index}(?) WHERE rowid BETWEEN ? AND ?
            ORDER BY bm25({index}, 3, 1) LIMIT ?
        ) JOIN chunk_ranges USING (chunk_id)"""
    floor = 0.8 * min((page.text for (doc, _), page in pages.items() if doc == doc_id), default=0)
    for row in db.execute(query, (any_of(terms), *span, PAGES_A_FILE // 2)):
        pages.setdefault(row[:2], _Page(Place(*row), floor))


def _abbreviations(question: str) -> list[str]:
    return [
        short.replace("&", "").lower() for short in re.findall(r"\b[A-Z][A-Z&]{1,5}\b", question)
    ]


class _LabelMatch:
    """How well a page's titles and row labels say what the question says."""

    def __init__(self, db: sqlite3.Connection, question: str, rarity: dict[str, float]) -> None:
        self._db, self._short = db, set(_abbreviations(question))
        self._rarity = {
            stem(word): weight for term, weight in rarity.items() for word in term.split()
        }
        self._whole = sum(sorted(self._rarity.values())[-4:]) or 1.0
        self._table = TABLE if periods_in(question) else 0.0
        self._match = cache(self._matched)

    def _matched(self, phrase: str) -> tuple[float, frozenset[str]]:
        stems = {
            stem(word) for word in words_of(phrase) if word not in STOP_WORDS and not word.isdigit()
        }
        shared = frozenset(stems & self._rarity.keys())
        if self._short and not self._short.isdisjoint(initials(phrase)):
            return 0.5, frozenset(self._short)
        share = (len(shared) / len(stems)) ** 1.5 if shared else 0.0
        return share * min(1.0, sum(self._rarity[s] for s in shared) / self._whole * 2), shared

    def _best(self, phrases: str) -> float:
        """The best phrase, and less for each that adds other words."""
        total, counted = 0.0, set[str]()
        matches = sorted(
            (m for m in map(self._match, phrases.split("\n")) if m[0]), key=lambda m: -m[0]
        )
        for value, shared in matches[:8]:
            if new := shared - counted:
                total += value * len(new) / len(shared) * (0.5 if counted else 1)
                counted |= shared
        return min(total, 1.5)

    def __call__(self, place: Place) -> float:
        query = "SELECT titles, labels FROM page_labels WHERE doc_id = ? AND page = ?"
        titles, labels = self._db.execute(query, place[:2]).fetchone() or ("", "")
        return (
            TITLES * self._best(titles)
            + LABELS * self._best(labels)
            + self._table * min(1, labels.count("\n") / 15)
        )


def _with_room(ranked: list[Place], k: int) -> list[Place]:
    """The last places go to other files, in case the question was not about the first."""
    kept = k - int(ROOM_FOR_OTHERS * k)
    shown = {place.doc_id for place in ranked[:kept]}
    firsts: dict[str, Place] = {}
    for place in ranked[kept:]:
        if place.doc_id not in shown:
            firsts.setdefault(place.doc_id, place)
    others = list(firsts.values())[: k - kept] if len(shown) < 3 else []
    return list(dict.fromkeys([*ranked[:kept], *others, *ranked[kept:]]))[:k]
