"""The dates in a text, which are compared whole and not as loose numbers."""

import re
from typing import NamedTuple

from rnsr_query.corpus.dates import MONTHS, NUMERIC_DATE, read_date

Parts = tuple[int | None, int, int | None]  # year, month and day

_MONTH = rf"(?<![^\W\d_])(?i:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![^\W\d_])\.?"
_DAY, _YEAR = r"(?<![\d.,])\d\d?(?:st|nd|rd|th|er|\.)?", r"(?:19|20)\d\d(?!\d|[.,]\d)"
_WHOLE = re.compile(
    rf"(?<!\d)\d{{4}}([-/.])\d\d?\1\d\d?(?!\d)"
    rf"|{_DAY}[ -]?(?:de |(?:day )?of )?{_MONTH},?(?:[ -]?(?:de )?{_YEAR}|-\d\d(?!\d))"
    rf"|{_MONTH} {_DAY},? ?{_YEAR}"
)
_PARTIAL = [  # a capital tells the month of May from the verb
    re.compile(rf"(?P<month>{_MONTH}),?[ -](?:of )?(?P<year>{_YEAR})"),
    re.compile(rf"(?P<day>{_DAY}) (?:(?:day )?of )?(?=[A-Z])(?P<month>{_MONTH})"),
    re.compile(rf"(?=[A-Z])(?P<month>{_MONTH}) (?P<day>{_DAY})(?!\w|[.,]\d)"),
    re.compile(rf"(?<![\w-])(?P<year>{_YEAR})-(?P<month>0[1-9]|1[0-2])(?![\d-])"),
]


class StatedDate(NamedTuple):
    text: str
    readings: set[Parts]  # 03/04/2026 has two

    def is_among(self, dates: set[Parts], years: set[float]) -> bool:
        """Its year may stand apart, as under the heading "December 31, 2018  2017"."""
        return any(
            month == their_month
            and day in (None, their_day)
            and (year in (None, their_year) or (year in years and bool(day or not their_year)))
            for year, month, day in self.readings
            for their_year, their_month, their_day in dates
        )


def split_dates(text: str) -> tuple[list[StatedDate], str]:
    """A text's dates, and the rest of it."""
    found = []

    def take_whole(match: re.Match[str]) -> str:
        if not (date := read_date(match[0].replace("day of", "of"))):
            return match[0]
        days = filter(None, (date.day_first, date.month_first))
        found.append(StatedDate(match[0], {(int(d[:4]), int(d[5:7]), int(d[8:])) for d in days}))
        return "  "

    def take_partial(match: re.Match[str]) -> str:
        year, day = (re.sub(r"\D", "", match.groupdict().get(part, "")) for part in ("year", "day"))
        month = MONTHS.get(match["month"].lower().rstrip(".")) or int(match["month"])
        if int(day or 0) > 31:
            return match[0]
        found.append(StatedDate(match[0], {(int(year or 0) or None, month, int(day or 0) or None)}))
        return "  "

    text = re.sub(r"\s*\n\s*|(?<=[^\W\d])\s+|(?<=,)\s+", " ", text)
    text = NUMERIC_DATE.sub(take_whole, _WHOLE.sub(take_whole, text))
    for pattern in _PARTIAL:
        text = pattern.sub(take_partial, text)
    return found, text
