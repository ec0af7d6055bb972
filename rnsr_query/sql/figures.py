"""The expressions that give the unit, scale and place of each figure in a stored column."""

import re
import sqlite3
from typing import NamedTuple

from sqlglot import exp

from rnsr_query.format.grids import money_columns
from rnsr_query.format.lookups import has_hidden_cells
from rnsr_query.format.schema import TRADE_AMOUNTS, TRADE_LINES
from rnsr_query.format.typed import TypedColumn, columns_of
from rnsr_query.sql.measures import FigureColumn
from rnsr_query.sql.syntax import Node, Stored, call, is_null, when

_PRICE = re.compile(r"(?:.*_)?(?:price|cost|rate|fee|tariff|each)(?:_.*)?")
_PLACE_COLUMNS = {"doc_id", "table_name", "_doc_id", "_table"}


class Figure(NamedTuple):
    """The arguments of `Watch.cell`, but the first, and what tells one cell from another."""

    column: FigureColumn
    identity: list[Node]
    table: Node = None
    col: Node = None
    unit: Node = None
    scale: Node = 1
    kind: Node = None
    row: Node = None  # only where it is needed, since cells that differ in nothing are judged once
    unread: Node = None


def figure_in(db: sqlite3.Connection, stored: Stored) -> Figure | None:
    """None if the column holds no printed figures."""
    relation, own = stored.relation, stored.sibling
    if stored.name in TRADE_AMOUNTS.get(relation, ()):
        line = own("line") if relation in TRADE_LINES else exp.convert(0)
        described = FigureColumn(relation, stored.name, ("currency",), stored.name == "unit_price")
        identity = [own("trade_id"), line, exp.convert(stored.name)]
        return Figure(described, identity, unit=own("currency"), row=own("trade_id"))
    if stored.name in money_columns(db, relation):
        unit = f"{stored.name}__unit"
        identity = [own("doc_id"), exp.convert(stored.name)]
        return Figure(FigureColumn(relation, stored.name, (unit,)), identity, unit=own(unit))
    if stored.name == "value" and relation == "fields":
        identity = [own("doc_id"), own("page"), own("char_start")]
        return Figure(FigureColumn(relation, "value", ("unit",)), identity, unit=own("unit"))
    if stored.name == "value" and relation in ("facts", "cells", "table_cells"):
        table = own("table_id" if relation == "table_cells" else "table_name")
        return Figure(
            FigureColumn(relation, "value", ("unit", "scale")),
            [table, own("row"), own("col")],
            None if relation == "table_cells" else table.copy(),
            *(own("col"), own("unit"), own("scale"), own("kind")),
            row=own("row") if has_hidden_cells(db) else None,
        )
    for column in columns_of(db, relation):
        if column.name == stored.name and column.type == "number":
            return _typed_figure(db, stored, column)
    return None


def _typed_figure(db: sqlite3.Connection, stored: Stored, column: TypedColumn) -> Figure:
    relation, own = stored.relation, stored.sibling
    table = own("_table") if relation.startswith("f_") else exp.convert(relation)
    described_by: tuple[str, ...] = ()
    unit: Node = column.unit
    scale: Node = column.scale
    if column.varies == "own":
        described_by = (f"{column.name}__unit",)
        unit, scale = (call(part, own(described_by[0])) for part in ("_unit_in", "_scale_in"))
    elif column.varies:
        described_by = ("_currency", "_scale")
        unit, scale = map(own, described_by)
    row = unread = None
    if column.unread:
        row = when(is_null(own(column.name)), own("_row"))
        unread = when(is_null(own(column.name)), own(f"{column.name}__raw"))
    if has_hidden_cells(db, relation, column.name):
        row = own("_row")
    described = FigureColumn(
        relation, column.name, described_by, bool(_PRICE.fullmatch(column.name))
    )
    identity = [table.copy(), own("_row"), exp.convert(column.name)]
    return Figure(described, identity, table, None, unit, scale, None, row, unread)


def reaches_any_document(stored: Stored) -> bool:
    """Whether a file that was not read could have had rows that the statement takes."""
    if stored.relation.startswith("t_"):
        return False
    where = stored.select.args.get("where")
    conditions = [where.this.unnest()] if where else []
    while conditions:
        condition = conditions.pop()
        if isinstance(condition, exp.And):
            conditions += condition.unnest_operands()
        elif isinstance(condition, exp.EQ | exp.In) and not condition.find(exp.Select):
            columns = list(condition.find_all(exp.Column))
            if len(columns) == 1 and columns[0].parent is condition:
                (column,) = columns
                if column.table == stored.alias and column.name in _PLACE_COLUMNS:
                    return False
    return True
