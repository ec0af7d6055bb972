"""The dates in a text, which are compared whole and not as loose numbers."""

import re
from typing import NamedTuple

from rnsr_query.values.dates import (
    DAY,
    DAY_THEN_MONTH,
    MONTH,
    MONTH_THEN_DAY,
    MONTHS,
    NUMERIC_DATE,
    YEAR,
    YEAR_FIRST,
    read_date,
)

Parts = tuple[int | None, int, int | None]  # year, month and day

_APART, _YEAR = r"(?<![\d.,])", rf"(?P<year>{YEAR})(?!\d|[.,]\d)"
_WHOLE = [
    re.compile(rf"(?<!\d){YEAR_FIRST}(?!\d)"),
    re.compile(rf"{_APART}{DAY_THEN_MONTH}(?:[ -]?(?:de )?{_YEAR}|-\d\d(?!\d))"),
    re.compile(rf"{MONTH_THEN_DAY}{_YEAR}"),
    NUMERIC_DATE,
]
_PARTIAL = [  # a capital tells the month of May from the verb
    re.compile(rf"{MONTH},?[ -]?(?:of )?{_YEAR}"),
    re.compile(rf"{_APART}{DAY} (?:(?:day )?of )?(?=[A-Z]){MONTH}"),
    re.compile(rf"(?=[A-Z]){MONTH} {DAY}(?!\w|[.,]\d)"),
    re.compile(rf"(?<![\w-]){_YEAR}-(?P<month>0[1-9]|1[0-2])(?![\d-])"),
]


class StatedDate(NamedTuple):
    text: str
    readings: set[Parts]  # 03/04/2026 has two
    start: int = 0


def split_dates(text: str) -> tuple[list[StatedDate], str]:
    """A text's dates, and the rest of it."""
    return take_dates(re.sub(r"\s*\n\s*|(?<=[^\W\d])\s+|(?<=,)\s+", " ", text))


def take_dates(text: str) -> tuple[list[StatedDate], str]:
    """The dates in one line, and that line with spaces in their places."""
    found = []

    def take(match: re.Match[str], readings: set[Parts]) -> str:
        found.append(StatedDate(match[0], readings, match.start()))
        return " " * len(match[0])

    def take_whole(match: re.Match[str]) -> str:
        if not (date := read_date(match[0])):
            return match[0]
        days = filter(None, (date.day_first, date.month_first))
        return take(match, {(int(d[:4]), int(d[5:7]), int(d[8:])) for d in days})

    def take_partial(match: re.Match[str]) -> str:
        year, day = (re.sub(r"\D", "", match.groupdict().get(part, "")) for part in ("year", "day"))
        month = int(name) if (name := match["month"].lower()).isdigit() else MONTHS.get(name)
        if not month or int(day or 0) > 31:
            return match[0]
        return take(match, {(int(year or 0) or None, month, int(day or 0) or None)})

    for pattern in _WHOLE:
        text = pattern.sub(take_whole, text)
    for pattern in _PARTIAL:
        text = pattern.sub(take_partial, text)
    return found, text
