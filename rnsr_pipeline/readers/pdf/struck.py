"""The characters that a line is drawn through."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct

from rnsr_pipeline.model.document import Box
from rnsr_pipeline.model.geometry import SAME_RULING, Ruling, Rulings, Strokes, Word, upright
from rnsr_pipeline.readers.pdf.objects import PageObjects
from rnsr_pipeline.readers.pdf.pixels import Pixels, View
from rnsr_pipeline.readers.pdf.ruler import Ruler, Run

# In type sizes.
LOWEST, HIGHEST = 0.14, 0.52  # above the baseline: an underline is lower, and an overline higher
OVERHANG = 1.5  # a longer rule is a table's or a chart's, and only happens to cross the text
CLEARANCE = 0.3  # from the middle of a line, single or double, to the bare paper beside it
WIDEST_SPACE, SPACE, TOUCHING = 0.72, 0.25, 0.1
ART_REACH = 4.0
MOST_ART = 3  # curves and slopes near a line: a signature or a stamp may put a few there
MAP_ART, MAP_REACH = 40, 16.0  # a page of more curves and slopes may be a map, with wide blanks
FAINTEST_LINE = 32  # of 255, against the paper beside it
PLAIN_PAPER = 0.8  # of the paper beside it has one colour; a wall or watermark may cross the rest
_LINE_LIKE = frozenset("-–—−_=.·…─ ")  # which a rule may stand in for, or run on from


class Strike(Struct):
    turns: int
    letters: list[Run]  # from left to right
    rule: Ruling


def drawn_strikes(
    page: Any,
    objects: PageObjects,
    ruler: Ruler,
    turns: int,
    words: Sequence[Run],
    strokes: Strokes,
) -> list[Strike]:
    """The lines that strike out words of one direction. They are taken from `strokes`."""
    crossings = _crossings(words, strokes.horizontal, ruler, turns)
    found = [s for s in crossings if _fits(s) and not _turns_corner(s.rule, strokes.vertical)]
    found = [strike for strike in found if not _is_among_art(strike, strokes.art)]
    if not found:
        return []
    areas = [_area(strike) for strike in found]
    view = View(page, objects, np.array(areas))
    paper = view.draw(without=objects.texts, annotated=False)
    found = [
        s for s, area in zip(found, areas, strict=True) if _shows(view.part(paper, area), turns)
    ]
    strokes.horizontal = [
        rule
        for rule in strokes.horizontal
        if not any(_is_part_of(rule, strike.rule) for strike in found)
    ]
    return found


def annotated_strikes(
    areas: list[Box], ruler: Ruler, turns: int, words: Sequence[Run]
) -> list[Strike]:
    """An annotation gives the area of the text that it strikes out."""
    boxes = [upright((left, top, right, bottom), turns) for left, bottom, right, top in areas]
    rules = [Ruling((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in boxes if x1 - x0 > 0]
    return list(_crossings(words, rules, ruler, turns, lowest=0, highest=2 * HIGHEST - LOWEST))


def _crossings(
    words: Sequence[Run],
    rules: list[Ruling],
    ruler: Ruler,
    turns: int,
    lowest: float = LOWEST,
    highest: float = HIGHEST,
) -> Iterator[Strike]:
    if not rules:
        return
    heights = sorted({rule.at for rule in rules})
    levels = {
        (base, size)
        for base, size in set(map(attrgetter("base", "size"), words))
        if bisect_left(heights, base - highest * size) < bisect_left(heights, base - lowest * size)
    }
    if not levels:
        return
    joined = Rulings(rules)
    crossed: dict[int, Strike] = {}
    for word in (word for word in words if (word.base, word.size) in levels):
        for rule in joined.between(word.base - highest * word.size, word.base - lowest * word.size):
            if rule.start < word.x1 and word.x0 < rule.end:
                strike = crossed.setdefault(id(rule), Strike(turns, [], rule))
                strike.letters += [
                    letter
                    for letter in ruler.letters_of(word)
                    if rule.start < (letter.x0 + letter.x1) / 2 < rule.end
                ]
    for strike in crossed.values():
        if not _LINE_LIKE.issuperset(letter.text for letter in strike.letters):
            strike.letters.sort(key=attrgetter("x0"))
            yield strike


def _fits(strike: Strike) -> bool:
    first, last = strike.letters[0], strike.letters[-1]
    return max(first.x0 - strike.rule.start, strike.rule.end - last.x1) < OVERHANG * first.size


def _turns_corner(rule: Ruling, walls: list[Ruling]) -> bool:
    """Whether it is the side of a frame."""
    return any(
        min(abs(wall.at - rule.start), abs(wall.at - rule.end)) < SAME_RULING
        and min(abs(rule.at - wall.start), abs(rule.at - wall.end)) < SAME_RULING
        for wall in walls
    )


def _is_among_art(strike: Strike, art: list[Box]) -> bool:
    """Whether it is one of many lines that run all ways, as on a map."""
    rule = strike.rule
    reach = (MAP_REACH if len(art) > MAP_ART else ART_REACH) * strike.letters[0].size
    near = sum(
        x0 < rule.end + reach and rule.start - reach < x1 and y0 - reach < rule.at < y1 + reach
        for x0, y0, x1, y1 in art
    )
    return near > MOST_ART


def _area(strike: Strike) -> Box:
    """The line and the paper on both sides of it, in PDF space."""
    first, last, at = strike.letters[0], strike.letters[-1], strike.rule.at
    reach = CLEARANCE * first.size
    x0, y0, x1, y1 = upright((first.x0, reach - at, last.x1, -at - reach), -strike.turns % 4)
    return x0, -y1, x1, -y0


def _shows(part: Pixels, turns: int) -> bool:
    """Whether a line stands out on plain paper. It may be white, covered, or a road on a map."""
    if not part.size:
        return False
    rows = part.swapaxes(0, 1) if turns % 2 else part
    colours = np.median(rows, axis=1)
    sides = [0, -1]
    is_plain = (abs(rows[sides] - colours[sides, None]).max(2) < FAINTEST_LINE).mean() > PLAIN_PAPER
    contrast = abs(colours[:, None] - colours[sides]).max(2).min(1)
    return bool(is_plain and contrast.max() > FAINTEST_LINE)


def _is_part_of(piece: Ruling, whole: Ruling) -> bool:
    is_level = abs(piece.at - whole.at) <= SAME_RULING
    return is_level and whole.start <= piece.start and piece.end <= whole.end


def close_up(words: list[Word], strike: Strike) -> None:
    """Keep a sentence in one phrase, by widening the word before a deletion over its place."""
    first, last = strike.letters[0], strike.letters[-1]
    size = first.size
    level = [word for word in words if abs(word.base - first.base) < SPACE * size]
    before = [w for w in level if -TOUCHING * size < first.x0 - w.x1 < WIDEST_SPACE * size]
    after = [w for w in level if -TOUCHING * size < w.x0 - last.x1 < WIDEST_SPACE * size]
    if before and after:
        left, right = max(before, key=attrgetter("x1")), min(after, key=attrgetter("x0"))
        closes = right.text[0] in ".,;:)" and right.x0 - last.x1 < TOUCHING * size
        right.attached = closes or max(first.x0 - left.x1, right.x0 - last.x1) < TOUCHING * size
        left.x1 = right.x0 - SPACE * size * (not right.attached)
