"""A place that a search found."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from rnsr_query.format.lookups import PageCache
from rnsr_query.format.typed import unit_text

FACTS, EXACT, BM25, EXPANDED, EMBEDDED, SWEPT = range(6)


class Place(NamedTuple):
    doc_id: str
    page: int
    char_start: int
    char_end: int


@dataclass(frozen=True)
class Hit:
    path: str
    doc_id: str
    page: int
    char_start: int
    char_end: int
    text: str
    rung: int
    section: str


def place_of(db: sqlite3.Connection, chunk_id: int) -> Place:
    query = "SELECT doc_id, page, char_start, char_end FROM chunk_ranges WHERE chunk_id = ?"
    return Place(*db.execute(query, (chunk_id,)).fetchone())


def chunk_at(db: sqlite3.Connection, place: Place) -> int:
    query = (
        "SELECT coalesce(max(chunk_id), 0) FROM chunk_ranges WHERE doc_id = ? AND page = ?"
        " AND char_start <= ?"
    )
    return int(db.execute(query, place[:3]).fetchone()[0])


def hits_at(db: sqlite3.Connection, places: list[tuple[Place, int]], k: int) -> list[Hit]:
    """The first `k` pages among places, each of which comes with its rung."""
    first: dict[tuple[str, int], tuple[Place, int]] = {}
    for place, rung in places:
        first.setdefault(place[:2], (place, rung))
    about = """
        SELECT path, (SELECT title FROM chunk_ranges
            JOIN sections USING (section_id) WHERE chunk_id = ?)
        FROM documents WHERE doc_id = ?"""
    pages, hits = PageCache(db), []
    for place, rung in list(first.values())[:k]:
        path, section = db.execute(about, (chunk_at(db, place), place.doc_id)).fetchone()
        text = pages.text(place.doc_id, place.page)[place.char_start : place.char_end]
        if rung == FACTS:
            section = _table_over(db, place) or section
        hits.append(Hit(path, *place, text, rung, section or ""))
    return hits


def _table_over(db: sqlite3.Connection, place: Place) -> str:
    """A row's figures mean nothing without their table's title, headings and scale."""
    query = """
        SELECT title, column_heading, unit, scale FROM facts
        WHERE doc_id = ? AND page = ? AND char_start BETWEEN ? AND ? ORDER BY col"""
    found = db.execute(query, place).fetchall()
    headings = (
        f"{heading[-40:]} ({unit_text(unit, scale)})".removesuffix(" ()")
        for _, heading, unit, scale in found
    )
    return " | ".join([found[0][0][:80], *headings]) if found else ""
