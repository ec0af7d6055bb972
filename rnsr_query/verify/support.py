"""What some evidence shows, and whether a stated figure or date follows from it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rnsr_query.values.currencies import DOLLARS
from rnsr_query.values.dates_in_text import Parts, StatedDate, split_dates
from rnsr_query.values.figures_in_text import LABEL, ORDINAL, Stated, stated_figures
from rnsr_query.verify.claims import spelt_out

COARSEST_ROUNDING = 0.1  # £500,000 is not "£1 million"
RATIO, PER_HUNDRED = "ratio", "per hundred"  # kinds of a quotient: as it is, and times 100
_AS_PERCENT = {"": [1.0, 0.01], RATIO: [0.01], PER_HUNDRED: [1.0]}


class Known(NamedTuple):
    size: float
    kind: str = ""
    sign: int = 0
    is_scaled: bool = False  # or needs no scale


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
        dates, rest = split_dates(text if (long := spelt_out(text)) == text else f"{text}; {long}")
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
        allowed = min(margin, COARSEST_ROUNDING * known.size) * (1 + 1e-9) + 1e-15 * size
        yield abs(known.size - size) <= allowed
