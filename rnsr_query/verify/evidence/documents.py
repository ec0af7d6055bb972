"""What a document as a whole says of each figure in it: its name, number and period."""

import re
import sqlite3
from dataclasses import replace
from typing import NamedTuple

from rnsr_query.format.lookups import PageCache, is_transcribed
from rnsr_query.values.periods_in_text import Period, take_periods
from rnsr_query.verify.claims.tokens import Identifier, identifiers_in
from rnsr_query.verify.result import Citation


class Document(NamedTuple):
    path: str
    name: str  # its path and title, in words
    periods: list[Period]
    named_years: set[int]
    # Each with its first and last page, since a file may hold several invoices.
    numbers: list[tuple[Identifier, int, int]]

    def identifiers(self, page: int) -> list[list[Identifier]]:
        own = [number for number, first, last in self.numbers if first <= page <= last]
        return [own, identifiers_in(re.sub(r"[./]", " ", self.path.upper()))]


class Documents:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db, self.pages = db, PageCache(db)
        self.read: dict[str, Document] = {}

    def __getitem__(self, doc_id: str) -> Document:
        if doc_id not in self.read:
            self.read[doc_id] = self._load(doc_id)
        return self.read[doc_id]

    def cite(self, doc_id: str, page: int, start: int, end: int) -> Citation:
        text, transcribed = self.pages.text(doc_id, page), is_transcribed(self.db, doc_id, page)
        return Citation(self[doc_id].path, doc_id, page, start, end, text[start:end], transcribed)

    def whole_line(self, place: Citation) -> Citation:
        text = self.pages.text(place.doc_id, place.page)
        start, end = text.rfind("\n", 0, place.char_start) + 1, text.find("\n", place.char_end)
        end = end if end >= 0 else len(text)
        return replace(place, char_start=start, char_end=end, quote=text[start:end])

    def _load(self, doc_id: str) -> Document:
        about = """
            SELECT path, coalesce(title, ''), coalesce(date, ''), coalesce(named_periods, ''),
                   coalesce(stated_periods, '')
            FROM documents LEFT JOIN routes USING (doc_id) WHERE doc_id = ?"""
        path, title, date, named, stated = self.db.execute(about, (doc_id,)).fetchone()
        trade = """
            SELECT number, order_number, date, due_date, page_start, page_end
            FROM trade_documents WHERE doc_id = ?"""
        trades = self.db.execute(trade, (doc_id,)).fetchall()
        numbers = [(Identifier(n), row[4], row[5]) for row in trades for n in row[:2] if n]
        dates = [date, *named.split(), *stated.split(), *(d for r in trades for d in r[2:4] if d)]
        years = {int(year) for year in named.split() if year.isdigit()}
        name = f"{path.rpartition('.')[0] or path} {title}".replace("_", " ")
        return Document(path, name, take_periods("; ".join(dates))[0], years, numbers)
