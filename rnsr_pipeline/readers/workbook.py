"""Excel and OpenDocument workbooks. A sheet is a page."""

import io
import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from rnsr_pipeline import readers
from rnsr_pipeline.document import Cell, Document, Unreadable
from rnsr_pipeline.readers.flow import Flow, cell_text
from rnsr_pipeline.readers.office_zip import open_package
from rnsr_pipeline.readers.ole import OLE
from rnsr_pipeline.readers.sheet import Row, require_within_limit, write_sheet
from rnsr_pipeline.readers.sheet_styles import SheetStyles, address_of
from rnsr_pipeline.readers.sheet_styles.ods import ods_styles
from rnsr_pipeline.readers.sheet_styles.xls import xls_styles
from rnsr_pipeline.readers.sheet_styles.xlsb import xlsb_styles
from rnsr_pipeline.readers.sheet_styles.xlsx import XlsxStyles
from rnsr_query.corpus.describe import some

UNCOMPUTED = "[formula with no stored value]"


def read_workbook(data: bytes) -> Document:
    """By content, since exports called .xls are often HTML or tab-separated text."""
    if not data.startswith((b"PK", OLE)):
        is_html = re.search(rb"(?i)<table\b", data[:100_000])
        if is_html or re.search(rb"[\t;,].*\n", data[:10_000]):
            return readers.read("html" if is_html else "delimited", data)
    flow = Flow("calamine")
    try:
        styles_of = _styles(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            hidden = about.visible != SheetVisibleEnum.Visible
            flow.heading(about.name + " [hidden sheet]" * hidden, 1)
            style = styles_of(about.name)
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=style.merged is None)
            gap = write_sheet(flow, _rows(sheet, style, hidden))
            del sheet  # a large one would stay in memory beside the next
            if style.uncomputed:
                gap = (
                    f"formulas have no stored value ({some(style.uncomputed, 5)}); open and save it"
                )
            flow.end_page(gap)
    except (CalamineError, KeyError) as error:
        raise Unreadable(f"a damaged workbook ({error})") from error
    return flow.document


def _styles(data: bytes) -> Callable[[str], SheetStyles]:
    if data.startswith(OLE):
        return xls_styles(data).__getitem__
    package = open_package(data)
    if "content.xml" in package.namelist():
        return ods_styles(package).__getitem__
    if "xl/workbook.bin" in package.namelist():
        return xlsb_styles(package).__getitem__
    return XlsxStyles(package).of


def _rows(sheet: Any, style: SheetStyles, sheet_hidden: bool) -> list[Row]:
    spans = {
        start: (end[0] - start[0] + 1, end[1] - start[1] + 1)
        for start, end in (sheet.merged_cell_ranges or () if style.merged is None else style.merged)
    }
    uncomputed = set(style.uncomputed)
    rows, count = [], 0
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.start else []
    for number, line in enumerate(values):
        row, hidden = [], sheet_hidden or number in style.hidden_rows
        for col, value in enumerate(line):
            if value == "" and not uncomputed:
                continue
            address = address_of(number, col)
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
        return cell_text(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = f"{value * 100 if shown == '%' else value:.15g}"
        digits = f"{Decimal(digits):f}" if "e" in digits else digits
        if not shown or shown[0] == "0":
            return digits.zfill(len(shown))
        return f"{digits}%" if shown == "%" else f"{shown}{' ' * (shown != '$')}{digits}"
    if isinstance(value, timedelta):
        minutes = round(value.total_seconds() / 60)
        return f"{minutes // 60}:{minutes % 60:02}"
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
