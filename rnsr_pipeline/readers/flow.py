"""Collect headings, paragraphs and tables as content, for formats that have no geometry."""

import re
import unicodedata

from rnsr_pipeline.model.content import (
    Block,
    Cells,
    Content,
    Deletion,
    PageContent,
    Paragraph,
    SheetRows,
    Title,
)
from rnsr_pipeline.model.document import Cell

_STACKED = re.compile(r"(?<=\d)[^\S\n]*\n\s*(?=\d)")


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "\ufffd").split())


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


class Flow:
    def __init__(self, extractor: str) -> None:
        self.content, self.extractor = Content([]), extractor
        self._blocks: list[Block] = []

    def end_page(self, gap: str | None = None) -> Content:
        pages = self.content.pages
        pages.append(PageContent(len(pages) + 1, self.extractor, self._blocks, gap))
        self._blocks = []
        return self.content

    def heading(self, text: str, level: int) -> None:
        if text := one_line(text):
            self._blocks.append(Title(text, level))

    def paragraph(self, text: str) -> None:
        if text := re.sub(r"\r\n?", "\n", text.replace("\0", "\ufffd")).strip():
            self._blocks.append(Paragraph(text))

    def deletions(self, texts: list[str]) -> None:
        self._blocks += map(Deletion, filter(None, map(one_line, texts)))

    def table(self, cells: list[Cell]) -> None:
        if cells := [cell for cell in cells if cell.text]:
            self._blocks.append(Cells(cells))

    def sheet(self, rows: list[list[Cell]]) -> None:
        self._blocks.append(SheetRows([row for row in rows if row]))
