"""What a proposer offers, and the step from phrases to a cell."""

from collections.abc import Iterable

from msgspec import Struct

from rnsr_pipeline.layout.phrases import unmarked_text
from rnsr_pipeline.model.document import Cell, Piece
from rnsr_pipeline.model.geometry import (
    ASCENT,
    DESCENT,
    Drawing,
    Kind,
    Line,
    Phrase,
    bounds,
    pieces_of,
)

Features = dict[str, float]
"""What speaks for or against a table, by the names in `weights.py`. Each is from 0 to 1."""


class Found(Struct, eq=False):
    """A table on one page, or one page's part of a table."""

    cells: list[Cell]
    header_rows: int
    phrases: list[Phrase]  # all that its cells hold
    features: Features
    strays: list[str] = []
    fragment: bool = False
    frame_width: float = 0.0  # if it is boxed
    continues: "Found | None" = None
    doubts: list[str] = []
    items: list[int] = []  # the rows that a printed total proves to be its terms


Block = Line | Found


class PageLayout(Struct, eq=False):
    number: int
    lines: list[Line]  # across the whole page, from the top, with the words of its tables
    drawing: Drawing
    blocks: list[Block]  # in reading order, and each word once


class Candidate(Struct, eq=False):
    """A table that contends with others for its words. Its parts share their features."""

    parts: list[tuple[PageLayout, Found]]

    @property
    def features(self) -> Features:
        return self.parts[0][1].features


def phrases_of(lines: Iterable[Line]) -> list[Phrase]:
    return [phrase for line in lines for phrase in line.phrases]


def is_rule(line: Line) -> bool:
    """Whether a line is only typed dashes."""
    return line.phrases[0].kind is Kind.RULE and all(p.kind is Kind.RULE for p in line.phrases)


class Placed(Struct, gc=False, eq=False):
    """Phrases, in reading order, in a range of columns."""

    phrases: list[Phrase]
    first: int
    last: int

    def meets(self, other: "Placed") -> bool:
        return self.first <= other.last and other.first <= self.last

    def to_cell(self, row: int, row_span: int = 1) -> Cell:
        phrases = self.phrases
        if len(phrases) == 1 and len(phrases[0].words) == 1:  # most cells, so it is worth sparing
            p, word = phrases[0], phrases[0].words[0]
            if not word.raised:
                cell = Cell(row, self.first, p.text, row_span, self.last - self.first + 1)
                cell.box = p.x0, p.base - ASCENT * p.size, p.x1, p.base + DESCENT * p.size
                cell.pieces = (Piece(0, len(p.text), p.x0, p.x1, p.base, p.size, word.bold),)
                cell.bold = word.bold
                return cell
        cell = Cell(row, self.first, " ".join([phrase.text for phrase in phrases]), row_span)
        cell.col_span = self.last - self.first + 1
        cell.box = bounds(phrases)
        cell.pieces = tuple(pieces_of(phrases, 0, gap=1))
        cell.bold = phrases[0].bold
        if any(word.raised for phrase in phrases for word in phrase.words):
            cell.unmarked = " ".join(unmarked_text(phrase.words) for phrase in phrases).strip()
        if phrases[1:] and all(phrase.kind is Kind.FIGURE for phrase in phrases):
            cell.unmarked = "; ".join(
                phrase.text for phrase in phrases
            )  # 250 over 180 is not 250 180
        return cell
