"""Read a cell from the value that a document prints beside, under or in a box with a label."""

from collections.abc import Sequence

from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.learning import SURE, Example
from rnsr_query.extract.grids.values import Value, cell_of, key_of, readings_of
from rnsr_query.format.grids import Cell
from rnsr_query.format.names import slug

LEAST_CONFIDENCE = 0.7  # of a labelled value. Below it, the label is often another value's
MOST_WORDS = 10  # what is longer is a clause under a heading, and not a value under a label


class LabelReader:
    def __init__(self, name: str, column: Column) -> None:
        self._column = column
        self._names = {slug(label.replace("#", " no ")) for label in column.labels or [name]}

    def read(self, document: Document) -> Cell | None:
        column, found = self._column, []
        for field in document.fields:
            if field.name not in self._names or field.confidence < LEAST_CONFIDENCE:
                continue
            text = document.pages[field.page][field.char_start : field.char_end]
            items = text.split(";") if column.type == "list" else [text]
            for item in filter(str.strip, items):
                values = self._readings(item, document)
                if not values or len(item.split()) > MOST_WORDS:
                    return None  # the label stands before something else too
                place = field.page, field.char_start, field.char_end
                found += [(value, [document.quote(value.value, *place)]) for value in values]
        return cell_of(found, column, "label") if found else None

    def _readings(self, text: str, document: Document) -> list[Value]:
        kind = self._column.type
        order = document.date_order if kind == "date" else None
        mark = document.decimal_mark if kind in ("number", "money") else None
        return readings_of(text, self._column, order, mark)

    def agrees_with(self, examples: Sequence[Example]) -> bool:
        """A user's "Agency" may be another thing than the one that the forms print."""
        marks = [
            {key_of(quote.value, self._column) for quote in cell.quotes}
            == {key_of(given.value, self._column) for given in example.values}
            for example in examples
            if (cell := self.read(example.document)) and cell.status == "found"
        ]
        return sum(marks) >= SURE * len(marks)
