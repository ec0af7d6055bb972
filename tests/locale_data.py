"""Take currencies, months and number symbols from Babel: `python -m tests.locale_data`.

They are written out as data, because loading Babel's locales would slow every command's start.
"""

import json
import unicodedata
from collections import defaultdict
from datetime import date
from pathlib import Path

from babel import Locale, core, numbers

from rnsr_query.values import vocabulary

PATH = Path(vocabulary.__file__).with_name("locales.json")
SINCE = date(2020, 1, 1)  # a currency that was withdrawn before then is left out
# Short months of other languages, such as "pro" and "sie", are too like everyday words.
ABBREVIATED = ("en", "en_GB", "de", "de_AT", "fr", "es", "it", "nl", "pt")
REGIONS = ("en_GB", "de_AT", "de_CH")  # they spell a month or group digits in their own way


def from_babel():
    languages = list(vocabulary.by_language())
    locales = {name: Locale.parse(name) for name in (*languages, *REGIONS)}
    symbols = {name: locale.number_symbols["latn"] for name, locale in locales.items()}
    territories = core.get_global("territory_currencies")
    codes = {c for t in territories for c in numbers.get_territory_currencies(t, SINCE, date.max)}
    return {
        "source": "Unicode CLDR, through Babel. Unicode License v3.",
        "currency_codes": sorted(codes),
        "currency_signs": signs(codes, languages),
        "currency_names": names(codes, locales),
        "months": months(locales),
        "decimal_marks": {name: symbols[name]["decimal"] for name in languages},
        "group_marks": "".join(sorted({own["group"] for own in symbols.values()})),
        "minus_signs": "".join(sorted({own["minusSign"] for own in symbols.values()})),
    }


def signs(codes, languages):
    """Those of English, and each currency's own at home if it is one's alone and is no word."""
    meanings = defaultdict(set)
    for language, likely in core.get_global("likely_subtags").items():
        if language.isalpha() and language != "und" and core.localedata.exists(language):
            for code in numbers.get_territory_currencies(likely.split("_")[-1], SINCE, date.max):
                sign = numbers.get_currency_symbol(code, language)
                if has_currency_sign(sign) or (language in languages and not sign.isascii()):
                    meanings[sign].add(code)
    found = {sign: min(own) for sign, own in meanings.items() if len(own) == 1}
    english = {numbers.get_currency_symbol(code, "en"): code for code in codes}
    return found | {sign: code for sign, code in english.items() if has_currency_sign(sign)}


def has_currency_sign(text):
    return any(unicodedata.category(letter) == "Sc" for letter in text)


def names(codes, locales):
    common = vocabulary.words("common_currency_code")
    return {
        numbers.get_currency_name(code, count, locales[language]).lower(): code
        for language in ABBREVIATED
        for code in sorted(codes if language == "en" else common)
        for count in (None, 1, 2)
    }


def months(locales):
    return {
        month.lower().rstrip("."): number
        for name, locale in locales.items()
        for width in ("wide", "abbreviated")[: 1 + (name in ABBREVIATED)]
        for context in ("format", "stand-alone")
        for number, month in locale.months[context][width].items()
    }


if __name__ == "__main__":
    text = json.dumps(from_babel(), ensure_ascii=False, indent=0, sort_keys=True)
    PATH.write_text(text + "\n", encoding="utf-8")
