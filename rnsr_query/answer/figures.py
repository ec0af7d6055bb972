"""Does each figure in an answer stand in its evidence?"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from rnsr_query.corpus.numbers import read_figure

COARSEST_ROUNDING = 0.1  # £500,000 is not "£1 million"
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9, "b": 1e9}
_FIGURE = re.compile(
    r"(?i)(\d{1,3}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,'’]\d+)*)"
    rf"(?: ?({'|'.join(_SCALES)})\b)?( ?%| per ?cent)?"
)
_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_ONES += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_ONES.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_MULTIPLIERS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ANY_WORD = "|".join([*_WORDS, *_MULTIPLIERS])
_SPELT = re.compile(rf"(?i)\b(?:{'|'.join(_WORDS)})\b(?:(?:[\s-]+|\s+and\s+)(?:{_ANY_WORD})\b)*")
_LIST_MARKER = re.compile(r"(?m)^\s*\d{1,2}[.)] ")


class Stated(NamedTuple):
    text: str
    readings: list[tuple[float, float]]  # each a magnitude, and how far rounding can have moved it


def stated_figures(text: str) -> Iterator[Stated]:
    for match in _FIGURE.finditer(_LIST_MARKER.sub("", text)):
        figure = read_figure(match[1])
        scale = _SCALES.get((match[2] or "").lower(), 1)
        if figure is None:  # a date, or a clause such as 12.3.1
            for part in re.findall(r"\d+", match[1]):
                yield Stated(part, [(float(part), 0.0)])
            continue
        factors = (1, 0.01) if match[3] else (scale,)
        yield Stated(
            match[0].strip(),
            [
                (reading.value * factor, 0.5 * 10.0**-reading.decimals * factor)
                for reading in filter(None, [figure.with_point or figure.with_comma])
                for factor in factors
            ],
        )
    for match in _SPELT.finditer(text):
        if match[0].lower() != "one":
            yield Stated(match[0], [(_spelt(match[0]), 0.0)])


def _spelt(text: str) -> float:
    total = group = 0
    for word in re.findall(_ANY_WORD.replace("|", r"\b|") + r"\b", text.lower()):
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "hundred":
            group *= 100
        else:
            total, group = total + group * _MULTIPLIERS[word], 0
    return total + group


def magnitudes(values: Iterable[Any]) -> set[float]:
    """Every number that some texts or SQL values can be taken to give."""
    found: set[float] = set()
    for value in values:
        if isinstance(value, int | float):
            found.add(abs(value))
        elif isinstance(value, str):
            found.update(size for f in stated_figures(value) for size, _ in f.readings)
            found.update(float(word.lower() == "one") for word in _SPELT.findall(value))
            for figure in filter(None, map(read_figure, re.findall(r"\d+(?:[.,'’]\d+)*", value))):
                # "1.234" may be a thousand and more; "500,000" is never five hundred.
                other = figure.with_comma
                other = other if other and (other.decimals == 0 or not figure.with_point) else None
                found.update(reading.value for reading in (figure.with_point, other) if reading)
    return found


def supports(known: Iterable[float], figure: Stated) -> bool:
    return any(
        abs(size - wanted) <= min(margin, COARSEST_ROUNDING * size) * (1 + 1e-9)
        for size in known
        for wanted, margin in figure.readings
    )


def scales_named(texts: Iterable[str]) -> set[int]:
    """The scales of notes such as "in millions"."""
    words = re.findall(r"(?i)\b(thousand|million|billion)s\b", " ".join(texts))
    return {_MULTIPLIERS[word.lower()] for word in words}
