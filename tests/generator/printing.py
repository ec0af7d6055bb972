"""The text of each cell, in a style."""

import re
from datetime import date
from decimal import Decimal

from tests.generator.model import Row, Table, Value
from tests.generator.styles import Style

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def all_rows(table: Table) -> list[Row]:
    return [Row("header", list(table.headings)), *table.rows]


def printed_rows(table: Table, style: Style) -> list[tuple[Row, list[str]]]:
    """Each row, from the header down, with its cells' texts."""
    return [
        (row, [print_value(value, style, table.places) for value in row.cells])
        for row in all_rows(table)
    ]


def title_lines(table: Table, style: Style) -> list[str]:
    return [line for line in (style.company, style.titled and table.title) if line]


def alignments(table: Table, style: Style) -> list[str]:
    columns = range(len(table.headings))
    return [style.number_align if table.holds_numbers(col) else "left" for col in columns]


def print_value(value: Value, style: Style, places: int) -> str:
    if isinstance(value, Decimal):
        marks = str.maketrans({",": style.thousands, ".": style.decimal})
        return with_signs(f"{abs(value):,.{places}f}".translate(marks), value < 0, style)
    if isinstance(value, date):
        return print_date(value, style.date)
    return "" if value is None else str(value)


def with_signs(figure: str, negative: bool, style: Style) -> str:
    """Add the currency, and a minus that stays by the figure unless a symbol is in the way."""
    if not negative:
        return style.currency.format(figure)
    if style.negative == "({})" or style.currency in ("${}", "£{}"):
        return style.negative.format(style.currency.format(figure))
    return style.currency.format(style.negative.format(figure))


def print_date(day: date, pattern: str) -> str:
    parts = {
        "d": str(day.day),
        "dd": f"{day.day:02}",
        "mm": f"{day.month:02}",
        "mmm": MONTHS[day.month - 1],
        "yy": f"{day.year % 100:02}",
        "yyyy": str(day.year),
    }
    return re.sub("d+|m+|y+", lambda match: parts[match[0]], pattern)
