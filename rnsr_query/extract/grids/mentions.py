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
    r"(?i)(?<![\w.,])(?:(?:(?P<spelt>[a-z]+(?:-[a-z]+)?)\s*\()?(?P<digits>\d{1,4}(?:[.,]\d)?)"
    r"(?:st|nd|rd|th)?\)?|(?P<word>[a-z]+(?:-[a-z]+)?))[\s-]*"
    r"(?:(?P<business>business|working)\s+|(?:calendar|consecutive|full)\s+)?$"
)
_JOINS_SPANS = re.compile(rf",?\s+(?:(?:{any_of(words('conjunction'))})\s+)?")
_FIGURE = re.compile(
    rf"(?<![^\W_])(?<!\d[.,:/-])(?:(?P<before>{CURRENCY}) ?)?(?P<sign>[-−](?<!\w.))?"
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f]\d{3})+,\d\d|\d(?:[\d.,'’]*\d)?)(?![-/:]?\d)"
    rf"(?: ?(?P<scale>(?i:{SCALE_WORD})|(?<=\d)(?:[kKmM]|bn))\b)?"
    rf"(?: ?(?P<after>{CURRENCY}|(?i:{any_of(glossary('currency_name'))}))(?![^\W_]| ?\d))?"
)
_WITH_THREE_DECIMALS = ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")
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
    """Such as "two (2) years", "18-month", "the second anniversary" and "2 years and 6 months"."""
    spans = list(_spans_in(text))
    while spans:
        number, unit, start, end = spans.pop(0)
        is_compound = unit == "year" and spans and spans[0][1] == "month"
        if is_compound and _JOINS_SPANS.fullmatch(text, end, spans[0][2]):
            months, unit, _, end = spans.pop(0)
            number = 12 * number + months
        yield Mention(f"{number:g} {unit}{'s' * (number != 1)}", start, end)


def _spans_in(text: str) -> Iterator[tuple[float, str, int, int]]:
    """Where the words and the digits disagree, as in "twelve (18) months", it gives both."""
    for span in _SPAN.finditer(text):
        count = _COUNT.search(text, max(0, span.start() - 60), span.start())
        if not count:
            continue
        unit, word = _SPANS[span[1].lower()], count["word"] or count["spelt"]
        if unit == "anniversary" and word and _SPAN.fullmatch(word.split("-")[-1]):
            continue  # the "one year anniversary" has been found by its "year"
        spelt = _spelt(word, unit) if word else None
        digits = float(count["digits"].replace(",", ".")) if count["digits"] else None
        if spelt and digits and spelt == digits % (10 if spelt < 10 else 100):
            spelt = digits  # the last word of "twenty four (24)"
        unit = "business day" if count["business"] else unit.replace("anniversary", "year")
        start = count.start() if spelt else count.start("digits")
        for number in dict.fromkeys(filter(None, [digits, spelt])):
            yield number, unit, start, span.end()


def _spelt(word: str, unit: str) -> float | None:
    if unit == "anniversary":
        return _ORDINALS.get(word.lower())
    found = next(stated_figures(word, every_reading=True), None)
    return found.printed if found else None


def figures_in(text: str, mark: str | None = None, is_money: bool = False) -> Iterator[Mention]:
    """Without a decimal `mark`, a figure that reads two ways gives both, unless it is money."""
    for match in _FIGURE.finditer(text):
        is_share = is_money and text[match.end() : match.end() + 2].lstrip()[:1] == "%"
        if is_share or not (figure := read_figure(match["digits"])):
            continue
        sign = match["before"] or match["after"]
        unit = sign and currency_code(currency_named(sign) or sign)
        scale = (scale_of(match["scale"]) or 1) if match["scale"] else 1
        if len(match["scale"] or "") == 1 and not unit:
            scale = 1  # "5m" may be a length
        readings = {".": figure.with_point, ",": figure.with_comma}
        wanted = [readings[chosen]] if (chosen := figure.proves or mark) else readings.values()
        numbers = list(dict.fromkeys(filter(None, wanted)))
        if is_money and numbers[1:] and scale == 1 and unit not in _WITH_THREE_DECIMALS:
            numbers = [number for number in numbers if not number.decimals]
        for number in numbers:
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
