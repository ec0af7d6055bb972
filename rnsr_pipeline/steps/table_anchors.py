"""What besides its cells tells a table from others, so that it is found in an edited file."""

from msgspec import Struct

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.document import Document
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.steps.grid_matching import Rows
from rnsr_pipeline.tables.find.tidy import as_rows


class Anchor(Struct):
    units: list[str]  # what its figures are in: each unit, with its scale
    # Its title, the text that leads up to it and its page, each of which narrows down the one
    # before. With each, how many tables had the same cells and all the marks so far.
    marks: list[tuple[str, int]]

    @property
    def telling_marks(self) -> list[str]:
        """As few as set it apart."""
        needed = 1 + sum(count > 1 for _, count in self.marks)
        return [mark for mark, _ in self.marks[:needed]]


def twins_of(tables: list[Table], rows: Rows) -> list[int]:
    """The tables that were read as exactly these rows."""
    sized = (n for n, table in enumerate(tables) if table.grid.cells[-1].row + 1 == len(rows))
    return [index for index in sized if as_rows(tables[index].grid.cells) == rows]


def anchor_of(tables: list[Table], index: int, document: Document) -> Anchor:
    twins = twins_of(tables, as_rows(tables[index].grid.cells))
    marks = {twin: _marks(tables, twin, document) for twin in twins}
    counted = []
    for level, mark in enumerate(marks[index]):
        twins = [twin for twin in twins if marks[twin][level] == mark]
        counted.append((mark, len(twins)))
    return Anchor(_units(tables[index]), counted)


def anchored(
    anchor: Anchor, tables: list[Table], twins: list[int], document: Document
) -> list[int]:
    """Which of the twins it may be. Several only if nothing told those apart then, either."""
    title, alike = anchor.marks[0]
    if not title and alike == len(twins) == 1:  # text that is put above it becomes its title
        return [twin for twin in twins if _units(tables[twin]) == anchor.units]
    marks = {twin: _marks(tables, twin, document) for twin in twins}
    for level, (mark, alike) in enumerate(anchor.marks):
        twins = [twin for twin in twins if marks[twin][level] == mark]
        if alike == len(twins) == 1:
            break
    return [twin for twin in twins if alike == len(twins) and _units(tables[twin]) == anchor.units]


def _units(table: Table) -> list[str]:
    found = {(v.unit, v.scale) for v in table.values if v and v.number is not None}
    return sorted(f"{scale} {unit}".strip() for unit, scale in found)


def _marks(tables: list[Table], index: int, document: Document) -> list[str]:
    grid = tables[index].grid
    first = grid.regions[0]
    text = next(page.text for page in document.pages if page.number == first.page)
    ends_above = (
        region.char_end
        for table in tables
        for region in table.grid.regions
        if region.page == first.page and region.char_end <= first.char_start
    )
    lead_in = text[max(ends_above, default=0) : first.char_start]
    return [" ".join(grid.title.split()), key_of(lead_in.split()), key_of(text.split())]
