"""Turn another extractor's rows into a grid whose every cell points at printed text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from rnsr_pipeline.model.document import Cell, Grid, Region
from rnsr_pipeline.steps.second_chances.extractors import Rows
from rnsr_pipeline.tables.find.header_rows import count_header_rows
from rnsr_pipeline.tables.find.tidy import as_rows, tidy

# A figure with its sign is one token, so that neither part of one nor a changed sign is found.
_TOKEN = re.compile(r"(?:[-−–(] ?(?:[$€£] ?)?)?\d(?:[\d.,'’]*\d)?(?: ?\)|-(?!\w))?|[^\W\d_]+|[—–-]")


class NotPrinted(Exception):
    """A candidate holds a number or a word that is not on the page."""


def rows_to_grid(
    parts: Iterable[Rows], original: Grid, texts: list[str], extractor: str
) -> Grid | None:
    """`parts` and `texts` are the rows read from each of the original's regions, and its page.

    No part is asked for after one that is unfit.
    """
    first_part: Rows = []
    cells: list[Cell] = []
    repeated: list[int] = []
    header_rows = first_row = 0
    for rows, region, text in zip(map(_tidy, parts), original.regions, texts, strict=True):
        first_part = first_part or rows
        if not rows or not 2 <= len(rows[0]) == len(first_part[0]):
            return None
        found = _locate(rows, first_row, region, text, original)
        if not found:
            return None
        if not cells:
            header_rows = count_header_rows(found) if original.header_rows else 0
        elif rows[:header_rows] == first_part[:header_rows]:
            repeated += range(first_row, first_row + header_rows)
        cells += found
        first_row += len(rows)
    changes = {"strays": [], "repeated_headers": repeated, "extractor": extractor}
    return replace(original, cells=cells, header_rows=header_rows, **changes)


def _tidy(rows: Rows) -> Rows:
    found = ((row, col, text) for row, line in enumerate(rows) for col, text in enumerate(line))
    return as_rows(tidy([Cell(row, col, " ".join(text.split())) for row, col, text in found]))


def _key(token: str) -> str:
    return (
        re.sub(r"[ $€£]", "", token).replace("−", "-").replace("–", "-").replace("—", "-").lower()
    )


def _locate(rows: Rows, first_row: int, region: Region, text: str, original: Grid) -> list[Cell]:
    unused: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for match in _TOKEN.finditer(text, region.char_start, region.char_end):
        unused[_key(match[0])].append(match.span())
    words = set(unused)  # a word may be repeated, as a spanning heading is; a number may not
    printed = [cell for cell in original.cells if cell.page == region.page]
    cells, position = [], region.char_start
    for row, texts in enumerate(rows, first_row):
        for col, cell_text in enumerate(texts):
            spans = []
            for token in _TOKEN.findall(cell_text):
                if places := unused[_key(token)]:
                    # The next place in reading order, or else the nearest one before.
                    spans.append(min(places, key=lambda s: (s[0] < position, abs(s[0] - position))))
                    places.remove(spans[-1])
                    position = spans[-1][1]
                elif any(map(str.isdigit, token)) or (token.isalpha() and _key(token) not in words):
                    raise NotPrinted(token)
            if spans:
                start, end = min(spans)[0], max(spans)[1]
                cell = Cell(row, col, cell_text, page=region.page, char_start=start, char_end=end)
                cells.append(_styled(cell, printed, text))
    return cells


def _styled(cell: Cell, printed: list[Cell], text: str) -> Cell:
    """Take the box and style of the printed cell that holds it, and its range if they match."""
    host = next((c for c in printed if c.char_start <= cell.char_start < c.char_end), None)
    if host is None:
        return cell
    if "".join(host.text.split()) == "".join(cell.text.split()):
        return replace(host, row=cell.row, col=cell.col, row_span=1, col_span=1)
    start = text.find(cell.text, max(0, cell.char_start - 6), cell.char_end + 6)
    if start >= 0:
        cell.char_start, cell.char_end = start, start + len(cell.text)
    return replace(cell, box=host.box, bold=host.bold)
