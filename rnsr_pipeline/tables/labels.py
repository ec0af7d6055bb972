"""What a label or heading says about its figures, in the main European languages."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from rnsr_query.values.vocabulary import any_of, any_word, words

_TOTAL = any_word("total")
_TOTAL_STEMS = re.compile(any_of(word.strip("*") for word in words("total")))
_QUALIFIER = any_of([*words("total_qualifier"), *map(str.lower, words("common_currency_code"))])
_OPENS_TOTAL = re.compile(rf"(?i)\W*{_TOTAL}(?!\w)")
_ENDS_TOTAL = re.compile(rf"(?i)(?<!\w){_TOTAL}\W*$")
_BARE_TOTAL = re.compile(rf"(?i)\W*(?:{_QUALIFIER}\W+)*{_TOTAL}(?:\W+{_QUALIFIER})*\W*")

Test = Callable[[str], re.Match[str] | None]


def _test(pattern: Callable[[], str]) -> Test:
    """Compiled on first use, since an ingest of unchanged files needs none."""
    compiled = cache(lambda: re.compile(pattern(), re.IGNORECASE))
    return lru_cache(maxsize=20_000)(lambda label: compiled().search(label))


def _has(*meanings: str, otherwise: str = "") -> Test:
    """A test for a word of one of the meanings anywhere in a label, or for another pattern."""
    return _test(lambda: rf"\b{any_word(*meanings)}(?!\w)" + (otherwise and f"|{otherwise}"))


def _opens_with(*meanings: str) -> Test:
    return _test(lambda: rf"^\W*{any_word(*meanings)}(?!\w)")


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
names_average = _has("average")
hints_at_result = _has("result_hint")
names_result = _has(
    "result",
    otherwise=rf"\b{any_word('result_adjective')} \(?{any_word('result_noun')}\b"
    rf"|^\W*{any_word('net_or_gross')}\W*$",
)
names_opening, names_closing, names_balance = _has("opening"), _has("closing"), _has("balance")
names_running_total, names_summary, names_code = _has("running"), _has("summary"), _has("code")
names_all = re.compile(
    rf"(?i)(?:^|  |[(,/–-] ?){any_word('all')}(?![\w-]| others?\b)|\ball$"
).search
is_as_at = re.compile(
    rf"(?i){any_word('as_at')}:? (?:\d|\w{{3,9}}\.? \d|(?:the )?(?:start|end|beginning|year))"
).match
is_carried = _has("carried")
names_surcharge = _has("sales_tax", "surcharge", "discount")
is_sales_tax = re.compile(
    rf"(?i)\W*(?:(?:{any_word('plus')}|\d[\d.,]* ?%)\W*)*"
    rf"(?:{any_word('sales_tax')}\b(?:\W|\d|at|on \w+)*|(?:sales )?tax\b.*%.*|tax\W*)$"
).match
is_deduction = _opens_with("deduction", "discount")
is_part_of, may_be_part_of = _opens_with("part"), _opens_with("maybe_part")
names_ratio = _has("ratio", "price", "average", otherwise="%")
names_quantity = _has("quantity")
names_count, names_money = _has("counted"), re.compile(f"(?i){any_word('money')}").search
names_per_unit, names_share_count = _has("per_unit"), _has("share_count")
names_currency = re.compile(rf"(?i)(?:\w+ )?{any_word('currency')}(?: code)?\W*$").match
names_unit, names_exchange_rate = _has("unit"), _has("exchange_rate")
names_time, names_duration, names_time_of_day = _has("time"), _has("duration"), _has("time_of_day")
counts_things = _opens_with("things_counted")
names_start = _has("opening", "time_of_start")
names_minutes = _has("minutes")
says_unscaled, says_stated_in = _has("unscaled"), _has("stated_in")
speaks_for_all_amounts = _has("all_amounts")
names_price = _has("price")
names_share = _has("share")
names_identifier = re.compile(
    rf"(?i)#|\b{any_word('identifier')}\.?$"
    r"|\b(?:invoice|account|order|item|part|exhibit|serial|policy|customer) number$"
    r"|^(?:invoice|account|order|cheque|check|notes?|exhibit|matter|case|clause)$"
    r"|\bexhibit\b|\bart-nr\b|^gtin\b|^pos\b"
).search


_STATISTICS = {
    name: _has(name) for name in ("median", "average", "least", "most", "count", "statistic")
}
_TELLING = (
    *("total", "result", "result_noun", "result_hint", "balance", "opening", "closing", "carried"),
    *("all", "running", "part", "maybe_part", "deduction", "discount", *_STATISTICS),
)
may_tell_its_kind = _has(*_TELLING)
"""One quick test, so that the many rows of a ledger are spared all the others."""


def statistic_in(label: str) -> str | None:
    """ "median", "average", "least", "most", "count", or "statistic" for any other."""
    return next((name for name, has in _STATISTICS.items() if has(label)), None)
