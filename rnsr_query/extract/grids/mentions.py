"""The values of each type that a text mentions, and where."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rnsr_query.values.currencies import CURRENCY, currency_code, currency_named
from rnsr_query.values.dates import MONTHS, Order, read_date
from rnsr_query.values.figures_in_text import stated_figures
from rnsr_query.values.numbers import read_figure
from rnsr_query.values.scales import SCALE_WORD, scale_of
from rnsr_query.values.vocabulary import any_of, glossary, words


class Mention(NamedTuple):
    value: Any
    start: int
    end: int
    unit: str | None = None


_DAY, _MONTH = r"\d\d?\s?(?:st|nd|rd|th|er|\.)?", r"[^\W\d_]{3,12}\.?"
_DATE = re.compile(
    r"(?i)(?<![^\W_])(?:(?<![./])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))"
    rf"|{_DAY}[\s_-]*(?:de\s+|(?:day\s+)?of\s+)?({_MONTH}),?[\s-]*(?:de\s+)?(?:\d{{4}}|(?<=-)\d\d))(?!\d)"
)
_MONTH_FIRST = re.compile(rf"(?i)\s+{_DAY}\s*,?\s*\d{{4}}(?!\d)")
_LAST_WORD = re.compile(rf"{_MONTH}$")
_SPANS = glossary("time_span")
_ORDINALS = {word: n for n, word in enumerate(words("ordinal"), 1)}
_SPAN = re.compile(rf"(?i)(?<![^\W\d_])({any_of(_SPANS)})(?![^\W\d_])")
_COUNT = re.compile(
    r"(?i)(?<![\w.,])(?:(\d{1,4}(?:[.,]\d)?)(?:st|nd|rd|th)?\)?|([a-z]+(?:-[a-z]+)?))[\s-]*"
    r"(?:(business|working)\s+|(?:calendar|consecutive|full)\s+)?$"
)
_FIGURE = re.compile(
    rf"(?<![^\W_])(?<!\d[.,:/-])(?:(?P<before>{CURRENCY}) ?)?(?P<sign>[-−](?<!\w.))?"
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f]\d{3})+,\d\d|\d(?:[\d.,'’]*\d)?)(?![-/:]?\d)"
    rf"(?: ?(?P<scale>(?i:{SCALE_WORD})|(?<=\d)(?:[kKmM]|bn))\b)?"
    rf"(?: ?(?P<after>{CURRENCY}|(?i:{any_of(glossary('currency_name'))}))(?![^\W_]| ?\d))?"
)
_SAME_WORDS = glossary("same_in_a_name")
_NAME_WORD = re.compile(r"[^\W_]+|&")


def dates_in(text: str, order: Order | None = None) -> Iterator[Mention]:
    """Without an `order`, a date that reads two ways gives both."""
    spans = [m.span() for m in _DATE.finditer(text) if not m[1] or _is_month(m[1])]
    for rest in _MONTH_FIRST.finditer(text):
        month = _LAST_WORD.search(text, max(0, rest.start() - 12), rest.start())
        if month and _is_month(month[0]):
            spans.append((month.start(), rest.end()))
    for start, end in sorted(spans):
        for day in _days(text[start:end], order):
            yield Mention(day, start, end)


def _is_month(word: str) -> bool:
    return word.lower().rstrip(".") in MONTHS


@lru_cache(maxsize=20_000)
def _days(text: str, order: Order | None) -> tuple[str, ...]:
    tidy = re.sub(r"(?i)(?<=\d)\s(?=st|nd|rd|th)|\s+(?=,)|_", "", text)
    date = read_date(re.sub(r"\s*day\s+of\s+", " ", tidy, flags=re.IGNORECASE))
    days: tuple[str | None, ...] = (date.day_first, date.month_first) if date else ()
    if date and (order or date.proves):
        days = (date.iso(date.proves or order),)
    return tuple(dict.fromkeys(filter(None, days)))


def date_order_in(text: str) -> Order | None:
    dates = (read_date(match[0]) for match in _DATE.finditer(text) if not match[1])
    proved = Counter(date.proves for date in dates if date and date.proves)
    return proved.most_common(1)[0][0] if proved else None


def durations_in(text: str) -> Iterator[Mention]:
    """Such as "two (2) years", "18-month" and "the second anniversary"."""
    for span in _SPAN.finditer(text):
        count = _COUNT.search(text, max(0, span.start() - 40), span.start())
        if not count:
            continue
        unit = _SPANS[span[1].lower()]
        number = float(count[1].replace(",", ".")) if count[1] else _spelt(count[2], unit)
        if unit == "anniversary" and count[2] and _SPAN.fullmatch(count[2].split("-")[-1]):
            continue  # the "one year anniversary" has been found by its "year"
        if number:
            unit = "business day" if count[3] else unit.replace("anniversary", "year")
            yield Mention(f"{number:g} {unit}{'s' * (number != 1)}", count.start(), span.end())


def _spelt(word: str, unit: str) -> float | None:
    if unit == "anniversary":
        return _ORDINALS.get(word.lower())
    found = next(stated_figures(word, every_reading=True), None)
    return found.printed if found else None


def figures_in(text: str, mark: str | None = None) -> Iterator[Mention]:
    """Without a decimal `mark`, a figure that reads two ways gives both."""
    for match in _FIGURE.finditer(text):
        if not (figure := read_figure(match["digits"])):
            continue
        sign = match["before"] or match["after"]
        unit = sign and currency_code(currency_named(sign) or sign)
        scale = (scale_of(match["scale"]) or 1) if match["scale"] else 1
        if len(match["scale"] or "") == 1 and not unit:
            scale = 1  # "5m" may be a length
        readings = {".": figure.with_point, ",": figure.with_comma}
        wanted = [readings[chosen]] if (chosen := figure.proves or mark) else readings.values()
        for number in dict.fromkeys(filter(None, wanted)):
            value = round(number.value * scale, 6) * (-1 if match["sign"] else 1)
            yield Mention(value, *match.span(), unit or None)


def name_words(text: str) -> list[str]:
    """In lower case, and with "&" as "and", "Limited" as "Ltd", and so on."""
    return [_SAME_WORDS.get(word, word) for word in _NAME_WORD.findall(text.casefold())]


@lru_cache(maxsize=100_000)
def name_key(text: str) -> str:
    return "".join(name_words(text))


def find_name(name: str, text: str) -> Iterator[Mention]:
    """Wherever the text has its words, however they are spaced, stopped or shortened."""
    if name_words(name):
        yield from (Mention(name, *match.span()) for match in _name_pattern(name).finditer(text))


@lru_cache(maxsize=5_000)
def _name_pattern(name: str) -> re.Pattern[str]:
    def spellings(word: str) -> str:
        others = [other for other, same in _SAME_WORDS.items() if same == word]
        letters = r"[\W_]{0,2}?".join(map(re.escape, word))  # L.L.C. is LLC
        return f"(?:{'|'.join([*map(re.escape, others), letters])})"

    body = r"[\W_]{0,6}?".join(map(spellings, name_words(name)))
    return re.compile(rf"(?i)(?<![^\W_]){body}(?![^\W_])")
