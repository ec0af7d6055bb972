"""Headings that are written upright over narrow columns join the page's other words."""

from bisect import bisect_left
from operator import attrgetter

from rnsr_pipeline.layout.phrases import kind_of, words_to_lines
from rnsr_pipeline.model.content import PlacedWords
from rnsr_pipeline.model.geometry import Kind, Phrase, Word, bounds, upright

LEAST_HEADINGS = 2
MOST_WORDS = 300  # more are a sideways table or page of their own
# In type sizes.
SAME_FOOT = 3.0  # headings that end this near to each other are one header
REACH = 4.0  # down to the first row
WIDTH = 0.6  # given to a heading, so that neighbours in narrow columns stay apart

_Heading = tuple[Phrase, float, float]  # with the x of its middle and the y of its foot


def adopt_upright_headings(main: PlacedWords, other: PlacedWords) -> None:
    """Moves words from `other` to `main`: each heading as one word, on one line with the rest."""
    turns = (main.turns - other.turns) % 4
    if turns % 2 == 0 or not LEAST_HEADINGS <= len(other.words) <= MOST_WORDS:
        return
    headings = []
    for phrase in (p for line in words_to_lines(other.words) for p in line.phrases):
        x0, top, x1, bottom = bounds([phrase])
        left, _, right, foot = upright((x0, -top, x1, -bottom), (4 - turns) % 4)
        headings.append((phrase, (left + right) / 2, foot))
    words = sorted(main.words, key=attrgetter("base"))
    for header in _headers(headings):
        foot = max(heading[2] for heading in header)
        if 2 * sum(_has_cell_under(heading, foot, words) for heading in header) <= len(header):
            continue
        base = _base_beside(header, foot, words)
        for phrase, x, _ in header:
            half = WIDTH * phrase.size / 2
            main.words.append(Word(phrase.text, x - half, x + half, base, phrase.size, phrase.bold))
        taken = {id(word) for phrase, _, _ in header for word in phrase.words}
        other.words = [word for word in other.words if id(word) not in taken]


def _headers(headings: list[_Heading]) -> list[list[_Heading]]:
    groups: list[list[_Heading]] = []
    for heading in sorted(headings, key=lambda heading: heading[2]):
        if groups and heading[2] - groups[-1][-1][2] < SAME_FOOT * heading[0].size:
            groups[-1].append(heading)
        else:
            groups.append([heading])
    return [
        group
        for group in groups
        if len(group) >= LEAST_HEADINGS
        and not any(phrase.leader for phrase, _, _ in group)
        and 2 * sum(phrase.kind is Kind.TEXT for phrase, _, _ in group) > len(group)
    ]


def _level_with(words: list[Word], top: float, bottom: float) -> list[Word]:
    first, end = (bisect_left(words, y, key=attrgetter("base")) for y in (top, bottom))
    return words[first:end]


def _has_cell_under(heading: _Heading, foot: float, words: list[Word]) -> bool:
    """A figure or a tick in one of the first rows, which may have gaps."""
    phrase, x, _ = heading
    return any(
        word.x0 - word.size < x < word.x1 + word.size
        and (len(word.text) == 1 or kind_of(word.text) is not Kind.TEXT)
        for word in _level_with(words, foot, foot + 3 * REACH * phrase.size)
    )


def _base_beside(header: list[_Heading], foot: float, words: list[Word]) -> float:
    """That of the level headings in the same header, if it has any."""
    size = header[0][0].size
    beside = _level_with(words, foot - size, foot + size / 2)
    return beside[-1].base if beside else foot
