"""A table as a CSV file for a reviewer to edit, and the edited file as rows again."""

import csv
import io
import re
from pathlib import Path
from typing import Any, NamedTuple, get_args

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.document import RowKind, Unreadable
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.readers.sheets.delimited import csv_rows
from rnsr_pipeline.readers.text.plain import decode
from rnsr_pipeline.steps.grid_matching import Rows
from rnsr_pipeline.steps.reviews import rectangle
from rnsr_pipeline.steps.table_anchors import Anchor
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_query.errors import RnsrError
from rnsr_query.format.csv_files import csv_bytes, unguarded
from rnsr_query.values.numbers import read_figure

KINDS: tuple[RowKind, ...] = get_args(RowKind)
_STAMP = r"grid of t_\w+ #[0-9a-f]{6}"


class EditedGrid(NamedTuple):
    rows: Rows
    kinds: list[RowKind | None]  # None where the reviewer gives none
    stamp: str | None  # which table its template was made from
    remarks: list[str]  # what the reviewer wrote around the grid, which is no part of the table


def stamp_of(name: str, as_read: Table, anchor: Anchor) -> str:
    identity = key_of(as_rows(as_read.grid.cells), anchor.units, anchor.telling_marks)
    return f"grid of {name} #{identity[:6]}"


def stamp_fault(given: str, wanted: str) -> str | None:
    """Why a template with the given stamp is not that of the table which has the wanted one."""
    made_for, name = (stamp.split()[2] for stamp in (given, wanted))
    if made_for != name:
        return f"that file is the grid of {made_for}, and not of {name}"
    return None if given == wanted else f"{name} has changed since that template was written"


def template_of(table: Table, stamp: str) -> bytes:
    """Its cells; a column with each row's kind; and after that of the first row, the stamp."""
    rows = [[*texts, table.rows[n].kind, ""] for n, texts in enumerate(as_rows(table.grid.cells))]
    for cell in table.grid.cells:  # without footnote marks, which would spoil an edited figure
        rows[cell.row][cell.col] = cell.plain or cell.text
    rows[0][-1] = stamp
    return csv_bytes(rows)


def read_grid(path: Path) -> EditedGrid:
    if path.suffix.lower().startswith((".xls", ".ods")):
        raise RnsrError(f"{path} is not a CSV file; save it as one")
    try:
        rows = rectangle([list(map(unguarded, row)) for row in _csv_rows(path.read_bytes())])
    except (Unreadable, csv.Error) as error:
        raise RnsrError(f"{path}: {error}") from error
    stamps = [
        (row, col, text)
        for row, texts in enumerate(rows)
        for col, text in enumerate(texts)
        if re.fullmatch(_STAMP, text)
    ]
    if len({text for *_, text in stamps}) > 1:
        raise RnsrError(f"{path} holds the grids of several tables")
    for row, col, _ in stamps:
        rows[row][col] = ""
    stamp_row, stamp_col, stamp = stamps[0] if stamps else (None, None, None)
    kinds_col = _kinds_column(rows, stamp_col)
    width = kinds_col or stamp_col or max(map(len, rows), default=0)
    given = [row[kinds_col].lower() if kinds_col else "" for row in rows]
    within = _rows_of_table([row[:width] for row in rows], given, stamp_row)
    kept = [n for n in within if any(rows[n][:width])]
    if len(kept) < 2:
        raise RnsrError(f"{path} needs at least two rows")
    if odd := [n for n in kept if given[n] and given[n] not in KINDS]:
        raise RnsrError(
            f"{path}: row {odd[0] + 1} has {rows[odd[0]][width]!r} where its kind should be;"
            f" a kind is one of {', '.join(KINDS)}, or is left empty"
        )
    margin = width + bool(kinds_col)
    remarks = [text for n, row in enumerate(rows) for text in row[margin * (n in within) :] if text]
    kinds: list[Any] = [given[n] or None for n in kept]
    return EditedGrid(rectangle([rows[n][:width] for n in kept]), kinds, stamp, remarks)


def _kinds_column(rows: Rows, stamp_col: int | None) -> int | None:
    """None if it was deleted, or no template gave the grid."""
    counts = {}
    for col, texts in enumerate(list(zip(*rows, strict=True))[1:stamp_col], 1):
        filled = [text.lower() for text in texts if text]
        count = sum(text in KINDS for text in filled)
        # A table's own "Item" and "Total" are capitalised, and a template's kinds are not.
        is_templates = stamp_col is not None and not set(texts).isdisjoint(KINDS)
        if 2 * count >= len(filled) and ("header" in filled or is_templates):
            counts[col] = count
    return max(counts, key=lambda col: (counts[col], col), default=None)


def _rows_of_table(cells: Rows, given: list[str], stamp_row: int | None) -> range:
    """Without a title above the template's rows, or a remark below them."""
    marked = [n for n, kind in enumerate(given) if kind in KINDS or n == stamp_row]
    if not marked:
        return range(len(cells))

    def is_remark(row: int) -> bool:
        filled = [text for text in cells[row] if text]
        is_lone = len(filled) == 1 < len(cells[row])
        return not filled or (is_lone and not read_figure(filled[0]))

    start, end = marked[0], len(cells)
    while start and given[marked[0]] != "header" and not is_remark(start - 1):
        start -= 1
    while any(given) and end - 1 > marked[-1] and is_remark(end - 1):
        end -= 1
    return range(start, end)


def _csv_rows(data: bytes) -> Rows:
    """In a template, the separator is what stands before the stamp."""
    text = decode(data)
    if stamp := re.search(rf'([,;\t|]) *"?{_STAMP}', text):
        text = re.sub(r'(?i)\A"?sep=."?\n', "", text)
        return list(csv.reader(io.StringIO(text), delimiter=stamp[1], skipinitialspace=True))
    return list(csv_rows(data)[0])
