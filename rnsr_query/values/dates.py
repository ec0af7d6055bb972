"""Read a printed date under both orders of day and month, and leave the choice to its column."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from msgspec import Struct

from rnsr_query.values.vocabulary import glossary, locale_data

Order = Literal["day first", "month first"]
LAST_SHORT_YEAR = 68  # as in POSIX: 68 is 2068, and 69 is 1969

_NAMES: dict[str, int] = locale_data()["months"]
# Also as they are typed without their accents.
MONTHS = {re.sub("[\u0300-\u036f]", "", normalize("NFD", name)): n for name, n in _NAMES.items()}
MONTHS |= _NAMES | {short: _NAMES[name] for short, name in glossary("month").items()}

# The parts that every pattern of a date is made of. A word is a month if `MONTHS` has it.
YEAR = r"(?:19|20)\d\d"
DAY = r"(?P<day>\d\d?)(?i:st|nd|rd|th|er|\.)?"
MONTH = r"(?<![^\W\d_])(?P<month>[^\W\d_]{3,12})(?![^\W\d_])\.?"
YEAR_FIRST = r"(\d{4})([-/.])(\d\d?)\2(\d\d?)"
NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/-]|\.\d)")
DAY_THEN_MONTH = rf"{DAY}[ -]?(?:de |(?:day )?of )?{MONTH},?"
MONTH_THEN_DAY = rf"{MONTH},? {DAY},? ?"

is_year = re.compile(YEAR).fullmatch
_YEAR_FIRST = re.compile(rf"{YEAR_FIRST}(?:[ t]\d\d?:\d\d(?::\d\d)?)?")
_WORDED = (
    re.compile(rf"{DAY_THEN_MONTH}[ -]?(?:de )?(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{MONTH_THEN_DAY}(?P<year>\d{{4}})"),
)


class Date(Struct, frozen=True):
    day_first: str | None
    month_first: str | None

    def iso(self, order: Order | None) -> str | None:
        if order is None:
            return self.day_first if self.day_first == self.month_first else None
        return self.day_first if order == "day first" else self.month_first

    @property
    def proves(self) -> Order | None:
        if self.month_first is None:
            return "day first"
        return "month first" if self.day_first is None else None


@lru_cache(maxsize=10_000)
def read_date(text: str) -> Date | None:
    text = " ".join(text.lower().split()) if 5 < len(text) < 32 else ""
    day_first = month_first = None
    if match := _YEAR_FIRST.fullmatch(text):
        day_first = month_first = _iso(match[1], int(match[3]), int(match[4]))
    elif match := NUMERIC_DATE.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if match[2] == "." and len(match[4]) == 2 and len(match[1] + match[3]) < 4:
            return None  # 1.2.10 is a clause
        day_first, month_first = _iso(match[4], second, first), _iso(match[4], first, second)
        if match[2] == "." and day_first:
            month_first = day_first  # dots are the mark of countries that put the day first
    elif match := _WORDED[0].fullmatch(text) or _WORDED[1].fullmatch(text):
        month = MONTHS.get(match["month"], 0)
        day_first = month_first = _iso(match["year"], month, int(match["day"]))
    return Date(day_first, month_first) if day_first or month_first else None


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year <= LAST_SHORT_YEAR else 1900)


def _iso(year: str, month: int, day: int) -> str | None:
    try:
        return date(full_year(year), month, day).isoformat()
    except ValueError:
        return None
