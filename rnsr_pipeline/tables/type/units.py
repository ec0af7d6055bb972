"""The currency, unit and scale of each figure. They are recorded, and never multiplied in."""

import re

from rnsr_pipeline.model.table import Column, Row, Value
from rnsr_pipeline.tables.labels import names_quantity
from rnsr_pipeline.tables.type.conventions import Conventions
from rnsr_query.values.currencies import currencies_in, is_currency
from rnsr_query.values.scales import scale_in
from rnsr_query.values.vocabulary import any_word

_PERCENT = re.compile(r"(?i)%|\bper ?cent(?:age)?\b")
_PER_UNIT = re.compile(r"(?i)\bper\b|\bprice\b|\beps\b")
_COUNT = re.compile(r"(?i)\b(?:number|count|shares|employees|years|no\.)")
_MONEY = re.compile(f"(?i){any_word('money')}")


class Units:
    """Gives each figure of one table the unit and scale that its column or the table implies."""

    def __init__(self, notes: list[str], rows: list[Row], conventions: Conventions) -> None:
        """`notes` are the texts that speak for the whole table, nearest first."""
        self.rows, self.conventions = rows, conventions
        stating = [note for note in notes if scale_in(note)]
        self.scale = (scale_in(stating[0]) or 1) if stating else 1
        named = {code for note in stating[:1] or notes[:1] for code in currencies_in(note)}
        self.currency = named.pop() if len(named) == 1 else conventions.currency
        self.has_asides = any("(" in row.label for row in rows)
        self.row_currencies: dict[int, str] = {}

    def fill(self, column: Column, note: str, values: list[tuple[int, Value]]) -> None:
        heading = f"{column.heading} {note}"
        printed = {value.unit for _, value in values if value.unit}
        currencies = {unit for unit in printed if is_currency(unit)}
        default = self._default_unit(column, heading, printed, currencies, values)
        scale = scale_in(column.leaf) or scale_in(heading)
        if scale is None:
            scale = 1 if _PER_UNIT.search(column.leaf) else self.scale
        if not (printed or default or scale > 1 or self.row_currencies or self.has_asides):
            return
        last: Value | None = None
        is_money = is_currency(default) or (not default and bool(_MONEY.search(column.leaf)))
        for index, value in values:
            if value.unit:
                last = value
            elif last and last.unit == "%" and last.decimals == value.decimals > 0:
                value.unit = "%"  # the sign is printed only on the first of a run
            else:
                value.unit = self.row_currencies.get(index, default) if is_money else default
            if value.unit == "USD":
                value.unit = self.conventions.dollar
            row = self.rows[index]
            if scale == 1 and "(" not in row.label:
                continue
            per_unit = value.decimals > 1 and _PER_UNIT.search(f"{row.section} {row.label}")
            if value.scale == 1 and not per_unit and (not value.unit or is_currency(value.unit)):
                value.scale = (scale_in(row.label) if "(" in row.label else None) or scale

    def _default_unit(
        self,
        column: Column,
        heading: str,
        printed: set[str],
        currencies: set[str],
        values: list[tuple[int, Value]],
    ) -> str:
        if len(currencies) == 1:
            return next(iter(currencies))
        if printed:
            first_has_it = values[0][1].unit in printed
            return next(iter(printed)) if len(printed) == 1 and first_has_it else ""
        if len(named := set(currencies_in(heading))) == 1:
            return named.pop()
        if _PERCENT.search(column.leaf):
            return "%"
        if names_quantity(column.leaf) or _COUNT.search(column.leaf):
            return ""
        in_cents = all(value.decimals == 2 for _, value in values if value.number)
        return self.currency if in_cents or _MONEY.search(column.leaf) else ""
