"""Lay a file's content out as page text, with the tables and headings that are found in it."""

import re
from collections import Counter
from itertools import groupby, pairwise
from operator import attrgetter

from rnsr_pipeline.layout.corners import mark_corners
from rnsr_pipeline.layout.headings import NUMBERED, heading_of
from rnsr_pipeline.layout.hyphens import Vocabulary, mend_broken_word
from rnsr_pipeline.layout.line_numbers import take_line_numbers
from rnsr_pipeline.model import content
from rnsr_pipeline.model.content import PAGES_A_RUN, Content, PageContent
from rnsr_pipeline.model.document import (
    LONGEST_TITLE,
    Cell,
    Document,
    Grid,
    Heading,
    Page,
    Piece,
    PrintedPage,
    Region,
)
from rnsr_pipeline.model.geometry import Line, pieces_of, union
from rnsr_pipeline.tables.find.found import Found, PageLayout
from rnsr_pipeline.tables.find.header_rows import count_header_rows
from rnsr_pipeline.tables.find.pages import find_tables
from rnsr_pipeline.tables.find.sheet import find_in_sheet
from rnsr_pipeline.tables.find.tidy import tidy
from rnsr_pipeline.tables.find.titles import title_above
from rnsr_pipeline.tables.find.typewritten import typed_grids

PARAGRAPH_GAP = 1.65  # between baselines, in type sizes
PREAMBLE_LINES, PREAMBLE_PARAGRAPHS = 6, 4
_ASIDE = re.compile(r"\[\^[^\]]*\]|(?<=[\d)])[⁰¹²³⁴-⁹]+$")


def lay_out(source: Content) -> Document:
    """This uses the content up: its words and cells are changed in place."""
    document = Document([], title=source.title, bookmarks=source.bookmarks)
    for _, group in groupby(source.pages, lambda page: (page.number - 1) // PAGES_A_RUN):
        pages = list(group)
        starts: dict[Found, tuple[int, int]] = {}
        for page in pages:
            take_line_numbers(page)
        found, vocabulary = find_tables(pages), Vocabulary(pages)
        for page, layouts in zip(pages, found, strict=True):
            if broken := [word for layout in layouts for word in _mended(layout, vocabulary)]:
                page.blocks.append(content.Furniture("Hyphenated", " ".join(broken)))
            writer = _PageWriter(page, layouts, starts)
            document.pages.append(writer.finish())
            document.grids += writer.grids
            document.headings += writer.headings
            document.printed += writer.printed[:1]
    return document


def _mended(layout: PageLayout, vocabulary: Vocabulary) -> list[str]:
    """Joins the words that its lines break, and gives them as they were printed."""
    broken = [
        printed
        for upper, lower in pairwise(layout.blocks)
        if isinstance(upper, Line) and isinstance(lower, Line)
        if (printed := mend_broken_word(upper, lower, vocabulary))
    ]
    if broken:
        layout.blocks = [b for b in layout.blocks if isinstance(b, Found) or b.phrases]
    return broken


class _PageWriter:
    """A table's row goes on one line, so each cell is an exact range of the text."""

    def __init__(
        self, source: PageContent, layouts: list[PageLayout], starts: dict[Found, tuple[int, int]]
    ) -> None:
        """`layouts` are those of its placed words. `starts` has where earlier tables begin."""
        self._layouts, self._starts = iter(layouts), starts
        self.page = Page(source.number, "", source.extractor, source.gap, source.is_scan)
        self.page.has_ocr_layer = source.has_ocr_layer
        self.grids: list[Grid] = []
        self.headings: list[Heading] = []
        self.printed: list[PrintedPage] = []  # for each direction of text, the main one first
        self._pieces: list[Piece] = []
        self._parts: list[str] = []
        self._length = self._heading_end = 0
        self._title = ""
        self._above: list[str] = []  # the paragraphs since the last heading or table
        for block in sorted(source.blocks, key=lambda block: isinstance(block, content.SetApart)):
            self._write(block)

    def finish(self) -> Page:
        self.page.text = "".join(self._parts)
        return self.page

    def _write(self, block: content.Block) -> None:
        match block:
            case content.PlacedWords():
                self._write_words(block)
            case content.Title(text, level):
                start = self._append("\n\n", text)
                self.headings.append(Heading(text, level, self.page.number, start))
                self._title, self._above = text, [text]
            case content.Paragraph(text, breaks):
                start = self._append("\n\n", text)
                self.page.breaks += [start + at for at in breaks]
                self._above.append(text)
            case content.Deletion(text):
                self._set_apart("Deleted", text)
            case content.Hidden(text):
                self._set_apart("Hidden", text)
            case content.Furniture(name, text):
                self._set_apart(name, text)
            case content.Cells(cells, header_rows):
                self._write_cells(tidy(cells), header_rows)
            case content.SheetRows(rows):
                parts, gap = find_in_sheet(rows)
                self.page.gap = self.page.gap or gap
                for part in parts:
                    self._write(part)
            case content.Typewritten(text):
                self._append("", text)
                self.grids = typed_grids(self.finish())
            case content.MarkedUp(text, grids, headings):
                self._append("", text)
                self.grids, self.headings = grids, headings

    def _set_apart(self, mark: str, text: str) -> None:
        start = self._append("\n\n", f"[{mark}] {' '.join(text.split())}")
        if self.page.deleted_from is None:
            self.page.deleted_from = start

    def _append(self, separator: str, text: str) -> int:
        """Returns where the text starts."""
        if self._parts:
            self._parts.append(separator)
            self._length += len(separator)
        self._parts.append(text)
        self._length += len(text)
        return self._length - len(text)

    def _write_words(self, placed: content.PlacedWords) -> None:
        words, sizes = placed.words, Counter[float]()
        for size, count in Counter([w.size for w in words[:: 1 + len(words) // 100]]).items():
            sizes[round(size, 1)] += count
        body_size = sizes.most_common(1)[0][0]
        self.page.body_size = self.page.body_size or body_size
        self._pieces = []
        self.printed.append(
            PrintedPage(self.page.number, self._pieces, placed.turns, placed.corner)
        )
        above: list[Line] = []
        layout = next(self._layouts)
        for block in layout.blocks:
            first = len(self._pieces)
            if isinstance(block, Found):
                self._write_found(block, above[-PREAMBLE_LINES:], placed)
                above = []
            else:
                self._write_line(block, above[-1] if above else None, body_size)
                above.append(block)
            if not (isinstance(block, Found) and block.features.get("has_amounts")):
                mark_corners(self._pieces[first:], layout.drawing)
        self.printed[-1].char_end = self._length
        for piece in self._pieces if placed.mirrored else ():
            piece.x0, piece.x1 = -piece.x1, -piece.x0

    def _write_line(self, line: Line, previous: Line | None, body_size: float) -> None:
        read = line.as_read()
        text = read.text
        follows = previous is not None and 0 < line.base - previous.base < PARAGRAPH_GAP * line.size
        start = self._append("\n" if follows else "\n\n", text)
        self._pieces += pieces_of(read.phrases, start, gap=2, leaders=True)
        heading = heading_of(line, text, body_size, is_apart=not follows)
        last, ended = self.headings[-1] if self.headings else None, self._heading_end
        if heading is None:
            if (
                last
                and follows
                and ended == start - 1
                and text[0].islower()
                and not last.bold
                and last.size < 1.05 * body_size
            ):
                self.headings.pop()  # it was the first line of a numbered paragraph
            return
        self._heading_end = self._length
        if (
            last
            and ended + 1 == start
            and (last.size, last.bold) == (heading.size, heading.bold)
            and not NUMBERED.match(text)
        ):
            last.title += " " + heading.title
        else:
            heading.page, heading.char_start = self.page.number, start
            self.headings.append(heading)

    def _write_found(self, found: Found, above: list[Line], placed: content.PlacedWords) -> None:
        cells = sorted(found.cells, key=attrgetter("row", "col"))
        for cell in cells:
            cell.box = cell.box and placed.displayed(cell.box)
        grid = self._write_grid(cells, found.header_rows)
        for cell in cells:
            for piece in cell.pieces:
                piece.char_start += cell.char_start
                piece.char_end += cell.char_start
            self._pieces += cell.pieces
            cell.pieces = ()
        grid.regions[0].box = union(cell.box for cell in cells if cell.box)
        grid.regions[0].turns = placed.turns
        grid.title, grid.preamble = title_above(above), "\n".join(line.text for line in above)
        grid.strays, grid.fragment = found.strays, found.fragment
        grid.doubts, grid.kinds = found.doubts, dict.fromkeys(found.items, "item")
        grid.continues = self._starts.get(found.continues) if found.continues else None
        self._starts[found] = self.page.number, grid.regions[0].char_start

    def _write_cells(self, cells: list[Cell], header_rows: int | None) -> None:
        """One row, or one column, is only layout and becomes text."""
        if not cells:
            return
        if cells[-1].row == 0 or (header_rows is None and not any(cell.col for cell in cells)):
            for _, row in groupby(cells, key=attrgetter("row")):
                self._write(content.Paragraph.of_row(list(row)))
            return
        for cell in cells:
            if ("[" in cell.text or not cell.text.isascii()) and _ASIDE.search(cell.text):
                cell.unmarked = _ASIDE.sub("", cell.text).strip()
        header_rows = count_header_rows(cells) if header_rows is None else header_rows
        grid = self._write_grid(cells, header_rows)
        above, self._above = self._above[-PREAMBLE_PARAGRAPHS:], []
        captions = [text for text in above if len(text) < 100 and ": " not in text]
        grid.title = " ".join((captions[-1] if captions else self._title).split())[:LONGEST_TITLE]
        grid.preamble = "\n".join(text[-300:] for text in above)

    def _write_grid(self, cells: list[Cell], header_rows: int) -> Grid:
        separator, page = "\n\n", self.page.number
        for _, row in groupby(cells, key=attrgetter("row")):
            found = list(row)
            start = self._append(separator, "  ".join([cell.text for cell in found]))
            for cell in found:
                cell.page, cell.char_start = page, start
                if cell.breaks:
                    self.page.breaks += [start + at for at in cell.breaks]
                cell.char_end = start = start + len(cell.text)
                start += 2
            if found[0].hidden and all(cell.hidden for cell in found):
                self._append("  ", "[hidden]")
            separator = "\n"
        region = Region(page, cells[0].char_start, self._length)
        self.grids.append(Grid(cells, header_rows, [region], self.page.extractor))
        return self.grids[-1]
