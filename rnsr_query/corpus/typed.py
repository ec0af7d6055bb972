"""Derive a typed table or a family from the cells, which are the source of truth."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from rnsr_query.corpus.names import quoted

_ROW_COLUMNS = {"_row": "INTEGER", "_section": "TEXT", "_page": "INTEGER", "_bbox": "TEXT"}
_FAMILY_COLUMNS = {
    "_doc_id": "TEXT",
    "_table": "TEXT",
    "_trust": "TEXT",
    "_near_duplicate_of": "TEXT",
    "_currency": "TEXT",
    "_scale": "INTEGER",
}


class TypedColumn(NamedTuple):
    col: int
    name: str
    heading: str
    type: str
    rule: str
    unit: str | None
    scale: int | None
    varies: str | None  # "own": by its __unit column. "row": by a family's _currency and _scale
    unread: int


class _Cell(NamedTuple):
    row: int = 0
    col: int = 0
    row_span: int = 1
    text: str | None = None
    value: float | None = None
    date: str | None = None
    unit: str | None = None
    scale: int | None = None


def columns_of(db: sqlite3.Connection, name: str) -> list[TypedColumn]:
    """The columns of a typed table or family; none if there is no such relation."""
    query = f"SELECT {', '.join(TypedColumn._fields)} FROM table_columns WHERE table_name = ?"
    return [TypedColumn(*row) for row in db.execute(f"{query} ORDER BY col", (name,))]


def unit_text(unit: str | None, scale: int | None) -> str:
    return " ".join(filter(None, [unit, f"x{scale}" if scale and scale != 1 else None]))


def is_money(unit: str | None) -> bool:
    return unit is not None and (unit == "kr" or (len(unit) == 3 and unit.isupper()))


def declared_columns(name: str, columns: list[TypedColumn]) -> dict[str, str]:
    declared = {column.name: "REAL" if column.type == "number" else "TEXT" for column in columns}
    declared |= {f"{column.name}__raw": "TEXT" for column in columns if column.type != "text"}
    declared |= {f"{column.name}__unit": "TEXT" for column in columns if column.varies == "own"}
    return declared | _ROW_COLUMNS | (_FAMILY_COLUMNS if name.startswith("f_") else {})


def create_typed(db: sqlite3.Connection, name: str, temporary: bool) -> bool:
    """Create a `t_*` table or an `f_*` family. False if the corpus has none of that name."""
    columns = columns_of(db, name)
    if not columns:
        return False
    declared = declared_columns(name, columns)
    definition = ", ".join(f"{quoted(column)} {kind}" for column, kind in declared.items())
    db.execute(f"CREATE {'TEMP ' * temporary}TABLE {quoted(name)} ({definition})")
    insert = f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(declared))})"
    db.executemany(
        insert, _family_rows(db, name, columns) if name[0] == "f" else _rows(db, name, columns)
    )
    return True


def _rows(db: sqlite3.Connection, name: str, columns: list[TypedColumn]) -> Iterator[list[Any]]:
    (table_id,) = db.execute(
        "SELECT table_id FROM source_tables WHERE table_name = ?", (name,)
    ).fetchone()
    for cells, place in _items(db, table_id, {column.col: column.col for column in columns}):
        yield [*_values(columns, cells), *place]


def _family_rows(
    db: sqlite3.Connection, name: str, columns: list[TypedColumn]
) -> Iterator[list[Any]]:
    position = {column.name: column.col for column in columns}
    members = (
        "SELECT table_id, doc_id, table_name, trust, near_duplicate_of FROM source_tables"
        " WHERE family = ? ORDER BY table_id"
    )
    mapped = "SELECT col, family_column FROM table_columns WHERE table_name = ?"
    for table_id, *source in db.execute(members, (name,)).fetchall():
        places = {col: position[own] for col, own in db.execute(mapped, (source[1],)) if own}
        for cells, place in _items(db, table_id, places):
            figures = [cells[col] for col in sorted(cells) if cells[col].value is not None]
            money = [cell for cell in figures if is_money(cell.unit)]
            last = (money or figures or [_Cell()])[-1]
            currency = last.unit if money else None
            yield [*_values(columns, cells), *place, *source, currency, last.scale or 1]


def _items(
    db: sqlite3.Connection, table_id: int, places: dict[int, int]
) -> Iterator[tuple[dict[int, _Cell], tuple[Any, ...]]]:
    """Each item row's cells by column, and where the row is. `places` renumbers the columns."""
    rows = (
        "SELECT row, kind, nullif(section, ''), page, bbox FROM table_rows"
        " WHERE table_id = ? ORDER BY row"
    )
    query = (
        f"SELECT {', '.join(_Cell._fields)} FROM table_cells WHERE table_id = ? ORDER BY row, col"
    )
    printed = groupby(map(_Cell._make, db.execute(query, (table_id,))), attrgetter("row"))
    spanning: dict[int, _Cell] = {}
    for (row, kind, *place), (_, found) in zip(db.execute(rows, (table_id,)), printed, strict=True):
        cells = {col: cell for col, cell in spanning.items() if row < cell.row + cell.row_span}
        for cell in found:
            if (col := places.get(cell.col)) is not None:
                cells[col] = cell
                # A label speaks for each row that it spans; a number counts once.
                if cell.row_span > 1 and cell.value is None and kind != "header":
                    spanning[col] = cell
        if kind == "item":
            yield cells, (row, *place)


def _values(columns: list[TypedColumn], cells: dict[int, _Cell]) -> list[Any]:
    typed: list[Any] = []
    raw, units = [], []
    empty = _Cell()
    for column in columns:
        cell = cells.get(column.col, empty)
        if column.type == "text":
            typed.append(cell.text)
            continue
        typed.append(cell.value if column.type == "number" else cell.date)
        raw.append(cell.text)
        if column.varies == "own":
            units.append(unit_text(cell.unit, cell.scale) or None)
    return typed + raw + units
