"""A judgment on every row of a table, kept as a column."""

import json
import re
import sqlite3
from collections import Counter
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from rnsr_query.errors import ModelError, RnsrError
from rnsr_query.extract.verdicts import COMBINING_RULE, Question, combined, judge
from rnsr_query.format.annotations import Outcome, Verdict, fill_columns, source_columns
from rnsr_query.format.layer import WorkingLayer
from rnsr_query.format.names import column_name, quoted
from rnsr_query.format.schema import DATA_TABLES, DATA_VIEWS, TEXT_TABLES
from rnsr_query.format.subjects import Subject, key_column, subjects, text_hash
from rnsr_query.format.typed import columns_of
from rnsr_query.models.gateway import Gateway
from rnsr_query.models.parallel import batched, in_parallel, sub_model
from rnsr_query.sql.safe import SafeSql

BATCH_CHARACTERS, BATCH_ROWS = 16_000, 25
SAVE_EVERY = 16  # batches, so that what was paid for outlives an interruption
COMMONEST_SHOWN = 8  # enough for a usual set of labels, and short enough to print
_TYPES: dict[str, tuple[Any, str]] = {
    "text": (str, "TEXT"),
    "number": (float, "REAL"),
    "boolean": (bool, "INTEGER"),
}


class _Column(NamedTuple):
    """A row of `annotation_columns`."""

    relation: str
    name: str
    type: str
    prompt: str
    labels: str
    model: str
    prompt_hash: str

    @property
    def parts_hash(self) -> str:
        """The `prompt_hash` under which parts are logged, until all of their row has been read."""
        return f"{self.prompt_hash}/parts"


class _Batch(NamedTuple):
    texts: list[str]
    are_parts: bool


def annotate(
    safe: SafeSql,
    layer: WorkingLayer,
    gateway: Gateway,
    relation: str,
    name: str,
    prompt: str,
    where: str | None,
    labels: list[Any] | None,
    kind: str,
) -> dict[str, Any]:
    relation, model = relation.lower(), sub_model(gateway)
    _require_free(safe, relation, name)
    if (
        kind not in _TYPES
        or not prompt.strip()
        or (labels is not None and not (isinstance(labels, list) and labels))
    ):
        raise RnsrError(
            f"it needs a prompt; labels is a list, and type is one of {', '.join(_TYPES)}"
        )
    if labels and all(isinstance(label, int | float) for label in labels):
        kind = "boolean" if all(isinstance(label, bool) for label in labels) else "number"
    chosen = safe.run(
        f"SELECT {key_column(relation)} FROM {quoted(relation)} WHERE {where or 1}", seconds=15
    )
    keys = {key for (key,) in chosen.rows}
    rows = [row for row in subjects(safe.db, relation) if row.key in keys]
    prompt_hash = text_hash(json.dumps([prompt, labels, kind, model]))
    value_type, sql_type = _TYPES[kind]
    column = _Column(relation, name, sql_type, prompt, json.dumps(labels), model, prompt_hash)
    question = Question(prompt, Literal[tuple(labels)] if labels else value_type)
    work = _Work(safe.db, column, rows)
    batches = work.batches()
    replies = in_parallel(gateway, lambda batch: judge(gateway, question, *batch), batches)
    for number, (batch, reply) in enumerate(zip(batches, replies, strict=True), 1):
        work.record(batch, reply)
        if number % SAVE_EVERY == 0:
            layer.write(work.save)
    is_kept = layer.write(work.save)
    safe.derive_again(relation)
    summary = _summary(rows, work.verdicts())
    if layer.persists and not is_kept:
        summary["notes"].append("the corpus is read-only, so this column lasts for this run only")
    return summary


def _require_free(safe: SafeSql, relation: str, name: str) -> None:
    safe.ensure_typed(relation)
    is_typed = bool(columns_of(safe.db, relation))
    if not is_typed and relation not in ("chunks", "documents"):
        raise RnsrError("only a t_* table, an f_* family, chunks or documents can be annotated")
    if name != column_name(name) or not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise RnsrError(f"call the column something like {column_name(name) or 'verdict'}")
    # Those two are joined to everything, so no name that the corpus uses may be theirs.
    sharing = [relation] if is_typed else [relation, *TEXT_TABLES, *DATA_TABLES, *DATA_VIEWS]
    if any(name in source_columns(safe.db, other) for other in sharing):
        raise RnsrError(f"{name} is a source column, and cannot be overwritten; try judged_{name}")


class _Work:
    """The verdicts on some rows: those that were paid for before, and those that come in."""

    def __init__(self, db: sqlite3.Connection, column: _Column, rows: list[Subject]) -> None:
        self._column = column
        self._rows = [(row.doc_id, row.hash) for row in rows]
        self._on_rows = _paid_for(db, column.prompt_hash)
        self._on_parts = _paid_for(db, column.parts_hash)
        unjudged = {row.hash: row for row in rows if row.hash not in self._on_rows}
        self._short = [row.content for row in unjudged.values() if not row.is_long]
        self._parts = {
            row_hash: {text_hash(part): part for part in row.parts()}
            for row_hash, row in unjudged.items()
            if row.is_long
        }

    def batches(self) -> list[_Batch]:
        unread = {
            part_hash: part
            for parts in self._parts.values()
            for part_hash, part in parts.items()
            if part_hash not in self._on_parts
        }
        return [
            _Batch(batch, are_parts)
            for texts, are_parts in ((self._short, False), (list(unread.values()), True))
            for batch in batched(texts, len, BATCH_CHARACTERS, BATCH_ROWS)
        ]

    def record(self, batch: _Batch, reply: list[Verdict] | ModelError) -> None:
        if isinstance(reply, ModelError):
            reply = [Verdict(None, str(reply))] * len(batch.texts)
        verdicts = self._on_parts if batch.are_parts else self._on_rows
        verdicts.update(zip(map(text_hash, batch.texts), reply, strict=True))

    def verdicts(self) -> dict[str, Verdict]:
        """By the hash of each row that has been asked about in full."""
        return self._on_rows | {
            row_hash: combined([self._on_parts[part] for part in parts])
            for row_hash, parts in self._parts.items()
            if parts.keys() <= self._on_parts.keys()
        }

    def save(self, db: sqlite3.Connection) -> None:
        column, verdicts = self._column, self.verdicts()
        db.execute(
            "INSERT INTO annotation_columns VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT"
            " DO UPDATE SET (type, prompt, labels, model, prompt_hash) = (?3, ?4, ?5, ?6, ?7)",
            column,
        )
        entries, spent_parts = [], []
        for doc_id, row_hash in self._rows:
            if verdict := verdicts.get(row_hash):
                entries.append((doc_id, row_hash, column.prompt_hash, *verdict))
            for part in self._parts.get(row_hash, ()):
                if verdict and verdict.outcome is not Outcome.FAILED:
                    spent_parts.append((doc_id, part, column.parts_hash))
                elif (on_part := self._on_parts.get(part)) and not on_part.error:
                    entries.append((doc_id, part, column.parts_hash, *on_part))
        now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        db.executemany(
            "INSERT INTO annotation_log VALUES (?1, ?2, ?3, ?4, ?5, ?8, ?6, ?7, ?9) ON CONFLICT"
            " DO UPDATE SET (value, error, created) = (?6, ?7, ?9)"
            " WHERE error NOT NULL AND error IS NOT ?7",
            ((column.relation, column.name, *entry, column.model, now) for entry in entries),
        )
        db.executemany(
            "DELETE FROM annotation_log"
            " WHERE (relation, column_name, doc_id, content_hash, prompt_hash) = (?, ?, ?, ?, ?)",
            ((column.relation, column.name, *part) for part in spent_parts),
        )
        fill_columns(db, column.relation)


def _paid_for(db: sqlite3.Connection, prompt_hash: str) -> dict[str, Verdict]:
    logged = "SELECT content_hash, value, error FROM annotation_log WHERE prompt_hash = ?"
    verdicts = ((row[0], Verdict(*row[1:])) for row in db.execute(logged, (prompt_hash,)))
    return {content: v for content, v in verdicts if v.outcome is not Outcome.FAILED}


def _summary(rows: list[Subject], verdicts: dict[str, Verdict]) -> dict[str, Any]:
    by_outcome: dict[Outcome, list[tuple[str, Verdict]]] = {outcome: [] for outcome in Outcome}
    for row in rows:
        verdict = verdicts[row.hash]
        by_outcome[verdict.outcome].append((row.doc_id, verdict))
    failed, conflicting = by_outcome[Outcome.FAILED], by_outcome[Outcome.CONFLICTING]
    in_parts = sum(row.is_long for row in rows)
    notes = []
    if failed:
        notes.append(
            f"{len(failed):,} row(s) failed; a repeat asks only about them ({failed[0][1].error})"
        )
    if in_parts:
        notes.append(f"{in_parts:,} long row(s) were read in parts: {COMBINING_RULE}")
    if conflicting:
        doc_id, verdict = conflicting[0]
        notes.append(
            f"{len(conflicting):,} row(s) are conflicting and NULL, such as {doc_id}, where"
            f" {verdict.error}; annotation_log.error has each one"
        )
    values = Counter(str(verdict.value) for _, verdict in by_outcome[Outcome.FOUND])
    return {
        "rows": len(rows),
        "failed": len(failed),
        "not_stated": len(by_outcome[Outcome.NOT_STATED]),
        "conflicting": len(conflicting),
        "commonest": dict(values.most_common(COMMONEST_SHOWN)),
        "notes": notes,
    }
