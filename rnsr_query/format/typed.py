"""Derive a typed table or a family from the cells, which are the source of truth."""

import json
import re
import sqlite3
from itertools import groupby
from typing import NamedTuple

from rnsr_query.format.names import literal, quoted
from rnsr_query.values.currencies import ANY_CROWN, ANY_DOLLAR, CODES

MOST_JOINS = 30
_UNIT_TEXT = re.compile(r"(?s)(.*?)(?:(?:^| )x(\d+|\?))?")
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
    kept_as_text: str | None = None  # why its figures or dates are not typed
    totalled: int | None = None  # 1 if a printed total or balance proves the sum of its items
    scale_source: str | None = None  # where its scale is stated, in words


def columns_of(db: sqlite3.Connection, name: str) -> list[TypedColumn]:
    """The columns of a typed table or family; none if there is no such relation."""
    query = f"SELECT {', '.join(TypedColumn._fields)} FROM table_columns WHERE table_name = ?"
    return [TypedColumn(*row) for row in db.execute(f"{query} ORDER BY col", (name,))]


def unit_text(unit: str | None, scale: int | None) -> str:
    return " ".join(filter(None, [unit, f"x{scale}" if scale and scale != 1 else None]))


def split_unit_text(text: str | None) -> tuple[str, int | None]:
    """The unit and scale in a `__unit` column, where "x?" is a scale that is unknown."""
    match = _UNIT_TEXT.fullmatch(text or "")
    unit, scale = match.groups() if match else ("", None)
    return unit, None if scale == "?" else int(scale or 1)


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
    table = f"{'temp' if temporary else 'main'}.{quoted(name)}"
    db.execute(f"CREATE TABLE {table} ({definition})")
    is_family = name.startswith("f_")
    members = db.execute(
        "SELECT table_id, table_name, tallest_cell FROM source_tables"
        f" WHERE {'family' if is_family else 'table_name'} = ? ORDER BY rowid",
        (name,),
    ).fetchall()

    def layout(member: tuple[int, str, int]) -> tuple[dict[str, int], int]:
        own = f"SELECT {'family_column' if is_family else 'name'}, col FROM table_columns"
        return dict(db.execute(f"{own} WHERE table_name = ?", (member[1],))), member[2]

    for (places, tallest), alike in groupby(members, layout):
        db.execute(
            f"INSERT INTO {table} {_item_rows(columns, places, tallest, is_family)}",
            (json.dumps([member[0] for member in alike]),),
        )
    return True


def _item_rows(
    columns: list[TypedColumn], places: dict[str, int], tallest: int, is_family: bool
) -> str:
    """A query for the item rows of tables that have `columns` at `places`."""
    # A label speaks for each row that it spans; a number counts once.
    row = "row = r.row"
    if tallest > 1:
        row = (
            f"row BETWEEN r.row - {tallest} AND r.row AND (row = r.row OR"
            " (row + row_span > r.row AND value IS NULL AND kind != 'header'))"
        )
    of_row = "FROM table_cells WHERE table_id = r.table_id"

    own = [places[column.name] for column in columns if column.name in places]
    joined = own[:MOST_JOINS] if tallest == 1 else []  # a join is twice as fast as two look-ups

    fields = {"text": "text", "number": "iif(kind = 'repeated', NULL, value)", "date": "date"}

    def cell(column: TypedColumn, field: str) -> str:
        if column.name not in places:
            return "NULL"
        if places[column.name] in joined and field.isalpha():
            return f"c{places[column.name]}.{field}"
        if places[column.name] in joined and field == fields["number"]:
            return "iif(c{0}.kind = 'repeated', NULL, c{0}.value)".format(places[column.name])
        return (
            f"(SELECT {field} {of_row} AND col = {places[column.name]} AND {row} ORDER BY row DESC)"
        )

    scale = "CASE WHEN scale > 1 THEN ' x' || scale WHEN scale IS NULL AND value THEN ' x?' END"
    unit = f"nullif(trim(coalesce(unit, '') || coalesce({scale}, '')), '')"
    selected = [cell(column, fields[column.type]) for column in columns]
    selected += [cell(column, "text") for column in columns if column.type != "text"]
    selected += [cell(column, unit) for column in columns if column.varies == "own"]
    selected += ["r.row", "nullif(r.section, '')", "r.page", "r.bbox"]
    if is_family:
        currencies = literal("|".join(["", *sorted(CODES), ANY_CROWN, ANY_DOLLAR, ""]))
        money = f"coalesce(instr({currencies}, '|' || unit || '|') > 0, 0)"
        rank = " ".join(f"WHEN {col} THEN {place}" for place, col in enumerate(reversed(own)))
        lead = (  # the row's last amount of money, or else its last figure
            f"{of_row} AND row = r.row AND value IS NOT NULL"
            f" AND col IN ({', '.join(map(str, own))}) ORDER BY {money} DESC, CASE col {rank} END"
        )
        selected += ["t.doc_id", "t.table_name", "t.trust", "t.near_duplicate_of"]
        selected += [
            f"(SELECT iif({money}, unit, NULL) {lead})",
            f"nullif(coalesce((SELECT coalesce(scale, 0) {lead}), 1), 0)",  # 1 if it has no figure
        ]
    joins = (
        f"LEFT JOIN table_cells c{n}"
        f" ON (c{n}.table_id, c{n}.row, c{n}.col) = (r.table_id, r.row, {n})"
        for n in joined
    )
    return f"""
        SELECT {", ".join(selected)} FROM json_each(?) j
        CROSS JOIN source_tables t ON t.table_id = j.value
        CROSS JOIN table_rows r ON r.table_id = t.table_id {" ".join(joins)}
        WHERE r.kind = 'item'"""
