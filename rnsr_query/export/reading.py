"""Read a relation or run a query, and gather what a reader of its rows needs to know."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rnsr_query.errors import RnsrError, SqlError
from rnsr_query.export.column_types import declared_types, result_types, typed_values
from rnsr_query.export.dataset import Column, ColumnType, Dataset
from rnsr_query.export.sources import source_rows
from rnsr_query.format.annotations import column_names
from rnsr_query.format.describe import some
from rnsr_query.format.grids import money_columns
from rnsr_query.format.lookups import NAMED_IN_A_NOTE
from rnsr_query.format.names import quoted, unique_names
from rnsr_query.format.schema import TRADE_AMOUNTS
from rnsr_query.format.typed import columns_of, unit_text
from rnsr_query.sql.result_units import UNKNOWN_UNIT, Unit, result_units
from rnsr_query.sql.safe import Rows, SafeSql

QUERY_NAME = "query"
# Relations whose `value` column has figures of every kind, and the columns that describe each.
_LONG_FORM = {"facts": ("unit", "scale"), "cells": ("unit", "scale"), "fields": ("unit",)}


def relation_name(safe: SafeSql, given: str) -> str:
    """SQL takes a name in any case."""
    name = given.lower()
    safe.ensure_typed(name)
    if not column_names(safe.db, name):
        if column_names(safe.db, f"g_{name}"):
            return f"g_{name}"
        raise RnsrError(f"there is no table, family or view {given}; see: rnsr tables CORPUS")
    return name


def relation_rows(safe: SafeSql, name: str) -> Dataset:
    """Typed, without notes on sums or sources."""
    return _of_relation(safe.db, name, safe.run(_all_of(name)))


def relation_dataset(safe: SafeSql, name: str) -> Dataset:
    result = safe.run(_all_of(name))
    dataset = _of_relation(safe.db, name, result)
    dataset.notes += _untrusted_members(safe.db, name) + _notes_on_sums(safe, dataset)
    dataset.sources = source_rows(safe, _all_of(name), result)
    return dataset


def query_dataset(safe: SafeSql, sql: str) -> Dataset:
    result = safe.run(sql)
    if not result.columns:
        raise RnsrError("the statement has no result to export")
    columns, values = _typed(result, result_types(safe.db, sql, result))
    for place, units in result_units(safe, sql, result).items():
        if columns[place].type in ("integer", "number", "mixed"):
            _describe_units(place, units, columns, values)
    rows = list(zip(*values, strict=True))
    return Dataset(QUERY_NAME, columns, rows, result.notes, source_rows(safe, sql, result), sql)


def _all_of(name: str) -> str:
    return f"SELECT * FROM {quoted(name)}"


def _typed(
    result: Rows, declared: Sequence[ColumnType | None]
) -> tuple[list[Column], list[list[Any]]]:
    """The columns, and the values of each."""
    columns, values = [], []
    for place, name in enumerate(unique_names(result.columns)):
        kind, converted = typed_values(declared[place], [row[place] for row in result.rows])
        columns.append(Column(name, kind))
        values.append(converted)
    return columns, values


def _of_relation(db: sqlite3.Connection, name: str, result: Rows) -> Dataset:
    declared = declared_types(db, name)
    columns, values = _typed(result, [declared.get(column) for column in result.columns])
    units = _stored_units(db, name)
    columns = [column._replace(**units.get(column.name, {})) for column in columns]
    return Dataset(name, columns, list(zip(*values, strict=True)), result.notes)


def _stored_units(db: sqlite3.Connection, relation: str) -> dict[str, dict[str, Any]]:
    """For each column of figures, the fields of its `Column` that give their unit."""
    if relation in _LONG_FORM:
        return {"value": {"unit_columns": _LONG_FORM[relation]}}
    units: dict[str, dict[str, Any]] = {
        name: {"unit_columns": ("currency",)} for name in TRADE_AMOUNTS.get(relation, ())
    }
    units |= {name: {"unit_columns": (f"{name}__unit",)} for name in money_columns(db, relation)}
    for column in columns_of(db, relation):
        if column.varies == "own":
            units[column.name] = {"unit_columns": (f"{column.name}__unit",)}
        elif column.varies:
            units[column.name] = {"unit_columns": ("_currency", "_scale")}
        elif column.type == "number":
            units[column.name] = {"unit": Unit(column.unit or "", column.scale)}
    return units


def _describe_units(
    place: int, units: list[Unit | None], columns: list[Column], values: list[list[Any]]
) -> None:
    """Where a column's units differ by row, and no other column gives them, one is added."""
    if any(units):  # a number among them that was not printed, such as a count, has no unit
        units = [u or (Unit() if v else None) for u, v in zip(units, values[place], strict=True)]
    column, distinct = columns[place], set(filter(None, units))
    if len(distinct) <= 1:
        columns[place] = column._replace(unit=next(iter(distinct), None))
        return
    texts = [unit and _unit_cell(unit) for unit in units]
    giving = (
        other.name
        for other, cells in zip(columns, values, strict=True)
        if all(not u or text == cell for u, text, cell in zip(units, texts, cells, strict=True))
    )
    if (name := next(giving, None)) is None:
        name = unique_names([*(each.name for each in columns), f"{column.name}__unit"])[-1]
        columns.append(Column(name, "text"))
        values.append(texts)
    columns[place] = column._replace(unit_columns=(name,))


def _unit_cell(unit: Unit) -> str | None:
    """As in the `__unit` columns of typed tables."""
    if unit == UNKNOWN_UNIT:
        return unit.name
    return (unit_text(unit.name, unit.scale) if unit.scale else f"{unit.name} x?".strip()) or None


def _untrusted_members(db: sqlite3.Connection, family: str) -> list[str]:
    query = "SELECT table_name, trust_reason FROM source_tables WHERE family = ? AND trust = ?"
    rows = db.execute(query, (family, "untrusted"))
    return [f"{table} is untrusted: {reason}" for table, reason in rows]


def _notes_on_sums(safe: SafeSql, dataset: Dataset) -> list[str]:
    """What SQL would say beside a sum of each column, since a spreadsheet will say nothing."""
    if dataset.name in _LONG_FORM:
        return ["value has totals as well as their items, in many units, so do not add it all up"]
    columns_by_note: dict[str, list[str]] = defaultdict(list)
    for column in dataset.columns:
        if not column.holds_figures:
            continue
        query = f"SELECT SUM({quoted(column.name)}) FROM {quoted(dataset.name)}"
        if column.unit_columns:
            query += f" GROUP BY {', '.join(map(quoted, column.unit_columns))}"
        try:
            notes = safe.run(query).notes
        except SqlError as refusal:
            notes = [str(refusal)]
        for note in [*notes, _mixed_units(dataset, column)]:
            if note and note not in dataset.notes:
                columns_by_note[note].append(column.name)
    return [
        f"if you add up {some(names, NAMED_IN_A_NOTE)}: {note}"
        for note, names in columns_by_note.items()
    ]


def _mixed_units(dataset: Dataset, column: Column) -> str | None:
    names = [each.name for each in dataset.columns]
    own, places = names.index(column.name), [names.index(name) for name in column.unit_columns]
    if places and len({tuple(row[p] for p in places) for row in dataset.rows if row[own]}) > 1:
        return f"the rows differ in {' or '.join(column.unit_columns)}, so add each apart"
    return None
