"""A grid as a workbook to review in, which `rnsr extract --import` takes back."""

import json
import secrets
from datetime import date
from pathlib import Path
from typing import Any

from rnsr_query.export.dataset import Dataset
from rnsr_query.export.grid_view import GridView, about_cell
from rnsr_query.export.worksheet import HEADING, Style, Workbook, new_workbook
from rnsr_query.export.xlsx import write_notes_and_sources
from rnsr_query.format.grids import OPEN, Cell

GRID, QUOTES, AS_EXPORTED, ORIGIN = "grid", "quotes", "as exported", "origin"
CHECKED = "checked"
OPEN_COLOUR, DOUBT_COLOUR = "#F8CBAD", "#FFE699"
LONGEST_NOTE = 900  # characters, which fit its box. The sheet of quotes has them whole
_FORMATS = {"money": "#,##0.00", "date": "yyyy-mm-dd", "number": "General", "boolean": "General"}
_HOW_TO_REVIEW = (
    "Point at a cell to see its quote. A red cell is open, and a yellow one is a guess. Correct a"
    ' cell by typing over it; empty it, or type "not stated", if the document does not say. Put x'
    " under checked to confirm a whole row. Then run: rnsr extract --import THIS_FILE"
)


def write_grid_workbook(view: GridView, dataset: Dataset, path: Path) -> None:
    names = [(name, part) for name, spec in view.grid.columns.items() for part in _parts(spec)]
    header = ["path", *(name + part for name, part in names)]
    with new_workbook(path) as book:
        sheet = book.add_sheet(GRID)
        sheet.require_room(len(view.rows) + 1, len(header) + 1)
        for col, heading in enumerate([*header, CHECKED]):
            sheet.write(0, col, heading, HEADING)
        sheet.sheet.write_comment(0, len(header), _HOW_TO_REVIEW, {"x_scale": 3, "y_scale": 1.6})
        exported = []
        for number, row in enumerate(view.rows, 1):
            sheet.write(number, 0, row.path, {})
            values: list[Any] = [row.path]
            for col, (name, part) in enumerate(names, 1):
                cell, kind = row.cells[name], "text" if part else view.grid.columns[name]["type"]
                values.append(value := cell.unit if part else _typed(cell.value, kind))
                if value is None:
                    sheet.sheet.write_blank(number, col, None, book.format(_style(cell, kind)))
                else:
                    sheet.write(number, col, value, _style(cell, kind))
                if not part:
                    sheet.sheet.write_comment(
                        number, col, _note(cell), {"x_scale": 3.5, "y_scale": 2.5}
                    )
            exported.append([*values, row.sha256])
        sheet.sheet.freeze_panes(1, 1)
        sheet.sheet.autofilter(0, 0, len(view.rows), len(header))
        _write_quotes(book, view)
        dataset.notes.insert(0, _HOW_TO_REVIEW)
        write_notes_and_sources(book, {GRID: dataset}, view.digest)
        origin = [(view.grid.name, view.corpus, secrets.token_hex(8))]
        for title, headings, rows in (
            (AS_EXPORTED, [*header, "sha256"], exported),
            (ORIGIN, ["grid", "corpus", "export"], origin),
        ):
            (hidden := book.add_sheet(title)).write_table(headings, rows)
            hidden.sheet.hide()


def _parts(spec: dict[str, Any]) -> tuple[str, ...]:
    return ("", "__unit") if spec["type"] == "money" else ("",)


def _typed(value: Any, kind: str) -> Any:
    if value is None or kind not in ("date", "boolean", "list"):
        return value
    if kind == "list":
        return "; ".join(json.loads(value))
    return date.fromisoformat(value) if kind == "date" else bool(value)


def _style(cell: Cell, kind: str) -> Style:
    style: Style = {"num_format": _FORMATS.get(kind, "@")}
    style |= {"align": "right" if kind in ("money", "number") else "left", "indent": 1}
    if cell.is_doubtful:
        style["bg_color"] = OPEN_COLOUR if cell.status in OPEN else DOUBT_COLOUR
    return style


def _note(cell: Cell) -> str:
    quotes = (f"Page {quote.page}: {' '.join(quote.text.split())}" for quote in cell.quotes)
    note = "\n\n".join([about_cell(cell), *dict.fromkeys(quotes)])
    return note if len(note) <= LONGEST_NOTE else f"{note[:LONGEST_NOTE]}…"


def _write_quotes(book: Workbook, view: GridView) -> None:
    rows = [
        (
            *(row.path, name, quote.value if quote else cell.value, cell.status, cell.read_by),
            *((quote.page, " ".join(quote.text.split())) if quote else (None, None)),
            cell.reason,
        )
        for row in view.rows
        for name, cell in row.cells.items()
        for quote in cell.quotes or [None]  # type: ignore[list-item]
    ]
    header = ["path", "column", "value", "status", "read by", "page", "quote", "reason"]
    top: Style = {"valign": "top"}
    book.add_sheet(QUOTES).write_table(header, rows, [*[top] * 6, top | {"text_wrap": True}, top])
