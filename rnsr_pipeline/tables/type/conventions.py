"""How a document writes its numbers, dates and money: the last resort for an ambiguous column."""

import re
from collections import Counter
from functools import lru_cache
from itertools import islice

from msgspec import Struct

from rnsr_pipeline.model.document import Document
from rnsr_query.values.currencies import DOLLARS, currencies_in
from rnsr_query.values.dates import NUMERIC_DATE, Order, read_date
from rnsr_query.values.numbers import DecimalMark, majority_mark, read_figure
from rnsr_query.values.vocabulary import by_language, locale_data

SAMPLE = 24_000  # characters of text; a document does not change its habits halfway
MOST_CELLS = 1_500
LANGUAGE_SAMPLE = 9_000  # characters
# Only amounts vote: "clause 12.3" says nothing about decimal marks.
_AMOUNT = re.compile(
    r"(?=[$£€\d])(?:[$£€] ?\d[\d.,]*\d"
    r"|(?<!\d)(?<!\d[.,])(?:\d[\d.,]*\d ?[%€]|\d+(?:[.,]\d{3})+[.,]\d+|\d+[.,]\d\d\b(?![.,]\d)))"
)


class Conventions(Struct, frozen=True):
    decimal_mark: DecimalMark | None = None
    date_order: Order | None = None
    currency: str = ""  # if the document names just one
    dollar: str = "USD"  # what a bare "$" means
    continental: bool = False  # written in a language that uses a decimal comma


def conventions_of(document: Document) -> Conventions:
    share = max(1_000, SAMPLE // max(1, len(document.pages)))
    pages = document.pages[:: max(1, len(document.pages) // 24)]
    text = "\n".join(page.text[:share] for page in pages)
    cells = (
        cell.plain
        for grid in document.grids
        for cell in grid.cells[:MOST_CELLS]
        if cell.col and not cell.exact
    )
    return _conventions(text, tuple(islice(cells, MOST_CELLS)), len(document.pages) < 20)


@lru_cache(maxsize=1)  # several steps ask about the same document in turn
def _conventions(text: str, cells: tuple[str, ...], is_short: bool) -> Conventions:
    figures = filter(None, map(read_figure, [*_AMOUNT.findall(text), *cells]))
    dates = filter(None, (read_date(match[0]) for match in NUMERIC_DATE.finditer(text)))
    orders = {date.proves for date in dates if date.proves}
    # An amount within a sentence may be in any currency; a labelled one, or a code, is the file's.
    stated = re.sub(r"(?m)^(?!.*  ).{45,}$", lambda line: re.sub(r"[$£€¥] ?\d", "", line[0]), text)
    currencies = Counter(currencies_in(stated if is_short else text))
    dollars = (set(currencies) & DOLLARS) - {"USD"}
    only_dollar = len(dollars) == 1 and not re.search(r"USD|US\$|U\.?S\.? [Dd]ollar", text)
    dollar = dollars.pop() if only_dollar and is_short else "USD"
    named = {dollar if code == "USD" else code for code in currencies}
    return Conventions(
        decimal_mark=majority_mark(figure.proves for figure in figures),
        date_order=orders.pop() if len(orders) == 1 else None,
        currency=named.pop() if len(named) == 1 else "",
        dollar=dollar,
        continental=_is_continental(text[:LANGUAGE_SAMPLE]),
    )


def _is_continental(text: str) -> bool:
    """Whether most of its common words are of languages that use a decimal comma."""
    said, marks = Counter(re.findall(r"\w+", text.lower())), Counter[str]()
    for language, own in by_language().items():
        marks[locale_data()["decimal_marks"][language]] += sum(
            said[w] for w in own.get("common", ())
        )
    return marks[","] > marks["."]
