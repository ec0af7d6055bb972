"""Tables that are typed into plain text, with spaces or tabs between their columns."""

import re
from itertools import accumulate

from rnsr_pipeline.layout.phrases import words_to_lines
from rnsr_pipeline.model.document import Grid, Page, Region
from rnsr_pipeline.model.geometry import (
    ASCENT,
    DESCENT,
    Drawing,
    Kind,
    Line,
    Ruling,
    Rulings,
    Word,
)
from rnsr_pipeline.tables.find.page import find_aligned
from rnsr_pipeline.tables.find.titles import title_above

# The finder is shown the text as a typewriter would print it.
SIZE, WIDTH, LEADING = 10.0, 6.0, 12.0
TAB_STOP = 48  # wide, so that cells of different lengths still line up
LONGEST_TEXT = 2_000_000  # characters; a longer one is a log
_COLUMNS = re.compile(r"\S(?:  +|\t| \| )\S")


def typed_grids(page: Page) -> list[Grid]:
    if len(page.text) > LONGEST_TEXT or len(_COLUMNS.findall(page.text)) < 3:
        return []
    texts = page.text.split("\n")
    starts = [0, *accumulate(len(text) + 1 for text in texts)]
    words = []
    ranges: dict[int, list[tuple[Word, int]]] = {}
    for number, text in enumerate(texts):
        spread = re.finditer(r"[^\s|]+", re.sub("\t+", "\t", text).expandtabs(TAB_STOP))
        for shown, match in zip(spread, re.finditer(r"[^\s|]+", text), strict=True):
            words.append(
                Word(match[0], WIDTH * shown.start(), WIDTH * shown.end(), LEADING * number, SIZE)
            )
            ranges.setdefault(number, []).append((words[-1], starts[number] + match.start()))
    lines = words_to_lines(words)
    rules = Rulings(
        Ruling(p.base - 3, p.x0, p.x1) for n in lines for p in n.phrases if p.kind is Kind.RULE
    )
    grids: list[Grid] = []
    above: list[Line] = []
    for found in find_aligned(lines, Drawing(rules, Rulings(), Rulings(), [])):
        if isinstance(found, Line):
            above = [*above[-5:], found]
        elif not found.fragment:
            cells = sorted(found.cells, key=lambda cell: (cell.row, cell.col))
            for cell in cells:
                assert cell.box
                x0, top, x1, bottom = cell.box
                first = round((top + ASCENT * SIZE) / LEADING)
                last = round((bottom - DESCENT * SIZE) / LEADING)
                inside = [(w, at) for n in (first, last) for w, at in ranges[n] if x0 <= w.x0 < x1]
                cell.char_start = inside[0][1]
                cell.char_end = inside[-1][1] + len(inside[-1][0].text)
                cell.page, cell.box, cell.pieces = page.number, None, ()
            region = Region(
                page.number, min(c.char_start for c in cells), max(c.char_end for c in cells)
            )
            preamble = "\n".join(line.text for line in above)
            grids.append(
                Grid(
                    cells,
                    found.header_rows,
                    [region],
                    "text",
                    title_above(above),
                    preamble,
                    found.strays,
                )
            )
            above = []
    return grids
