"""One page's words to its lines and tables, in reading order, by the quick proposers.

Rulings go first, then figures, then words. Each is shown only what those before it left.
"""

from bisect import bisect_left

from rnsr_pipeline.layout.phrases import mark_superscripts, phrases_to_lines, words_to_lines
from rnsr_pipeline.layout.reading_order import lines_to_regions
from rnsr_pipeline.model.geometry import (
    Drawing,
    Kind,
    Line,
    Phrase,
    Ruling,
    Rulings,
    Strokes,
    Word,
    bounds,
)
from rnsr_pipeline.tables.find.found import Block, Found, PageLayout, is_rule, phrases_of
from rnsr_pipeline.tables.find.line_shapes import opens_body
from rnsr_pipeline.tables.find.margins import part_margin_caption
from rnsr_pipeline.tables.find.proposers.figures import body_at, propose_figures
from rnsr_pipeline.tables.find.proposers.ruled import SHORTEST_WALL, propose_ruled
from rnsr_pipeline.tables.find.proposers.worded import has_cells, propose_words
from rnsr_pipeline.tables.find.score import is_table


def lay_out_page(number: int, words: list[Word], strokes: Strokes) -> PageLayout:
    mark_superscripts(words)
    lines = words_to_lines(words)
    if sum(map(has_cells, lines)) < 2 and not any(map(opens_body, lines)):
        regions = lines_to_regions(lines, Rulings())
        return PageLayout(number, lines, Strokes().joined(), [n for r in regions for n in r])
    drawing = strokes.joined()
    drawing.vertical = Rulings(wall for wall in drawing.vertical.all if _is_wall(wall, lines))
    stand_ins: dict[Phrase, list[Block]] = {}
    unboxed = lines
    if drawing.vertical.all:
        frames = list(propose_ruled(words, drawing))
        boxed = [phrase for found in frames for phrase in found.phrases]
        taken = {id(word) for phrase in boxed for word in phrase.words}
        loose = [word for word in words if id(word) not in taken]
        rest = phrases_of(words_to_lines(loose, drawing.vertical))
        for found in frames:  # a form's boxes are read together too, but as text
            blocks: list[Block] = [found] if is_table(found) else [*phrases_to_lines(found.phrases)]
            stand_ins[_stand_in(found)] = blocks
        lines, unboxed = phrases_to_lines(boxed + rest), phrases_to_lines([*stand_ins, *rest])
    if typed := [p for line in unboxed for p in line.phrases if p.kind is Kind.RULE]:
        rules = [Ruling(p.base - 0.2 * p.size, p.x0, p.x1) for p in typed]
        drawing.horizontal = Rulings(drawing.horizontal.all + rules)
    page = PageLayout(number, lines, drawing, [])
    regions = lines_to_regions(unboxed, drawing.horizontal)
    for region in (part for whole in regions for part in part_margin_caption(whole)):
        for block in _find_around_frames(region, drawing):
            if isinstance(block, Found) or not stand_ins:
                page.blocks.append(block)
                continue
            if text := [p for p in block.phrases if p.kind is not Kind.BLOCK]:
                page.blocks.append(Line(text, block.base, block.size))
            page.blocks += [inner for p in block.phrases for inner in stand_ins.get(p, ())]
    return page


def _find_around_frames(lines: list[Line], drawing: Drawing) -> list[Block]:
    """A frame that a table would take in stands beside it, and is read after it."""
    blocks = find_aligned(lines, drawing)
    tables = (block for block in blocks if isinstance(block, Found))
    frame = next((p for found in tables for p in found.phrases if p.kind is Kind.BLOCK), None)
    if frame is None:
        return blocks
    rest = [Line([p for p in n.phrases if p is not frame], n.base, n.size) for n in lines]
    blocks = _find_around_frames([line for line in rest if line.phrases], drawing)
    place = sum(block.phrases[0].base <= frame.base for block in blocks)
    return [*blocks[:place], Line([frame], frame.base, frame.size), *blocks[place:]]


def find_aligned(lines: list[Line], drawing: Drawing) -> list[Block]:
    """A region's lines, with each table in the place of its own."""
    blocks: list[Block] = []
    done = index = 0
    while index < len(lines):
        body = body_at(lines, index)
        proposed = body and propose_figures(body, done, drawing)
        if proposed and is_table(proposed[2]):
            top, index, found = proposed
            blocks += _find_worded(lines[done:top], drawing)
            blocks += [found, *filter(is_rule, lines[top:index])]
            done = index
        else:
            index = body.end if body else index + 1
    return blocks + _find_worded(lines[done:], drawing)


def _find_worded(lines: list[Line], drawing: Drawing) -> list[Block]:
    blocks: list[Block] = []
    index = 0
    while index < len(lines):
        proposed = propose_words(lines, index, drawing)
        if proposed and is_table(proposed[1]):
            end, found = proposed
            blocks += [found, *filter(is_rule, lines[index:end])]
            index = end
        else:
            blocks.append(lines[index])
            index += 1
    return blocks


def _is_wall(ruling: Ruling, lines: list[Line]) -> bool:
    """A line that strikes through words is clipped or hidden, and parts no cells."""
    if ruling.end - ruling.start <= SHORTEST_WALL:
        return False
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
    return struck <= max(1, (end - first) / 8)


def _stand_in(found: Found) -> Phrase:
    x0, top, x1, _ = bounds(found.phrases)
    return Phrase([], " ", x0, x1, top + 8, 10, Kind.BLOCK)
