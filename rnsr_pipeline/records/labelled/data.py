"""The dates, codes and figures within a phrase: what a label can stand for."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from rnsr_query.values.currencies import CURRENCY
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import read_figure

Kind = Literal["date", "time", "percent", "figure", "code"]

_MONTH = r"[^\W\d_]{3,12}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|º|\.)?"
_DATE = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:(?:19|20)\d\d(?!:)|\d\d(?!\d)|\d\d(?=\d\d:))"
    rf"|{_DAY}[ -]?(?:de |of )?{_MONTH},?[ -]?(?:de )?(?:\d{{4}}|\d\d)(?![\d:])"
    rf"|{_MONTH} {_DAY},? ?\d{{4}}"
)
# Spaces group the digits of a figure only where it could not be a count and then a price.
_DIGITS = (
    r"\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:,\d+|(?:\.\d\d)?(?= ?(?:[€$£]|[A-Z]{3}\b|kr|$)))"
    r"|\d(?:[\d.,'’]*\d)?|[.,]\d\d"
)
_SIGN = r"[-−–]"
_FIGURE = (
    rf"(?:(?:\(|{_SIGN} ?|\+ ?)?(?:{CURRENCY}) ?(?:\(|{_SIGN})?|\(|{_SIGN}|\+|^{_SIGN} )?"
    rf"(?:{_DIGITS})"
    rf"(?:[.,]-)?(?:{_SIGN}(?!\S))?\)?(?: ?(?:{CURRENCY})(?![^\W\d_]| ?\d)\)?)?(?: ?CR\b)?"
)
_DATUM = re.compile(
    rf"(?:(?<![^\W_])|(?<=[^\W\d_])(?=\d\d/\d\d/\d\d))(?:(?P<date>{_DATE})(?![-/]\d)"
    r"|(?P<time>\d\d?:\d\d(?::\d\d)?(?!-[A-Za-z])(?: ?[AaPp][Mm]?\b)?)"
    r"|(?P<percent>\d+(?:[.,]\d+)? ?%)"
    # A till prints the letter of a tax rate close after an amount.
    rf"|(?P<figure>{_FIGURE})(?:(?<=[.,]\d\d)(?=[A-Za-z]{{1,2}}\b)|(?![^\W_]|[-/_.,:]\w| ?%))"
    r"|(?P<code>(?:(?<=[.:#°º] )[A-Z]{1,4} )?"
    r"(?:[A-Z]++[-/_]?+|[A-Za-z]{1,4}[-/_])*+\d(?:[\w/.-]*[^\W_])?))"
)
_HAS_DIGIT = re.compile(r"\d")
_NOT_A_DATE = re.compile(_DATUM.pattern.replace(_DATE, "(?!)"))


class Datum(NamedTuple):
    kind: Kind
    start: int
    end: int


@lru_cache(maxsize=20_000)
def data_in(text: str) -> tuple[Datum, ...]:
    if not _HAS_DIGIT.search(text):
        return ()
    found, at = [], 0
    while match := _DATUM.search(text, at):
        if match.lastgroup == "date" and not read_date(match[0]):
            at = match.start()
            if not (match := _NOT_A_DATE.match(text, at)):
                at += 1
                continue
        datum = _checked(match)
        found.append(datum)
        at = match.end()
    return tuple(found)


def _checked(match: re.Match[str]) -> Datum:
    kind: Kind = match.lastgroup  # type: ignore[assignment]
    start, end = match.span()
    if kind == "figure":
        opens, closes = "(" in match[0], ")" in match[0]
        start += opens and not closes and match[0][0] == "("
        end -= closes and not opens and match[0][-1] == ")"
        if not read_figure(match.string[start:end]):
            kind = "code"
    return Datum(kind, start, end)


@lru_cache(maxsize=20_000)
def kind_of(text: str) -> Kind | None:
    """If the text is one datum and nothing else."""
    data = data_in(text)
    return data[0].kind if len(data) == 1 and data[0][1:] == (0, len(text)) else None


def without_data(text: str) -> str:
    """So that the letters of a code are not taken for words."""
    for datum in reversed(data_in(text)):
        text = text[: datum.start] + text[datum.end :]
    return text
