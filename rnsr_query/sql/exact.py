"""SUM, TOTAL and AVG in decimal, so that money is right to the cent."""

import sqlite3
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NoReturn

from rnsr_query.sql.refusals import AddsText, Refusal
from rnsr_query.sql.tokens import Statement

_EXACT = "_exact_"
# An aggregate written in Python gives NULL for no rows, where TOTAL gives 0.0.
_BEFORE_TOTAL, _AFTER_TOTAL = "coalesce(/*exact*/", ", /*exact*/0.0)"


def with_exact_sums(statement: Statement) -> str:
    """Windows keep SQLite's own sums, since Python's window functions crash on an empty frame."""
    insertions = []
    for call in statement.sums:
        if call.function == "total" and not call.is_window:
            insertions += [(call.start, _BEFORE_TOTAL + _EXACT), (call.end, _AFTER_TOTAL)]
        elif not call.is_window:
            insertions.append((call.start, _EXACT))
    sql = statement.sql
    for place, text in sorted(insertions, reverse=True):
        sql = sql[:place] + text + sql[place:]
    return sql


def as_written(column_name: str) -> str:
    """SQLite names a result's column after its expression, with what was inserted into it."""
    for inserted in (_BEFORE_TOTAL, _AFTER_TOTAL, _EXACT):
        column_name = column_name.replace(inserted, "")
    return column_name


def add_exact_sums(db: sqlite3.Connection, refuse: Callable[[Refusal], NoReturn]) -> None:
    class Sum:
        def __init__(self) -> None:
            self.whole = self.count = 0
            self.fraction: Decimal | None = None

        def step(self, value: Any) -> None:
            if type(value) is float:
                # 15 digits drop the binary noise of products such as 3 * 1.1.
                self.fraction = Decimal(f"{value:.15g}") + (self.fraction or 0)
            elif type(value) is int:
                self.whole += value
            elif value is None:
                return
            else:
                refuse(AddsText(value))
            self.count += 1

        def finalize(self) -> float | None:
            if self.fraction is None:
                return self.whole if self.count else None
            return float(self.fraction + self.whole)

    class Total(Sum):
        def finalize(self) -> float:
            return float((self.fraction or 0) + self.whole)

    class Average(Sum):
        def finalize(self) -> float | None:
            return float(((self.fraction or 0) + self.whole) / self.count) if self.count else None

    aggregates: dict[str, Any] = {"sum": Sum, "total": Total, "avg": Average}
    for name, aggregate in aggregates.items():
        db.create_aggregate(_EXACT + name, 1, aggregate)
