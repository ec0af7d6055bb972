"""Collect headings, paragraphs and tables as content, for formats that have no geometry."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import attrgetter

from rnsr_pipeline.model.content import (
    Block,
    Cells,
    Content,
    Deletion,
    Hidden,
    MarkedUp,
    PageContent,
    Paragraph,
    SheetRows,
    Title,
)
from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.readers.unseen import END, seen, set_apart

_STACKED = re.compile(r"(?<=\d)[^\S\n]*\n\s*(?=\d)")


def _typeable(text: str) -> str:
    """Nobody types a no-break hyphen in a search or a quote. SQLite's strings end at a NUL."""
    return text.replace("\u2011", "-").replace("\0", "\ufffd")


def one_line(text: str) -> str:
    return " ".join(_typeable(unicodedata.normalize("NFC", text)).split())


def cell_text(text: str) -> str:
    """Figures on separate lines of a cell must not run together into one."""
    return one_line(_STACKED.sub("; ", text) if "\n" in text else text)


def line_starts(text: str) -> tuple[int, ...]:
    """Where the later lines of a cell start, once `cell_text` has put them on one."""
    joined, start, found = cell_text(text), 0, []
    for line in filter(None, map(one_line, text.split("\n"))):
        found.append(start := joined.find(line, start))
        start += len(line)
    return tuple(found[1:])


def cell_of_lines(row: int, col: int, text: str, row_span: int, col_span: int) -> Cell:
    breaks = line_starts(text) if "\n" in text else ()
    return Cell(row, col, cell_text(text), row_span, col_span, breaks=breaks)


def raised(text: str) -> str:
    """Superscript text, marked so that it cannot join a figure."""
    return f"[^{text.strip()}]" if re.fullmatch(r"\s*[\d(][\w(), ]{0,9}", text) else text


def listing(extractor: str, names: list[str]) -> Content:
    """A container's own page, which names what it holds."""
    return Content([PageContent(1, extractor, [MarkedUp("\n".join(names))])])


class Flow:
    """Text that is marked as struck out or hidden is taken out of whatever is written here."""

    def __init__(self, extractor: str) -> None:
        self.content, self.extractor = Content([]), extractor
        self._blocks: list[Block] = []

    def end_page(self, gap: str | None = None) -> Content:
        pages = self.content.pages
        pages.append(PageContent(len(pages) + 1, self.extractor, self._blocks, gap))
        self._blocks = []
        return self.content

    def heading(self, text: str, level: int) -> None:
        if text := one_line(self._seen(text)):
            self._blocks.append(Title(text, level))

    def paragraph(self, text: str) -> None:
        if text := re.sub(r"\r\n?", "\n", _typeable(self._seen(text))).strip():
            self._blocks.append(Paragraph(text))

    def asides(self, texts: Iterable[tuple[str, str]]) -> None:
        """What stands beside the body, such as ("Footer", its text), once each."""
        for kind, text in dict.fromkeys((kind, one_line(text)) for kind, text in texts):
            shown = self._seen(text).strip()
            self.paragraph(shown and f"[{kind}] {shown}")

    def figures(self, texts: Iterable[tuple[str, str]]) -> None:
        """Asides that a library may have put in the body already."""
        if found := list(texts):
            written = one_line(PageContent(0, "", self._blocks).wording)
            self.asides((kind, text) for kind, text in found if one_line(text) not in written)

    def deletions(self, texts: list[str]) -> None:
        self._blocks += map(Deletion, filter(None, map(one_line, map(self._seen, texts))))

    def hidden(self, texts: list[str]) -> None:
        self._blocks += map(Hidden, filter(None, map(one_line, texts)))

    def insert(self, blocks: list[Block]) -> None:
        self._blocks += blocks

    def table(self, cells: list[Cell]) -> None:
        if any(END in cell.text for cell in cells):
            rows = (self._seen_row(list(row)) for _, row in groupby(cells, key=attrgetter("row")))
            cells = [cell for row in rows for cell in row]
        if cells := [cell for cell in cells if cell.text]:
            self._blocks.append(Cells(cells))

    def sheet(self, rows: list[list[Cell]], is_marked: bool = False) -> None:
        if is_marked:
            rows = _closed_up([self._seen_row(row) for row in rows if row])
        self._blocks.append(SheetRows([row for row in rows if row]))

    def _seen(self, text: str) -> str:
        if END in text:
            self._blocks += set_apart(text)
        return seen(text)

    def _seen_row(self, row: list[Cell]) -> list[Cell]:
        self._seen("  ".join([cell.text for cell in row]))
        for cell in row:
            if END in cell.text:
                edges = pairwise([0, *cell.breaks, len(cell.text)])
                text = seen("\n".join(cell.text[start:end] for start, end in edges)).strip()
                cell.text, cell.breaks = cell_text(text), line_starts(text)
        return [cell for cell in row if cell.text]


def _closed_up(rows: list[list[Cell]]) -> list[list[Cell]]:
    """A row that has been emptied leaves no space, since a space may end a table."""
    gone = 0
    for row in rows:
        gone += not row
        for cell in row:
            cell.row -= gone
    return rows
