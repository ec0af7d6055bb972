"""What the UI shows of trust: counts, checks, and the documents that need attention."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import dagster as dg

from rnsr_pipeline.defs.resources import Corpora
from rnsr_pipeline.engine.store import Store, key_of
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.publish.build_state import last_ingest
from rnsr_pipeline.publish.gate import CHECKS, judge
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.target import Target
from rnsr_pipeline.review.invoice_pictures import invoice_pictures
from rnsr_query.format.connect import connect
from rnsr_query.format.lookups import records
from rnsr_query.settings import Settings

ATTENTION = dg.DynamicPartitionsDefinition(name="needs_attention")
ATTENTION_ASSET = "documents_needing_attention"
MOST_FLAGGED = 1_000  # documents of a corpus; `rnsr report` and `rnsr retry` take any number
MOST_PICTURES = 100  # in one run; each takes a tenth of a second
MOST_SHOWN = 60  # tables of a document or check, and rows of a grid


def counts(manifest: dict[str, Any]) -> dict[str, int]:
    """The UI plots each number over the runs."""
    levels = {f"{level} tables": count for level, count in manifest["tables_by_trust"].items()}
    invoices = manifest.get("trade", {}).get("billed_by_status", {})
    return (
        levels
        | {f"{status} invoices": count for status, count in invoices.items()}
        | {
            "unread files": len(manifest["unread"]),
            "documents": manifest["documents"],
            "pages": manifest["pages"],
        }
    )


def check_specs(partitions: dg.StaticPartitionsDefinition) -> list[dg.AssetCheckSpec]:
    about = CHECKS | {
        "every_table_adds_up": "Lists each untrusted table. It does not block.",
        "every_invoice_adds_up": "Lists each doubtful invoice. It does not block.",
    }
    return [
        dg.AssetCheckSpec(
            name,
            asset="manifest",
            description=words,
            blocking=name in CHECKS,
            partitions_def=partitions,
        )
        for name, words in about.items()
    ]


def check_results(plan: Plan, staged: Path, force: bool) -> Iterator[dg.AssetCheckResult]:
    warn = dg.AssetCheckSeverity.WARN
    with closing(connect(staged)) as db:
        tables, invoices = _untrusted(db), _doubtful_invoices(db)
    yield dg.AssetCheckResult(
        check_name="every_invoice_adds_up",
        passed=not invoices,
        severity=warn,
        metadata={"doubtful": len(invoices), "invoices": _table(invoices[:MOST_SHOWN])},
    )
    listed = {"untrusted": len(tables), "tables": _table(tables[:MOST_SHOWN])}
    yield dg.AssetCheckResult(
        check_name="every_table_adds_up", passed=not tables, severity=warn, metadata=listed
    )
    for verdict in judge(plan, staged):
        yield dg.AssetCheckResult(
            check_name=verdict.check,
            passed=verdict.passed,
            severity=warn if force else dg.AssetCheckSeverity.ERROR,
            metadata={"why": dg.MetadataValue.text(verdict.detail)},
        )


def flagged(target: Target) -> dict[str, str]:
    """The hashes of a corpus's documents that need attention, each with a key to what was shown."""
    return (
        Store(target.settings.cache).of_corpus(target.output).get("attention", dict[str, str]) or {}
    )


def flag_documents(
    instance: dg.DagsterInstance, target: Target, staged: Path, corpora: Corpora
) -> Iterator[dg.AssetMaterialization]:
    """Give each document that needs attention a partition, and take away those that need none."""
    with closing(connect(staged)) as db:
        doubtful = (
            "SELECT DISTINCT sha256, doc_id FROM gaps JOIN documents USING (doc_id)"
            " WHERE page NOT NULL"
        )
        found = db.execute(f"{doubtful} LIMIT {MOST_FLAGGED}").fetchall()
        details = {sha256: attention_of(db, doc_id) for sha256, doc_id in found}
    shown = flagged(target)
    keys = {sha256: key_of(repr(metadata)) for sha256, metadata in details.items()}
    Store(target.settings.cache).of_corpus(target.output).put("attention", keys)
    wanted = {sha256 for t in corpora.targets() for sha256 in flagged(t)}
    present = set(instance.get_dynamic_partitions(ATTENTION.name or ""))
    instance.add_dynamic_partitions(ATTENTION.name or "", sorted(wanted - present))
    for sha256 in present - wanted:
        instance.delete_dynamic_partition(ATTENTION.name or "", sha256)
    fresh = [(s, d) for s, d in found if s not in present or shown.get(s) != keys[s]]
    last = last_ingest(Store(target.settings.cache).of_corpus(target.output)) if fresh else None
    files = {file.sha256: file for file in last.drive.files} if last else {}
    with closing(connect(staged)) as db:
        for number, (sha256, doc_id) in enumerate(dict(fresh).items()):
            metadata = details[sha256]
            if number < MOST_PICTURES and sha256 in files:
                metadata |= _pictures(db, doc_id, files[sha256], target.settings)
            yield dg.AssetMaterialization(ATTENTION_ASSET, partition=sha256, metadata=metadata)


def attention_of(db: sqlite3.Connection, doc_id: str) -> dict[str, Any]:
    """Documents' text goes into tables and plain text, never Markdown, so that it stays text."""
    path, error = db.execute(
        "SELECT path, error FROM documents WHERE doc_id = ?", (doc_id,)
    ).fetchone()
    metadata: dict[str, Any] = {"document": dg.MetadataValue.text(path)}
    if error:
        metadata["unread"] = dg.MetadataValue.text(error)
    if lapsed := db.execute(
        "SELECT cause FROM lapsed_reviews WHERE doc_id = ?", (doc_id,)
    ).fetchall():
        metadata["lapsed reviews"] = dg.MetadataValue.text("; ".join(cause for (cause,) in lapsed))
    for number, invoice in enumerate(_doubtful_invoices(db, doc_id)[:MOST_SHOWN], 1):
        name = f"page {invoice['page']}, invoice {number}"
        metadata[f"{name}: doubt"] = dg.MetadataValue.text(invoice["reason"])
        metadata[f"{name}: as read"] = _table([invoice])
    for table in _untrusted(db, doc_id)[:MOST_SHOWN]:
        name = f"page {table['page']}, table {table['table'].rpartition('_')[2]}"
        metadata[f"{name}: failed"] = dg.MetadataValue.text(table["failed"])
        metadata[f"{name}: attempts"] = dg.MetadataValue.text(table["attempts"] or "none")
        metadata[f"{name}: grid"] = _grid(db, table["table"])
    return metadata


def _untrusted(db: sqlite3.Connection, doc_id: str | None = None) -> list[dict[str, Any]]:
    query = """
        SELECT path AS document, page_start AS page, trust_reason AS failed,
        table_name AS "table", (
            SELECT group_concat(a.extractor || ': ' || outcome
                || iif(outcome = 'error', ' (' || detail || ')', ''), '; ')
            FROM attempts a WHERE a.table_name = t.table_name
        ) AS attempts, sha256 AS partition
        FROM source_tables t JOIN documents USING (doc_id)
        WHERE trust = 'untrusted' AND """
    return records(db, query + ("doc_id = ?" if doc_id else "? IS NULL"), doc_id)


def _doubtful_invoices(db: sqlite3.Connection, doc_id: str | None = None) -> list[dict[str, Any]]:
    query = """
        SELECT path AS document, page_start AS page, issuer, number, i.date, total, currency, reason
        FROM invoices i JOIN documents USING (doc_id) WHERE i.status = 'doubtful' AND """
    return records(db, query + ("doc_id = ?" if doc_id else "? IS NULL"), doc_id)


def _pictures(db: sqlite3.Connection, doc_id: str, file: SourceFile, settings: Settings) -> Any:
    """Of a document's first doubtful invoice. The Markdown holds nothing but the pictures."""
    query = "SELECT trade_id, page_start FROM invoices WHERE doc_id = ? AND status = 'doubtful'"
    for trade_id, page in db.execute(f"{query} LIMIT 1", (doc_id,)).fetchall():
        places = """
            SELECT name, page, bbox FROM trade_places WHERE trade_id = ?1
            UNION ALL SELECT 'line', page, bbox FROM trade_lines WHERE trade_id = ?1"""
        marks = [(n, p, box and json.loads(box)) for n, p, box in db.execute(places, (trade_id,))]
        if found := list(invoice_pictures(file, page, marks, settings.passwords)):
            images = (f"![The invoice](data:image/jpeg;base64,{each})" for each in found)
            return {"picture": dg.MetadataValue.md("\n\n".join(images))}
    return {}


def _grid(db: sqlite3.Connection, name: str) -> Any:
    names = dict(db.execute("SELECT col, name FROM table_columns WHERE table_name = ?", (name,)))
    cells = db.execute(
        "SELECT row, col, text FROM cells WHERE table_name = ? ORDER BY row", (name,)
    )
    return _table(
        [
            dict.fromkeys(names.values(), "") | {names[col]: text for _, col, text in row}
            for _, row in islice(groupby(cells, itemgetter(0)), MOST_SHOWN)
        ]
    )


def _table(rows: list[dict[str, Any]]) -> Any:
    schema = dg.TableSchema([dg.TableColumn(name) for name in (rows[0] if rows else ())])
    return dg.MetadataValue.table(
        [dg.TableRecord({k: str(v or "") for k, v in row.items()}) for row in rows], schema
    )
