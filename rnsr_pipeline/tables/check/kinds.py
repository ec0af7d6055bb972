"""Rows with figures that are neither items nor totals."""

from itertools import pairwise, starmap
from statistics import fmean

from rnsr_pipeline.model.table import Value
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import Sum, half_unit
from rnsr_query.values.dates import read_date

MOST_MEMOS = 5
FINEST_RATE = 0.00025  # as in 8.875%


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
    """A list may end with the number of its records, or their average."""
    rows, last = sheet.table.rows, max(sheet.values, default=0)
    label, figures = rows[last].label, sheet.values.get(last, {})
    if not figures or not (labels.names_count(label) or labels.names_average(label)):
        return
    above = [row for row in sheet.values if row != last and row not in sheet.bare_totals]

    def sums_up(col: int, value: Value) -> bool:
        if labels.names_count(label):
            return value.number == len(above)
        terms = [sheet.number(row, col) for row in above if col in sheet.values[row]]
        return len(terms) > 2 and abs(fmean(terms) - (value.number or 0)) <= half_unit(value)

    if all(starmap(sums_up, figures.items())):
        rows[last].kind = "memo"


def mark_foot(sheet: Sheet, sums: list[Sum]) -> None:
    """Rows under a total that lack the shape of its lines, as "Less advance" lacks a date."""
    rows = sheet.table.rows
    if len(sheet.table.columns) < 3:
        return

    def filled(row: int) -> set[int]:
        return {cell.col for cell in sheet.cells[row]}

    # A summary under its own heading ends with the same total again.
    ordered = sorted(sums, key=lambda found: found.total.index)
    last_with = {tuple(found.total.numbers.items()): found.total.index for found in ordered}
    starts = {found.terms[0][0].index for found in sums if found.terms[1:]}
    for found in sums:
        first, terms = found.total.index, [term.index for term, _ in found.terms]
        if found.failures or len(terms) < 2 or terms[0] > first or rows[terms[0]].kind != "item":
            continue
        shape = set.intersection(*map(filled, terms))
        words = shape.difference(sheet.numeric)
        dates = shape & sheet.dates
        is_final = sheet.is_final_total(first)
        again = last_with[tuple(found.total.numbers.items())]
        foot: list[int] = []
        for row in range(first + 1, len(rows)):
            if rows[row].kind == "section" and row > again:
                break
            has_one_figure = len(sheet.values.get(row, ())) == 1 < len(shape - words) - 1
            is_undated = any(c.col in dates and not read_date(c.plain) for c in sheet.cells[row])
            lacks_words = len(words) > 1 and (is_undated or not {min(words), *dates} <= filled(row))
            if rows[row].kind == "item" and row in sheet.values:
                is_new_group = row in starts and row > again
                if is_new_group or not (lacks_words or (has_one_figure and is_final)):
                    foot = []  # the list goes on
                    break
                foot.append(row)
        for row in foot:
            rows[row].kind = "memo"


def _is_rate_of(sheet: Sheet, row: int, items: list[int], extras: list[int]) -> bool:
    """Whether a row is a round rate of those above it, and not a payment of tax among others."""
    col = next(col for col in sheet.amounts if col in sheet.values[row])
    tax, margin = sheet.number(row, col), 2 * half_unit(sheet.values[row][col])
    for above in (items, [*items, *(extra for extra in extras if extra < row)]):
        base = sum(sheet.number(item, col) for item in above)
        rate = round(tax / (base or 1) / FINEST_RATE) * FINEST_RATE
        if 0 <= rate <= 0.3 and abs(rate * base - tax) <= margin:
            return True
    return False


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
            and (records or "%" in label or _is_rate_of(sheet, row, items, tail))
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
    is_final = sheet.is_final_total(last)
    if len(after) > MOST_MEMOS or any(row.kind == "section" for row in rows[last:]):
        return
    for row in after:
        is_derived = labels.names_ratio(rows[row].label) or rows[row].label.lower().startswith(
            "net "
        )
        if row not in records and (is_final or is_derived):
            rows[row].kind = "memo"
