"""What some evidence shows, and whether a stated figure or date follows from it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from rnsr_query.answer.figures import LABEL, ORDINAL, Stated, stated_figures
from rnsr_query.answer.stated_dates import Parts, StatedDate, split_dates
from rnsr_query.corpus.dates import is_year
from rnsr_query.corpus.numbers import DOLLARS

COARSEST_ROUNDING = 0.1  # £500,000 is not "£1 million"
RATIO, PER_HUNDRED = "ratio", "per hundred"  # kinds of a quotient: as it is, and times 100
_AS_PERCENT = {"": [1.0, 0.01], RATIO: [0.01], PER_HUNDRED: [1.0]}
_NO_CLAIM = re.compile(  # list markers, quarters, forms such as 10-K, and the end of a ratio
    r"(?m)^[ \t]*\d{1,2}[.)] |\b(?:Q[1-4]|[1-4]Q|H[12]|\d\d?-[A-Z])\b|(?<=\d):1\b(?![.,]\d)"
    r"|\bone year (?:earlier|before|ago)"
)
_NUMBER = r"\d{1,15}(?:,\d{3})*(?:\.\d+)?"
_RANGE = re.compile(
    rf"(?<![\d.,])(?P<low>{_NUMBER})(?:[-–]| to )(?P<sign>[$£€]?)(?P<high>{_NUMBER})"
    r"(?P<unit>\s+(?:thousand|[mb]illion|cents|pence|basis points|weeks|years)\b)"
)


class Known(NamedTuple):
    size: float
    kind: str = ""
    sign: int = 0
    is_scaled: bool = False  # or needs no scale


def claims_in(answer: str) -> tuple[list[StatedDate], list[Stated]]:
    answer = re.sub(r"\(\d\) ", "", answer) if "(1) " in answer else answer
    dates, rest = split_dates(_NO_CLAIM.sub(" ", _spelt_out(answer)))
    return dates, list(stated_figures(rest))


def _spelt_out(text: str) -> str:
    """FY22 as 2022, 2021-22 as both years, and each end of "$850-950 million" in millions."""

    def years(match: re.Match[str]) -> str:
        later = int(match[1]) + 1
        return f"{match[1]} to {later}" if later % 100 == int(match[2]) > 12 else match[0]

    def ends(match: re.Match[str]) -> str:
        low, high = (float(match[end].replace(",", "")) for end in ("low", "high"))
        if low > high or is_year(match["low"]):
            return match[0]
        return f"{match['low']}{match['unit']} to {match['sign']}{match['high']}{match['unit']}"

    text = re.sub(r"\b(?:FY|CY|[1-4]Q|Q[1-4] ?['’])['’]?(\d\d)\b", r"20\1", text)
    return _RANGE.sub(ends, re.sub(r"\b((?:19|20)\d\d)[-–/](\d\d)\b(?![-/])", years, text))


def same_kind(one: str, other: str) -> bool:
    return one == other or ("$" in (one, other) and bool({one, other} & DOLLARS))


class Support:
    def __init__(self, scales: Iterable[int] = (), asked: Iterable[int] = ()) -> None:
        """`scales` are those of its tables; `asked` those that an answer is to be given in."""
        self._scales, self._asked = set(scales) - {1}, set(asked)
        self.known: set[Known] = set()
        self.dates: set[Parts] = set()
        self.printed: set[tuple[float, int]] = set()  # each figure, with its own scale
        self._years: set[float] = set()

    def update(self, other: "Support") -> None:
        self.known |= other.known
        self.dates |= other.dates
        self._years |= other._years

    def add_values(self, values: list[Any], kind: str) -> None:
        for value in values:
            if isinstance(value, str):
                self.add_text(value)
            elif isinstance(value, int | float):
                self._add_number(value, kind, (value > 0) - (value < 0))

    def _add_number(self, value: float, kind: str, sign: int) -> None:
        self.known.add(Known(abs(value), kind, sign))
        self.known |= {Known(abs(value) * scale, kind, sign, True) for scale in self._scales}
        self._years.add(value)

    def add_text(self, text: str, as_labels: bool = False) -> None:
        dates, rest = split_dates(text if (long := _spelt_out(text)) == text else f"{text}; {long}")
        for year, month, day in (reading for date in dates for reading in date.readings):
            self.dates.add((year, month, day))
            self.known |= {Known(n, kind) for n, kind in ((year, LABEL), (day, ORDINAL)) if n}
        for figure in stated_figures(rest, every_reading=True):
            self.printed.add((figure.printed, figure.scale))
            kind, sign = LABEL if as_labels else figure.kind, figure.sign
            if figure.scale == 1 and kind not in ("%", "days", "months"):
                self._add_number(figure.size, kind, sign)
            sizes = {figure.size / scale for scale in self._asked if figure.scale > 1}
            if figure.scale > 1 or kind in ("%", "days", "months"):
                self.known |= {Known(size, kind, sign, True) for size in (figure.size, *sizes)}
            # "Two years" gives a bare 2, "50 cents" a 50, and "5 m" may be metres.
            if figure.factor != 1 or (figure.scale > 1 and not kind and figure.text[-2:] == " m"):
                self.known.add(Known(figure.printed, LABEL))
            if kind == "%":
                self.known.add(Known(figure.size / 100, LABEL))

    def has_date(self, date: StatedDate) -> bool:
        return date.is_among(self.dates, self._years)

    def matches(self, figure: Stated) -> list[Known]:
        return [known for known in self.known if any(_agreeing(figure, known))]


def _agreeing(figure: Stated, known: Known) -> Iterable[bool]:
    """Each way in which the figure can be the known one, allowing for rounding."""
    factors: set[float] = set()
    if known.kind in _AS_PERCENT:  # a bare number may be in any unit
        shares = _AS_PERCENT[known.kind] if figure.kind == "%" else [1.0]
        factors = {share * factor for share in shares for factor in (1, figure.factor)}
    elif same_kind(figure.kind, known.kind) or (
        figure.kind in ("", LABEL, ORDINAL) and known.kind != ORDINAL
    ):
        factors = {figure.factor}
    for factor in factors:
        size, margin = (part * figure.scale * factor for part in (figure.printed, figure.margin))
        yield abs(known.size - size) <= max(
            min(margin, COARSEST_ROUNDING * known.size), 1e-12 * size
        ) * (1 + 1e-9)
