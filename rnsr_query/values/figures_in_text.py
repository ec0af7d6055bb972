"""The figures in a text, in digits or words, each with its scale, sign and kind of unit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rnsr_query.values.currencies import CURRENCY, currency_named, is_currency
from rnsr_query.values.dates import is_year
from rnsr_query.values.numbers import read_figure
from rnsr_query.values.scales import SCALE_SUFFIX, SCALE_WORD, scale_of
from rnsr_query.values.vocabulary import any_of, glossary

LABEL = "label"  # the kind of a number that measures nothing, as in HP-1022
ORDINAL = "ordinal"
_UNITS = {  # each with its kind, and its size in that kind
    r"%|(?:per ?cent(?:age[ -]points?)?|pp|points?|pts)\b": ("%", 1.0),
    r"(?:basis points?|bps)\b": ("%", 0.01),
    r"(?:cents?|pence|(?<=\d)p)\b|^p$": ("", 0.01),
    r"(?:(?:business|working|calendar|clear) )?days?\b": ("days", 1.0),
    r"weeks?\b": ("days", 7.0),
    r"(?:calendar )?months?\b": ("months", 1.0),
    r"years?\b": ("months", 12.0),
}
_MEASURES = {  # a single letter is too often something else, and pieces are a bare count
    word: symbol
    for symbol, names in glossary("measure").items()
    for word in names.split()
    if len(word) > 1 and symbol not in ("pcs", "mm")
}
_SQUARED = rf"(?:{any_of(glossary('wording')['squared'].split(', '))} )?"
_MONEY = rf"{any_of(glossary('currency_name'))}\b"
_NAMED_UNIT = rf"(?i:{'|'.join(_UNITS)}|{_MONEY}|{_SQUARED}{any_of(_MEASURES)}\b)"
_UNIT = rf"(?:\)?[ -]?(?P<unit>{_NAMED_UNIT}|{CURRENCY}(?!\w| ?[\d(])))?"
_DIGITS = re.compile(
    rf"(?P<sign>(?<![\w%)])[-−+(])?(?:(?<![^\W\d_])(?P<currency>{CURRENCY}) ?(?P<inner>[-−(])?)?"
    r"(?P<digits>\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,'’]\d+)*)"
    rf"(?P<closed>\))?(?: ?(?P<scale>{SCALE_SUFFIX}|(?(currency)T|(?!)))\b)?{_UNIT}"
)
_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_ONES += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS: dict[str, float] = {word: n for n, word in enumerate(_ONES.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_LARGE = f"hundred|{SCALE_WORD}"
_SPELT = re.compile(
    rf"(?P<words>(?i:\b(?:{'|'.join(_WORDS)}|(?:half )?a(?= (?:{_LARGE})))\b"
    rf"(?:(?:[\s-]+|\s+and\s+)(?:{'|'.join(_WORDS)}|{_LARGE})\b| and a half)*))"
    rf"(?: \(\d+(?=\)))?{_UNIT}"
)
_FRACTION = re.compile(  # "three quarters of a million"
    rf"(?i:\b(?P<count>a|{'|'.join(_WORDS)})[ -](?P<part>{any_of(glossary('fraction'))})s?"
    rf" of a (?P<scale>{SCALE_WORD}))\b{_UNIT}"
)


class Stated(NamedTuple):
    text: str
    printed: float  # before its scale and unit are multiplied in
    margin: float  # how far rounding can have moved that
    kind: str = ""  # a currency, "$" for any dollar, "%", "days", "months", or as above
    factor: float = 1  # of its unit, in that kind
    scale: int = 1
    sign: int = 0  # if it is written
    start: int = 0
    end: int = 0

    @property
    def size(self) -> float:
        return self.printed * self.scale * self.factor


def stated_figures(text: str, every_reading: bool = False) -> Iterator[Stated]:
    """With `every_reading`, "1.234" is also a thousand and more, and "100 200" two figures."""
    for match in _DIGITS.finditer(text):
        yield from _in_digits(match, every_reading)
    for match in _FRACTION.finditer(text):
        parts = int(glossary("fraction")[match["part"].lower()])
        size = _spelt(f"{match['count']} {match['scale']}") / parts
        yield Stated(match[0], size, 0, *kind_of_unit(match["unit"]), 1, 0, *match.span())
    for match in _SPELT.finditer(_FRACTION.sub(lambda match: " " * len(match[0]), text)):
        if every_reading or match[0].lower() != "one":
            kind, factor = kind_of_unit(match["unit"])
            yield Stated(match[0], _spelt(match["words"]), 0, kind, factor, 1, 0, *match.span())


def _in_digits(match: re.Match[str], every_reading: bool) -> Iterator[Stated]:
    digits, figure = match["digits"], read_figure(match["digits"])
    if figure is None:  # a clause such as 12.3.1, or an account number
        for part in re.findall(r"\d{1,15}", digits):
            yield Stated(part, float(part), 0, LABEL, 1, 1, 0, *match.span())
        return
    if every_reading and " " in digits:
        for part in stated_figures("  ".join(digits.split())):
            yield part._replace(start=match.start(), end=match.end())
    kind, factor = kind_of_unit(match["unit"] or match["currency"])
    if match["currency"] and not is_currency(kind):  # "the £40 day rate"
        kind, factor = kind_of_unit(match["currency"])
    before = match.string[max(0, match.start() - 2) : match.start()]
    if not match["currency"] and re.search(r"[^\W\d_]-?$", before):
        kind, factor = LABEL, 1
    elif re.match(r"(?:st|nd|rd|th)\b", match.string[match.end() : match.end() + 3]):
        kind = ORDINAL
    elif is_year(digits) and kind == "months":
        kind, factor = "", 1
    mark = match["sign"] or match["inner"]
    is_bracketed = mark == "(" and match["closed"] and kind not in ("days", "months")
    sign = 1 if mark == "+" else -bool(is_bracketed or mark in ("-", "−"))
    # T is a trillion only after money, since "5T" is a weight.
    scale = scale_of("trillion" if match["scale"] == "T" else match["scale"] or "") or 1
    readings = [figure.with_point or figure.with_comma]
    if every_reading and figure.with_comma and not figure.with_comma.decimals:
        readings.append(figure.with_comma)  # but "500,000" is never five hundred
    for reading in filter(None, readings):
        margin = 0.5 * 10.0**-reading.decimals
        text = match[0] if is_bracketed else match[0].strip("()")
        yield Stated(text, reading.value, margin, kind, factor, scale, sign, *match.span())


def kind_of_unit(unit: str | None) -> tuple[str, float]:
    """What a unit measures, and its size in that."""
    for pattern, found in _UNITS.items():
        if re.fullmatch(pattern, unit or "", re.IGNORECASE):
            return found
    *squared, measure = (unit or "").lower().split() or [""]
    symbol = _MEASURES[measure] + "²" * len(squared) if measure in _MEASURES else ""
    symbol = symbol or measure * (measure in _MEASURES.values())
    return currency_named(unit or "") or symbol, 1


def _spelt(text: str) -> float:
    total = group = 0.0
    for word in re.findall(r"half a\b|a half|\w+", text.lower()):
        if word == "hundred":
            group *= 100
        elif len(word) > 1 and (scale := scale_of(word)):
            total, group = total + group * scale, 0
        else:
            group += 0.5 if "half" in word else _WORDS.get(word, word == "a")
    return total + group
