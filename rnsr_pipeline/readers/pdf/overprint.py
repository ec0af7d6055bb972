"""Mend text that is drawn several times over, as some printer drivers do for each band of a page.

pdfium drops some repeated letters and shuffles the rest, so only their places tell the words.
"""

from collections import defaultdict
from itertools import pairwise
from operator import attrgetter

from rnsr_pipeline.readers.pdf.ruler import Run

LEAST_OVERLAPS = 8  # words; a few overlap wherever a cell's text is clipped
# Of the type size.
SAME_PLACE = 0.1
NARROWEST_SPACE = 0.15
DEEPEST_KERNING = 0.2


def is_overprinted(words: list[Run]) -> bool:
    """Whether it often steps back along a line, onto words that are already there."""
    back = [b for a, b in pairwise(words) if b.x0 < a.x0 + 1 and a.base == b.base]
    if len(back) < LEAST_OVERLAPS:
        return False
    lines = _by_line(words)
    overlaps = sum(
        any(w is not b and w.x0 < (b.x0 + b.x1) / 2 < w.x1 for w in lines[round(b.base)])
        for b in back
    )
    return overlaps >= LEAST_OVERLAPS


def printed_once(words: list[Run], letters: list[Run]) -> list[Run]:
    """Each line is spelt again from its letters, unless different ones lie on each other."""
    lines = _by_line(words)
    placed: dict[int, list[Run]] = defaultdict(list)
    for letter in sorted(letters, key=attrgetter("x0")):
        line = placed[round(letter.base)]
        if not any(_repeats(letter, other) for other in line[-2:]):
            line.append(letter)
    if sum(map(len, placed.values())) == len(letters):
        return words
    for level, line in placed.items():
        if all(a.x1 - b.x0 < DEEPEST_KERNING * a.size for a, b in pairwise(line)):
            lines[level] = _spelt(line)
    return [word for line in lines.values() for word in line]


def _by_line(words: list[Run]) -> dict[int, list[Run]]:
    lines = defaultdict(list)
    for word in words:
        lines[round(word.base)].append(word)
    return lines


def _repeats(letter: Run, other: Run) -> bool:
    return letter.text == other.text and letter.x0 - other.x0 < SAME_PLACE * letter.size


def _spelt(letters: list[Run]) -> list[Run]:
    groups = [letters[:1]]
    for before, letter in pairwise(letters):
        if letter.x0 - before.x1 >= NARROWEST_SPACE * before.size:
            groups.append([])
        groups[-1].append(letter)
    words = list(map(Run.of, groups))
    for word in words:
        word.attached = False
    return words
