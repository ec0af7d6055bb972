"""What a finder returns, and the step from phrases to a cell."""

from msgspec import Struct

from rnsr_pipeline.layout.phrases import unmarked_text
from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.geometry import Kind, Phrase, bounds, pieces_of


class Found(Struct):
    cells: list[Cell]
    header_rows: int
    strays: list[str] = []
    fragment: bool = False


class Placed(Struct, gc=False, eq=False):
    """Phrases, in reading order, in a range of columns."""

    phrases: list[Phrase]
    first: int
    last: int

    def meets(self, other: "Placed") -> bool:
        return self.first <= other.last and other.first <= self.last

    def to_cell(self, row: int, row_span: int = 1) -> Cell:
        phrases = self.phrases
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
