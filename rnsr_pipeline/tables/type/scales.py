"""The scale that a table states for itself. It is recorded, and never multiplied in."""

import re

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.table import Row, Table, Value
from rnsr_pipeline.tables import labels
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.scales import scale_in, scale_of_shares

LONGEST_SOURCE = 120  # characters quoted of where a scale is stated

Figures = list[tuple[Cell, Value]]


def source_of(page: int, text: str) -> str:
    return f'stated on page {page}: "{" ".join(text.split())[-LONGEST_SOURCE:]}"'


def give_own_scale(table: Table, col: int, figures: Figures, note: str, notes: list[str]) -> None:
    """`note` stands in the column's heading. `notes` speak for the whole table, nearest first."""
    column, page = table.columns[col], table.grid.regions[0].page
    own = (column.leaf, f"{column.heading} {note}")
    stating = (*own, *(() if labels.names_per_unit(column.leaf) else notes))
    if stated := next(filter(scale_in, stating), None):
        column.scale_source = source_of(page, stated)
        give_scale(table, figures, scale_in(stated), stated)
    asides = {text for row in table.rows for text in (row.label, row.section) if "(" in text}
    scales = {text: scale for text in asides if (scale := scale_in(text[text.index("(") :]))}
    for cell, value in figures if scales else ():
        row = table.rows[cell.row]
        scale = scales.get(row.label) or scales.get(row.section)
        if scale and _takes_scale(cell, value) and not _is_per_unit(row, value, False):
            has_suffix = value.scale != 1 and cell.plain[-1:].isalpha()
            value.scale = value.scale if has_suffix else scale


def give_scale(table: Table, figures: Figures, scale: int | None, stated: str = "") -> None:
    """To those figures that have none of their own, and are not amounts per share."""
    coarse = sum(value.decimals < 2 for _, value in figures if value.number)
    is_coarse = 2 * coarse > len(figures) or "per " in stated.lower()
    of_shares, rows = scale_of_shares(stated) or scale, table.rows
    counting = {n for n, c in enumerate(table.columns) if n and labels.names_share_count(c.leaf)}
    for cell, value in figures:
        row = rows[cell.row]
        is_open = value.scale == 1 and _takes_scale(cell, value)
        if is_open and not _is_per_unit(row, value, is_coarse and coarse > 0):
            value.scale = scale
            if of_shares != scale and (
                cell.col in counting if counting else _counts_shares(row, cell)
            ):
                value.scale = of_shares


def _takes_scale(cell: Cell, value: Value) -> bool:
    return not cell.in_full and (not value.unit or is_currency(value.unit))


def _is_per_unit(row: Row, value: Value, among_coarser: bool) -> bool:
    """Cents among whole millions are per share, whatever their label."""
    if value.decimals < 2:
        return bool(
            re.search(r"(?i)\bper (?:\w+ )?share(?: \(.*\))?\W*$", row.label)
        ) and not re.search(r"(?i)shares\b|used", row.label)
    return among_coarser or bool(labels.names_per_unit(f"{row.section} {row.label}"))


def _counts_shares(row: Row, cell: Cell) -> bool:
    said = row.label if len(row.label.split()) > 1 else f"{row.section} {row.label}"
    return bool(labels.names_share_count(said)) and "$" not in cell.text
