"""Account books rule one column for pounds and the next for pence. Together they are one figure."""

import re

from msgspec.structs import replace

from rnsr_pipeline.model.document import Cell, Grid
from rnsr_query.values.currencies import currency_named
from rnsr_query.values.vocabulary import any_word

_MINOR = re.compile(rf"(?i){any_word('minor_currency')}\.?")


def join_minor_units(grid: Grid) -> Grid:
    header = {(c.row, c.col): c.plain for c in grid.cells[:200] if c.row < grid.header_rows}
    for (row, col), text in sorted(header.items(), reverse=True):
        major = header.get((row, col - 1), "").rpartition(" ")[2]
        if _MINOR.fullmatch(text) and (currency_named(major) or major == "R"):
            minors = (c.plain for c in grid.cells if c.col == col and c.row >= grid.header_rows)
            if all(re.fullmatch(r"\d?\d\)?|[-–—]+", minor) or minor == text for minor in minors):
                grid = replace(grid, cells=_joined(grid.cells, col))
    return grid


def _joined(cells: list[Cell], minor: int) -> list[Cell]:
    """The page has both parts side by side, so one range still covers the figure."""
    kept: list[Cell] = []
    for cell in cells:
        if cell.col != minor:
            spans_it = cell.col < minor < cell.col + cell.col_span
            kept.append(
                replace(cell, col=cell.col - (cell.col > minor), col_span=cell.col_span - spans_it)
            )
            continue
        has_major = bool(kept) and (kept[-1].row, kept[-1].col) == (cell.row, minor - 1)
        major = kept.pop() if has_major else replace(cell, col=minor - 1, text="", unmarked="0")
        if digits := re.fullmatch(r"(\d?\d)(\)?)", cell.plain):
            whole = major.plain if re.search(r"\d", major.plain) else "0"
            major.unmarked, major.exact = f"{whole}.{digits[1]:0>2}{digits[2]}", False
            major.text, major.char_end = f"{major.text}  {cell.text}".strip(), cell.char_end
        kept += [major] if major.text else []
    return kept
