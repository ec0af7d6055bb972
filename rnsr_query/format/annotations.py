"""Columns of a model's judgments. `annotation_log` is the source of truth, and they follow it."""

import sqlite3
from enum import Enum
from typing import Any, NamedTuple

from rnsr_query.format.frozen import sparing_annotations
from rnsr_query.format.names import quoted
from rnsr_query.format.schema import TEXT_VIEWS
from rnsr_query.format.subjects import subjects

# How `annotation_log.error` begins for a row that was read in full, and has no one value.
PARTS_DISAGREE = "its parts disagree: "


class Outcome(Enum):
    FOUND = "found"
    NOT_STATED = "not_stated"
    CONFLICTING = "conflicting"
    FAILED = "failed"
    NOT_ASKED = "not_asked"
    OPENING_ONLY = "opening_only"  # judged by release 0.1, which did not read a long row to its end


class Verdict(NamedTuple):
    """What the log has on a row. With neither a value nor an error, the row does not say."""

    value: Any
    error: str | None = None

    @property
    def outcome(self) -> Outcome:
        if self.error is None:
            return Outcome.NOT_STATED if self.value is None else Outcome.FOUND
        return Outcome.CONFLICTING if self.error.startswith(PARTS_DISAGREE) else Outcome.FAILED


class LoggedColumn:
    """The verdicts that were given to a column's present prompt."""

    def __init__(self, db: sqlite3.Connection, relation: str, name: str) -> None:
        logged = """
            SELECT doc_id, content_hash, value, error FROM annotation_log l
            JOIN annotation_columns c
            ON (c.relation, c.name, c.prompt_hash) = (l.relation, l.column_name, l.prompt_hash)
            WHERE c.relation = ? AND c.name = ?"""
        self._verdicts = {
            row[:2]: Verdict(*row[2:]) for row in db.execute(logged, (relation, name))
        }

    def of(self, doc_id: str, whole_hash: str, opening_hash: str | None) -> tuple[Any, Outcome]:
        """A verdict on a row's opening stands until the whole row has been read."""
        whole = self._verdicts.get((doc_id, whole_hash))
        opening = self._verdicts.get((doc_id, opening_hash))
        if opening and not opening.error and (not whole or whole.outcome is Outcome.FAILED):
            return opening.value, Outcome.OPENING_ONLY
        return (whole.value, whole.outcome) if whole else (None, Outcome.NOT_ASKED)


def annotation_columns(db: sqlite3.Connection, relation: str) -> dict[str, str]:
    """Each one's SQL type, by name."""
    query = "SELECT name, type FROM annotation_columns WHERE relation = ? ORDER BY rowid"
    return dict(db.execute(query, (relation,)))


def fill_columns(db: sqlite3.Connection, relation: str) -> None:
    """Bring a relation's annotation columns in line with the log, if the relation is there."""
    wanted = annotation_columns(db, relation)
    table = "chunk_ranges" if relation == "chunks" else relation
    if not wanted or not (present := column_names(db, table)):
        return
    rows = [(r.key, (r.doc_id, r.hash, r.opening_hash)) for r in subjects(db, relation)]
    if (
        db.execute(
            "SELECT 1 FROM sqlite_schema WHERE name = ?", (guard := f"frozen_update_{table}",)
        ).fetchone()
        and not wanted.keys() & present
    ):
        db.execute(f"DROP TRIGGER {guard}")
        db.execute(sparing_annotations(db, table))
    for name in wanted:
        if name not in present:  # untyped, so that a later prompt may give it another type
            db.execute(f"ALTER TABLE {quoted(table)} ADD COLUMN {quoted(name)}")
        logged = LoggedColumn(db, relation, name)
        db.executemany(
            f"UPDATE {quoted(table)} SET {quoted(name)} = ?1 WHERE rowid = ?2"
            f" AND {quoted(name)} IS NOT ?1",
            ((logged.of(*known_by)[0], key) for key, known_by in rows),
        )
    if relation == "chunks" and not wanted.keys() <= set(present):
        added = "".join(f", c.{quoted(name)}" for name in wanted)
        db.execute("DROP VIEW chunks")
        db.execute(
            "CREATE VIEW chunks"
            f" AS {TEXT_VIEWS['chunks'].replace('c.section_id', 'c.section_id' + added)}"
        )


def column_names(db: sqlite3.Connection, relation: str) -> list[str]:
    return [row[1] for row in db.execute(f"PRAGMA table_info({quoted(relation)})")]


def source_columns(db: sqlite3.Connection, relation: str) -> set[str]:
    """Those that are not annotations."""
    annotated = "chunks" if relation == "chunk_ranges" else relation
    return set(column_names(db, relation)).difference(annotation_columns(db, annotated))
