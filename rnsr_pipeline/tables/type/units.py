"""The currency or unit of each figure: its own, or that of its column, row, section or table."""

import re
from collections.abc import Callable

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.table import Column, Table, Value
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.type.conventions import Conventions
from rnsr_query.values.currencies import (
    ANY_DOLLAR,
    DOLLARS,
    currencies_in,
    currency_named,
    currency_stated,
    is_currency,
    is_plainly_currency,
)
from rnsr_query.values.measures import measure_named
from rnsr_query.values.numbers import is_nil
from rnsr_query.values.scales import scale_in

LONGEST_UNIT = 30  # characters
MOST_UNITS = 200  # different ones in a column; there are about 180 currencies
MOST_LABELS = 2_000  # rows; the labels of a longer list are descriptions, and state no units
_PERCENT = re.compile(r"(?i)(?<!\d)(?<!\d )%|\bper ?cent(?:age)?\b")
_CODE = re.compile(r"\b[A-Z]{3}\b")
_ASIDE = re.compile(r"[(\[](?:in )?([^()\[\]]{1,20})[)\]]\W*$")

Entries = list[tuple[int, Cell]]
ByRow = dict[int, str]


class Units:
    def __init__(
        self, table: Table, body: list[Entries], notes: list[str], conventions: Conventions
    ) -> None:
        """`notes` are the texts that speak for the whole table, nearest first."""
        self.table, self.conventions = table, conventions
        stating = [note for note in notes if scale_in(note)] or notes
        stated = currency_stated(stating[0])
        self.currency = stated or conventions.currency
        self.is_of_money = bool(stated and scale_in(stating[0]))
        self.currency_columns: dict[int, ByRow] = {}
        self.measure_columns: dict[int, ByRow] = {}
        for col, entries in enumerate(body):
            if table.columns[col].type == "text" and entries:
                self._read_unit_column(col, entries)
        self.by_section: ByRow = {} if stated else self._sections()
        is_short = len(table.rows) <= MOST_LABELS
        asides = enumerate(_unit_aside(row.label) for row in table.rows) if is_short else ()
        self.by_label: ByRow = {index: unit for index, unit in asides if unit}
        self.by_mention = ByRow()
        for column, entries in zip(table.columns, body, strict=True):
            if column.type == "text" and is_short and not stated:
                self.by_mention |= _mentioned(entries)

    def _read_unit_column(self, col: int, entries: Entries) -> None:
        """If some of a column's texts are known units, its other texts are units too."""
        texts = {cell.plain for _, cell in entries}
        if len(texts) > MOST_UNITS:
            return
        texts = {text for text in texts if not (is_nil(text) or labels.names_total(text))}
        if not texts or max(map(len, texts)) > LONGEST_UNIT:
            return
        leaf = self.table.columns[col].leaf
        currencies = [text for text in texts if currency_named(text)]
        measures = [text for text in texts if measure_named(text) or text == "%"]
        plain = sum(map(is_plainly_currency, currencies))
        named: Callable[[str], str]
        if labels.names_currency(leaf) or (
            2 * plain > len(texts) or (plain and len(currencies) == len(texts))
        ):
            found, named = self.currency_columns, lambda text: currency_named(text) or text.upper()
        elif (labels.names_unit(leaf) and (measures or currencies)) or (
            2 * len(measures) > len(texts) and max(map(len, measures)) > 1
        ):
            found, named = self.measure_columns, lambda text: _unit_named(text) or text.lower()
        else:
            return
        units = {text: named(text) for text in texts}
        found[col] = {cell.row: units[cell.plain] for _, cell in entries if cell.plain in units}

    def _sections(self) -> ByRow:
        rows = self.table.rows
        units = {
            section: currency_stated(section) or _unit_aside(section)
            for section in {row.section for row in rows}
        }
        return {index: unit for index, row in enumerate(rows) if (unit := units[row.section])}

    def fill(self, col: int, note: str, values: list[tuple[int, Value]]) -> None:
        column = self.table.columns[col]
        printed = {value.unit for _, value in values if value.unit}
        own = _of_column(column, note, printed, values[0][1])
        in_cents = all(value.decimals == 2 for _, value in values if value.number)
        is_count = bool(labels.names_quantity(column.leaf) or labels.names_count(column.leaf))
        is_money = not is_count and bool(
            in_cents or self.is_of_money or labels.names_money(column.leaf)
        )
        default = own or (self.currency if is_money and not printed else "")
        by_row = self._by_row(col, is_money, is_count) if printed or not own else {}
        if not (printed or default or by_row):
            return
        last: Value | None = None
        for index, value in values:
            of_row = by_row.get(index)
            if value.unit:
                last = value
                value.unit = measure_named(value.unit) or value.unit
            elif last and last.unit == "%" and last.decimals == value.decimals > 0:
                value.unit = "%"  # the sign is printed only on the first of a run
            elif not (own == "%" and printed and _may_be_a_fraction(value, last)):
                value.unit = of_row or default
            if value.unit == ANY_DOLLAR or (value.unit == "USD" and len(printed & DOLLARS) < 2):
                value.unit = self._dollar(of_row, f"{column.heading} {note}")

    def _dollar(self, of_row: str | None, heading: str) -> str:
        stated = (of_row, currency_stated(heading), self.currency)
        dollars = (code for code in stated if code in DOLLARS)
        return next((c for c in dollars if c != "USD" or c == of_row), self.conventions.dollar)

    def _by_row(self, col: int, is_money: bool, is_count: bool) -> ByRow:
        """The units that rows give to a column which states none of its own."""
        columns = self.table.columns
        if labels.names_exchange_rate(columns[col].leaf):
            return {}
        numeric = [n for n, column in enumerate(columns) if column.type == "number"]
        counts = [n for n in numeric if labels.names_quantity(columns[n].leaf)]
        found = self.by_mention | self.by_section | self.by_label
        if is_count:
            found = {row: unit for row, unit in found.items() if not is_currency(unit)}
        if not is_count and self.currency_columns:
            found |= self.currency_columns[min(self.currency_columns, key=lambda n: abs(n - col))]
        for units in self.measure_columns.values():
            is_priced = len(numeric) > 1 and is_money
            if col in counts or not (counts or is_priced):
                found |= units
        return found


def _of_column(column: Column, note: str, printed: set[str], first: Value) -> str:
    if len(currencies := set(filter(is_currency, printed))) == 1:
        return currencies.pop()
    if printed:
        return measure_named(first.unit) or first.unit if len(printed) == 1 else ""
    stated = currency_stated(f"{column.heading} {note}".strip()) or _unit_aside(column.leaf)
    return stated or "%" * bool(_PERCENT.search(column.leaf))


def _mentioned(entries: Entries) -> ByRow:
    """Currencies within texts, as in "Wise EUR", if there are several and most rows have one."""
    found = ByRow()
    for _, cell in entries:
        codes = set(currencies_in(cell.plain)) if _CODE.search(cell.plain) else set()
        if cell.plain.startswith("in "):
            codes = {currency_named(cell.plain[3:]) or ""} - {""}
        if len(codes) == 1:
            found[cell.row] = codes.pop()
    return found if len(set(found.values())) > 1 and 2 * len(found) > len(entries) else {}


def _may_be_a_fraction(value: Value, last: Value | None) -> bool:
    """Among 55% and 15%, a bare 0.3 may mean 30%."""
    return bool(last and value.decimals > last.decimals and 0 < abs(value.number or 0) < 1)


def _unit_named(text: str) -> str | None:
    return "%" if text == "%" else measure_named(text) or currency_named(text)


def _unit_aside(label: str) -> str:
    """The unit in "Output (tonnes)". A single letter there is a footnote's mark."""
    match = _ASIDE.search(label) if label[-1:] in (")", "]", ":") else None
    if not match or (len(match[1]) == 1 and match[1].isalpha()):
        return ""
    is_word = currency_named(match[1]) and not is_plainly_currency(match[1])
    return "" if is_word and not match[1].isupper() else _unit_named(match[1]) or ""
