"""How many rows at the top of a ready-made grid are headings."""

import re
from collections import defaultdict

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.tables.labels import is_bare_total, names_total
from rnsr_query.values.dates import is_year, read_date
from rnsr_query.values.numbers import read_figure

DEEPEST_HEADER = 5
_SPAN = re.compile(r"(?i)\d ?(?:\+|[-–] ?\d)|[<>]|day|tage")
_BAND = re.compile(r"(?i)[^\d$£€(-]{0,15}\d{1,4}(?: ?(?:[-–]|to) ?\d{1,4})? ?[+%]?[a-z ]{0,20}")


def count_header_rows(cells: list[Cell]) -> int:
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.row <= DEEPEST_HEADER:
            rows[cell.row].append(cell)
    width = max(cell.col + cell.col_span for cell in cells)
    if _has_figures(rows[0]) or _is_like_next(rows) or (width == 2 and _is_label_and_value(rows)):
        return 0
    count = 1
    while count < min(DEEPEST_HEADER, len(rows) - 1) and not _has_figures(rows[count]):
        above = [cell for row in range(count) for cell in rows[row]]
        reaches_down = any(cell.row + cell.row_span > count for cell in above)
        subdivided = len(rows[count]) > 1 and any(cell.col_span > 1 for cell in rows[count - 1])
        labels_figures = len(rows[count]) > 1 or any(cell.col == width - 1 for cell in rows[count])
        no_stub = (
            all(cell.col > 0 for cell in rows[count])
            and labels_figures
            and _has_figures(rows[count + 1])
        )
        if not (reaches_down or subdivided or no_stub):
            break
        count += 1
    return count


def rows_above_figures(cells: list[Cell]) -> int:
    """For a grid whose spans are not known. A row with only a label is no part of its header."""
    rows = [[cell for cell in cells if cell.row == row] for row in range(DEEPEST_HEADER + 1)]
    first = next((n for n, row in enumerate(rows) if row and _has_figures(row)), None)
    is_deep = first and all(len(row) > 1 and row[0].col for row in rows[:first])
    return first if first and is_deep else count_header_rows(cells)


def names_bands(row: list[str]) -> bool:
    """Headings that look like figures: "30 days, 60 days", or "1, 2, 3, Total"."""
    texts = [text for text in row[1:] if re.search(r"\d", text)]
    if len(texts) < 2 or len(set(texts)) < len(texts) or names_total(row[0]):
        return False
    is_band = [read_date(text) or _BAND.fullmatch(text) for text in texts]
    spans = sum(bool(_SPAN.search(text)) and not read_date(text) for text in texts)
    return all(is_band) and (is_bare_total(row[-1]) or spans == len(texts))


def _has_figures(row: list[Cell]) -> bool:
    if names_bands([cell.plain for cell in row]):
        return False
    figures = [c for c in row if c.col and not is_year(c.plain) and read_figure(c.plain)]
    bare = [cell for cell in figures if not re.search(r"[^\W\d_]{4}", cell.text)]
    return 2 * len(bare) >= len(row) or any(re.search(r"\d[.,]\d", cell.text) for cell in bare)


def _is_like_next(rows: dict[int, list[Cell]]) -> bool:
    """Whether the first row has its dates and numbers just where the next rows have theirs."""
    first, *following = (
        {c.col: (_shape(c.plain), c.bold) for c in rows.get(n, ())} for n in range(3)
    )
    shapes = [shape for shape, _ in first.values()]
    is_record = "words" in shapes and ("number" in shapes or "date" in shapes)
    return is_record and all(row == first for row in following if row) and bool(following[0])


def _shape(text: str) -> str:
    if is_year(text):
        return "year"
    return "number" if read_figure(text) else "date" if read_date(text) else "words"


def _is_label_and_value(rows: dict[int, list[Cell]]) -> bool:
    if len(rows[0]) < 2:
        return False
    label, value = sorted(rows[0], key=lambda cell: cell.col)
    is_code = bool(re.search(r"\d", value.text)) and not re.search(r"[^\W\d_]{4}", value.text)
    is_code &= not is_year(value.plain)
    return label.text.endswith(":") or (label.bold and not value.bold) or is_code
