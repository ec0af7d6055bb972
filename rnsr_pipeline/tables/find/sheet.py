"""Find the titles, tables and notes in a sheet's cells."""

from collections import Counter
from itertools import pairwise

from rnsr_pipeline.model.content import Cells, Paragraph
from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.tables.find.header_rows import count_header_rows, names_bands
from rnsr_pipeline.tables.labels import names_total
from rnsr_query.values.dates import is_year, read_date
from rnsr_query.values.numbers import read_figure

MOST_COLUMNS = 600  # SQLite allows 2,000, and a typed column can take three
LOOK_AHEAD = 30  # rows
WIDEST_SPACE = 1_000  # empty rows; a lone cell that is further below a table is no part of it

Row = list[Cell]  # the filled cells of one row


def find_in_sheet(rows: list[Row]) -> tuple[list[Paragraph | Cells], str | None]:
    """Its parts, and why one of them was kept only as text, if one was."""
    found: list[Paragraph | Cells] = []
    gap = None
    for part in (part for block in _blocks(rows) for part in _side_by_side(block)):
        start, end = _table_extent(part)
        columns = {cell.col for row in part[start : start + LOOK_AHEAD] for cell in row}
        if len(columns) > MOST_COLUMNS:
            start, gap = end, f"a table of more than {MOST_COLUMNS} columns is kept only as text"
        found += map(_as_text, part[:start])
        if table := part[start:end]:
            found.append(Cells([cell for row in table for cell in row], _header_rows(table)))
        found += map(_as_text, part[end:])
    return found, gap


def _as_text(row: Row) -> Paragraph:
    return Paragraph.of_row(row, "  [hidden]" * all(c.hidden for c in row))


def _is_datum(cell: Cell) -> bool:
    return bool(read_date(cell.text) or (read_figure(cell.text) and not is_year(cell.text)))


def _is_heading_row(row: Row) -> bool:
    if len(row) > 1 and names_total(row[0].text) and len({c.text for c in row[1:]}) < 3:
        return not any(read_figure(cell.text) for cell in row)  # a total may happen to be 2034
    return len(row) > 1 and (not any(map(_is_datum, row)) or names_bands([c.plain for c in row]))


def _blocks(rows: list[Row]) -> list[list[Row]]:
    """A new table starts at a new heading, after an empty row, a title or a total."""
    starts = [0]
    for index in range(1, len(rows)):
        row, above = rows[index], rows[index - 1]
        is_apart = row[0].row > above[0].row + 1
        if len(row) == 1 and row[0].row > above[0].row + WIDEST_SPACE:
            starts.append(index)
            continue
        if not (
            is_apart or len(row) == 1 or (len(above) > 1 and above[0].text[-5:].lower() == "total")
        ):
            continue
        place = next((n for n in range(index, min(index + 4, len(rows))) if len(rows[n]) > 1), None)
        if place is None or not _is_heading_row(rows[place]):
            continue
        before = rows[max(starts[-1], index - LOOK_AHEAD) : index]
        if _is_an_amount_like_a_year(rows[place], rows[starts[-1] : starts[-1] + 3]):
            continue
        own = {cell.col for cell in rows[place]}
        has_data = any(_is_datum(cell) for earlier in before for cell in earlier)
        heads_data = any(
            c.col in own and _is_datum(c) for later in rows[place + 1 : place + 3] for c in later
        )
        is_wider = not own <= {cell.col for earlier in before for cell in earlier}
        is_titled = place > index and any(len(earlier) > 1 for earlier in before)
        if (has_data and heads_data) or (is_apart and (is_wider or (is_titled and not has_data))):
            starts.append(index)
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)]) if start < end]


def _is_an_amount_like_a_year(row: Row, top: list[Row]) -> bool:
    """ "Laptops, 2000" in a list whose own heading is no year, and has another first word."""
    header = next((found for found in top if len(found) == len(row) == 2), None)
    return bool(
        header
        and is_year(row[1].text)
        and not is_year(header[1].text)
        and header[0].text != row[0].text
        and not row[1].bold
    )


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables only if each side has labels and figures of its own."""
    columns = sorted({cell.col for row in rows for cell in row})
    cuts = [right for left, right in pairwise(columns) if right > left + 1]
    sample = [cell for row in rows[1:LOOK_AHEAD] for cell in row] if cuts else []
    data = Counter(cell.col for cell in sample if _is_datum(cell))
    numeric = {
        col for col, count in Counter(c.col for c in sample).items() if 2 * data[col] > count
    }
    for cut in cuts:
        if cut not in numeric and cut - 2 in numeric and any(col > cut for col in numeric):
            left = [kept for row in rows if (kept := [c for c in row if c.col < cut])]
            right = [kept for row in rows if (kept := [c for c in row if c.col >= cut])]
            return [*_blocks(left), *(p for block in _blocks(right) for p in _side_by_side(block))]
    return [rows]


def _table_extent(rows: list[Row]) -> tuple[int, int]:
    """Leave out the titles and labelled values above a table, and the notes below it."""
    width = max(map(len, rows[:LOOK_AHEAD]))
    if width == 1:
        is_column = len(rows) > 2 and not _is_datum(rows[0][0]) and _is_datum(rows[1][0])
        return (0, len(rows)) if is_column else (0, 0)
    start, end = 0, len(rows)
    while _is_preamble(rows[start], rows[start + 1 : start + 8], width):
        start += 1
    while end > start and len(rows[end - 1]) == 1 and rows[end - 1][0].col <= rows[start][0].col:
        is_apart = rows[end - 1][0].row > rows[end - 2][0].row + 1 or len(rows[end - 2]) == 1
        if not (is_apart or " " in rows[end - 1][0].text or names_total(rows[end - 1][0].text)):
            break
        end -= 1
    return start, end


def _is_preamble(row: Row, below: list[Row], width: int) -> bool:
    if len(row) == 1:
        spans_figures = below and row[0].col_span > 1 and row[0].col > below[0][0].col
        return not spans_figures
    is_short = 2 * len(row) <= width + 1 and len(row) < width and all(c.col_span == 1 for c in row)
    is_field = row[0].text.endswith(":") or (is_short and not all(c.col > 0 for c in row))
    return is_field and any(
        _is_heading_row(later) and len(later) >= width - 1 and len(later) >= len(row)
        for later in below
    )


def _header_rows(rows: list[Row]) -> int:
    top = [
        Cell(n, c.col, c.text, c.row_span, c.col_span)
        for n, row in enumerate(rows[:7])
        for c in row
    ]
    left = min(cell.col for cell in top)
    for cell in top:
        cell.col -= left
    if _is_heading_row(rows[0]) or len(rows[0]) == 1:
        return max(1, count_header_rows(top))
    only_dates = all(read_date(cell.text) for cell in rows[0][1:])
    return int(
        only_dates and len(rows) > 1 and not any(read_date(cell.text) for cell in rows[1][1:])
    )
