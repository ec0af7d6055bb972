"""What is on a page, turned so that its text is upright. Lengths are points; y grows downwards."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from enum import Enum, auto
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.model.document import Box, Piece
from rnsr_pipeline.model.scripts import RIGHT_TO_LEFT, as_read, is_right_to_left

ASCENT, DESCENT = 0.75, 0.2  # of the type size, above and below the baseline
SAME_RULING = 1.2  # pieces this close, sideways or end to end, are one line


class Word(Struct, array_like=True, gc=False, omit_defaults=True):
    text: str
    x0: float
    x1: float
    base: float
    size: float
    bold: bool = False
    attached: bool = False  # no space is printed between it and the word before
    raised: bool = False  # a footnote mark or other superscript
    mirrored: bool = False  # its page is laid out from right to left, so its x is negated


class Kind(Enum):
    TEXT = auto()
    FIGURE = auto()
    NIL = auto()  # a dash or "n/a" where a figure would be
    PERIOD = auto()  # a year or a date: a heading as often as a value
    RULE = auto()  # a line typed with dashes or underscores
    BLOCK = auto()  # stands in for a ruled table, so that it has a place in the reading order


class Phrase(Struct, gc=False, eq=False):
    """Words that follow each other on a baseline with no more than a space between them."""

    words: list[Word]
    text: str
    x0: float
    x1: float
    base: float
    size: float
    kind: Kind
    is_value: bool = False  # a figure, or a dash in the place of one
    leader: str = ""  # the dots that lead from it to the next phrase

    @property
    def bold(self) -> bool:
        return bool(self.words) and self.words[0].bold and self.words[len(self.words) // 2].bold

    @property
    def centre(self) -> float:
        return (self.x0 + self.x1) / 2

    def overlap(self, x0: float, x1: float) -> float:
        return (self.x1 if self.x1 < x1 else x1) - (self.x0 if self.x0 > x0 else x0)


class Line(Struct, gc=False, eq=False):
    phrases: list[Phrase]
    base: float
    size: float

    @property
    def x0(self) -> float:
        return self.phrases[0].x0

    @property
    def x1(self) -> float:
        return self.phrases[-1].x1

    @property
    def middle(self) -> float:
        return self.base - 0.3 * self.size

    @property
    def text(self) -> str:
        return "  ".join([phrase.text + phrase.leader for phrase in self.phrases])

    def as_read(self) -> "Line":
        """With its phrases in the order of reading, which is no longer that of their places."""
        phrases = self.phrases
        is_mirrored = bool(phrases[0].words) and phrases[0].words[0].mirrored
        if len(phrases) > 1 and is_right_to_left(self.text) != is_mirrored:
            return Line(phrases[::-1], self.base, self.size)
        return self


class Ruling(Struct, array_like=True, gc=False, order=True):
    """A horizontal line at height `at`, or a vertical one at that distance from the left."""

    at: float
    start: float
    end: float


class Rulings:
    """Lines of one direction, joined where they touch, in order of position."""

    def __init__(self, pieces: Iterable[Ruling] = ()) -> None:
        self.all: list[Ruling] = []
        level: list[Ruling] = []
        for piece in sorted(pieces):
            if level and piece.at - level[0].at > SAME_RULING:
                self._join(level)
                level = []
            level.append(piece)
        self._join(level)
        self._positions = [ruling.at for ruling in self.all]

    def _join(self, level: list[Ruling]) -> None:
        last = None
        for piece in sorted(level, key=lambda piece: piece.start):
            if last and piece.start <= last.end + SAME_RULING:
                last.end = max(last.end, piece.end)
            else:
                last = Ruling(level[0].at, piece.start, piece.end)
                self.all.append(last)

    def between(self, low: float, high: float) -> list[Ruling]:
        return self.all[bisect_left(self._positions, low) : bisect_right(self._positions, high)]

    def crossing(self, low: float, high: float, point: float) -> Ruling | None:
        """The first ruling between two positions that passes a point."""
        for ruling in self.between(low, high):
            if ruling.start <= point <= ruling.end:
                return ruling
        return None


class Drawing(Struct):
    horizontal: Rulings
    vertical: Rulings
    shade_edges: Rulings  # the tops and bottoms of filled areas
    art: list[Box]  # curves and slopes, which charts have and tables do not


class Strokes(Struct, array_like=True):
    """A page's drawing as it was read, before its pieces are joined."""

    horizontal: list[Ruling] = []
    vertical: list[Ruling] = []
    shade_edges: list[Ruling] = []
    art: list[Box] = []

    def joined(self) -> Drawing:
        lines = Rulings(self.horizontal), Rulings(self.vertical), Rulings(self.shade_edges)
        return Drawing(*lines, self.art)


def bounds(phrases: Iterable[Phrase]) -> Box:
    first, *rest = phrases
    x0, x1 = first.x0, first.x1
    top, bottom = first.base - ASCENT * first.size, first.base + DESCENT * first.size
    for p in rest:
        x0, x1 = min(x0, p.x0), max(x1, p.x1)
        top, bottom = min(top, p.base - ASCENT * p.size), max(bottom, p.base + DESCENT * p.size)
    return x0, top, x1, bottom


def pieces_of(
    phrases: Iterable[Phrase], start: int, gap: int, leaders: bool = False
) -> list[Piece]:
    """For phrases that are written from `start` on, with `gap` characters between them."""
    pieces = []
    for p in phrases:
        end = start + len(p.text)
        pieces.append(Piece(start, end, p.x0, p.x1, p.base, p.size, p.bold))
        start = end + gap + leaders * len(p.leader)
    return pieces


def displayed(box: Box, turns: int, corner: tuple[float, float]) -> Box:
    """Where a box among upright words is on the page as it is displayed."""
    x0, y0, x1, y1 = upright((box[0], -box[1], box[2], -box[3]), turns)
    x, y = corner
    return x0 - x, y0 - y, x1 - x, y1 - y


def mirror_image(box: Box) -> Box:
    return -box[2], box[1], -box[0], box[3]


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def upright(box: tuple[float, ...], turns: int) -> tuple[float, float, float, float]:
    """A box in PDF space as seen with text of that direction upright, y growing downwards."""
    left, top, right, bottom = box
    if turns == 0:
        return left, -top, right, -bottom
    if turns == 1:
        return bottom, left, top, right
    if turns == 2:
        return -right, bottom, -left, top
    return -top, -right, -bottom, -left


def join_words(words: list[Word]) -> str:
    """The text, in the order of reading, of words that are in the order of their places."""
    if len(words) == 1:
        return words[0].text
    text = " ".join([word.text for word in words])
    is_reordered = words[0].mirrored or (not text.isascii() and RIGHT_TO_LEFT.search(text))
    if not is_reordered and not any(map(attrgetter("attached"), words)):
        return text
    spaces = ["", *map(_space_between, words, words[1:])]
    if words[0].mirrored:
        words, spaces = words[::-1], ["", *spaces[:0:-1]]
    if is_reordered:
        return as_read([word.text for word in words], spaces, words[0].mirrored)
    return "".join([space + word.text for space, word in zip(spaces, words, strict=True)])


def _space_between(left: Word, right: Word) -> str:
    # A raised digit that touched a figure would change it.
    fuses = right.raised != left.raised and right.text[0].isdigit() and left.text[-1].isdigit()
    return "" if right.attached and not fuses else " "
