"""Rows with figures that are neither items nor totals."""

from itertools import pairwise

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet

MOST_MEMOS = 5


def mark_carried(sheet: Sheet) -> None:
    """By their label, or as the sum so far, printed on both sides of a page break."""
    rows = sheet.table.rows
    for index in sheet.values:
        label = rows[index].label
        if len(label) < 50 and labels.is_carried(label) and not labels.names_balance(label):
            rows[index].kind = "carried"
    if len(sheet.table.grid.regions) == 1 or not sheet.amounts:
        return
    col, so_far = sheet.amounts[-1], 0.0
    for last, first in pairwise(sheet.values):
        turns_page = sheet.cells[last][0].page != sheet.cells[first][0].page
        figure = sheet.number(last, col)
        if turns_page and figure and figure == sheet.number(first, col) == round(so_far, 6):
            rows[last].kind = rows[first].kind = "carried"
        so_far += figure * (rows[last].kind == "item")


def mark_trailer(sheet: Sheet) -> None:
    """An export may end with the number of its records."""
    rows, last = sheet.table.rows, max(sheet.values, default=0)
    if sheet.values and labels.names_count(rows[last].label):
        counts = {value.number for value in sheet.values[last].values()}
        if counts <= {len(sheet.values) - 1 - len(sheet.bare_totals), len(sheet.values) - 1}:
            rows[last].kind = "memo"


def mark_adjustments(sheet: Sheet, records: set[int]) -> None:
    """Tax, carriage and payments between an invoice's lines and its last total are not lines."""
    rows, items = sheet.table.rows, sheet.items()
    tail: list[int] = []
    while items and items[-1] not in records:
        if not records and not labels.names_surcharge(rows[items[-1]].label):
            break
        tail.insert(0, items.pop())
    if not items or not (records or all(len(sheet.values[row]) < 3 for row in tail)):
        return
    totals = [row for row in sheet.values if row > items[-1] and rows[row].kind == "total"]
    totals = [row for row in totals if records or labels.is_bare_total(rows[row].label)]
    for row in tail if totals else ():
        label = rows[row].label
        is_tax = (
            labels.is_sales_tax(label)
            and sum(col in sheet.values[row] for col in sheet.amounts) == 1
        )
        # Carriage that a subtotal counts is one of the lines.
        is_extra = records and len(totals) == 1 and labels.names_surcharge(label)
        if row > totals[0] or is_tax or is_extra:
            rows[row].kind = "adjustment"


def mark_memos(sheet: Sheet, uncounted: list[int], records: set[int]) -> None:
    """A few rows after the last total that nothing counts, such as "Cash" and "Average"."""
    rows = sheet.table.rows
    last = max((row for row in sheet.values if rows[row].kind == "total"), default=None)
    if last is None or not any(row < last for row in sheet.items()):
        return
    after = [row for row in uncounted if row > last and rows[row].kind == "item"]
    is_final = labels.is_bare_total(rows[last].label) and "sub" not in rows[last].label.lower()
    if len(after) > MOST_MEMOS or any(row.kind == "section" for row in rows[last:]):
        return
    for row in after:
        is_derived = labels.names_ratio(rows[row].label) or rows[row].label.lower().startswith(
            "net "
        )
        if row not in records and (is_final or is_derived):
            rows[row].kind = "memo"
