"""What a model has read of a document for a column, and the cell that its checked answers give."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.values import Value, cell_of, fault_in, key_of, readings_of
from rnsr_query.format.grids import Cell, LogRow, Quote, log_row, read_log
from rnsr_query.format.subjects import text_hash
from rnsr_query.verify.quotes import Unverified, locate

# Of at most 3,000 characters, which fit the smallest window in use, and cut at a sentence's end.
_PASSAGE = re.compile(r"(?s).{1,3000}\Z|.{1500,2998}[.;:]\s|.{1500,2999}\s|.{3000}")


class Passage(NamedTuple):
    page: int
    text: str
    hash: str


def passages_of(document: Document) -> list[Passage]:
    return [
        Passage(page, text, text_hash(text)[:12])
        for page, whole in document.pages.items()
        for text in _PASSAGE.findall(whole)
    ]


@dataclass
class Reading:
    read: set[str] = field(default_factory=set)  # the hashes of passages
    answers: list[tuple[str, str]] = field(default_factory=list)  # each a value and a quote
    is_settled: bool = False  # it was found without reading everything
    is_new: bool = False
    error: str | None = None

    def still_needs(self, passage: Passage) -> bool:
        return not self.is_settled and passage.hash not in self.read

    def is_complete(self, document: Document) -> bool:
        return not any(map(self.still_needs, passages_of(document)))

    def add(self, passages: Iterable[Passage], answers: list[tuple[str, str]]) -> None:
        self.read |= {passage.hash for passage in passages}
        self.answers += answers
        self.is_new = True

    def settle_if_found(self, column: Column, document: Document) -> None:
        if not self.error and self._checked(column, document).status == "found":
            self.is_settled = self.is_new = True

    def cell(self, column: Column, document: Document) -> Cell:
        """Of a complete reading."""
        cell = self._checked(column, document)
        if cell.status == "not_stated" and document.unread:
            return Cell("unread", read_by="model", reason=document.unread)
        if cell.status == "found" and column.type == "list" and document.unread:
            cell.reason = f"the list may be short: {document.unread}"
        elif cell.status == "found" and self.is_settled:
            cell.reason = "it was found without reading the whole document"
        return cell

    def _checked(self, column: Column, document: Document) -> Cell:
        """An answer that fails spoils the cell, unless another one shows the same value."""
        found, failed = [], []
        for text, quote in self.answers:
            values = readings_of(text, column, mark=".")
            try:
                if len(values) != 1:
                    raise Unverified(f"that is not one {column.type}")
                found.append((values[0], _quotes_showing(values[0], quote, column, document)))
            except Unverified as fault:
                failed.append((values, f"the model gave {text[:80]!r}, but {fault}"))
        shown = {key_of(value.value, column) for value, _ in found}
        for values, reason in failed:
            if len(values) != 1 or key_of(values[0].value, column) not in shown:
                quotes = [quote for _, own in found for quote in own]
                return Cell("unsure", read_by="model", reason=reason, quotes=quotes)
        return cell_of(found, column, "model")


def _quotes_showing(value: Value, quote: str, column: Column, document: Document) -> list[Quote]:
    text = re.sub(r"\[Page \d+\]", " ", quote)
    try:
        cited = locate(document.db, {"doc": document.doc_id, "text": text})
    except Unverified as refusal:
        is_missing = " is not in " in str(refusal)
        raise Unverified(
            "its quote " + ("is not in the document" if is_missing else "shows too little")
        ) from None
    order = document.date_order if column.type == "date" else None
    if fault := fault_in(value, column, "\n".join(each.quote for each in cited), order):
        raise Unverified(fault)
    return [Quote(value.value, c.quote, c.page, c.char_start, c.char_end) for c in cited]


class Readings:
    """The log of one column. Any grid with the same column shares it."""

    def __init__(self, db: sqlite3.Connection, name: str, column: Column) -> None:
        asked = json.dumps([name, column.type, column.ask, column.labels, column.choices])
        self._prefix = f"model/{text_hash(asked)}/"
        self._by_file: dict[str | None, dict[str, Reading]] = defaultdict(dict)
        for sha256, key, entry, _ in read_log(db, self._prefix):
            answers = [(value, quote) for value, quote in entry["answers"]]
            reading = Reading(set(entry["read"]), answers, entry["is_settled"])
            self._by_file[sha256][key.removeprefix(self._prefix)] = reading

    def by(self, model: str, document: Document) -> Reading:
        return self._by_file[document.sha256].setdefault(model, Reading())

    def complete(self, document: Document, model: str | None) -> Reading | None:
        """That model's, or else the latest of any."""
        own = self._by_file.get(document.sha256, {})
        ordered = [*filter(None, [own.get(model or "")]), *reversed(own.values())]
        return next((reading for reading in ordered if reading.is_complete(document)), None)

    def row(self, model: str, document: Document) -> LogRow:
        reading = self.by(model, document)
        entry = {
            "read": sorted(reading.read),
            "answers": reading.answers,
            "is_settled": reading.is_settled,
        }
        return log_row(document.sha256 or "", self._prefix + model, entry)
