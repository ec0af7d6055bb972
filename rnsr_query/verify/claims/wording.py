"""Patterns for the words that say something of a figure. The words are in `values/words`."""

import re
from functools import cache, lru_cache

from rnsr_query.format.routing_words import STOP_WORDS
from rnsr_query.search.terms import stem, words_of
from rnsr_query.values.vocabulary import any_of, by_language, glossary

Words = frozenset[str]
ASIDE_AFTER_NOT = r"(?<=\bnot),[^,.]{1,60},"  # "shall not, directly or indirectly, solicit"
Qualifiers = dict[str, set[str]]  # by kind, such as {"rate": {"monthly"}}


def _phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in listed.split(",")]


def _whole_words(phrases: list[str]) -> str:
    return r"(?<!\w)(?i:" + any_of(phrases).replace(r"\*", r"\w*") + r")(?:(?<!\w)|(?!\w))"


@cache
def phrase(*meanings: str) -> str:
    """A pattern for any phrase that has one of the meanings."""
    tables = [own["wording"] for own in by_language().values() if "wording" in own]
    found = [p for table in tables for m in meanings if m in table for p in _phrases(table[m])]
    contracted = r"|n['’]t\b" if {"negation", "denial"} & set(meanings) else ""
    return f"(?:{_whole_words(found)}{contracted})"


def says(text: str, *meanings: str) -> bool:
    return bool(re.search(phrase(*meanings), text))


def _root(word: str) -> str:
    """Stemmed twice, so that "losses" meets "loss"; and "refundable" meets "refunded"."""
    return stem(stem(re.sub(r"(?<=\w{4})able$", "", word)))


_SAME = {
    _root(word): _root(meaning)
    for meaning, others in glossary("same_meaning").items()
    for word in others.split()
}
_STOP_WORDS = STOP_WORDS - {"other"}  # "other assets" are not the assets
_QUALIFIERS = {
    name: re.compile(_whole_words(_phrases(listed)) + r"(?! (?:earlier|ago|before|later))")
    for name, listed in glossary("qualifier").items()
}
_SHORT_FORMS = glossary("short_form")
_SHORT_FORM = re.compile(_whole_words(list(_SHORT_FORMS)), re.ASCII)
_EMPTY = re.compile(
    phrase("filler", "about", "baseline", "up", "down", "clause_break", "negation", "auxiliary")
)


@lru_cache(maxsize=20_000)
def telling_words(text: str) -> tuple[str, ...]:
    """The stems of the words that can tell one figure from another, in order."""
    text = _SHORT_FORM.sub(lambda match: _SHORT_FORMS[match[0].lower()], text)
    for name, pattern in _QUALIFIERS.items():
        text = pattern.sub(" ", text) if name.startswith(("tax", "length")) else text
    roots = (
        _root(word)
        for word in words_of(text)
        if word.isalpha() and len(word) > 1 and word not in _STOP_WORDS
        if not _EMPTY.fullmatch(word)
    )
    return tuple(_SAME.get(root, root) for root in roots)


def words_in(text: str) -> Words:
    return frozenset(telling_words(text))


def qualifiers_in(text: str) -> Qualifiers:
    found: Qualifiers = {}
    for name, pattern in _QUALIFIERS.items():
        if pattern.search(text):
            kind, _, value = name.partition(": ")
            found.setdefault(kind, set()).add(value)
    return found


def end_of_qualifier(text: str, start: int) -> int:
    """Past a phrase such as "including VAT", if one follows that place."""
    found = (pattern.match(text, start + 1) for pattern in _QUALIFIERS.values())
    return max((match.end() for match in found if match and text[start] == " "), default=start)


def without_lengths(text: str) -> str:
    """The six of "six months ended" belongs to a period, and is no figure."""
    for name, pattern in _QUALIFIERS.items():
        if name.startswith("length"):
            text = pattern.sub(blank, text)
    return text


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


_GAIN, _LOSS = phrase("gain"), phrase("loss")
_BOTH_SIDES = re.compile(
    rf"{_GAIN}(?: \w+)?\W{{0,3}}[(/]{_LOSS}(?: \w+)?\)?|\(?{_LOSS}(?: \w+)?[)/]\W{{0,3}}{_GAIN}"
)


def polarity_of(before: str, after: str = "") -> int:
    """1 for a gain and -1 for a loss, by the nearest word. "Profit/(loss)" is neither."""
    pattern = f"({_GAIN})|{_LOSS}"
    found = [*re.finditer(pattern, _BOTH_SIDES.sub("", before))][-1:]
    if re.match(rf"\W*(?:\w+ )?{_LOSS}", after):
        return -1
    found = found or [*re.finditer(pattern, _BOTH_SIDES.sub("", after))][:1]
    return (1 if found[0][1] else -1) if found else 0


def sides_in(text: str) -> list[str]:
    """Each "charge", such as an expense, and "relief", such as a benefit, in order."""
    text = re.sub(phrase("not_a_relief"), blank, text)
    found = re.finditer(f"({phrase('charge')})|{phrase('relief')}", text)
    return ["charge" if match[1] else "relief" for match in found]


def side_of(label: str, is_negative: bool) -> str:
    """Under "Tax expense (benefit)" or "Tax charge/credit", a negative figure is the relief."""
    if not (second := re.search(r"\(([^()]+)\)|/ ?(\w+)", label)):
        return ""
    plain, bracketed = sides_in(label.replace(second[0], " ")), sides_in(second[0])
    if not (plain and bracketed) or set(plain) & set(bracketed):
        return ""
    return bracketed[0] if is_negative else plain[0]


def is_two_sided(label: str) -> bool:
    return bool(_BOTH_SIDES.search(label))


_DIRECTION = re.compile(
    rf"(?P<rise>{phrase('rise')})|(?P<fall>{phrase('fall')})"
    rf"|(?:(?P<up>{phrase('up')})|(?P<down>{phrase('down')}))"
    rf"(?= (?:{phrase('baseline', 'about')}|by\b|on\b|\W{{0,2}}\d))"
    rf"|(?<=[\d%a-z] )(?:(?P<higher>{phrase('higher')})|{phrase('lower')})(?= than| in| by|\W*$)"
    rf"|(?<=[\d%kmn] )(?:(?P<above>{phrase('above')})|{phrase('below')})"
)


def directions_in(text: str) -> list[tuple[int, int, bool]]:
    """The place of each word of direction, 1 or -1, and whether it compares, as "higher" does."""
    text = re.sub(phrase("not_a_direction"), blank, text)
    is_wanted = says(text, "gain", "wanted") and not says(text, "loss", "outgoing")
    judged = [  # to improve is to rise only for what one wants more of
        (m.start(), way, False)
        for meaning, way in (("better", 1), ("worse", -1))
        for m in re.finditer(phrase(meaning), text if is_wanted else "")
    ]
    return judged + [
        (m.start(), 1 if m.lastgroup in ("rise", "up", "higher", "above") else -1, compares)
        for m in _DIRECTION.finditer(text)
        for compares in [m.lastgroup in ("higher", "above", None)]
        if not re.search(rf"{phrase('negation')}(?: \w+)? $", text[: m.start()][-30:])
    ]
