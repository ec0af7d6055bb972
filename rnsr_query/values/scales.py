"""Thousands, millions and billions: after a figure, or in a note that speaks for many."""

import re
from functools import lru_cache

from rnsr_query.values.currencies import CURRENCY_NAMES
from rnsr_query.values.vocabulary import any_of, any_word, words

_SIZES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_LETTERS = {"k": 10**3, "K": 10**3, "m": 10**6, "M": 10**6, "MM": 10**6, "b": 10**9, "B": 10**9}
_AFTER_A_FIGURE = _SIZES | {"trillion": 10**12, "lakh": 10**5, "crore": 10**7}
_WORDS = {word: size for name, size in _AFTER_A_FIGURE.items() for word in words(name)}
_STEMS = {word[:7] for word in words("thousands", "millions", "billions")}
_STEMS |= {sign + size for sign in "$€£" for size in ("m", "k", "bn")} | {"000"}
SCALE_WORD = f"(?i:{any_of(_WORDS)})"
SCALE_SUFFIX = f"(?:{SCALE_WORD}|{any_of(_LETTERS)})"
"""Patterns for what may follow a figure."""

_MONEY = any_of(name.split()[-1].removesuffix("s") for name in CURRENCY_NAMES)
_OF_THINGS = (  # "in thousands of homes"
    rf"(?! of (?!u\.?s|shares|[a-z]{{3}}\b|(?:[\w.]+ ){{0,2}}{_MONEY}s?\b))"
)
_LEAD = rf"(?:\b{any_word('scale_preposition')} (?:[^\s\d]{{1,3}} ?)?|\( ?\W? ?|[$€£] ?)"
# A line of prose may begin with the end of "$2 billion". A heading is short, or has a capital.
_OPENING = r"^\W*(?:[a-z]{3} )?(?=(?-i:[A-Z])|\w+\W*(?:\w+\W*)?$)(?!.*\w{4}\.$)"
_SHORT = {
    "thousand": r"(?:(?<!\d)[('’‘$€£]|\bin )000['’]?s?\b(?![,.'’]\d)"
    r"|\b[kt](?:eur|usd|chf)\b|\bT€|[$€£]k\b"
    rf"|\b{any_word('thousands_phrase')}\b",
    "million": r"[$€£] ?mm?\b",
    "billion": r"[$€£] ?bn\b",
}
_NOTES = {
    size: rf"(?i)(?:{_LEAD}|{_OPENING}){any_word(f'{name}s')}\b{_OF_THINGS}|{_SHORT[name]}"
    for name, size in _SIZES.items()
}


def scale_of(suffix: str) -> int | None:
    """Of a word or letter that follows a figure."""
    return _LETTERS.get(suffix) or _WORDS.get(suffix.lower().removesuffix("."))


@lru_cache(maxsize=5_000)
def scale_in(text: str) -> int | None:
    """The first scale that a heading or note states."""
    found = [(m.start(), size) for size, note in _NOTES.items() if (m := re.search(note, text))]
    return min(found)[1] if found else None


def scale_of_shares(note: str) -> int | None:
    """If a note gives counts of shares a scale apart, as "in millions, except share data" does."""
    note = re.sub(r"(?i)per[- ](?:\w+ )?share", "", note)
    if not (clause := re.search(r"(?i)\bshares?\b[^;]*", note)):
        return None
    is_excepted = "except" in note[: clause.start()].lower()
    return scale_in(f"; {clause[0]}") or (1 if is_excepted else None)


def places_of_scale_words(text: str) -> list[int]:
    """A quick search for where a long text may state a scale."""
    text = text.lower()
    stems = (re.escape(stem) for stem in _STEMS if stem in text)
    found = (match.start() for stem in stems for match in re.finditer(stem, text))
    return sorted(at for at in found if not text[max(0, at - 2) : at].strip(" \n,.").isdigit())


def is_scale_note(text: str) -> bool:
    """Whether a text is an aside such as "(in millions)", and not a heading or a sentence."""
    is_aside = re.match(r"(?i)\(|(?:\w+ |\$ )?in ", text)
    return bool(is_aside and (scale_in(text) or text.lower() == "(unaudited)"))


def scales_mentioned(text: str) -> set[int]:
    """Those that a question or a quote speaks of, as in "USD millions"."""
    said = set(re.findall(r"\w+", text.lower()))
    return {size for name, size in _SIZES.items() if said & set(words(f"{name}s")) - _WORDS.keys()}
