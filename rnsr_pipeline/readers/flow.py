"""Build a document from headings, paragraphs and tables, for formats that have no geometry."""

import re
import unicodedata
from itertools import groupby
from operator import attrgetter

from rnsr_pipeline.document import Cell, Document, Grid, Heading, Page, Region
from rnsr_pipeline.tables.header_rows import count_header_rows
from rnsr_pipeline.tables.tidy import tidy
from rnsr_pipeline.tables.titles import LONGEST_TITLE

PREAMBLE_PARAGRAPHS = 4
_STACKED = re.compile(r"(?<=\d)[^\S\n]*\n\s*(?=\d)")
_ASIDE = re.compile(r"\[(?:\^|hidden: |struck out: )[^\]]*\]|(?<=[\d)])[⁰¹²³⁴-⁹]+$")


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "\ufffd").split())


def cell_text(text: str) -> str:
    """Figures on separate lines of a cell must not run together into one."""
    return one_line(_STACKED.sub("; ", text) if "\n" in text else text)


def raised(text: str) -> str:
    """Superscript text, marked so that it cannot join a figure."""
    return f"[^{text.strip()}]" if re.fullmatch(r"\s*[\d(][\w(), ]{0,9}", text) else text


class Flow:
    def __init__(self, extractor: str) -> None:
        self.document, self.extractor = Document([]), extractor
        self._start_page()

    def _start_page(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._title = ""
        self._above: list[str] = []
        self._deleted_from: int | None = None

    @property
    def _number(self) -> int:
        return len(self.document.pages) + 1

    def end_page(self, gap: str | None = None) -> Document:
        page = Page(
            self._number, "".join(self._parts), self.extractor, gap, False, self._deleted_from
        )
        self.document.pages.append(page)
        self._start_page()
        return self.document

    def _append(self, separator: str, text: str) -> int:
        if self._parts:
            text, start = separator + text, self._length + len(separator)
        else:
            start = 0
        self._parts.append(text)
        self._length += len(text)
        return start

    def heading(self, text: str, level: int) -> None:
        if text := one_line(text):
            self.document.headings.append(
                Heading(text, level, self._number, self._append("\n\n", text))
            )
            self._title, self._above = text, [text]

    def paragraph(self, text: str) -> None:
        if text := re.sub(r"\r\n?", "\n", text.replace("\0", "\ufffd")).strip():
            self._append("\n\n", text)
            self._above.append(text)

    def deletions(self, texts: list[str]) -> None:
        """Tracked deletions. They come last on the page, and no quote is looked for in them."""
        for text in filter(None, map(one_line, texts)):
            start = self._append("\n\n", f"[Deleted] {text}")
            self._deleted_from = start if self._deleted_from is None else self._deleted_from

    def table(self, cells: list[Cell], header_rows: int | None = None) -> None:
        """Cells in reading order. One row, or one column, is only layout and becomes text."""
        cells = tidy(cells)
        if not cells:
            return
        if cells[-1].row == 0 or (header_rows is None and not any(cell.col for cell in cells)):
            for _, row in groupby(cells, key=attrgetter("row")):
                self.paragraph("  ".join(cell.text for cell in row))
            return
        separator, page = "\n\n", self._number
        for _, row in groupby(cells, key=attrgetter("row")):
            found = list(row)
            line = "  ".join([cell.text for cell in found])
            start = self._append(separator, line)
            for cell in found:
                cell.page, cell.char_start = page, start
                cell.char_end = start = start + len(cell.text)
                start += 2
            if "[" in line or not line.isascii():
                for cell in found:
                    if _ASIDE.search(cell.text):
                        cell.unmarked = _ASIDE.sub("", cell.text).strip()
            if found[0].hidden and all(cell.hidden for cell in found):
                self._append("  ", "[hidden]")
            separator = "\n"
        above = self._above[-PREAMBLE_PARAGRAPHS:]
        captions = [text for text in above if len(text) < 100 and ": " not in text]
        self.document.grids.append(
            Grid(
                cells,
                count_header_rows(cells) if header_rows is None else header_rows,
                [Region(page, cells[0].char_start, self._length)],
                self.extractor,
                title=one_line(captions[-1] if captions else self._title)[:LONGEST_TITLE],
                preamble="\n".join(text[-300:] for text in above),
            )
        )
        self._above = []
