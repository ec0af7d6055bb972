"""The periods that a text names, each with its place and its first and last day."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rnsr_query.values.dates import MONTHS, YEAR, full_year
from rnsr_query.values.dates_in_text import Parts, take_dates
from rnsr_query.values.vocabulary import any_of, glossary

Day = tuple[int, int, int]  # year, month and day; the year is 0 if it is not stated
# Grains, from the finest. "To 30 June" is a limit on a sum, but only a day to a single figure.
DAY, MONTH, QUARTER, HALF, WHOLE_YEAR, RANGE, UP_TO = range(7)

_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_FISCAL = r"(?P<fiscal>FY ?['’]?|(?i:fiscal|financial) (?:(?i:year) )?)"
_OF_YEAR = (
    rf"(?:,?[ -]?(?:of )?(?:the )?{_FISCAL}?(?P<year>{YEAR}|(?<=[YQ'’])\d\d)"
    r"| ?['’](?P<short>\d\d))?"
)
_PART = re.compile(
    rf"\b(?:(?P<leading>{YEAR}) ?)?(?:(?P<letter>[QH])(?P<number>[1-4])|(?P<before>[1-4])Q"
    rf"|(?i:(?P<ordinal>{'|'.join(_ORDINALS)})[ -](?:fiscal )?(?P<word>quarter|half)))"
    rf"{_OF_YEAR}(?!\w)"
)
_YEAR = re.compile(
    rf"(?<![\w$£€#])(?<!\d[.,])(?:{_FISCAL}|CY ?)?(?P<year>{YEAR}|(?<=[Y'’])\d\d|(?<=FY )\d\d)"
    r"(?:[-–/](?P<next>(?:19|20)?\d\d)(?![-/\d]))?(?![\w%]|[.,]\d)"
)
_MONTH_NAMES = [name.strip().title() for name in glossary("wording")["months"].split(",")]
# At the start of a sentence, "May" is a verb.
_MONTH = re.compile(rf"\b(?!^May ){any_of(_MONTH_NAMES)}\b|^[A-Z][a-z]{{2}}$")


class Period(NamedTuple):
    text: str
    grain: int
    first: Day
    last: Day
    start: int = 0
    is_fiscal: bool = False

    @property
    def year(self) -> int:
        """2023-24 is known by the year in which it ends."""
        return self.last[0]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def in_year(self, year: int) -> "Period":
        return self._replace(first=(year, *self.first[1:]), last=(year, *self.last[1:]))

    def is_comparable(self, other: "Period") -> bool:
        """March may or may not be in 2024."""
        return bool(self.year and other.year) or max(self.grain, other.grain) != WHOLE_YEAR

    def overlaps(self, other: "Period") -> bool:
        if self.grain == other.grain == WHOLE_YEAR:
            return self.year == other.year
        known = slice(0 if self.year and other.year else 1, None)
        return self.is_comparable(other) and (
            self.first[known] <= other.last[known] and other.first[known] <= self.last[known]
        )


def take_periods(text: str) -> tuple[list[Period], str]:
    """Those of one line in order, and the line with spaces in their places."""
    dates, text = take_dates(text)
    found = [
        period_of(parts, date.text, date.start)
        for date in dates
        for parts in sorted(date.readings, key=str)
    ]
    for pattern, read in ((_PART, _part), (_YEAR, _years), (_MONTH, _month)):
        for match in pattern.finditer(text):
            if periods := list(read(match)):
                found += periods
                text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return sorted(found, key=lambda period: period.start), text


def period_of(parts: Parts, text: str, start: int = 0) -> Period:
    year, month, day = parts
    first, last = (year or 0, month, day or 1), (year or 0, month, day or 31)
    return Period(text, DAY if day else MONTH, first, last, start)


def whole_year(year: int, text: str = "", start: int = 0, is_fiscal: bool = False) -> Period:
    return Period(text or str(year), WHOLE_YEAR, (year, 1, 1), (year, 12, 31), start, is_fiscal)


def _part(match: re.Match[str]) -> Iterator[Period]:
    number = int(match["number"] or match["before"] or _ORDINALS[match["ordinal"].lower()])
    is_half = (match["letter"] or match["word"] or "Q")[0] in "Hh"
    digits = match["year"] or match["short"] or match["leading"]
    year, months = full_year(digits) if digits else 0, 6 if is_half else 3
    if number * months <= 12:
        days = (year, (number - 1) * months + 1, 1), (year, number * months, 31)
        grain = HALF if is_half else QUARTER
        yield Period(match[0], grain, *days, match.start(), bool(match["fiscal"]))


def _years(match: re.Match[str]) -> Iterator[Period]:
    year, is_fiscal = full_year(match["year"]), bool(match["fiscal"])
    later = full_year(match["next"]) if match["next"] else year
    period = whole_year(later, match[0], match.start(), is_fiscal)
    if later >= year:
        yield period._replace(first=(year, 1, 1), grain=RANGE if later > year + 1 else WHOLE_YEAR)


def _month(match: re.Match[str]) -> Iterator[Period]:
    if month := MONTHS.get(match[0].lower()):
        yield period_of((None, month, None), match[0], match.start())
