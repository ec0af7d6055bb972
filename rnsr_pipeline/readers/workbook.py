"""XLSX workbooks. A sheet is a page."""

import io
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from rnsr_pipeline.document import Cell, Document, Unreadable
from rnsr_pipeline.readers.flow import Flow, one_line
from rnsr_pipeline.readers.office_zip import open_package
from rnsr_pipeline.readers.sheet import Row, require_within_limit, write_sheet
from rnsr_pipeline.readers.workbook_styles import SheetStyles, WorkbookStyles
from rnsr_query.corpus.describe import some

UNCOMPUTED = "[formula with no stored value]"


def read_workbook(data: bytes) -> Document:
    flow = Flow("calamine")
    try:
        styles = WorkbookStyles(open_package(data))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            hidden = about.visible != SheetVisibleEnum.Visible
            flow.heading(about.name + " [hidden sheet]" * hidden, 1)
            style = styles.of(about.name)
            gap = write_sheet(flow, _rows(workbook.get_sheet_by_name(about.name), style, hidden))
            if style.uncomputed:
                gap = (
                    f"formulas have no stored value ({some(style.uncomputed, 5)}); open and save it"
                )
            flow.end_page(gap)
    except (CalamineError, KeyError) as error:
        raise Unreadable(f"a damaged workbook ({error})") from error
    return flow.document


@cache
def _letters(col: int) -> str:
    return (_letters(col // 26 - 1) if col > 25 else "") + chr(65 + col % 26)


def _rows(sheet: Any, style: SheetStyles, sheet_hidden: bool) -> list[Row]:
    spans = {
        start: (end[0] - start[0] + 1, end[1] - start[1] + 1)
        for start, end in sheet.merged_cell_ranges or ()
    }
    uncomputed = set(style.uncomputed)
    rows, count = [], 0
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.start else []
    for number, line in enumerate(values):
        row, hidden = [], sheet_hidden or number in style.hidden_rows
        for col, value in enumerate(line):
            if value == "" and not uncomputed:
                continue
            address = f"{_letters(col)}{number + 1}"
            shown = style.formats.get(address, "")
            if text := UNCOMPUTED if address in uncomputed else _text(value, shown):
                cell = Cell(number, col, text, *spans.get((number, col), (1, 1)), address=address)
                cell.exact = type(value) in (int, float)
                cell.hidden = hidden or col in style.hidden_columns
                row.append(cell)
        require_within_limit(count := count + len(row))
        rows.append(row)
        values[number] = None
    return rows


def _text(value: Any, shown: str) -> str:
    """A value in full, with the unit that its format shows."""
    if isinstance(value, str):
        return one_line(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = f"{value * 100 if shown == '%' else value:.15g}"
        digits = f"{Decimal(digits):f}" if "e" in digits else digits
        if not shown or shown[0] == "0":
            return digits.zfill(len(shown))
        return f"{digits}%" if shown == "%" else f"{shown}{' ' * (shown != '$')}{digits}"
    if isinstance(value, datetime):
        return (
            value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
        )
    return (
        value.value
        if isinstance(value, CellError)
        else value.isoformat()
        if isinstance(value, date)
        else str(value)
    )
