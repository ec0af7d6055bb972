"""A document as the readers of a grid see it, and quotes from it."""

import re
import sqlite3
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from rnsr_query.extract.grids.mentions import date_order_in
from rnsr_query.format.grids import Quote
from rnsr_query.values.dates import Order
from rnsr_query.values.numbers import majority_mark, read_figure

QUOTED_AROUND = 160  # characters on each side of a value, at most
SAMPLE = 30_000  # characters that show how a document writes its dates and figures
_BREAK = re.compile(r"(?<=[a-z)\"”])[.;]\s+(?=[A-Z(\d])|\n\n")
_AMOUNT = re.compile(r"(?<![\d.,])\d[\d.,]*[.,]\d\d(?![.,]?\d)")


class Field(NamedTuple):
    name: str
    page: int
    char_start: int
    char_end: int
    confidence: float


@dataclass
class Document:
    db: sqlite3.Connection = field(repr=False)
    doc_id: str
    sha256: str | None
    unread: str | None  # why some or all of it could not be read

    @cached_property
    def pages(self) -> dict[int, str]:
        """Without what is struck out or hidden."""
        query = "SELECT page, text, deleted_from FROM pages WHERE doc_id = ? ORDER BY page"
        return {n: text[:end] for n, text, end in self.db.execute(query, (self.doc_id,)) if text}

    @cached_property
    def fields(self) -> list[Field]:
        query = """
            SELECT name, page, char_start, char_end, coalesce(confidence, 1) FROM fields
            WHERE doc_id = ? ORDER BY page, char_start"""
        return [
            Field(*row) for row in self.db.execute(query, (self.doc_id,)) if row[1] in self.pages
        ]

    @cached_property
    def date_order(self) -> Order | None:
        return date_order_in(self._sample)

    @cached_property
    def decimal_mark(self) -> str | None:
        figures = filter(None, map(read_figure, _AMOUNT.findall(self._sample)))
        return majority_mark(figure.proves for figure in figures)

    @property
    def _sample(self) -> str:
        return "\n".join(text[:SAMPLE] for text in list(self.pages.values())[:10])[:SAMPLE]

    def quote(self, value: Any, page: int, start: int, end: int) -> Quote:
        """Its sentence or its line, as far as that is near it."""
        text = self.pages[page]
        low, high = max(0, start - QUOTED_AROUND), min(len(text), end + QUOTED_AROUND)
        line_start, line_end = text.rfind("\n", 0, start) + 1, (text + "\n").find("\n", end)
        if "  " in text[line_start:line_end] or line_end - line_start < QUOTED_AROUND // 3:
            low, high = max(low, line_start), min(high, line_end)  # a form, and not prose
        before = [found.end() for found in _BREAK.finditer(text, low, start + 1)]
        after = _BREAK.search(text, end, high)
        first = before[-1] if before else _word_edge(text, low, start, 1)
        last = after.start() + (after[0][0] != "\n") if after else _word_edge(text, high, end, -1)
        return Quote(value, text[min(first, start) : last], page, min(first, start), last)


def _word_edge(text: str, at: int, limit: int, step: int) -> int:
    """The nearest place, towards `limit`, that is not within a word."""
    while at != limit and 0 < at < len(text) and not text[at - (step > 0)].isspace():
        at += step
    return at
