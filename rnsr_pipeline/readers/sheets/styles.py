"""What a sheet shows beyond its values: units, hidden cells and formulas with no result."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from rnsr_query.values.currencies import currencies_in

BUILT_IN_FORMATS = {9: "%", 10: "%"} | dict.fromkeys((5, 6, 7, 8, 42, 44), "$")


@dataclass
class SheetStyles:
    formats: dict[str, str] = field(default_factory=dict)  # by address: "%", a currency, or zeros
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[Any] | None = None  # first and last cells, where calamine cannot give them
    uncomputed: list[str] = field(default_factory=list)
    sums: set[str] = field(default_factory=set)  # of a range in their own column


def address_of(row: int, col: int) -> str:
    return f"{column_letters(col)}{row + 1}"


@cache
def column_letters(col: int) -> str:
    return (column_letters(col // 26 - 1) if col > 25 else "") + chr(65 + col % 26)


@cache
def meaning_of(code: str) -> str:
    """The part of a number format that changes what a figure says."""
    positive = code.split(";")[0]
    if re.fullmatch("00+", positive):
        return positive
    if "%" in re.sub(r'"[^"]*"|\\.', "", positive):
        return "%"
    shown = re.sub(
        r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_.", lambda match: f" {match[1] or ''} ", positive
    )
    codes = currencies_in(re.sub(r'["\\]', "", shown))
    return "$" if codes == ["USD"] else codes[0] if codes else ""
