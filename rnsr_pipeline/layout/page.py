"""Words and drawing to page text, with the tables and headings found in it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from rnsr_pipeline.document import Box, Grid, Heading, Region
from rnsr_pipeline.layout.geometry import Drawing, Kind, Line, Phrase, Ruling, Rulings, Word, union
from rnsr_pipeline.layout.phrases import mark_superscripts, phrases_to_lines, words_to_lines
from rnsr_pipeline.layout.reading_order import lines_to_regions
from rnsr_pipeline.tables.find.aligned import find_aligned
from rnsr_pipeline.tables.find.bodies import opens_body
from rnsr_pipeline.tables.find.found import Found
from rnsr_pipeline.tables.find.ruled import SHORTEST_WALL, find_ruled
from rnsr_pipeline.tables.find.worded import has_cells
from rnsr_pipeline.tables.titles import title_above

PARAGRAPH_GAP = 1.65  # between baselines, in type sizes
LONGEST_HEADING = 110
PREAMBLE_LINES = 6


class PageWriter:
    """Collects one page's text. A table's row goes on one line, so each cell is an exact range."""

    def __init__(self, number: int, extractor: str) -> None:
        self.number, self.extractor = number, extractor
        self.grids: list[Grid] = []
        self.headings: list[Heading] = []
        self._parts: list[str] = []
        self._length = 0

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def write(
        self,
        words: list[Word],
        read_drawing: Callable[[], Drawing],
        to_page: Callable[[Box], Box],
        turns: int = 0,
    ) -> None:
        """Add words that share a direction. `to_page` maps their boxes to the displayed page."""
        sizes = Counter(round(word.size, 1) for word in words[:: 1 + len(words) // 100])
        body_size = sizes.most_common(1)[0][0]
        above: list[Line] = []
        for block in _blocks(words, read_drawing):
            if isinstance(block, Found):
                self._write_table(block, above[-PREAMBLE_LINES:], to_page, turns)
                above = []
            else:
                self._write_line(block, above[-1] if above else None, body_size)
                above.append(block)

    def write_apart(self, text: str) -> None:
        self._append("\n\n", text)

    def _append(self, separator: str, text: str) -> int:
        if self._parts:
            self._parts.append(separator)
            self._length += len(separator)
        self._parts.append(text)
        self._length += len(text)
        return self._length - len(text)

    def _write_line(self, line: Line, previous: Line | None, body_size: float) -> None:
        text = line.text
        follows = previous is not None and 0 < line.base - previous.base < PARAGRAPH_GAP * line.size
        start = self._append("\n" if follows else "\n\n", text)
        if not _is_heading(line, text, body_size):
            return
        level = 200 - 2 * round(line.size) - line.phrases[0].bold
        last = self.headings[-1] if self.headings else None
        wraps = last and last.level == level and last.char_start + len(last.title) + 1 == start
        if last and wraps:
            last.title += " " + text
        elif not text[0].islower():
            self.headings.append(Heading(text, level, self.number, start))

    def _write_table(
        self, found: Found, above: list[Line], to_page: Callable[[Box], Box], turns: int
    ) -> None:
        cells = sorted(found.cells, key=lambda cell: (cell.row, cell.col))
        separator = "\n\n"
        for _, row in groupby(cells, key=lambda cell: cell.row):
            for cell in row:
                cell.page = self.number
                cell.char_start = self._append(separator, cell.text)
                cell.char_end = self._length
                cell.box = cell.box and to_page(cell.box)
                separator = "  "
            separator = "\n"
        box = union(cell.box for cell in cells if cell.box)
        region = Region(self.number, cells[0].char_start, self._length, box, turns)
        self.grids.append(
            Grid(
                cells,
                found.header_rows,
                [region],
                self.extractor,
                title=title_above(above),
                preamble="\n".join(line.text for line in above),
                strays=found.strays,
                fragment=found.fragment,
            )
        )


def _blocks(words: list[Word], read_drawing: Callable[[], Drawing]) -> list[Line | Found]:
    mark_superscripts(words)
    lines = words_to_lines(words)
    if sum(map(has_cells, lines)) < 2 and not any(map(opens_body, lines)):
        regions = lines_to_regions(lines, Rulings())
        return [line for region in regions for line in region]
    drawing = read_drawing()
    drawing.vertical = Rulings(wall for wall in drawing.vertical.all if _is_wall(wall, lines))
    stand_ins: dict[Phrase, Found] = {}
    if drawing.vertical.all:
        ruled, words = find_ruled(words, drawing)
        stand_ins = {_stand_in(found): found for found in ruled}
        lines = words_to_lines(words, drawing.vertical)
        lines = phrases_to_lines([*stand_ins, *(p for line in lines for p in line.phrases)])
    if typed := [p for line in lines for p in line.phrases if p.kind is Kind.RULE]:
        rules = [Ruling(p.base - 0.2 * p.size, p.x0, p.x1) for p in typed]
        drawing.horizontal = Rulings(drawing.horizontal.all + rules)
    blocks: list[Line | Found] = []
    for region in lines_to_regions(lines, drawing.horizontal):
        for block in find_aligned(region, drawing):
            if isinstance(block, Found):
                blocks.append(block)
                continue
            if text := [p for p in block.phrases if p.kind is not Kind.BLOCK]:
                blocks.append(Line(text, block.base, block.size))
            blocks += [stand_ins[p] for p in block.phrases if p.kind is Kind.BLOCK]
    return blocks


def _is_wall(ruling: Ruling, lines: list[Line]) -> bool:
    """A line that strikes through words is clipped or hidden, and parts no cells."""
    first, end = (
        bisect_left(lines, y, key=lambda line: line.base) for y in (ruling.start, ruling.end)
    )
    struck = sum(
        any(
            w.x0 + 2 < ruling.at < w.x1 - 2
            for p in line.phrases
            if p.x0 < ruling.at < p.x1
            for w in p.words
        )
        for line in lines[first:end]
    )
    return ruling.end - ruling.start > SHORTEST_WALL and struck <= max(1, (end - first) / 8)


def _stand_in(found: Found) -> Phrase:
    x0, top, x1, _ = union(cell.box for cell in found.cells if cell.box)
    return Phrase([], " ", x0, x1, top + 8, 10, Kind.BLOCK)


def _is_heading(line: Line, text: str, body_size: float) -> bool:
    if len(text) > LONGEST_HEADING or len(line.phrases) > 2 or text[-1] in ",;":
        return False
    bold = all(word.bold or word.raised for word in line.phrases[-1].words)
    stands_out = line.size > 1.15 * body_size or (bold and line.size > 0.9 * body_size)
    return stands_out and line.phrases[-1].kind is Kind.TEXT and bool(re.search(r"\w{3}", text))
