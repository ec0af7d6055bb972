"""A page's words to its lines and tables, in reading order."""

from bisect import bisect_left

from rnsr_pipeline.layout.phrases import mark_superscripts, phrases_to_lines, words_to_lines
from rnsr_pipeline.layout.reading_order import lines_to_regions
from rnsr_pipeline.model.geometry import Kind, Line, Phrase, Ruling, Rulings, Strokes, Word, union
from rnsr_pipeline.tables.find.aligned import find_aligned
from rnsr_pipeline.tables.find.bodies import opens_body
from rnsr_pipeline.tables.find.found import Found
from rnsr_pipeline.tables.find.ruled import SHORTEST_WALL, find_ruled
from rnsr_pipeline.tables.find.worded import has_cells


def lines_and_tables(words: list[Word], strokes: Strokes) -> list[Line | Found]:
    mark_superscripts(words)
    lines = words_to_lines(words)
    if sum(map(has_cells, lines)) < 2 and not any(map(opens_body, lines)):
        regions = lines_to_regions(lines, Rulings())
        return [line for region in regions for line in region]
    drawing = strokes.joined()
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
