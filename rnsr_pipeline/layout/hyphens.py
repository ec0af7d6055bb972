"""Join a word that the end of a line breaks, unless the hyphen is the word's own."""

import re
from collections.abc import Container
from functools import cache, cached_property
from itertools import takewhile

from msgspec.structs import replace

from rnsr_pipeline.layout.phrases import make_phrase
from rnsr_pipeline.model.content import PageContent, PlacedWords
from rnsr_pipeline.model.geometry import Line, Phrase

FURTHEST_LINE = 3.0  # type sizes down to the next line, which double spacing stays within
SHORTEST_HALF = 2  # letters: no typesetter breaks off fewer
TELLING_VOCABULARY = 1000  # different words: a typesetter who breaks any has done so by then
_HYPHENS = "-‐"
_HEAD = re.compile(rf"[^\W\d_]{{{SHORTEST_HALF},}}(?=[{_HYPHENS}]$)")
_TAIL = re.compile(rf"[^\W\d_]{{{SHORTEST_HALF},}}")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
# A hyphen before one of these stands for the end of a later word, as in "pre- and post-tax".
_CONJUNCTIONS = frozenset({"and", "or", "to", "und", "oder", "bzw", "en", "of", "og", "och"})


class Vocabulary:
    """The spelling of some pages. Nothing is worked out until a broken word asks for it."""

    def __init__(self, pages: list[PageContent]) -> None:
        self._placed = [b for page in pages for b in page.blocks if isinstance(b, PlacedWords)]

    @cached_property
    def _words(self) -> set[str]:
        printed = {word.text for placed in self._placed for word in placed.words}
        return {text.strip(_PUNCTUATION).lower() for text in printed}

    @cached_property
    def _never_breaks_words(self) -> bool:
        """As in what a browser prints, where a line ends only at a hyphen that a word has."""
        heads = (word[:-1] for word in self._words if word[-1:] == "-" and word[:-1].isalpha())
        return len(self._words) > TELLING_VOCABULARY and all(head in _english() for head in heads)

    def is_one_word(self, head: str, tail: str, has_other_hyphen: bool) -> bool:
        """By the pages' own spelling, or else by whether English has the whole or the halves."""
        is_lower_case = tail.islower() and head[1:].islower()
        head, tail = head.lower(), tail.lower()
        if f"{head}-{tail}" in self._words:
            return False
        is_compound = head in _english() and tail in _english()
        if is_compound and (has_other_hyphen or self._never_breaks_words):
            return False
        if head + tail in self._words or head + tail in _english():
            return True
        return is_lower_case and not is_compound and tail not in _CONJUNCTIONS


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker("en").word_frequency.dictionary)


def mend_broken_word(upper: Line, lower: Line, vocabulary: Vocabulary) -> str | None:
    """Moves the end of the word up, which may empty `lower`. Gives the word as printed."""
    if not upper.phrases or upper.phrases[-1].text[-1] not in _HYPHENS:
        return None
    before, after = upper.phrases[-1], lower.phrases[0]
    if not (before.words and after.words and _continues(before, after)) or after.leader:
        return None
    start, end = before.words[-1], after.words[0]
    head, tail = _HEAD.search(start.text), _TAIL.match(end.text)
    if not (head and tail) or start.mirrored or head[0][-1].isupper() != tail[0][0].isupper():
        return None
    if not vocabulary.is_one_word(head[0], tail[0], "-" in start.text[:-1] + end.text):
        return None
    whole = replace(start, text=start.text[:-1] + end.text)
    marks = list(takewhile(lambda word: word.attached, after.words[1:]))
    moved = [whole, *(replace(mark, x0=start.x1, x1=start.x1, base=start.base) for mark in marks)]
    upper.phrases = [*upper.phrases[:-1], make_phrase([*before.words[:-1], *moved])]
    rest = [make_phrase(words)] if (words := after.words[len(moved) :]) else []
    lower.phrases = [*rest, *lower.phrases[1:]]
    return f"{head[0]}-{tail[0]}"


def _continues(before: Phrase, after: Phrase) -> bool:
    """Whether one is the next line under the other, or opens the next column."""
    drop = after.base - before.base
    if drop < 0:
        return after.x0 > before.x1 and after.text[0].islower()
    return drop < FURTHEST_LINE * before.size and after.overlap(before.x0, before.x1) > -before.size
