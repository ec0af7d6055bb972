"""Find out what goes into a statement's sums, by the cheapest means that can tell."""

import sqlite3

from rnsr_query.format.grids import money_columns
from rnsr_query.format.lookups import has_hidden_cells
from rnsr_query.format.schema import TRADE_AMOUNTS
from rnsr_query.format.typed import TypedColumn, columns_of
from rnsr_query.sql.measures import FigureColumn, Origin
from rnsr_query.sql.refusals import Untraceable
from rnsr_query.sql.tokens import Params, Statement
from rnsr_query.sql.trade_notes import may_need_family_notes
from rnsr_query.sql.watch import Watch

Read = dict[str, set[str]]  # the columns that a statement reads, by relation
_LONG_FORM = ("facts", "cells", "fields", "table_cells")


def guard(watch: Watch, statement: Statement, params: Params, read: Read) -> None:
    """Fills the watch's findings. If it raises, the watch has the refusal."""
    if statement.is_explain or not (statement.calls or statement.adds_or_subtracts):
        return
    numbers = {
        (relation, column)
        for relation, names in read.items()
        for column in columns_of(watch.db, relation)
        if column.name in names and column.type == "number"
    }
    has_own_units = any("value" in read.get(relation, ()) for relation in _LONG_FORM) or any(
        not read.get(relation, set()).isdisjoint(names) for relation, names in TRADE_AMOUNTS.items()
    )
    has_own_units |= any(names & money_columns(watch.db, name) for name, names in read.items())
    if not has_own_units:
        if not statement.sums and _are_alike([column for _, column in numbers]):
            return
        if _record_plain_sums(watch, statement, read, numbers):
            return
    _run_traced(watch, statement, params, read)


def _are_alike(columns: list[TypedColumn]) -> bool:
    is_even = not any(column.varies or column.scale is None for column in columns)
    return is_even and len({(column.unit, column.scale) for column in columns}) <= 1


def _record_plain_sums(
    watch: Watch, statement: Statement, read: Read, numbers: set[tuple[str, TypedColumn]]
) -> bool:
    """If each sum is of a bare column, and it does not matter which of its rows are taken."""
    if len(read) != 1 or not statement.is_one_select or statement.adds_or_subtracts:
        return False
    (relation,) = read
    columns = {column.name: column for _, column in numbers}
    is_family = relation.startswith("f_")
    for call in statement.calls:
        column = columns.get(call.only_name or "")
        if column is None:
            # The greatest of some dates needs no guard. Text is refused as it is added.
            if call.only_name is None or call.is_window:
                return False
        elif not _is_clean(watch.db, relation, column):
            return False
    if is_family and _depends_on_rows(watch.db, relation, statement, read[relation]):
        return False
    for call in statement.sums:
        if call.only_name in columns:
            origin = Origin(
                FigureColumn(relation, call.only_name),
                None if is_family else relation,
                is_added_as_printed=call.function != "avg",
            )
            watch.findings.summed[origin] = None
            watch.findings.reaches_any_document = is_family
    return True


def _is_clean(db: sqlite3.Connection, relation: str, column: TypedColumn) -> bool:
    may_mix_scales = relation.startswith("f_") and column.scale is None
    is_uneven = column.varies or column.unread or may_mix_scales
    return not (is_uneven or has_hidden_cells(db, relation, column.name))


def _depends_on_rows(
    db: sqlite3.Connection, family: str, statement: Statement, read: set[str]
) -> bool:
    """Whether what is said beside a sum depends on which of a family's tables it takes."""
    doubted = """
        SELECT 1 FROM families WHERE family = ?1 AND untrusted + near_duplicates UNION ALL
        SELECT 1 FROM table_notes CROSS JOIN source_tables USING (table_name) WHERE family = ?1"""
    may_name_documents = "where" in statement.words and bool(read & {"_doc_id", "_table"})
    is_doubted = db.execute(doubted, (family,)).fetchone() is not None
    return may_name_documents or is_doubted or may_need_family_notes(db, family)


def _run_traced(watch: Watch, statement: Statement, params: Params, read: Read) -> None:
    from sqlglot.errors import SqlglotError  # sqlglot is slow to import

    from rnsr_query.sql.syntax import Tree
    from rnsr_query.sql.tracing import traced

    sql, named = statement.with_named_parameters(params)
    try:
        if watched := traced(
            watch.db, Tree(watch.db, sql, {*read, *_LONG_FORM, *TRADE_AMOUNTS}), watch
        ):
            for _ in watch.db.execute(watched, named):
                pass
    except (sqlite3.Error, SqlglotError, ValueError, RecursionError) as error:
        if watch.refusal or getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_INTERRUPT:
            raise
        watch.refuse(Untraceable())
