"""Currencies, by their ISO 4217 codes, signs and names."""

import re

from rnsr_query.values.vocabulary import any_of, glossary, locale_data, words

CODES = frozenset(locale_data()["currency_codes"])
ANY_DOLLAR, ANY_CROWN = "$", "kr"
_SIGNS: dict[str, str] = locale_data()["currency_signs"] | glossary("currency_sign")
_NAMES: dict[str, str] = locale_data()["currency_names"] | glossary("currency_name")
DOLLARS = frozenset(code for sign, code in _SIGNS.items() if "$" in sign)
CURRENCY = any_of([*_SIGNS, *CODES])
"""A pattern for a sign or a code, as printed beside a figure."""

# Many codes are also words, as ALL, TOP and PEN are. So in running text, only the common ones
# count by themselves, and the others need a figure or brackets.
_PLAIN = any_of([*_SIGNS, *words("common_currency_code")])
_IN_TEXT = re.compile(
    rf"(?<![^\W\d_])(?:{_PLAIN}|[A-Z]{{3}}(?= ?-?\d+[.,]\d)|(?<=[.,]\d\d )[A-Z]{{3}}"
    r"|(?<=[(\[])[A-Z]{3}(?=[)\]]))(?![^\W\d_])"
)


def currency_code(sign: str) -> str:
    """Any other text is left as it is."""
    return _SIGNS.get(sign, sign)


def is_currency(unit: str | None) -> bool:
    return unit in CODES or unit in _SIGNS


def currency_named(text: str) -> str | None:
    """The currency that a whole text names, by a sign, a code in any letter case, or a name."""
    text = " ".join(text.split())
    if text == ANY_DOLLAR or text.upper() in CODES:
        return text.upper()
    return _SIGNS.get(text) or _SIGNS.get(text.upper()) or _NAMES.get(text.lower())


def currencies_in(text: str) -> list[str]:
    return [currency_code(found) for found in _IN_TEXT.findall(text) if is_currency(found)]
