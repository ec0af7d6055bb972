"""Years, quarters, months and days, however they are spelled."""

import re

from rnsr_query.values.dates import NUMERIC_DATE, YEAR, full_year, is_year, read_date
from rnsr_query.values.dates_in_text import split_dates

_ORDINALS = {
    word: number
    for words in ("first second third fourth", "1st 2nd 3rd 4th")
    for number, word in enumerate(words.split(), 1)
}
_LONG_YEAR = rf"(?:(?<![\d$£€#])(?<!\d[.,])|(?<=[qh][1-4]))({YEAR})(?!\d|[.,]\d{{3}})"
_SHORT_YEAR = (
    r"(?<![a-z\d])(?:[fc]y|q[1-4]|[1-4]q|h[12])[ '’-]?(\d\d)(?!\d|-?[a-pr-z]|-?q(?![1-4]))"
)
_QUARTER = r"(?<![a-z])(?<!10)q([1-4])(?:(?!\d)|(?=\d\d))|(?<!\d)([1-4])q(?![a-z])"
# As in a file's name: 20230701, 2023.07 or 2023 07 01.
_COMPACT = rf"(?<!\d)({YEAR})([-. ]?)(0[1-9]|1[0-2])(?:\2([0-3]\d))?(?![\da-z]|-[a-z])"
_PERIOD_WORD = (
    r"(?:fy|cy|[qh][1-4]|[1-4][qh])*(?:\d\d|\d{4})?(?:[qh][1-4])?|fiscal|years?|quarters?"
)
# A year, a span of years, or the end of a date whose month is on the line above.
_YEARS = re.compile(rf"{YEAR}(?: ?[-–—/] ?(?:19|20)?\d\d)?\*{{0,3}}|\d\d?, \d{{4}}")


def periods_in(text: str) -> set[str]:
    """Years as 2023, quarters as q2, months as 2023-07 and days as 2023-07-01."""
    text = text.lower().replace("_", " ")
    found = {
        str(full_year(year)) for p in (_LONG_YEAR, _SHORT_YEAR) for year in re.findall(p, text)
    }
    found |= {f"q{a or b}" for a, b in re.findall(_QUARTER, text)}
    ordinals = re.findall(rf"({'|'.join(_ORDINALS)})[ -](?:\w+ )?quarter", text)
    found |= {f"q{_ORDINALS[ordinal]}" for ordinal in ordinals}
    found |= {"q2"} if re.search(r"(?<![a-z])h1(?![a-z])|first[ -]half", text) else set()
    dates = {reading for date in split_dates(text)[0] for reading in date.readings}
    dates |= {(int(y), int(m), int(d or 0)) for y, _, m, d in re.findall(_COMPACT, text)}
    for year, month, day in dates:
        if is_year(str(year)):
            found |= {str(year), f"{year}-{month:02}"}
            found |= {f"{year}-{month:02}-{day:02}"} if day else set()
    return found


def is_period_word(word: str) -> bool:
    return bool(re.fullmatch(_PERIOD_WORD, word) and (not word.isdigit() or is_year(word)))


def is_period(text: str) -> bool:
    """Whether a whole text is a year, a span of years or a date."""
    if not text.rstrip("*")[-1:].isdigit():
        return False
    return bool(_YEARS.fullmatch(text) or NUMERIC_DATE.fullmatch(text) or read_date(text))
