"""What a label or heading says about its figures, in the main European languages."""

import re
from collections.abc import Callable
from functools import lru_cache

from rnsr_query.values.vocabulary import any_of, any_word, words

_TOTAL = any_word("total")
_TOTAL_STEMS = re.compile(any_of(word.strip("*") for word in words("total")))
_QUALIFIER = any_of([*words("total_qualifier"), *map(str.lower, words("common_currency_code"))])
_OPENS_TOTAL = re.compile(rf"(?i)\W*{_TOTAL}(?!\w)")
_ENDS_TOTAL = re.compile(rf"(?i)(?<!\w){_TOTAL}\W*$")
_BARE_TOTAL = re.compile(rf"(?i)\W*(?:{_QUALIFIER}\W+)*{_TOTAL}(?:\W+{_QUALIFIER})*\W*")

Test = Callable[[str], re.Match[str] | None]


def _has(*meanings: str, otherwise: str = "") -> Test:
    """A test for a word of one of the meanings anywhere in a label, or for another pattern."""
    pattern = rf"(?i)\b{any_word(*meanings)}(?!\w)" + (otherwise and f"|{otherwise}")
    return re.compile(pattern).search


def _opens_with(*meanings: str) -> Test:
    return re.compile(rf"(?i)\W*{any_word(*meanings)}(?!\w)").match


def _may_name_total(label: str) -> bool:
    """A quick look, since the patterns are slow and a ledger has many rows."""
    return bool(_TOTAL_STEMS.search(label))


@lru_cache(maxsize=20_000)
def names_total(label: str) -> bool:
    """Whether a label begins or ends like a total's. "Total station hire" does, and is none."""
    if not _may_name_total(label.lower()):
        return False
    parts = re.sub(r"\([^()]*\)\W*$", "", label).split()
    return bool(parts) and bool(
        _OPENS_TOTAL.match(label) or _ENDS_TOTAL.search(" ".join(parts[-2:]))
    )


@lru_cache(maxsize=20_000)
def is_bare_total(label: str) -> bool:
    """Whether a label says "total" and nothing that could name an item."""
    return len(label) < 60 and _may_name_total(label.lower()) and bool(_BARE_TOTAL.fullmatch(label))


names_change = re.compile(r"(?i)\b(?:change|growth|vs\b.*|variance|\d\d/\d\d)$").search
names_count = re.compile(
    r"(?i)(?:(?:record|row|line|item) )?count\W*|(?:total|number of|no\.? of) (?:records|rows)\W*"
).fullmatch
names_average = _has("average")
hints_at_result = _has("result_hint", otherwise=r"^all \w+s$")
names_result = _has(
    "result",
    otherwise=rf"\b{any_word('result_adjective')} \(?{any_word('result_noun')}\b"
    rf"|^\W*{any_word('net_or_gross')}\W*$",
)
names_closing = _has("closing")
names_balance = _has("balance", "opening")
is_carried = _has("carried")
names_surcharge = _has("sales_tax", "surcharge", "discount")
is_sales_tax = re.compile(
    rf"(?i)\W*(?:(?:{any_word('plus')}|\d[\d.,]* ?%)\W*)*"
    rf"(?:{any_word('sales_tax')}\b(?:\W|\d|at|on \w+)*|(?:sales )?tax\b.*%.*|tax\W*)$"
).match
is_deduction = _opens_with("deduction", "discount")
is_part_of = _opens_with("part")
names_ratio = _has("ratio", "price", "average", otherwise="%")
names_quantity = _has("quantity")
names_price = _has("price")
names_share = _has("share")
names_identifier = re.compile(
    rf"(?i)#|\b{any_word('identifier')}\.?$"
    r"|\b(?:invoice|account|order|item|part|exhibit|serial|policy|customer) number$"
    r"|^(?:invoice|account|order|cheque|check|notes?|exhibit|matter|case|clause)$"
    r"|\bexhibit\b|\bart-nr\b|^gtin\b|^pos\b"
).search
