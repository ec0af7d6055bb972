"""A page as rows of phrases that have neighbours, whether or not its format has geometry."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.model.document import Box, Cell, Document, Grid, Page, PrintedPage
from rnsr_pipeline.model.geometry import ASCENT, DESCENT, displayed
from rnsr_query.values.label_meanings import Meaning, meaning_of

SAME_ROW = 0.45  # of the type size; a scan's rows are never quite level
NEARLY_LEVEL = 0.7
# Text with no geometry is laid out as a typewriter would, and a table's columns evenly.
SIZE, WIDTH, LEADING, COLUMN = 10.0, 6.0, 12.0, 200.0
_PHRASE = re.compile(r"[^\s|]+(?: [^\s|]+)*")  # two spaces, a tab or a bar end one
_EMPHASIS = re.compile(r"(?:#+ |[-*] (?=\D)|\[(?:Header|Footer)\] )?[*_]*(.*?)[*_]*")

Span = tuple[int, int]


class Item(Struct, gc=False, eq=False):
    """A phrase, or part of one."""

    text: str
    start: int  # in its page's text
    x0: float
    x1: float
    base: float
    size: float
    bold: bool = False
    row: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def part(self, start: int, end: int) -> "Item":
        step = (self.x1 - self.x0) / len(self.text)
        x0, x1 = self.x0 + step * start, self.x0 + step * end
        place = self.base, self.size, self.bold, self.row
        return Item(self.text[start:end], self.start + start, x0, x1, *place)

    def overlaps(self, other: "Item") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1


class Form:
    def __init__(self, page: Page, items: list[Item], printed: PrintedPage | None) -> None:
        self.page, self.printed = page, printed
        self.corners = {p.char_start for p in (printed.pieces if printed else ()) if p.opens_box}
        self.rows: list[list[Item]] = []
        limit = float("-inf")
        for item in sorted(items, key=attrgetter("base")):
            if item.base > limit:
                self.rows.append([])
                limit = item.base + SAME_ROW * min(item.size, 14)
            item.row = len(self.rows) - 1
            self.rows[-1].append(item)
        for row in self.rows:
            row.sort(key=attrgetter("x0"))

    def meaning(self, label: str) -> Meaning:
        return meaning_of(label, self.page.is_scan)

    def right_of(self, item: Item) -> list[Item]:
        """With what is set a little above or below its row, as larger type often is."""
        found = [o for o in self.rows[item.row] if o.x0 > item.x0 and not _holds(o, item)]
        for row in (
            self.rows[max(0, item.row - 1) : item.row] + self.rows[item.row + 1 : item.row + 2]
        ):
            if abs(row[0].base - item.base) < 2 * NEARLY_LEVEL * item.size:
                end = found[0].x0 if found else float("inf")
                found[:0] = [
                    other
                    for other in row
                    if item.x1 <= other.x0
                    and other.x1 <= end
                    and abs(other.base - item.base) < NEARLY_LEVEL * max(item.size, other.size)
                ]
        return found

    def left_of(self, item: Item) -> list[Item]:
        """The nearest first."""
        return [o for o in self.rows[item.row][::-1] if o.x0 < item.x0 and not _holds(o, item)]

    def stacked(self, item: Item, step: int, reach: float) -> Iterator[Item]:
        """What stands under (1) or over (-1) an item, until a gap of `reach` type sizes."""
        last, x0, x1 = item, item.x0, item.x1
        for index in range(item.row + step, len(self.rows) if step > 0 else -1, step):
            row = self.rows[index]
            if abs(row[0].base - last.base) > reach * max(last.size, row[0].size):
                return
            if met := [other for other in row if other.x0 < x1 and x0 < other.x1]:
                last = max(met, key=lambda o: min(o.x1, x1) - max(o.x0, x0)) if met[1:] else met[0]
                yield last

    def cut(self, first_row: int, end_row: int) -> "Form":
        """Its items are taken over, so this form is of no more use."""
        return Form(
            self.page, [i for row in self.rows[first_row:end_row] for i in row], self.printed
        )

    def box(self, item: Item) -> Box | None:
        if self.printed is None or item.start >= self.printed.char_end:
            return None
        box = item.x0, item.base - ASCENT * item.size, item.x1, item.base + DESCENT * item.size
        return displayed(box, self.printed.turns, self.printed.corner)


def _holds(whole: Item, part: Item) -> bool:
    return whole.start <= part.start < whole.end


class Forms:
    """The pages of a document, each made when it is asked for."""

    def __init__(self, document: Document) -> None:
        self._printed = {page.number: page for page in document.printed}
        self.grids: dict[int, list[Grid]] = defaultdict(list)
        for grid in document.grids:
            self.grids[grid.regions[0].page].append(grid)

    def of(self, page: Page, without: Iterable[Span] = ()) -> Form:
        edges = sorted(edge for span in without for edge in span)
        text, printed = page.text, self._printed.get(page.number)
        items = [
            Item(text[p.char_start : p.char_end], p.char_start, p.x0, p.x1, p.base, p.size, p.bold)
            for p in (printed.pieces if printed else ())
            if not edges or bisect_right(edges, p.char_start) % 2 == 0
        ]
        first = printed.char_end if printed else 0
        end = len(text) if page.deleted_from is None else page.deleted_from
        if first < end:
            typist = _Typist(page, self.grids[page.number], max([0, *(i.base for i in items)]))
            bounds = [first, *(min(max(first, edge), end) for edge in edges), end]
            for start, stop in zip(bounds[::2], bounds[1::2], strict=True):
                typist.write(start, stop)
            items += typist.items
        return Form(page, items, printed)


class _Typist:
    def __init__(self, page: Page, grids: list[Grid], top: float) -> None:
        self.text, self.breaks, self.base = page.text, page.breaks, top
        self.items: list[Item] = []
        # Typed tables are already in their columns.
        self.grids = [grid for grid in grids if grid.extractor != "text"]

    def write(self, start: int, end: int) -> None:
        cells = {c.char_start: c for grid in self.grids for c in _cells_between(grid, start, end)}
        self.base += 10 * LEADING
        for line in self.text[start:end].split("\n"):
            found = list(_PHRASE.finditer(self.text, start, start + len(line)))
            is_spaced = "   " in line or line[:1] == " " or "|" in line
            height = 1
            for index, match in enumerate(found):
                if cell := cells.get(match.start()):
                    x0, x1 = COLUMN * cell.col, COLUMN * (cell.col + cell.col_span) - SIZE
                elif is_spaced:
                    x0 = WIDTH * len(line[: match.start() - start].expandtabs())
                    x1 = x0 + WIDTH * len(match[0])
                else:
                    x0, x1 = COLUMN * index, COLUMN * (index + 1) - SIZE
                lines = self._lines(*match.span())
                for depth, span in enumerate(lines):
                    self._add(span, x0, x1, self.base + LEADING * depth, bool(cell and cell.bold))
                height = max(height, len(lines))
            self.base += LEADING * height
            start += len(line) + 1

    def _lines(self, start: int, end: int) -> list[Span]:
        inner = self.breaks[bisect_right(self.breaks, start) : bisect_right(self.breaks, end)]
        ends = [start + len(self.text[start:at].rstrip("; ")) for at in inner]
        return list(zip([start, *inner], [*ends, end], strict=True))

    def _add(self, span: Span, x0: float, x1: float, base: float, bold: bool) -> None:
        plain = _EMPHASIS.fullmatch(self.text, *span)
        if plain and plain[1]:
            self.items.append(Item(plain[1], plain.start(1), x0, x1, base, SIZE, bold))


def _cells_between(grid: Grid, start: int, end: int) -> list[Cell]:
    key = attrgetter("char_start")
    first, stop = (bisect_right(grid.cells, at - 1, key=key) for at in (start, end))
    return grid.cells[first:stop]
