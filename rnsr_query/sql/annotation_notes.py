"""What is said beside a statement that reads an annotation."""

import sqlite3
from collections import Counter

from rnsr_query.format.annotations import LoggedColumn, Outcome
from rnsr_query.format.names import quoted
from rnsr_query.format.subjects import LONGEST_PART, may_be_long, subjects

_WITHOUT_JUDGMENT = {
    Outcome.FAILED: "failed",
    Outcome.CONFLICTING: "with parts that disagree",
    Outcome.NOT_ASKED: "not asked",
}


def annotation_notes(db: sqlite3.Connection, relation: str, name: str) -> list[str]:
    counts, in_parts, with_gaps = _count_outcomes(db, relation, name)
    notes = []
    if causes := {words: counts[o] for o, words in _WITHOUT_JUDGMENT.items() if counts[o]}:
        listed = ", ".join(f"{count:,} {words}" for words, count in causes.items())
        notes.append(
            f"{sum(causes.values()):,} row(s) of {relation} have no judgment in {name}: {listed}"
        )
    if count := counts[Outcome.NOT_STATED]:
        notes.append(
            f"{count:,} row(s) of {relation} are NULL in {name} because it is not stated"
            + f", though {with_gaps:,} of them have pages that were not read" * bool(with_gaps)
        )
    if count := counts[Outcome.OPENING_ONLY]:
        notes.append(
            f"{count:,} row(s) of {relation} were judged in {name} on only their first"
            f" {LONGEST_PART:,} characters; run semantic_annotate again to read them in full"
        )
    if in_parts:
        notes.append(
            f"{in_parts:,} long row(s) of {relation} were read in parts for {name}, and have the"
            " value of the parts that state one; nothing is counted or added across parts"
        )
    return notes


def _count_outcomes(
    db: sqlite3.Connection, relation: str, name: str
) -> tuple[Counter[Outcome], int, int]:
    """Also the values that were made from parts, and the silent rows that have unread pages."""
    explained = """
        SELECT 1 FROM annotation_log WHERE relation = ? AND column_name = ? AND value IS NULL"""
    condition = may_be_long(db, relation)
    if db.execute(explained, (relation, name)).fetchone():
        condition += f" OR {quoted(name)} IS NULL"
    rows = subjects(db, relation, condition)
    table = "chunk_ranges" if relation == "chunks" else relation
    (nulls,) = db.execute(
        f"SELECT count(*) - count({quoted(name)}) FROM {quoted(table)}"
    ).fetchone()
    counts = Counter({Outcome.NOT_ASKED: nulls})
    logged = None
    in_parts = with_gaps = 0
    for row in rows:
        logged = logged or LoggedColumn(db, relation, name)
        value, outcome = logged.of(row.doc_id, row.hash, row.opening_hash)
        counts[outcome] += 1
        counts[Outcome.NOT_ASKED] -= value is None
        in_parts += row.is_long and outcome is Outcome.FOUND
        if relation == "documents" and outcome is Outcome.NOT_STATED:
            with_gaps += _has_unread_pages(db, row.doc_id)
    return counts, in_parts, with_gaps


def _has_unread_pages(db: sqlite3.Connection, doc_id: str) -> bool:
    query = """
        SELECT 1 FROM documents d JOIN pages p ON p.doc_id = coalesce(d.duplicate_of, d.doc_id)
        WHERE d.doc_id = ? AND p.gap NOT NULL"""
    return db.execute(query, (doc_id,)).fetchone() is not None
