"""A table as a CSV file for a reviewer to edit, and the edited file as rows again."""

import csv
import io
import re
from pathlib import Path
from typing import Any, NamedTuple, get_args

from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.document import Cell, RowKind, Unreadable
from rnsr_pipeline.model.table import Table, Value
from rnsr_pipeline.readers.sheets.delimited import csv_rows
from rnsr_pipeline.readers.text.plain import decode
from rnsr_pipeline.steps.grid_matching import Rows, Sources
from rnsr_pipeline.steps.reviews import rectangle
from rnsr_pipeline.steps.table_anchors import Anchor
from rnsr_pipeline.tables.find.tidy import as_rows
from rnsr_query.errors import RnsrError
from rnsr_query.format.csv_files import csv_bytes, unguarded
from rnsr_query.values.currencies import is_currency
from rnsr_query.values.dates import read_date
from rnsr_query.values.numbers import DecimalMark, read_figure

KINDS: tuple[RowKind, ...] = get_args(RowKind)
_STAMP = r"grid of t_\w+ #[0-9a-f]{6}"


class EditedGrid(NamedTuple):
    rows: Rows
    kinds: list[RowKind | None]  # None where the reviewer gives none
    stamp: str | None  # which table its template was made from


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
    stamps = [(n, text) for row in rows for n, text in enumerate(row) if re.fullmatch(_STAMP, text)]
    rows = rectangle([[text * (not re.fullmatch(_STAMP, text)) for text in row] for row in rows])
    if len(rows) < 2:
        raise RnsrError(f"{path} needs at least two rows")
    if len({stamp for _, stamp in stamps}) > 1:
        raise RnsrError(f"{path} holds the grids of several tables")
    last = [row[-1].lower() for row in rows]
    if not stamps and not ("header" in last and set(last) <= {"", *KINDS}):
        return EditedGrid(rows, [None] * len(rows), None)
    if not set(last) & set(KINDS):  # the column of kinds was deleted
        return EditedGrid(rows, [None] * len(rows), stamps[0][1])
    if odd := [n for n, kind in enumerate(last) if kind and kind not in KINDS]:
        raise RnsrError(
            f"{path}: row {odd[0] + 1} ends in {rows[odd[0]][-1]!r} where its kind should be;"
            f" a kind is one of {', '.join(KINDS)}, or is left empty"
        )
    kept: list[Any] = [
        (r[:-1], kind or None) for r, kind in zip(rows, last, strict=True) if any(r[:-1])
    ]
    return EditedGrid([r for r, _ in kept], [k for _, k in kept], stamps[0][1] if stamps else None)


def _csv_rows(data: bytes) -> Rows:
    """In a template, the separator is what stands before the stamp."""
    text = decode(data)
    if stamp := re.search(rf'([,;\t|]) *"?{_STAMP}', text):
        text = re.sub(r'(?i)\A"?sep=."?\n', "", text)
        return list(csv.reader(io.StringIO(text), delimiter=stamp[1], skipinitialspace=True))
    return list(csv_rows(data)[0])


def restore_spellings(table: Table, rows: Rows, sources: Sources, columns: Sources) -> None:
    """Put back each cell that only a spreadsheet changed, as it does 007, (370) and dates."""
    cells = {(c.row, c.col): (c, v) for c, v in zip(table.grid.cells, table.values, strict=True)}
    for row, source in zip(rows, sources, strict=True):
        for col, old_col in enumerate(columns):
            if source is not None and old_col is not None and (source, old_col) in cells:
                cell, value = cells[source, old_col]
                if _says_the_same(cell, value, table.columns[old_col].decimal_mark, row[col]):
                    row[col] = cell.text


def _says_the_same(cell: Cell, value: Value | None, mark: DecimalMark, text: str) -> bool:
    was = " ".join(cell.plain.split())
    if text in (was, unguarded(was), " ".join(cell.text.split())):
        return bool(text)
    if (old := read_date(was)) and (new := read_date(text)):
        days = {old.day_first, old.month_first} - {None}
        return old == new or (len(days) == 1 and days <= {new.day_first, new.month_first})
    if was.isdecimal() and re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        return abs(float(text.replace(",", ".")) - float(was)) <= float(was) / 100
    if was.isdecimal() and text == (was.lstrip("0") or "0"):
        return True
    printed, typed = read_figure(was), read_figure(text)
    if not (printed and typed) or typed.padded or (printed.ambiguous and not value):
        return False
    lost_currency = is_currency(printed.unit) and not typed.unit
    if (printed.scale, printed.side) != (typed.scale, typed.side) or not (
        printed.unit == typed.unit or lost_currency
    ):
        return False
    before = printed.reading(printed.proves or ("." if cell.exact else mark))
    after = typed.reading(typed.proves or mark)
    return bool(before and after and before.value == after.value)
