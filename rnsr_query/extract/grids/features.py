"""Describe each candidate by named features: its words, its label, its neighbours and its place."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.mentions import Mention
from rnsr_query.extract.grids.values import key_of

NEAR, FAR = 5, 25  # words on each side
MOST_PLACES = 10  # of one value, that are described: the first ones, and the last two
STEM = 6  # letters
_TOKEN = re.compile(r"[^\W\d_]+|\d+(?:[-/.,]\d+)*|[^\w\s]|\n|  ")
_OPENING = (150, 400, 800, 2_000, 6_000)  # characters
_COUNTS = (2, 3, 5, 10, 25)


@dataclass(slots=True)
class Place:
    page: int
    mention: Mention
    proposers: set[str]
    features: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Candidate:
    """One value, with all the places where it stands."""

    key: Any
    places: list[Place]
    features: set[str] = field(default_factory=set)


@lru_cache(maxsize=100_000)
def stem(token: str) -> str:
    return "0" if token[0].isdigit() else {"\n": "¶", "  ": "⇥"}.get(token, token[:STEM].lower())


class _Page:
    def __init__(self, document: Document, number: int) -> None:
        found = list(_TOKEN.finditer(document.pages[number]))
        self.starts = [match.start() for match in found]
        self.tokens = [stem(match[0]) for match in found]
        words = [
            (at, token)
            for at, token in zip(self.starts, self.tokens, strict=True)
            if token.isalpha()
        ]
        self.word_starts, self.words = [at for at, _ in words], [word for _, word in words]
        self.around = [f"around:{word}" for word in self.words]
        self.fields = [each for each in document.fields if each.page == number]
        self.field_starts = [each.char_start for each in self.fields]


def describe(
    document: Document, column: Column, proposed: Iterable[tuple[int, Mention, str]]
) -> list[Candidate]:
    by_key: dict[Any, dict[tuple[int, int], Place]] = defaultdict(dict)
    for page, mention, proposer in proposed:
        if key := key_of(mention.value, column):
            place = by_key[key].setdefault((page, mention.start), Place(page, mention, set()))
            place.proposers.add(proposer)
    candidates = [Candidate(key, [p for _, p in sorted(by.items())]) for key, by in by_key.items()]
    candidates.sort(key=lambda each: (each.places[0].page, each.places[0].mention.start))
    pages: dict[int, _Page] = {}
    ordered = sorted(by_key) if column.type in ("date", "number", "money") else []
    for rank, candidate in enumerate(candidates):
        count = len(candidate.places)
        del candidate.places[MOST_PLACES - 2 : -2]
        for place in candidate.places:
            if place.page not in pages:
                pages[place.page] = _Page(document, place.page)
            place.features = _features(place, pages[place.page]) | _position(place, document)
            candidate.features |= place.features
        candidate.features |= {f"times>={least}" for least in _COUNTS if count >= least}
        candidate.features |= {f"rank<{most}" for most in (1, 2, 4, 8) if rank < most}
        if ordered and candidate.key in (ordered[0], ordered[-1]):
            candidate.features.add("least" if candidate.key == ordered[0] else "greatest")
    return candidates


def _features(place: Place, page: _Page) -> set[str]:
    start, end = place.mention.start, place.mention.end
    first, stop = bisect_left(page.starts, start), bisect_left(page.starts, end)
    before, after = page.tokens[max(0, first - 3) : first], page.tokens[stop : stop + 3]
    low, high = bisect_left(page.word_starts, start), bisect_left(page.word_starts, end)
    own = page.tokens[first:stop] or [""]
    found = {
        *(f"by:{name}" for name in place.proposers),
        *(f"before:{' '.join(before[-n:])}" for n in (1, 2, 3)),
        *(f"after:{' '.join(after[:n])}" for n in (1, 2, 3)),
        *[f"left:{word}" for word in page.words[max(0, low - NEAR) : low]],
        *[f"right:{word}" for word in page.words[high : high + NEAR]],
        *page.around[max(0, low - FAR) : low],
        *page.around[high : high + FAR],
        *[f"has:{token}" for token in own],
        f"words:{min(high - low, 6)}",
        f"shape:{_shape(str(place.mention.value))}",
    }
    at = bisect_right(page.field_starts, start) - 1
    if at >= 0 and end <= (holder := page.fields[at]).char_end:
        part = "whole" if (start, end) == holder[2:4] else "start" if start == holder[2] else "end"
        found |= {f"label:{holder.name}", f"label:{holder.name}:{part}", f"of_a_field:{part}"}
        found |= {f"label_word:{stem(word)}:{part}" for word in holder.name.split("_") if word}
    return found


def _position(place: Place, document: Document) -> set[str]:
    if place.page == next(iter(document.pages)):
        return {"first_page", *(f"within:{n}" for n in _OPENING if place.mention.start < n)}
    return {"last_page"} if place.page == next(reversed(document.pages)) else set()


@lru_cache(maxsize=50_000)
def _shape(text: str) -> str:
    shape = re.sub(r"\d", "0", re.sub(r"[^\W\d_A-Z]+", "x", re.sub("[A-Z]+", "X", text)))
    return shape[:14]
