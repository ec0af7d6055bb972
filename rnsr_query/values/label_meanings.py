"""What the words of a printed label mean, in the main European languages.

`label_words/<language>.toml` lists phrases by meaning, in lower case and without accents. A *
stands for the rest of a compound word. A phrase may have several meanings.
"""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from rnsr_query.values.currencies import CODES, is_currency
from rnsr_query.values.vocabulary import any_of

LONGEST_PHRASE = 4  # words
SHORTEST_COMPOUND = 6  # letters
SHORTEST_MISREAD = 5  # letters; one wrong letter makes a shorter word another word
LONGEST_ENDING = 3  # letters
_UNKNOWN = "unknown"
_WORD = re.compile(r"[^\W\d_]+|#")
_ACCENT = re.compile("[\u0300-\u036f]")
_INITIAL_STOP = re.compile(r"(?<=(?<![^\W\d_])[^\W\d_])\.(?=[^\W\d_](?![^\W\d_]))")  # T.V.A.
_SPACED_OUT = re.compile(r"(?<=\b[^\W\d_]) (?=[^\W\d_]\b)")
_GLUED = re.compile(r"(?<=[a-z]{2})(?=[A-Z][A-Za-z]{2})")  # IncludingGST
_DIGIT_FOR_LETTER = re.compile(r"(?<=[^\W\d_])[015](?=[^\W\d_])")  # INV0ICE


class Meaning(NamedTuple):
    concepts: frozenset[str]
    unknown: int  # words that have no listed meaning

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)


class _Lexicon:
    def __init__(self) -> None:
        self.phrases: dict[str, set[str]] = defaultdict(set)
        self.stems: dict[str, set[str]] = defaultdict(set)
        self.languages: dict[str, set[str]] = defaultdict(set)
        bounded = set()
        for path in sorted((Path(__file__).parent / "label_words").glob("*.toml")):
            for concept, listed in tomllib.loads(path.read_text("utf-8")).items():
                for phrase in listed.split(", "):
                    bare = phrase.strip("*")
                    self.phrases[bare].add(concept)
                    self.languages[bare].add(path.stem)
                    if bare != phrase:
                        self.stems[bare].add(concept)
                        bounded.add("^" * (phrase[0] != "*") + bare + "$" * (phrase[-1] != "*"))
        self.bounded = bounded
        self.stem = re.compile(any_of(self.stems))
        self.openers = {phrase.split()[0] for phrase in self.phrases if " " in phrase}


_lexicon = cache(_Lexicon)


@cache
def _with_a_letter_missing() -> dict[str, str]:
    return {
        f"{word[:at]}{gap}{word[at + 1 :]}": word
        for word in _lexicon().phrases
        if len(word) >= SHORTEST_MISREAD and " " not in word
        for at in range(len(word))
        for gap in ("?", "")
    }


def plain_words(text: str) -> list[str]:
    """In lower case, without accents, figures or the stops of an abbreviation."""
    if not text.isascii():
        text = _ACCENT.sub("", normalize("NFKD", text.replace("°", "o ").replace("º", "o ")))
    if "." in text:
        text = _INITIAL_STOP.sub("", text)
    if text[1:8:2] == "    ":  # I N V O I C E
        text = _SPACED_OUT.sub("", text)
    return _WORD.findall(text.casefold())


@lru_cache(maxsize=20_000)
def meaning_of(label: str, may_be_misread: bool = False) -> Meaning:
    if may_be_misread:
        label = _DIGIT_FOR_LETTER.sub("o", label)
    lexicon, said = _lexicon(), plain_words(_GLUED.sub(" ", label))
    concepts: set[str] = set()
    unknown = at = 0
    while at < len(said):
        size, found = 1, None
        if said[at] in lexicon.openers:
            for size in range(min(LONGEST_PHRASE, len(said) - at), 0, -1):
                if found := lexicon.phrases.get(" ".join(said[at : at + size])):
                    break
        found = found or _concepts_of_word(said[at], may_be_misread)
        if not found and may_be_misread and said[at + 1 :]:  # a space within a word
            found = _concepts_of_word(said[at] + said[at + 1], True)
            size += bool(found)
        concepts |= found
        unknown += _UNKNOWN in found or (not found and len(said[at]) > 1)
        at += size
    return Meaning(frozenset(concepts - {"filler", _UNKNOWN}), unknown)


@lru_cache(maxsize=20_000)
def _concepts_of_word(word: str, may_be_misread: bool) -> set[str]:
    lexicon = _lexicon()
    if word in lexicon.phrases:
        return lexicon.phrases[word]
    if word.upper() in CODES or is_currency(word.upper()) or is_currency(word.title()):
        return {"filler"}
    found = _concepts_of_compound(word) if len(word) >= SHORTEST_COMPOUND else set()
    return found or (_concepts_of_misread(word) if may_be_misread else set())


def _concepts_of_misread(word: str) -> set[str]:
    """With one letter wrong, lost or added, or with the space between two words lost."""
    phrases, damaged = _lexicon().phrases, _with_a_letter_missing()
    guesses = [damaged.get(word)]
    for at in range(len(word)) if len(word) >= SHORTEST_MISREAD else ():
        without = word[:at] + word[at + 1 :]
        guesses += [damaged.get(f"{word[:at]}?{word[at + 1 :]}"), without[4:] and without]
    if known := next((guess for guess in guesses if guess in phrases), None):
        return phrases[known]
    for at in range(3, len(word) - 1):
        if word[:at] in phrases and (rest := _concepts_of_word(word[at:], False)):
            return phrases[word[:at]] | rest
    return set()


def _concepts_of_compound(word: str) -> set[str]:
    """The last part of a compound says what it is, so one that ends in another word is unknown."""
    lexicon, found, end = _lexicon(), set[str](), 0
    for stem in lexicon.stem.finditer(word):
        starts = ("", "^") if stem.start() == 0 else ("",)
        ends = ("", "$") if stem.end() == len(word) else ("",)
        if any(start + stem[0] + end in lexicon.bounded for start in starts for end in ends):
            found, end = found | lexicon.stems[stem[0]], stem.end()
    if found and word.endswith("nr"):
        return found | {"number"}
    return found | {_UNKNOWN} if found and len(word) - end > LONGEST_ENDING else found


def is_english(text: str) -> bool:
    """Whether more of a text's label words are English than of any other language."""
    known = _lexicon().languages
    found = [known[word] for word in set(plain_words(text)) if len(word) > 3 and word in known]
    return 2 * sum("en" in languages for languages in found) >= len(found)


def phrases_meaning(*concepts: str) -> list[str]:
    return [phrase for phrase, own in _lexicon().phrases.items() if not own.isdisjoint(concepts)]
