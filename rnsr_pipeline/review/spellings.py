"""Undo what a spreadsheet did to a grid, so that only the reviewer's own changes are left."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, TypeVar, get_args

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.table import Column, Table, Value
from rnsr_pipeline.steps.grid_matching import Rows, Sources
from rnsr_query.format.csv_files import unguarded
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.dates import Date, Order, read_date
from rnsr_query.values.numbers import MOST_DIGITS, DecimalMark, majority_mark, read_figure

T = TypeVar("T")

MARKS: tuple[DecimalMark, ...] = get_args(DecimalMark)
ORDERS: tuple[Order, ...] = get_args(Order)
# What a spreadsheet takes for a number, though it may be a code: 007, 1E5, or twenty digits.
_BARE_NUMBER = re.compile(r"(?i)[-+]?\d+(?:[.,]\d+)?(?P<exponent>E[-+]?\d{1,3})?")
_TIME = re.compile(r"(?i)(\d\d?):(\d\d)(?::(\d\d))? ?(?:([ap])m)?")
_SWAPPED_MARKS = str.maketrans(".,", ",.")


class Returned(NamedTuple):
    """A cell of the table, and the text that came back in its place."""

    cell: Cell
    value: Value | None
    text: str


class Style(NamedTuple):
    """How a column came back. A spreadsheet saves in its own locale, whatever the table's is."""

    mark: DecimalMark | None
    order: Order | None


def restore_spellings(table: Table, rows: Rows, sources: Sources, columns: Sources) -> None:
    """Put back each cell that only a spreadsheet changed, as it does 007, (370) and dates.

    A figure or date that the reviewer typed is rewritten to be read rightly beside those.
    """
    returned: list[dict[int, Returned]] = [{} for _ in table.columns]
    new_rows, new_columns = ({old: n for n, old in enumerate(of)} for of in (sources, columns))
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if cell.row in new_rows and cell.col in new_columns:
            row = new_rows[cell.row]
            returned[cell.col][row] = Returned(cell, value, rows[row][new_columns[cell.col]])
    respelled = (r for found in returned for r in found.values() if r.text != r.cell.plain)
    overall = _style_of(respelled, table)
    for col, old_col in enumerate(columns):
        if old_col is None:
            continue
        column, found = table.columns[old_col], returned[old_col]
        own, mark = _style_of(found.values(), table), _mark_of(column, found.values())
        style = Style(own.mark or overall.mark, own.order or overall.order)
        has_other_dates = any(r.text != r.cell.plain and _orders(r) for r in found.values())
        for row, texts in enumerate(rows):
            if row in found and _says_the_same(found[row], column, style):
                texts[col] = found[row].cell.text
            elif column.type == "date" and has_other_dates and (date := read_date(texts[col])):
                texts[col] = date.iso(date.proves or style.order) or texts[col]
            elif mark:
                texts[col] = _with_mark(texts[col], mark, style)


def _style_of(returned: Iterable[Returned], table: Table) -> Style:
    """From the cells that keep their value under only one decimal mark, or one order of dates.

    1,234 for 1.234 is no evidence, since a reviewer may have meant just that change.
    """
    marks: list[DecimalMark] = []
    orders: list[Order] = []
    for found in returned:
        column, typed = table.columns[found.cell.col], read_figure(found.text)
        if typed and (typed.proves or found.text == found.cell.plain):
            fitting = [mark for mark in MARKS if _is_same_figure(found, column, mark)]
            marks += fitting * (len(fitting) == 1)
        if len(keeping := _orders(found)) == 1:
            orders += keeping
    return Style(_majority(marks), _majority(orders))


def _majority(votes: list[T]) -> T | None:
    return next((vote for vote, count in Counter(votes).items() if 2 * count > len(votes)), None)


def _orders(found: Returned) -> list[Order]:
    """Those under which a date that was left alone is still the one that was read."""
    day = found.value and found.value.date
    if not (day and (date := read_date(found.text)) and _is_same_date(found.cell.plain, date)):
        return []
    return [order for order in ORDERS if date.iso(order) == day]


def _is_same_date(was: str, new: Date) -> bool:
    if not (old := read_date(was)):
        return False
    days = {old.day_first, old.month_first} - {None}
    return old == new or (len(days) == 1 and days <= {new.day_first, new.month_first})


def _mark_of(column: Column, returned: Iterable[Returned]) -> DecimalMark | None:
    """That of its printed figures, even if a misread cell made it a column of text."""
    if column.type == "number":
        return column.decimal_mark
    return majority_mark(f.proves for r in returned if (f := read_figure(r.cell.plain)))


def _with_mark(text: str, mark: DecimalMark, style: Style) -> str:
    figure = read_figure(text)
    if not figure or (figure.proves or style.mark or mark) == mark:
        return text
    return re.sub(r"(?<![^\W\d])[.,](?=\d)", lambda at: at[0].translate(_SWAPPED_MARKS), text)


def _says_the_same(found: Returned, column: Column, style: Style) -> bool:
    cell, _, text = found
    was = " ".join(cell.plain.split())
    if text in (was, unguarded(was), " ".join(cell.text.split())):
        return bool(text)
    if date := read_date(text):
        return _is_same_date(was, date)
    if _is_same_code(was, text) or (was.upper() == text and text in ("TRUE", "FALSE")):
        return True
    if time := _time_of(was):
        return time == _time_of(text)
    typed = read_figure(text)
    if not typed or (column.kept_as_text == "mixed_marks" and typed.proves):
        return False  # there, another mark is the very correction
    return _is_same_figure(found, column, typed.proves or style.mark or column.decimal_mark)


def _is_same_code(was: str, text: str) -> bool:
    """Whether the text is the number that a spreadsheet makes of a code such as 007 or 1E5."""
    old, new = _BARE_NUMBER.fullmatch(was), _BARE_NUMBER.fullmatch(text)
    if not (old and new):
        return False
    if not (old["exponent"] or new["exponent"]):
        return was.isdecimal() and text == (was.lstrip("0") or "0")
    before, after = (Decimal(number.replace(",", ".")) for number in (was, text))
    if not new["exponent"]:
        return before == after
    digits = min(len(after.as_tuple().digits), MOST_DIGITS - 1)  # the last one may be cut off
    return 2 * abs(before - after) <= Decimal(10) ** (after.adjusted() + 1 - digits)


def _time_of(text: str) -> tuple[int, int, int] | None:
    if not (match := _TIME.fullmatch(text)):
        return None
    hour = int(match[1]) % 12 + 12 * (match[4] in "pP") if match[4] else int(match[1])
    return hour, int(match[2]), int(match[3] or 0)


def _is_same_figure(found: Returned, column: Column, typed_mark: DecimalMark) -> bool:
    cell, value, text = found
    printed, typed = read_figure(" ".join(cell.plain.split())), read_figure(text)
    if not (printed and typed) or typed.padded or (printed.ambiguous and not value):
        return False
    lost_currency = is_currency(printed.unit) and not typed.unit
    if (printed.scale, printed.side) != (typed.scale, typed.side) or not (
        printed.unit == typed.unit or lost_currency
    ):
        return False
    before = printed.reading(printed.proves or ("." if cell.exact else column.decimal_mark))
    after = typed.reading(typed_mark)
    return bool(before and after and before.value == after.value)
