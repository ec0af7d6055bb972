"""Tidy a ready-made grid: join signs that have cells of their own, and close up empty lines."""

from bisect import bisect_left

from rnsr_pipeline.model.document import Cell
from rnsr_query.values.numbers import is_nil, read_figure

_OPENERS, _CLOSERS = frozenset("$€£¥("), frozenset({")", "%", ")%", "%)"})


def tidy(cells: list[Cell]) -> list[Cell]:
    """`cells` come in reading order, and are changed in place."""
    kept: list[Cell] = []
    for cell in cells:
        if not cell.text:
            continue
        last = kept[-1] if kept and kept[-1].row == cell.row else None
        if last and last.text[-1] in _OPENERS and _takes_sign(last.text, cell.text):
            cell.text = f"{last.text[-1]} {cell.text}"
            last.text = last.text[:-1].rstrip()
            if not last.text:
                kept.pop()
        elif (
            last
            and cell.text in _CLOSERS
            and (read_figure(last.text + cell.text) or is_nil(last.text))
        ):
            last.text += cell.text
            continue
        kept.append(cell)
    renumber(kept)
    return kept


def renumber(cells: list[Cell]) -> None:
    """Close up the rows and columns that are empty."""
    rows = sorted({cell.row for cell in cells})
    cols = _columns(cells)
    if len(rows) <= (rows or [0])[-1] or len(cols) <= (cols or [0])[-1]:
        for cell in cells:
            cell.row, cell.row_span = _renumber(rows, cell.row, cell.row_span)
            cell.col, cell.col_span = _renumber(cols, cell.col, cell.col_span)


def as_rows(cells: list[Cell]) -> list[list[str]]:
    width = 1 + max((cell.col for cell in cells), default=0)
    rows = [[""] * width for _ in range(cells[-1].row + 1 if cells else 0)]
    for cell in cells:
        rows[cell.row][cell.col] = cell.text
    return rows


def _takes_sign(before: str, figure: str) -> bool:
    stands_alone = len(before) == 1 or before.endswith(" $")
    return stands_alone and bool(
        read_figure(figure.lstrip("(")) or read_figure(figure) or is_nil(figure)
    )


def _columns(cells: list[Cell]) -> list[int]:
    """The columns that hold a cell of their own, and one for each span that meets none of them."""
    cols = {cell.col for cell in cells if cell.col_span == 1}
    for cell in sorted((c for c in cells if c.col_span > 1), key=lambda c: c.col_span):
        if cols.isdisjoint(range(cell.col, cell.col + cell.col_span)):
            cols.add(cell.col)
    return sorted(cols)


def _renumber(kept: list[int], start: int, span: int) -> tuple[int, int]:
    first = bisect_left(kept, start)
    return first, bisect_left(kept, start + span) - first
