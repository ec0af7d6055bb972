"""Words and drawing to page text, with the tables and headings found in it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from itertools import groupby

from rnsr_pipeline.document import Box, Grid, Heading, Region
from rnsr_pipeline.layout.geometry import Drawing, Kind, Line, Phrase, Ruling, Rulings, Word, union
from rnsr_pipeline.layout.headings import NUMBERED, heading_of
from rnsr_pipeline.layout.phrases import mark_superscripts, phrases_to_lines, words_to_lines
from rnsr_pipeline.layout.reading_order import lines_to_regions
from rnsr_pipeline.tables.find.aligned import find_aligned
from rnsr_pipeline.tables.find.bodies import opens_body
from rnsr_pipeline.tables.find.found import Found
from rnsr_pipeline.tables.find.ruled import SHORTEST_WALL, find_ruled
from rnsr_pipeline.tables.find.worded import has_cells
from rnsr_pipeline.tables.titles import title_above

PARAGRAPH_GAP = 1.65  # between baselines, in type sizes
PREAMBLE_LINES = 6


class PageWriter:
    """Collects one page's text. A table's row goes on one line, so each cell is an exact range."""

    def __init__(self, number: int, extractor: str) -> None:
        self.number, self.extractor = number, extractor
        self.grids: list[Grid] = []
        self.headings: list[Heading] = []
        self._parts: list[str] = []
        self._length = self._heading_end = 0
        self.body_size = 0.0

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
        sizes: Counter[float] = Counter()
        for size, count in Counter([w.size for w in words[:: 1 + len(words) // 100]]).items():
            sizes[round(size, 1)] += count
        body_size = sizes.most_common(1)[0][0]
        self.body_size = self.body_size or body_size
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
            heading.page, heading.char_start = self.number, start
            self.headings.append(heading)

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
