"""The dates and figures that an answer claims, with its shorthand spelt out."""

import re

from rnsr_query.answer.figures import Stated, stated_figures
from rnsr_query.answer.stated_dates import StatedDate, split_dates
from rnsr_query.corpus.dates import is_year

_NO_CLAIM = re.compile(  # list markers, quarters, forms such as 10-K, and the end of a ratio
    r"(?m)^[ \t]*\d{1,2}[.)] |\b(?:Q[1-4]|[1-4]Q|H[12]|\d\d?-[A-Z])\b|(?<=\d):1\b(?![.,]\d)"
    r"|\bone year (?:earlier|before|ago)"
)
_NUMBER = r"\d{1,15}(?:,\d{3})*(?:\.\d+)?"
_RANGE = re.compile(
    rf"(?<![\d.,])(?P<low>{_NUMBER})(?:[-–]| to )(?P<sign>[$£€]?)(?P<high>{_NUMBER})"
    r"(?P<unit>\s+(?:thousand|[mb]illion|cents|pence|basis points|weeks|years)\b)"
)


def claims_in(answer: str) -> tuple[list[StatedDate], list[Stated]]:
    answer = re.sub(r"\(\d\) ", "", answer) if "(1) " in answer else answer
    dates, rest = split_dates(_NO_CLAIM.sub(" ", spelt_out(answer)))
    return dates, list(stated_figures(rest))


def spelt_out(text: str) -> str:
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
