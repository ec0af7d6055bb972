"""For each relation that SQL can read: where a value of it is printed, and what names its row."""

from typing import NamedTuple

from rnsr_query.format.schema import TRADE_AMOUNTS


class Relation(NamedTuple):
    """The first fields are SQL, in which {row} is the relation's alias, and {relation} and
    {column} are names in quotation marks."""

    table: str = "NULL"  # the printed table that holds it, with its row and column there
    row: str = "NULL"
    col: str = "NULL"
    doc_id: str = "{row}.doc_id"
    page: str = "{row}.page"
    char_start: str = "NULL"
    char_end: str = "NULL"
    unit: str = "NULL"
    qualifier: str = "NULL"  # in words, such as 'including tax'
    figures: tuple[str, ...] = ()  # the columns that are in that unit
    scale: str = ""  # the column that a figure may be multiplied by
    labels: tuple[str, ...] = ()  # the columns that say what the row is
    numbers: tuple[str, ...] = ()  # those that identify it
    dates: tuple[str, ...] = ()  # those that give its period


LOCATING_FIELDS = Relation._fields[: Relation._fields.index("figures")]


def _trade_place(name: str) -> str:
    return (
        f"(SELECT place.{name} FROM trade_places place WHERE place.trade_id = {{row}}.trade_id"
        " AND place.name = iif({column} = '', 'number', {column}))"
    )


def _grid_cell(name: str) -> str:
    return (
        f"(SELECT cell.{name} FROM grid_cells cell WHERE cell.grid = substr({{relation}}, 3)"
        " AND cell.doc_id = {row}.doc_id AND {column} IN (cell.name, cell.name || '__months'))"
    )


_PLACED = Relation(char_start="{row}.char_start", char_end="{row}.char_end")
_CELLS = Relation("{row}.table_name", "{row}.row", "{row}.col", figures=("value",), scale="scale")
_TRADE_DOCUMENTS = Relation(
    page=f"coalesce({_trade_place('page')}, {{row}}.page_start)",
    char_start=_trade_place("char_start"),
    char_end=_trade_place("char_end"),
    unit="{row}.currency",
    qualifier="CASE WHEN {row}.tax THEN CASE {column}"
    " WHEN 'total' THEN 'including tax' WHEN 'subtotal' THEN 'excluding tax' END END",
    figures=TRADE_AMOUNTS["invoices"],
    labels=("issuer", "recipient"),
    numbers=("number", "order_number"),
    dates=("date", "due_date"),
)
_TRADE_LINES = _PLACED._replace(
    unit="{row}.currency", figures=TRADE_AMOUNTS["invoice_lines"], labels=("description",)
)

# By name, or by the start of a name.
_RELATIONS = {
    "facts": _CELLS,
    "cells": _CELLS,
    "t_": Relation("{relation}", "{row}._row", doc_id="NULL", page="{row}._page"),
    "f_": Relation(
        "{row}._table", "{row}._row", doc_id="{row}._doc_id", page="{row}._page", scale="_scale"
    ),
    "fields": _PLACED._replace(unit="{row}.unit", figures=("value",), labels=("key",)),
    "trade_documents": _TRADE_DOCUMENTS,
    "invoices": _TRADE_DOCUMENTS,
    "trade_lines": _TRADE_LINES,
    "invoice_lines": _TRADE_LINES._replace(
        labels=("description", "issuer"), numbers=("number",), dates=("date",)
    ),
    "g_": Relation(
        page=_grid_cell("page"),
        char_start=_grid_cell("char_start"),
        char_end=_grid_cell("char_end"),
        unit=_grid_cell("unit"),
    ),
    "grid_cells": _PLACED._replace(unit="{row}.unit", labels=("name",)),
    "grid_quotes": _PLACED._replace(labels=("name",)),
    "source_tables": Relation(page="{row}.page_start"),
    "documents": Relation(page="NULL"),
    "pages": Relation(),
    "chunks": Relation(),
}


def relation_named(name: str) -> Relation | None:
    return _RELATIONS.get(name) or _RELATIONS.get(name[:2])
