"""Which currency a trade document is in, and which way round it writes its dates."""

import re
from collections import Counter

from rnsr_pipeline.records.trade.amounts import Amount
from rnsr_pipeline.records.trade.headings import Heading
from rnsr_query.values.currencies import DOLLARS, currencies_in, currency_named, currency_stated
from rnsr_query.values.dates import NUMERIC_DATE, Order, read_date
from rnsr_query.values.label_meanings import is_english

SAMPLE = 6_000  # characters, from each end of a long document
# Of those who write dates in figures, only the United States regularly puts the month first.
_AMERICAN = re.compile(
    r"\b[A-Z]{2},? \d{5}(?:-\d{4})?\b(?! [A-Z]\w)|\(\d{3}\) ?\d{3}-\d{4}|\bLLC\b"
)
_ELSEWHERE = re.compile(
    r"(?i:\b(?:vat|gst|iban|sort code|abn|plc|pty|pte|pvt|bhd)\b)|\+(?!1)\d\d"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)
# Where a bare "$" is another dollar.
_OWN_DOLLAR = {
    "AUD": re.compile(r"\bABN\b|\b(?:NSW|VIC|QLD|TAS) \d{4}\b"),
    "CAD": re.compile(r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b"),
    "NZD": re.compile(r"(?i)\bnew zealand\b|\.co\.nz\b"),
    "SGD": re.compile(r"(?i)\bsingapore \d{6}\b"),
    "MXN": re.compile(r"\bRFC\b"),
}


def sample_of(text: str) -> str:
    return text if len(text) < 2 * SAMPLE else f"{text[:SAMPLE]}\n{text[-SAMPLE:]}"


def currency_of(figures: list[Amount], heading: Heading, text: str) -> str | None:
    """`figures` are its total, then those that lead to it."""
    own = next((a.unit or currency_stated(a.label) for a in figures if a.unit or a.label), "")
    own = own or next((amount.unit for amount in figures if amount.unit), "")
    if own and own not in ("USD", "kr"):
        return own
    labelled = (currency_named(pair.value.text) for pair in heading.pairs("currency"))
    named = Counter(currencies_in(text))
    if stated := next((code for code in labelled if code and code != "$"), None):
        return stated if not own or (stated in DOLLARS) == (own == "USD") else own
    if own == "kr":
        crowns = [code for code in named if code in ("SEK", "NOK", "DKK", "ISK")]
        return crowns[0] if len(crowns) == 1 else own
    if not own:
        own = named.most_common(1)[0][0] if len(named) == 1 else _stated_in_words(heading)
    return _dollar(text, set(named)) if own == "USD" else own or None


def _stated_in_words(heading: Heading) -> str:
    said = {currency_stated(item.text) for item, _ in heading.known} - {""}
    return said.pop() if len(said) == 1 else ""


def _dollar(text: str, named: set[str]) -> str:
    if re.search(r"USD|US ?\$|U\.?S\.? [Dd]ollar", text):
        return "USD"
    others = named & DOLLARS - {"USD"}
    if not others and not _AMERICAN.search(text):
        others = {code for code, sign in _OWN_DOLLAR.items() if sign.search(text)}
    return others.pop() if len(others) == 1 else "USD"


def date_order_of(text: str, currency: str | None) -> Order | None:
    dates = filter(None, (read_date(match[0]) for match in NUMERIC_DATE.finditer(text)))
    proved = Counter(date.proves for date in dates if date.proves)
    if len(proved) == 1:
        return next(iter(proved))
    signs = len(_AMERICAN.findall(text)) - len(_ELSEWHERE.findall(text))
    if not is_english(text) or (currency not in (None, "USD", "CAD", "PHP") and signs <= 1):
        return "day first"
    signs += currency == "USD"
    return "month first" if signs > 0 else "day first" if signs < 0 else None
