"""Limit a search to some documents, a folder or a section."""

import sqlite3
from dataclasses import dataclass

from rnsr_query.errors import RnsrError
from rnsr_query.format.lookups import find_document

Span = tuple[int, int]  # a first and a last chunk


@dataclass(frozen=True)
class Scope:
    spans: dict[str, Span] | None = None  # by document; None is the whole corpus

    def holds(self, doc_id: str, chunk_id: int) -> bool:
        first, last = (chunk_id, chunk_id) if self.spans is None else self.spans.get(doc_id, (1, 0))
        return first <= chunk_id <= last

    def runs(self) -> list[Span]:
        """The spans that hold any chunk, in order."""
        if self.spans is None:
            return [(0, 2**62)]
        return sorted(span for span in self.spans.values() if span[0] <= span[1])


EVERYWHERE = Scope()


def span_of(db: sqlite3.Connection, doc_id: str) -> Span:
    query = (
        "SELECT coalesce(min(chunk_id), 1), coalesce(max(chunk_id), 0) FROM chunk_ranges"
        " WHERE doc_id = ?"
    )
    span: Span = db.execute(query, (doc_id,)).fetchone()
    return span


def scope_of(
    db: sqlite3.Connection,
    doc: str | list[str] | None = None,
    folder: str | None = None,
    section: int | None = None,
) -> Scope:
    """What is given more than once, as a folder and a document are, must all hold."""
    ids: set[str] | None = None
    if doc is not None:
        ids = {find_document(db, str(name))[0] for name in ([doc] if isinstance(doc, str) else doc)}
    if folder and (prefix := folder.strip("/.")):
        under = (
            "SELECT coalesce(duplicate_of, doc_id) FROM documents WHERE path > ?1 || '/'"
            " AND path < ?1 || '0'"
        )
        inside = {
            doc_id for (doc_id,) in db.execute(under, (folder.strip("/").removeprefix("./"),))
        }
        if not inside:
            raise RnsrError(f"there is no folder {prefix!r}; see: rnsr outline CORPUS")
        ids = inside if ids is None else ids & inside
    if section is not None:
        doc_id, span = _section_span(db, int(section))
        return Scope({doc_id: span} if ids is None or doc_id in ids else {})
    return Scope(None if ids is None else {doc_id: span_of(db, doc_id) for doc_id in sorted(ids)})


def _section_span(db: sqlite3.Connection, section: int) -> tuple[str, Span]:
    found = db.execute(
        "SELECT doc_id, level FROM sections WHERE section_id = ?", (section,)
    ).fetchone()
    if not found:
        raise RnsrError(f"there is no section {section}; see: rnsr outline CORPUS DOCUMENT")
    query = """
        SELECT coalesce(min(chunk_id), 1), coalesce(max(chunk_id), 0) FROM chunk_ranges
        WHERE doc_id = ?1 AND section_id >= ?3 AND section_id < coalesce((
            SELECT min(section_id) FROM sections
            WHERE doc_id = ?1 AND level <= ?2 AND section_id > ?3
        ), 1e18)"""
    return found[0], db.execute(query, (*found, section)).fetchone()
