"""Tables that are held together by alignment: borderless, shaded or partly ruled."""

import re
from itertools import pairwise

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.geometry import Drawing, Kind, Line
from rnsr_pipeline.tables.find.bodies import Body
from rnsr_pipeline.tables.find.columns import Columns
from rnsr_pipeline.tables.find.found import Found, is_rule, phrases_of
from rnsr_pipeline.tables.find.header import header_extent
from rnsr_pipeline.tables.find.header_cells import header_cells
from rnsr_pipeline.tables.find.line_shapes import (
    RECORD_CELLS,
    heads_figures,
    is_record,
    is_spaced_prose,
    opens_body,
    values_of,
)
from rnsr_pipeline.tables.find.lookalikes import likenesses
from rnsr_pipeline.tables.find.rows import lines_to_rows
from rnsr_pipeline.tables.labels import names_total
from rnsr_query.values.numbers import read_figure

FRAGMENT_LINES = 8  # a lone row so near the top may continue a table from the page before


def body_at(lines: list[Line], index: int) -> Body | None:
    line = lines[index]
    opens = opens_body(line) and not heads_figures(line, lines[index + 1 : index + 4])
    return Body(lines, index) if opens else None


def propose_figures(body: Body, floor: int, drawing: Drawing) -> tuple[int, int, Found] | None:
    """The table around a body, with the range of its lines. It starts no higher than `floor`."""
    lines, rows, start = body.lines, body.rows, body.start
    if len(rows) > 2 and _is_heading_row(rows, drawing):
        rows = rows[1:]
        start = lines.index(rows[0], start)
    columns = Columns(rows)
    is_nil = len(rows) == 1 and all(value.kind is Kind.NIL for value in values_of(rows[0]))
    if len(columns) < 2 or is_nil:  # a lone "None" is as likely a cell in a table of words
        return None
    top, header_end = header_extent(lines, floor, start, columns, drawing)
    top = min(top, body.start)
    while header_end - top > 1 and _is_first_row(
        lines[header_end - 2 : header_end + 1], columns, drawing
    ):
        header_end -= 1
    header = [line for line in lines[top:header_end] if not is_rule(line)]
    headings = [phrase for line in header for phrase in line.phrases]
    widest = max(reversed(header), key=lambda line: len(line.phrases)).phrases if header else []
    columns.join_complements(widest, rows[0].size)
    columns.add_empty([part for phrase in widest for part in columns.split(phrase)])
    fragment = len(rows) == 1 and len(widest) < 2
    if len(columns) < 2 or (fragment and (floor or start > FRAGMENT_LINES or len(columns) < 3)):
        return None
    features = {"aligned_figures": 1.0}
    features |= likenesses(rows, headings, lines[max(0, top - 3) : top], drawing)
    end = _with_last_wrap(body, columns, drawing)
    inside = [line for line in lines[header_end:end] if not is_rule(line)]
    known = set(rows)
    anchors = [line in known or _is_worded_row(line, columns, body) for line in inside]
    cells, depth = header_cells(header, columns, drawing)
    cells += _body_cells(inside, anchors, columns, drawing, depth)
    phrases, strays = headings + phrases_of(inside), _strays(inside, anchors, columns)
    return top, end, Found(cells, depth, phrases, features, strays, fragment)


def _is_heading_row(rows: list[Line], drawing: Drawing) -> bool:
    """A first row of figures such as 1, 2, 3 or 5%, 10%, 15% that only names the columns."""
    first = rows[0]
    values = values_of(first)
    if values == first.phrases and not rows[1].phrases[0].is_value and len(values) > 1:
        return not any(read_figure(value.text) for value in values)  # "12/17", "0-30"
    texts = [re.sub(r"\D", "", value.text) for value in values]
    if len(values) < 3 or not all(text and len(text) < 4 for text in texts):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(texts)}
    ruled = drawing.horizontal.crossing(first.base, rows[1].middle, values[-1].centre)
    return bool(ruled) and steps == {1}


def _is_first_row(lines: list[Line], columns: Columns, drawing: Drawing) -> bool:
    """Whether the middle one of three lines is a row such as "Rent  TBD" under a whole header."""
    header, line, below = lines
    if not _fills_row(line, columns) or len(header.phrases) != len(columns):
        return False
    if any(
        phrase.kind is Kind.PERIOD or phrase.bold or phrase.text[0] == "("
        for phrase in line.phrases
    ):
        return False
    ruled = [
        bool(drawing.horizontal.crossing(a.base, b.middle, b.x1 - 1)) for a, b in pairwise(lines)
    ]
    evenly_spaced = (
        abs(2 * line.base - header.base - below.base) < 2
        and line.base - header.base > 1.35 * line.size
    )
    return (
        header.phrases[-1].bold or ruled[0] > ruled[1] or (evenly_spaced and ruled[0] == ruled[1])
    )


def _fills_row(line: Line, columns: Columns) -> bool:
    """Whether a line has a label, and ends in line with the last column."""
    last, column = line.phrases[-1], columns[-1]
    in_line = min(abs(last.x1 - column.x1), abs(last.x0 - column.x0)) < 0.5 * line.size
    return len(line.phrases) > 1 and in_line and abs(line.x0 - columns[0].x0) < 2 * line.size


def _is_worded_row(line: Line, columns: Columns, body: Body) -> bool:
    if len(line.phrases) < 2 or line.x0 > columns[0].x1 or body.has_notes:
        return False
    return columns[columns.nearest(line.phrases[-1])].numeric


def _with_last_wrap(body: Body, columns: Columns, drawing: Drawing) -> int:
    """The body's end, after the lines that its last row wraps onto."""
    lines, end, row = body.lines, body.end, body.rows[-1]
    last_figures = body.columns[-1][0]
    records = len(row.phrases) >= RECORD_CELLS and is_record(row)
    while end < len(lines):
        line, above = lines[end], lines[end - 1]
        gap = (line.base - above.base) / line.size
        rule = drawing.horizontal.crossing(above.base + 2, line.middle, line.x0 + 1)
        if line.phrases[0].kind in (Kind.BLOCK, Kind.RULE) or line.phrases[0].words[0].raised:
            break
        if opens_body(line) and line.x0 < columns[0].x1:
            break
        if _is_last_row(line, above, body, columns):
            end += 1
            continue
        if rule and (rule.end > last_figures or not records):
            break
        if records and line.x1 < last_figures and not line.phrases[0].bold:
            indented = line.x0 > columns[0].x0 + line.size
            if gap > (4.5 if indented and (body.has_notes or end > body.end) else 1.5):
                break
        else:
            within = all(
                stop - first == 1 and not columns[first].numeric
                for first, stop in (columns.overlapped(p.x0, p.x1) for p in line.phrases)
            )
            set_close = len(body.rows) > 1 and gap * line.size < _tightest(body) - 1.5
            goes_on = line.text[0].islower() or gap < 0.85 or line.x0 > columns[0].x1 or set_close
            if gap > 1.5 or not (within and goes_on):
                break
        end += 1
    return end


def _is_last_row(line: Line, above: Line, body: Body, columns: Columns) -> bool:
    """A row at the foot that has words where the others have figures."""
    if len(body.rows) < 2 or not _fills_row(line, columns) or line.phrases[-1].bold:
        return False
    is_heading = any(p.kind is Kind.PERIOD or p.text[0] == "(" for p in line.phrases)
    in_step = abs(line.base - above.base - _tightest(body)) < 1.5
    return (
        in_step
        and not is_heading
        and not names_total(above.phrases[0].text)
        and not is_spaced_prose(line)
    )


def _tightest(body: Body) -> float:
    """The least distance from a row's figures to the line before them."""
    lines = body.lines[body.start : body.end]
    rows = set(body.rows)
    return min(b.base - a.base for a, b in pairwise(lines) if b in rows)


def _body_cells(
    lines: list[Line], anchors: list[bool], columns: Columns, drawing: Drawing, first_row: int
) -> list[Cell]:
    cells = []
    rows = lines_to_rows([columns.place(line) for line in lines], drawing, anchors)
    for index, row in enumerate(rows, first_row):
        cells += [part.to_cell(index) for part in row]
        last = row[-1].phrases[0]
        if last.is_value:
            reach = last.base - 1.6 * last.size, last.base - 0.5 * last.size
            cells[-1].overlined = bool(drawing.horizontal.crossing(*reach, last.x1 - 2))
    return cells


def _strays(lines: list[Line], anchors: list[bool], columns: Columns) -> list[str]:
    """Figures that stand in the last column of figures, on a line that became no row."""
    column = next((column for column in reversed(columns.all) if column.numeric), None)
    return [
        phrase.text
        for line, anchor in zip(lines, anchors, strict=True)
        if column and not anchor and line.size > 0.8 * lines[0].size
        for phrase in line.phrases
        if phrase.kind is Kind.FIGURE and abs(phrase.x1 - column.x1) < phrase.size
    ]
