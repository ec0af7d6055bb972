"""How many rows at the top of a ready-made grid are headings."""

import re
from collections import defaultdict

from rnsr_pipeline.document import Cell
from rnsr_pipeline.tables.dates import is_year
from rnsr_query.corpus.numbers import read_figure

DEEPEST_HEADER = 5


def count_header_rows(cells: list[Cell]) -> int:
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.row <= DEEPEST_HEADER:
            rows[cell.row].append(cell)
    width = max(cell.col + cell.col_span for cell in cells)
    if _has_figures(rows[0]) or (width == 2 and _is_label_and_value(rows)):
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


def _has_figures(row: list[Cell]) -> bool:
    figures = [c for c in row if c.col and not is_year(c.plain) and read_figure(c.plain)]
    bare = [cell for cell in figures if not re.search(r"[^\W\d_]{4}", cell.text)]
    return 2 * len(bare) >= len(row) or any(re.search(r"\d[.,]\d", cell.text) for cell in bare)


def _is_label_and_value(rows: dict[int, list[Cell]]) -> bool:
    if len(rows[0]) < 2:
        return False
    label, value = sorted(rows[0], key=lambda cell: cell.col)
    is_code = bool(re.search(r"\d", value.text)) and not re.search(r"[^\W\d_]{4}", value.text)
    is_code &= not is_year(value.plain)
    return label.text.endswith(":") or (label.bold and not value.bold) or is_code
