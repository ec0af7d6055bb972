"""Tables that a tagged PDF names in its structure tree."""

from bisect import bisect_left
from collections import Counter, defaultdict

from rnsr_pipeline.layout.phrases import make_phrase, phrases_to_lines
from rnsr_pipeline.model.content import TaggedCell
from rnsr_pipeline.model.geometry import Phrase, Word
from rnsr_pipeline.tables.find.found import Candidate, Found, PageLayout, Placed, phrases_of
from rnsr_pipeline.tables.find.header_rows import rows_above_figures
from rnsr_pipeline.tables.find.lookalikes import likenesses
from rnsr_pipeline.tables.find.tidy import renumber

EXPLAINED = 0.9  # where one table already has this share of the words, the tags add nothing
SLACK = 0.3  # of the type size: a baseline may be so far outside the ink of its text


def propose_tagged(
    page: PageLayout, tagged: list[TaggedCell], holders: dict[int, Found]
) -> Candidate | None:
    contents = _without_titles(_contents(page, tagged), tagged)
    held = [holders.get(id(w)) for phrases in contents.values() for p in phrases for w in p.words]
    if any(held.count(found) > EXPLAINED * len(held) for found in set(held) - {None}):
        return None
    cells = []
    for index, phrases in sorted(contents.items()):
        tag = tagged[index]
        placed = Placed(phrases, tag.col, tag.col + tag.col_span - 1)
        cells.append(placed.to_cell(tag.row, tag.row_span))
    renumber(cells)
    if len({cell.row for cell in cells if cell.col}) < 2:
        return None  # one row or one column is only layout
    plain = [
        c.row for c, n in zip(cells, sorted(contents), strict=True) if not tagged[n].is_heading
    ]
    header_rows = min(plain, default=0) or rows_above_figures(cells)
    phrases = [phrase for cell in contents.values() for phrase in cell]
    lines = phrases_to_lines(phrases)
    body = [line for line in lines[header_rows:] if line.phrases[1:]] or lines
    headings = phrases_of(lines[:header_rows])
    features = {"tags": 1.0} | likenesses(body, headings, [], page.drawing)
    return Candidate([(page, Found(cells, header_rows, phrases, features))])


def _without_titles(
    contents: dict[int, list[Phrase]], tagged: list[TaggedCell]
) -> dict[int, list[Phrase]]:
    """A sheet is tagged whole, with the lines that stand over and under its table."""
    filled = Counter(tagged[index].row for index in contents)
    full = [row for row, count in filled.items() if count > 1] or [0]
    rows = range(min(full), max(full) + 1)
    return {index: phrases for index, phrases in contents.items() if tagged[index].row in rows}


def _contents(page: PageLayout, tagged: list[TaggedCell]) -> dict[int, list[Phrase]]:
    """The phrases in each cell, by its index."""
    bases = [line.base for line in page.lines]
    contents: dict[int, list[Phrase]] = defaultdict(list)
    seen: set[int] = set()
    for index, cell in enumerate(tagged):
        if not cell.boxes:
            continue
        top, bottom = min(box[1] for box in cell.boxes), max(box[3] for box in cell.boxes)
        for line in page.lines[bisect_left(bases, top) : bisect_left(bases, bottom + 6)]:
            for phrase in line.phrases:
                words = [w for w in phrase.words if id(w) not in seen and _is_in(w, cell)]
                if words:
                    seen.update(map(id, words))
                    contents[index].append(make_phrase(words))
    return contents


def _is_in(word: Word, cell: TaggedCell) -> bool:
    x, slack = (word.x0 + word.x1) / 2, SLACK * word.size
    return any(
        left - 1 < x < right + 1 and top < word.base < bottom + slack
        for left, top, right, bottom in cell.boxes
    )
