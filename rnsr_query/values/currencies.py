"""Currencies, by their ISO 4217 codes, signs and names."""

import re
from functools import lru_cache

from rnsr_query.values.vocabulary import any_of, at_start_of, glossary, locale_data, words

CODES = frozenset(locale_data()["currency_codes"])
ANY_DOLLAR, ANY_CROWN = "$", "kr"
_SIGNS: dict[str, str] = locale_data()["currency_signs"] | glossary("currency_sign")
_COMMON = frozenset(words("common_currency_code"))
_NAMES: dict[str, str] = locale_data()["currency_names"] | glossary("currency_name")
CURRENCY_NAMES = tuple(_NAMES)
DOLLARS = frozenset(code for sign, code in _SIGNS.items() if "$" in sign)
CURRENCY = any_of([*_SIGNS, *CODES])
"""A pattern for a sign or a code, as printed beside a figure."""

# Many codes are also words, as ALL, TOP and PEN are. So in running text, only the common ones
# count by themselves, and the others need a figure or brackets.
_PLAIN = any_of([*_SIGNS, *words("common_currency_code")])
_IN_TEXT = re.compile(
    rf"{at_start_of([*_SIGNS, *CODES, *_COMMON])}"
    rf"(?<![^\W\d_])(?:{_PLAIN}|[A-Z]{{3}}(?= ?-?\d+[.,]\d)|(?<=[.,]\d\d )[A-Z]{{3}}"
    r"|(?<=[(\[])[A-Z]{3}(?=[)\]]))(?![^\W\d_])"
)
# A dollar with its country's letters on either side: "$ CAN", "AU $".
_COUNTRIES = {code[:2]: code for code in DOLLARS} | glossary("dollar_country")
_OF_COUNTRY = re.compile(
    rf"{at_start_of(['$', *_COUNTRIES])}"
    rf"(?:\$ ?({any_of(_COUNTRIES)})\b|\b({any_of(_COUNTRIES)}) ?\$)"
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
    if "$" in text:
        text = _OF_COUNTRY.sub(lambda match: f" {_COUNTRIES[match[1] or match[2]]} ", text)
    return [currency_code(found) for found in _IN_TEXT.findall(text) if is_currency(found)]


def is_plainly_currency(text: str) -> bool:
    """Whether a text that names a currency could be nothing else, as "Pen" and "ALL" could."""
    return text.upper() in _COMMON or text.upper() not in CODES


@lru_cache(maxsize=5_000)
def currency_stated(heading: str) -> str:
    """The one currency that a heading or note gives, by a sign, a code or a name; or nothing."""
    found = set(currencies_in(heading))
    said = re.findall(r"[^\W\d_]+", heading[:200])
    ends = {*said[:1], *said[-1:]} if not heading.isupper() else set()
    found |= {word for word in ends if word in CODES}
    found |= {word.upper() for word in said if word.upper() in _COMMON}
    names = (" ".join(said[n : n + size]).lower() for size in (3, 2, 1) for n in range(len(said)))
    named = (_NAMES.get(name) or _NAMES.get(name.removesuffix("s")) for name in names)
    found.update([code for code in named if code][:1])
    found = {"USD" if code == ANY_DOLLAR else code for code in found}
    if len(found) == 2 and found <= DOLLARS:
        found.discard("USD")  # the sign of the other dollar
    return found.pop() if len(found) == 1 else ""
