"""Run a traced statement, and give each cell of its result with the stored values that made it."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError

from rnsr_query.format.names import quoted
from rnsr_query.sql.exact import with_exact_sums
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.sql.syntax import Node
from rnsr_query.sql.tokens import Statement
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.statements.relations import LOCATING_FIELDS, relation_named
from rnsr_query.verify.statements.tracing import Reading, Tracer, locating_sql, sources_in

Trace = list[Any]  # as in `tracing`, with each stored value as a `Read`
_STEPS_BETWEEN_CLOCK_CHECKS = 10_000


class Read(NamedTuple):
    """One stored value, and where it is printed. See `Relation` for the fields."""

    reading: Reading
    value: Any
    table: str | None
    row: int | None
    col: int | None
    doc_id: str | None
    page: int | None
    char_start: int | None
    char_end: int | None
    unit: str | None
    qualifier: str | None
    names: tuple[Any, ...]


@dataclass
class Traced:
    root: Node
    rows: list[list[tuple[Any, Any]]]  # each value with its trace
    reads: list[Read]  # those that made the result
    consulted: list[Read]  # rows of relations that only joins and conditions use
    is_exact: bool  # or else `reads` are all the rows that passed some condition


def trace(safe: SafeSql, sql: str, result: Rows, seconds: float) -> Traced:
    try:
        tracer = Tracer(safe.db, sql, list(result.read))
    except (SqlglotError, ValueError) as error:
        raise Unverified("its SQL cannot be followed to its rows; write it more simply") from error
    root, width = tracer.tree.root, len(result.columns)
    with suppress(SqlglotError, ValueError, LookupError, StopIteration, sqlite3.Error):
        found = _fetch(safe.db, tracer.traced_sql(), seconds)
        if Counter(row[:width] for row in found) == Counter(result.rows):
            reads: list[Read] = []
            rows = [
                [
                    (value, _parsed(json.loads(made or "null"), tracer.readings, reads))
                    for value, made in zip(row[:width], row[width:], strict=True)
                ]
                for row in found
            ]
            followed = {read.reading.table_node for read in reads}
            others = [table for table in root.find_all(exp.Table) if id(table) not in followed]
            consulted = [r for t in others for r in _passing(safe.db, root, t, [""], seconds)]
            return Traced(root, rows, reads, consulted, True)
    return _roughly(safe.db, root, result, seconds)


def rows_passing(db: sqlite3.Connection, sql: str, result: Rows, seconds: float) -> list[Read]:
    """The rows that pass a statement's conditions, at less cost than a trace of every cell."""
    try:
        root = Tracer(db, sql, list(result.read)).tree.root
    except (SqlglotError, ValueError):
        return []
    return [read for t in root.find_all(exp.Table) for read in _passing(db, root, t, [""], seconds)]


def _fetch(db: sqlite3.Connection, sql: str, seconds: float) -> list[tuple[Any, ...]]:
    deadline = time.monotonic() + seconds
    db.set_progress_handler(lambda: time.monotonic() > deadline, _STEPS_BETWEEN_CLOCK_CHECKS)
    try:
        return db.execute(with_exact_sums(Statement(sql))).fetchall()
    finally:
        db.set_progress_handler(None, 0)


def _parsed(made: Trace | None, readings: list[Reading], reads: list[Read]) -> Any:
    """Adds to `reads`."""
    if made is None or made[0] == "typed":
        return made or ["typed", None]
    if made[0] == "read":
        reads.append(_read(readings[made[1]], made[2], made[3:]))
        return reads[-1]
    name, parts = made[1:] if made[0] == "each" else (made[0], made[1:])
    return [name, *(_parsed(part, readings, reads) for part in parts or ())]


def _read(reading: Reading, value: Any, located: Any) -> Read:
    count = len(LOCATING_FIELDS)
    return Read._make([reading, value, *located[:count], tuple(located[count:])])


def _roughly(db: sqlite3.Connection, root: Node, result: Rows, seconds: float) -> Traced:
    """Each cell may then be any function of all that is selected, and of all that is typed."""

    def is_selected(node: Node) -> bool:
        holder = node.find_ancestor(
            exp.Select, exp.Predicate, exp.Where, exp.Order, exp.Group, exp.Limit, exp.Round
        )
        return isinstance(holder, exp.Select)

    selected = {column.name for column in root.find_all(exp.Column) if is_selected(column)}
    reads = [
        read
        for table in root.find_all(exp.Table)
        for columns in [sorted(selected & result.read.get(table.name, set())) or [""]]
        for read in _passing(db, root, table, columns, seconds)
    ]
    typed = [
        ["typed", float(node.name) if node.is_number else node.name]
        for node in root.find_all(exp.Literal)
        if is_selected(node)
    ]
    figures = [read for read in reads if isinstance(read.value, float)] or reads
    rows = [[(value, ["other", *figures, *typed]) for value in row] for row in result.rows]
    return Traced(root, rows, reads, [], False)


def _passing(
    db: sqlite3.Connection, root: Node, table: Node, columns: list[str], seconds: float
) -> Iterator[Read]:
    """The rows that pass the joins and conditions of the SELECT that names their relation."""
    common = list(root.find_all(exp.CTE))
    if not relation_named(table.name) or any(cte.alias == table.name for cte in common):
        return
    alias, select = table.alias_or_name, table.find_ancestor(exp.Select)
    clauses = [*(source.parent for source in sources_in(select)), select.args.get("where")]
    withs = f"WITH RECURSIVE {', '.join(cte.sql('sqlite') for cte in common)}" * bool(common)
    narrow = " ".join(clause.sql("sqlite") for clause in clauses if clause)
    for column in columns:
        value = f"{quoted(alias)}.{quoted(column)}" if column else "NULL"
        selected = f"SELECT DISTINCT {value}, {locating_sql(table.name, alias, column)}"
        # A subquery that depends on an outer row cannot be run alone.
        for query in (f"{withs} {selected} {narrow}", f"{selected} FROM {table.sql('sqlite')}"):
            with suppress(sqlite3.Error):
                reading = Reading(table.name, column, id(table))
                yield from [_read(reading, row[0], row[1:]) for row in _fetch(db, query, seconds)]
                break
