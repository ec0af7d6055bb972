"""Overlapping cells make columns."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.layout.phrases import make_phrase
from rnsr_pipeline.model.geometry import Kind, Line, Phrase
from rnsr_pipeline.tables.find.found import Placed

WIDE_SPACE = 0.42  # of the type size: wider than a space between words
_START, _END = attrgetter("x0"), attrgetter("x1")


class Column(Struct, gc=False):
    x0: float
    x1: float
    rows: set[int]
    figures: int = 0

    @property
    def numeric(self) -> bool:
        return 2 * self.figures > len(self.rows)


class Columns:
    def __init__(self, rows: list[Line]) -> None:
        self.all: list[Column] = []
        cells = [(phrase, index) for index, row in enumerate(rows) for phrase in row.phrases]
        # Figures never span columns and short texts seldom do, so they stake out the columns.
        cells.sort(key=lambda cell: (cell[0].kind is Kind.TEXT, cell[0].x1 - cell[0].x0))
        for phrase, row in cells:
            self._add(phrase, row)

    def __len__(self) -> int:
        return len(self.all)

    def __getitem__(self, index: int) -> Column:
        return self.all[index]

    def _add(self, phrase: Phrase, row: int) -> None:
        first, end = self.overlapped(phrase.x0, phrase.x1)
        met = self.all[first:end]
        if end - first > 1 and any(
            not a.rows.isdisjoint(b.rows) for i, a in enumerate(met) for b in met[:i]
        ):
            return
        if phrase.kind is Kind.TEXT and len(met) > 1 and met[-1].numeric and met[-1].figures > 1:
            return
        column = met[0] if met else Column(phrase.x0, phrase.x1, set())
        for other in met[1:]:
            _absorb(column, other)
        if not (phrase.kind is Kind.TEXT and column.figures > 2 and len(phrase.words) > 3):
            if phrase.x0 < column.x0:
                column.x0 = phrase.x0
            if phrase.x1 > column.x1:
                column.x1 = phrase.x1
        column.rows.add(row)
        column.figures += phrase.is_value
        self.all[first:end] = [column]

    def overlapped(self, x0: float, x1: float) -> tuple[int, int]:
        """The range of columns that an interval meets; empty where it falls between two."""
        first = bisect_right(self.all, x0, key=_END)
        return first, bisect_left(self.all, x1, first, key=_START)

    def nearest(self, phrase: Phrase) -> int:
        return max(range(len(self.all)), key=lambda i: phrase.overlap(self[i].x0, self[i].x1))

    def join_complements(self, headings: list[Phrase], size: float) -> None:
        """Join neighbours that no row uses both of, unless each has its own heading."""
        index = 0
        while index + 1 < len(self.all):
            a, b = self.all[index : index + 2]
            own = [[h for h in headings if h.overlap(c.x0, c.x1) > -size / 2] for c in (a, b)]
            apart = any(h not in own[1] for h in own[0]) and any(h not in own[0] for h in own[1])
            alike = a.numeric == b.numeric or min(len(a.rows), len(b.rows)) == 1
            close = b.x0 - a.x1 < 3 * size or not (a.numeric or b.numeric)
            if a.rows.isdisjoint(b.rows) and not apart and alike and close:
                _absorb(a, self.all.pop(index + 1))
            else:
                index += 1

    def add_empty(self, headings: list[Phrase]) -> None:
        """Give a column to each heading that has nothing under it and no other place to go."""
        over_figures = [heading for heading in headings if heading.x0 > self[0].x1]
        for heading in headings if len(over_figures) != len(self.all) - 1 else ():
            first, end = self.overlapped(heading.x0, heading.x1)
            if first < end:
                continue
            neighbours = self.all[max(0, first - 1) : first + 1]
            unheaded = [
                column
                for column in neighbours
                if not any(other.overlap(column.x0, column.x1) > 0 for other in headings)
                and (column is not self.all[0] or first == 0 or heading.x0 - column.x1 < 20)
            ]
            if not unheaded:
                self.all.insert(first, Column(heading.x0, heading.x1, set()))

    def split(self, phrase: Phrase) -> list[Phrase]:
        """Part a phrase where two neighbouring cells stood too close to be told apart."""
        if len(phrase.words) == 1:
            return [phrase]
        first, end = self.overlapped(phrase.x0, phrase.x1)
        if end - first < 2:
            return [phrase]
        words = phrase.words
        gaps = [b.x0 - a.x1 for a, b in pairwise(words)]
        usual = min((g for g in gaps if g > 0.1 * phrase.size), default=0.0)
        for index in sorted(range(len(gaps)), key=lambda index: -gaps[index]):
            spans = (
                self.overlapped(words[0].x0, words[index].x1),
                self.overlapped(words[index + 1].x0, words[-1].x1),
            )
            if spans[0][1] > spans[1][0] or any(a == b for a, b in spans):
                continue
            left, right = make_phrase(words[: index + 1]), make_phrase(words[index + 1 :])
            wide = gaps[index] > WIDE_SPACE * phrase.size and (
                gaps[index] > 1.3 * usual or len(gaps) == 1
            )
            both_figures = Kind.TEXT not in (left.kind, right.kind)
            ends_in_figure = right.kind is Kind.FIGURE and abs(right.x1 - self[end - 1].x1) < 1
            if (wide or both_figures or ends_in_figure) and not words[index + 1].raised:
                return self.split(left) + self.split(right)
        return [phrase]

    def place(self, line: Line) -> list[Placed]:
        """A body line's phrases, each in its column."""
        placed: list[Placed] = []
        for phrase in [part for whole in line.phrases for part in self.split(whole)]:
            first, end = self.overlapped(phrase.x0, phrase.x1)
            if first == end or (end - first > 1 and phrase.is_value):
                first = self.nearest(phrase)
            elif phrase.kind is Kind.TEXT and end - first > 1 and self[first].numeric:
                first = next((i for i in range(first, end) if not self[i].numeric), first)
            placed.append(Placed([phrase], first, first))
        return placed


def _absorb(column: Column, other: Column) -> None:
    column.x0, column.x1 = min(column.x0, other.x0), max(column.x1, other.x1)
    column.rows |= other.rows
    column.figures += other.figures
