"""Read a cell from the value that a document prints beside, under or in a box with a label."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document, Field
from rnsr_query.extract.grids.learning import SURE, Example
from rnsr_query.extract.grids.mentions import Mention, date_order_in
from rnsr_query.extract.grids.values import Value, cell_of, key_of, mentions_of_type, readings_of
from rnsr_query.format.grids import Cell
from rnsr_query.format.names import field_name
from rnsr_query.values.dates import Order
from rnsr_query.values.vocabulary import any_of, words

LEAST_CONFIDENCE = 0.7  # of a labelled value. Below it, the label is often another value's
MOST_WORDS = 10  # what is longer is a clause under a heading, and not a value under a label
FEWEST_ALIKE = 3  # documents that show a habit, such as writing the day first

_BOX = re.compile(r"([☒☑✓✔]|\[[xX✓]\]|\([xX]\))|☐|\[ ?\]|\( \)")
_GOES_ON = re.compile(rf"(?:[,&/]|\s(?:{any_of(words('name_joiner', 'conjunction'))}))$")
_REST_OF_PHRASE = re.compile(r"(?! \d\d?:\d\d)(?: ?[^\s|*])+")  # a time of day changes nothing
_UNIT = re.compile(r"[^\d,;(]{0,12}")  # after a number, as in "120 sq ft"


class LabelReader:
    def __init__(
        self, db: sqlite3.Connection, name: str, column: Column, examples: Sequence[Example]
    ) -> None:
        self._column, self._names = column, set(map(field_name, column.labels or [name]))
        self._order = self._usual_order(db) if column.type == "date" else None
        cells = [(cell, e) for e in examples if (cell := self.read(e.document))]
        marks = [
            {key_of(quote.value, column) for quote in cell.quotes}
            == {key_of(given.value, column) for given in example.values}
            for cell, example in cells
            if cell.status == "found"
        ]
        # A user's "Agency" may be another thing than the one that the forms print.
        self.agrees_with_examples = sum(marks) >= SURE * len(marks)
        self.often_has_two_values = len(cells) - len(marks) >= FEWEST_ALIKE

    def _usual_order(self, db: sqlite3.Connection) -> Order | None:
        """If all the documents that show how they write this date agree."""
        query = "SELECT DISTINCT text FROM fields WHERE name IN (SELECT value FROM json_each(?))"
        texts = db.execute(query, (json.dumps(list(self._names)),))
        orders = Counter(filter(None, (date_order_in(text) for (text,) in texts)))
        return next(iter(orders)) if len(orders) == 1 and orders.total() >= FEWEST_ALIKE else None

    def read(self, document: Document) -> Cell | None:
        found = []
        for field in document.fields:
            if field.name not in self._names or field.confidence < LEAST_CONFIDENCE:
                continue
            place = field.page, field.char_start, field.char_end
            page = document.pages[field.page]
            for item in self._items(page, field.char_start, self._end_of(field, document)):
                if not (values := self._readings(item.strip(), document)):
                    return None  # the label stands before something else too
                found += [(value, [document.quote(value.value, *place)]) for value in values]
        return cell_of(found, self._column, "label") if found else None

    def _end_of(self, field: Field, document: Document) -> int:
        """With any remark that a date or a figure was cut from, unless that is another field."""
        rest = _REST_OF_PHRASE.match(document.pages[field.page], field.char_end)
        end = rest.end() if rest and self._column.type not in ("text", "list") else field.char_end
        others = (f for f in document.fields if f.page == field.page)
        return (
            field.char_end
            if any(field.char_end <= f.char_start <= end + 1 for f in others)
            else end
        )

    def _items(self, page: str, start: int, end: int) -> list[str]:
        """Of a line of check boxes, which must start with a box, those that are ticked."""
        text, line = page[start:end], page[start:].partition("\n")[0]
        if not _BOX.search(line):
            return (
                list(filter(str.strip, text.split(";"))) if self._column.type == "list" else [text]
            )
        before, *parts = _BOX.split(line)
        ticked = [option for tick, option in zip(parts[::2], parts[1::2], strict=True) if tick]
        return [""] if before.strip() or not ticked else ticked

    def _readings(self, text: str, document: Document) -> list[Value]:
        column = self._column
        if len(text.split()) > MOST_WORDS:
            return []
        if column.type not in ("date", "duration", "number", "money"):
            return [] if _GOES_ON.search(text) else readings_of(text, column)
        order = (document.date_order or self._order) if column.type == "date" else None
        mark = document.decimal_mark if column.type in ("number", "money") else None
        mentions = list(mentions_of_type(column, text, order, mark))
        first = [m for m in mentions if not m.start and self._is_all_of(text, m, mentions)]
        return [Value(m.value, m.unit if column.type == "money" else None) for m in first]

    def _is_all_of(self, text: str, first: Mention, mentions: list[Mention]) -> bool:
        """Whether what follows leaves it as it is. "60 days' notice" is no term of 60 days."""
        rest = text[first.end :].strip(" .")
        if self._column.type == "money" and first.unit:
            return not any(other.unit and other.start for other in mentions)
        return bool(_UNIT.fullmatch(rest)) if self._column.type == "number" else not rest
