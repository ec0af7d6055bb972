"""Which tables, documents and pages a statement read, and how far they can be trusted."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from rnsr_query.errors import SqlError
from rnsr_query.format.annotations import annotation_columns
from rnsr_query.format.describe import some
from rnsr_query.format.lookups import table_notes
from rnsr_query.format.names import literal, quoted
from rnsr_query.format.schema import TRADE_DOCUMENTS, TRADE_LINES
from rnsr_query.sql.measures import Origin
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.sql.sum_notes import is_from
from rnsr_query.verify.result import Source

# For a row of each relation: its table, its document, its page, its row and column there, and
# its unit if it is in no table.
_ORIGINS = {
    "facts": "{0}.table_name, {0}.doc_id, {0}.page, {0}.row, {0}.col, NULL",
    "cells": "{0}.table_name, {0}.doc_id, {0}.page, {0}.row, {0}.col, NULL",
    "source_tables": "NULL, {0}.doc_id, {0}.page_start, NULL, NULL, NULL",
    "documents": "NULL, {0}.doc_id, NULL, NULL, NULL, NULL",
    "fields": "NULL, {0}.doc_id, {0}.page, NULL, NULL, {0}.unit",
    **dict.fromkeys(TRADE_DOCUMENTS, "NULL, {0}.doc_id, {0}.page_start, NULL, NULL, {0}.currency"),
    **dict.fromkeys(TRADE_LINES, "NULL, {0}.doc_id, {0}.page, NULL, NULL, {0}.currency"),
    **dict.fromkeys(("pages", "chunks"), "NULL, {0}.doc_id, {0}.page, NULL, NULL, NULL"),
}


Units = set[tuple[str, int | None]]  # each with its scale, if that is known


class Setting(NamedTuple):
    """What is printed around the figures that a statement read."""

    units: Units
    headings: set[str]
    # Tables with a summed column whose figures are checked only along their rows.
    checked_only_across: set[str]


def sources_of(safe: SafeSql, sql: str, rows: Rows, seconds: float) -> tuple[list[Source], Setting]:
    setting = Setting(set(), set(), set())
    found: dict[tuple[str | None, str | None], dict[str, set[Any]]] = defaultdict(
        lambda: defaultdict(set)
    )
    for relation, origins in _origins(safe, sql, rows, seconds):
        for table, doc_id, page, row, col, unit in origins:
            setting.units.update([(unit, 1)] if unit else [])
            if table or doc_id:
                entry = found[table, None if table else doc_id]
                entry["pages"] |= {page} - {None}
                entry["rows"].add(row)
                entry["cells" if col is not None else "relations"].add(
                    (row, col) if col is not None else relation
                )
    summed: dict[str | None, list[Origin]] = defaultdict(list)
    for origin in rows.summed:
        summed[origin.table].append(origin)
    sources = [
        _source(safe.db, table, doc_id, entry, rows.read, summed[table] + summed[None], setting)
        for (table, doc_id), entry in found.items()
    ]
    tabled = {source.doc_id for source in sources if source.table_name}
    kept = [s for s in sources if s.table_name or s.pages or s.doc_id not in tabled]
    return sorted(kept, key=lambda s: (s.path, s.table_name or "")), setting


def _origins(
    safe: SafeSql, sql: str, rows: Rows, seconds: float
) -> Iterator[tuple[str, list[Any]]]:
    """The rows that pass the joins and conditions of the SELECT that names their relation."""
    tables: list[Any] = []
    with suppress(SqlglotError):
        tree = parse_one(sql, read="sqlite")
        tables = list(tree.find_all(exp.Table))
    for table in tables or [exp.to_table(quoted(name)) for name in rows.read]:
        name, alias = table.name.lower(), quoted(table.alias_or_name)
        if name[:2] in ("t_", "f_") and name in rows.read:
            holder = (
                "{0}._table"
                if name[0] == "f"
                else f"iif({{0}}._row NOT NULL, {literal(name)}, NULL)"
            )
            columns = f"{holder}, NULL, {{0}}._page, {{0}}._row, NULL, NULL".format(alias)
        elif name in _ORIGINS and name in rows.read:
            columns = _ORIGINS[name].format(alias)
        else:
            continue
        queries = [
            f"SELECT {columns} FROM {quoted(name)} AS {alias}"
        ]  # all of it, if the rest fails
        if select := table.find_ancestor(exp.Select):
            kept = [
                select.args.get("from_") or select.args.get("from"),
                *(select.args.get("joins") or ()),
                _conditions(select),
            ]
            withs = ", ".join(cte.sql("sqlite") for cte in tree.find_all(exp.CTE))
            body = " ".join(part.sql("sqlite") for part in kept if part)
            queries.insert(
                0, f"{withs and 'WITH RECURSIVE '}{withs} SELECT DISTINCT {columns} {body}"
            )
        for query in queries:
            with suppress(SqlError):
                yield name, safe.run(query, seconds=seconds).rows
                break


def _conditions(select: Any) -> Any:
    """Its WHERE, and if every figure is picked by a CASE or FILTER, the conditions of those too."""
    picks: list[Any] = []
    for node in (
        node for item in select.expressions for node in item.find_all(exp.Column, exp.Star)
    ):
        if node.find_ancestor(exp.Predicate, exp.Select) is select:
            guard = node.find_ancestor(exp.If, exp.Filter, exp.Select)
            if isinstance(guard, exp.Filter):
                picks.append(guard.expression.this)
            elif (
                isinstance(guard, exp.If)
                and not (guard.args.get("false") and guard.args["false"].find(exp.Column))
                and guard.this.find(exp.Predicate)
            ):
                picks.append(guard.this)
            elif node.find_ancestor(exp.AggFunc) or not select.args.get("group"):
                return select.args.get("where")
    picked = select.where(exp.or_(*picks)) if picks else select
    return picked.args.get("where")


def _source(
    db: sqlite3.Connection,
    table: str | None,
    doc_id: str | None,
    entry: dict[str, set[Any]],
    read: dict[str, set[str]],
    summed: list[Origin],
    setting: Setting,
) -> Source:
    """Adds to `setting`."""
    trust = covered = copy_of = None
    if table:
        about = (
            "SELECT table_id, doc_id, trust, near_duplicate_of FROM source_tables"
            " WHERE table_name = ?"
        )
        table_id, doc_id, trust, copy_of = db.execute(about, (table,)).fetchone()
        columns = db.execute(
            "SELECT col, name, family_column, totalled, heading FROM table_columns"
            " WHERE table_name = ?",
            (table,),
        ).fetchall()
        cols = [
            col
            for col, own, shared, *_ in columns
            if any((own if r == table else shared) in read[r] for r in entry["relations"])
        ]
        cells = [*entry["cells"], *((row, col) for row in entry["rows"] for col in cols)]
        least = """
            SELECT unit, scale, min(covered) FROM json_each(?) j CROSS JOIN table_cells c
            ON (table_id, row, col) = (?, j.value ->> 0, j.value ->> 1) WHERE c.value != 0
            GROUP BY 1, 2"""
        groups = db.execute(least, (json.dumps(cells), table_id)).fetchall()
        setting.units.update((unit or "", scale) for unit, scale, _ in groups)
        used = {col for _, col in cells}
        setting.headings.update(heading for col, *_, heading in columns if col in used)
        covered = min((is_covered for *_, is_covered in groups), default=None)
        if covered and any(
            totalled == 0 and origin.is_added_as_printed and is_from(origin, col, own, shared)
            for col, own, shared, totalled, _ in columns
            for origin in summed
        ):
            covered = False
            setting.checked_only_across.add(table)
    pages = sorted(entry["pages"])
    about = """
        SELECT path, version_of, EXISTS (
            SELECT 1 FROM pages WHERE doc_id = ?1 AND transcribed
            AND page IN (SELECT value FROM json_each(?2))
        ) FROM documents WHERE doc_id = ?1"""
    path, version_of, transcribed = db.execute(about, (doc_id, json.dumps(pages))).fetchone()
    count = len(entry["rows"]) if table else None
    return Source(
        path,
        doc_id or "",
        pages,
        table,
        count,
        trust,
        covered if covered is None else bool(covered),
        copy_of,
        version_of,
        bool(transcribed),
    )


def caveats(
    db: sqlite3.Connection, sources: list[Source], setting: Setting, rows: Rows
) -> list[str]:
    """What a reader of the result must know."""
    tables, documents = {s.table_name for s in sources}, {s.doc_id for s in sources}
    kinds: dict[str, list[str | None]] = {
        "it rests on untrusted tables": [s.table_name for s in sources if s.trust == "untrusted"],
        "it rests on tables that a reviewer passed": [
            s.table_name for s in sources if s.trust == "reviewed"
        ],
        "no check covers some of the figures read from": [
            f"{s.table_name} (page {s.pages[0]})"
            for s in sources
            if s.covered is False and s.table_name not in setting.checked_only_across
        ],
        "each figure passed a check, but no printed total proves the sum down the column in": [
            s.table_name for s in sources if s.table_name in setting.checked_only_across
        ],
        "it rests on transcriptions of pictures": [s.path for s in sources if s.transcribed],
        "it read likely second copies": [
            s.table_name or s.path
            for s in sources
            if (s.near_duplicate_of and s.near_duplicate_of in tables) or s.version_of in documents
        ],
    }
    notes = [
        f"{words}: {some([name or '' for name in dict.fromkeys(names)], 5)}"
        for words, names in kinds.items()
        if names
    ]
    notes += table_notes(db, filter(None, tables))
    by = "SELECT model FROM annotation_columns WHERE relation = ? AND name = ?"
    return notes + [
        f"it rests on the annotation {relation}.{name}, which is a judgment by {model}"
        for relation, read in sorted(rows.read.items())
        for name in sorted(read & annotation_columns(db, relation).keys())
        for (model,) in db.execute(by, (relation, name))
    ]
