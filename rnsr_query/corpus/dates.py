"""Read a printed date under both orders of day and month, and leave the choice to its column."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal

from msgspec import Struct

Order = Literal["day first", "month first"]
LAST_SHORT_YEAR = 68  # as in POSIX: 68 is 2068, and 69 is 1969

_MONTH_NAMES = (
    "january januar jänner janvier janv enero ene gennaio gen januari janeiro",
    "february februar février févr fevrier febrero febbraio februari fevereiro",
    "march märz mär mrz mars marzo maart mrt março",
    "april avril avr abril abr aprile",
    "may mai mayo maggio mag mei maio",
    "june juni juin junio giugno giu junho",
    "july juli juillet juil julio luglio lug julho",
    "august août aout agosto ago augustus",
    "september sept septembre septiembre settembre set setembro",
    "october oktober okt octobre octubre ottobre ott outubro",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dic dicembre dezembro",
)
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in (*names.split(), names[:3])
}
_TIME = r"(?:[ T]\d\d?:\d\d(?::\d\d)?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})([-/.])(\d\d?)\2(\d\d?){_TIME}")
is_year = re.compile(r"(?:19|20)\d\d").fullmatch
NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/-]|\.\d)")
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<name>[^\W\d_]{3,10})\.?,?"
_WORDED = (
    re.compile(rf"{_DAY}[ -]?(?:de |of )?{_NAME}[ -]?(?:de )?(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_NAME} {_DAY},? ?(?P<year>\d{{4}})"),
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
    if match := _YEAR_FIRST.fullmatch(text.upper()):
        day_first = month_first = _iso(match[1], int(match[3]), int(match[4]))
    elif match := NUMERIC_DATE.fullmatch(text):
        first, second = int(match[1]), int(match[3])
        if match[2] == "." and len(match[4]) == 2 and len(match[1] + match[3]) < 4:
            return None  # 1.2.10 is a clause
        day_first, month_first = _iso(match[4], second, first), _iso(match[4], first, second)
        if match[2] == "." and day_first:
            month_first = day_first  # dots are the mark of countries that put the day first
    elif match := _WORDED[0].fullmatch(text) or _WORDED[1].fullmatch(text):
        month = MONTHS.get(match["name"], 0)
        day_first = month_first = _iso(match["year"], month, int(match["day"]))
    return Date(day_first, month_first) if day_first or month_first else None


def _iso(year: str, month: int, day: int) -> str | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if number <= LAST_SHORT_YEAR else 1900
    try:
        return date(number, month, day).isoformat()
    except ValueError:
        return None
