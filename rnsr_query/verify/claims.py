"""The dates and figures that an answer claims, with its shorthand spelt out."""

import re

from rnsr_query.values.dates import is_year
from rnsr_query.values.dates_in_text import StatedDate, split_dates
from rnsr_query.values.figures_in_text import Stated, stated_figures
from rnsr_query.values.periods import years_spelt_out
from rnsr_query.values.scales import SCALE_WORD

_NO_CLAIM = re.compile(  # list markers, quarters, forms such as 10-K, and the end of a ratio
    r"(?m)^[ \t]*\d{1,2}[.)] |\b(?:Q[1-4]|[1-4]Q|H[12]|\d\d?-[A-Z])\b|(?<=\d):1\b(?![.,]\d)"
    r"|\bone year (?:earlier|before|ago)"
)
_NUMBER = r"\d{1,15}(?:,\d{3})*(?:\.\d+)?"
_RANGE = re.compile(
    rf"(?<![\d.,])(?P<low>{_NUMBER})(?:[-–]| to )(?P<sign>[$£€]?)(?P<high>{_NUMBER})"
    rf"(?P<unit>\s+(?:{SCALE_WORD}|cents|pence|basis points|weeks|years)\b)"
)


def claims_in(answer: str) -> tuple[list[StatedDate], list[Stated]]:
    answer = re.sub(r"\(\d\) ", "", answer) if "(1) " in answer else answer
    dates, rest = split_dates(_NO_CLAIM.sub(" ", spelt_out(answer)))
    return dates, list(stated_figures(rest))


def spelt_out(text: str) -> str:
    """FY22 as 2022, 2021-22 as both years, and each end of "$850-950 million" in millions."""

    def ends(match: re.Match[str]) -> str:
        low, high = (float(match[end].replace(",", "")) for end in ("low", "high"))
        if low > high or is_year(match["low"]):
            return match[0]
        return f"{match['low']}{match['unit']} to {match['sign']}{match['high']}{match['unit']}"

    return _RANGE.sub(ends, years_spelt_out(text))
