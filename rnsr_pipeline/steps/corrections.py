"""A table as a reviewer corrected it. Whatever they did not change stays as it was read."""

from collections import defaultdict

from msgspec.structs import replace

from rnsr_pipeline.model.document import Cell, Document, Grid, RowKind
from rnsr_pipeline.model.table import Correction, Table
from rnsr_pipeline.steps.grid_matching import Rows, Sources, match
from rnsr_pipeline.tables.check.trust import check_table, text_after
from rnsr_pipeline.tables.find.header_rows import count_header_rows
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_pipeline.tables.type.column_types import type_grid
from rnsr_pipeline.tables.type.conventions import conventions_of


def corrected(table: Table, rows: Rows, kinds: dict[int, RowKind], document: Document) -> Table:
    """Typed and checked like any other."""
    original = table.grid
    sources, columns = match(as_rows(original.cells), rows)
    cells, corrections = _cells(original, rows, sources, columns)
    headers = _headers(original, sources, kinds)
    count = _leading(headers, sources, kinds) or (sources[0] is None and count_header_rows(cells))
    grid = replace(
        original,
        cells=cells,
        header_rows=int(count),
        repeated_headers=sorted(row for row in headers if row >= count),
        kinds={row: kind for row, kind in kinds.items() if kind != "header"},
        strays=[],
        extractor="reviewer",
    )
    checked = check_table(type_grid(grid, conventions_of(document)), text_after(document, grid))
    return replace(checked, attempts=table.attempts, corrections=corrections)


def _cells(
    original: Grid, rows: Rows, sources: Sources, columns: Sources
) -> tuple[list[Cell], list[Correction]]:
    by_row: dict[int | None, dict[int | None, Cell]] = defaultdict(dict)
    for cell in original.cells:
        by_row[cell.row][cell.col] = cell
    cells, corrections = [], []
    beside = original.cells[0]
    for row, (texts, source) in enumerate(zip(rows, sources, strict=True)):
        own = by_row[source]
        beside = next(iter(own.values()), beside)
        for col, text in enumerate(texts):
            was = own.pop(columns[col], None)
            if text != (was.text if was else ""):
                corrections.append(Correction(row, col, was.text if was else "", text))
            if text:
                cell = _edited(was, text) if was else _added(beside, text)
                cell.row_span = _span(was, rows, sources, row, col, down=True)
                cell.col_span = _span(was, rows, columns, row, col, down=False)
                cell.row, cell.col = row, col
                cells.append(cell)
    left = (cell for own in by_row.values() for cell in own.values())
    return cells, corrections + [Correction(None, None, cell.text, "") for cell in left]


def _edited(cell: Cell, text: str) -> Cell:
    """It still points at what is printed in its place."""
    if text == cell.text:
        return replace(cell)
    return replace(cell, text=text, unmarked=None, exact=False)


def _added(beside: Cell, text: str) -> Cell:
    """Nothing is printed for it, so it points at an empty range in its row, or the one before."""
    return Cell(0, 0, text, page=beside.page, char_start=beside.char_end, char_end=beside.char_end)


def _span(was: Cell | None, rows: Rows, sources: Sources, row: int, col: int, down: bool) -> int:
    """A cell spans what it did, and what was added within that, for as long as those are empty."""
    if was is None:
        return 1
    start, first, size = (row, was.row, was.row_span) if down else (col, was.col, was.col_span)
    span = 1
    for index in range(start + 1, len(sources)) if size > 1 else ():
        source = sources[index]
        if (rows[index][col] if down else rows[row][index]) or (
            source is not None and not first < source < first + size
        ):
            break
        span = span if source is None else index - start + 1
    return span


def _headers(original: Grid, sources: Sources, kinds: dict[int, RowKind]) -> set[int]:
    were = {*range(original.header_rows), *original.repeated_headers}
    return {
        row
        for row, source in enumerate(sources)
        if (kinds[row] == "header" if row in kinds else source in were)
    }


def _leading(headers: set[int], sources: Sources, kinds: dict[int, RowKind]) -> int:
    """How many rows head the table. One that was added among them is one of them."""
    count = 0
    for row, source in enumerate(sources):
        if row in headers:
            count = row + 1
        elif source is not None or row in kinds:
            break
    return count
