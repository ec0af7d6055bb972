"""Excel and OpenDocument workbooks. A sheet is a page."""

import io
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.readers.flow import Flow, cell_text, line_starts
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.package import open_package
from rnsr_pipeline.readers.sheets.limits import require_within_limit
from rnsr_pipeline.readers.sheets.ods import ods_styles
from rnsr_pipeline.readers.sheets.styles import IN_FULL, SCALED, SheetStyles, column_letters
from rnsr_pipeline.readers.sheets.xls import xls_styles
from rnsr_pipeline.readers.sheets.xlsb import xlsb_styles
from rnsr_pipeline.readers.sheets.xlsx import XlsxStyles
from rnsr_query.format.describe import some
from rnsr_query.values.currencies import is_currency

UNCOMPUTED = "[formula with no stored value]"


def read_workbook(data: bytes) -> Content:
    """By content, since exports called .xls are often HTML or tab-separated text."""
    if not data.startswith((b"PK", OLE)):
        if re.search(rb"(?i)<table\b", data[:100_000]):
            return by_format.read("html", data)
        if re.search(rb"[\t;,].*\n", data[:10_000]):
            return by_format.read("delimited", data)
    flow = Flow("calamine")
    try:
        styles_of = _styles(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            hidden = about.visible != SheetVisibleEnum.Visible
            flow.heading(about.name + " [hidden sheet]" * hidden, 1)
            style = styles_of(about.name)
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=style.merged is None)
            flow.sheet(_rows(sheet, style, hidden))
            del sheet  # a large one would stay in memory beside the next
            gap = None
            if style.uncomputed:
                gap = (
                    f"formulas have no stored value ({some(style.uncomputed, 5)}); open and save it"
                )
            flow.end_page(gap)
    except (CalamineError, KeyError) as error:
        raise Unreadable(f"a damaged workbook ({error})") from error
    return flow.content


def _styles(data: bytes) -> Callable[[str], SheetStyles]:
    if data.startswith(OLE):
        return xls_styles(data).__getitem__
    package = open_package(data)
    if "content.xml" in package.namelist():
        return ods_styles(package).__getitem__
    if "xl/workbook.bin" in package.namelist():
        return xlsb_styles(package).__getitem__
    return XlsxStyles(package).of


def _rows(sheet: Any, style: SheetStyles, sheet_hidden: bool) -> list[list[Cell]]:
    if not sheet.start:
        return []
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    letters = [column_letters(col) for col in range(len(values[0]))]
    formats, uncomputed = style.formats, set(style.uncomputed)
    is_styled = bool(formats or uncomputed or style.formulas or style.bold or style.indents)
    rows, count = [], 0
    for number, line in enumerate(values):
        row, shown = list[Cell](), number + 1
        hidden = sheet_hidden or number in style.hidden_rows
        for col, value in enumerate(line):
            if value == "" and not uncomputed:
                continue
            address = f"{letters[col]}{shown}" if is_styled else ""
            meaning = formats.get(address, "")
            exact = type(value) in (float, int)
            if exact:
                text = _figure(value, meaning.removeprefix(IN_FULL))
            else:
                text = value.value if type(value) is CellError else _text(value)
            if text := UNCOMPUTED if address in uncomputed else text:
                cell = Cell(number, col, text)
                cell.sheet_row, cell.sheet_column, cell.exact = shown, letters[col], exact
                cell.hidden = hidden or col in style.hidden_columns
                if is_styled:
                    cell.formula, cell.bold = style.formulas.get(address, ""), address in style.bold
                    cell.indent, cell.in_full = (
                        style.indents.get(address, 0),
                        meaning[:1] == IN_FULL,
                    )
                if type(value) is str and "\n" in value:
                    cell.breaks = line_starts(value)
                if not row and type(value) is str:
                    spaces = len(value) - len(value.lstrip(" "))
                    cell.indent += spaces // 2 + style.row_levels.get(number, 0)
                row.append(cell)
        require_within_limit(count := count + len(row))
        rows.append(row)
        values[number] = None
    merged = (sheet.merged_cell_ranges or ()) if style.merged is None else style.merged
    for (top, left), (bottom, right) in merged:
        for cell in rows[top] if top < len(rows) else ():
            if cell.col == left:
                cell.row_span, cell.col_span = bottom - top + 1, right - left + 1
    return rows


def _figure(value: float, shown: str) -> str:
    """A number in full, with the unit that its format shows."""
    if SCALED in shown:
        shown, _, scale = shown.partition(SCALED)
        return f"{_figure(value, shown)} {scale}"
    digits = f"{value * 100 if shown == '%' else value:.15g}"
    if "e" in digits:
        digits = f"{Decimal(digits):f}"
    if not shown:
        return digits
    if shown[0] == "0":
        return digits.zfill(len(shown))
    if shown != "%" and not is_currency(shown):
        return f"{digits} {shown}"
    return f"{digits}%" if shown == "%" else f"{shown}{' ' * (shown != '$')}{digits}"


@lru_cache(maxsize=20_000, typed=True)
def _text(value: Any) -> str:
    if isinstance(value, str):
        return cell_text(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, timedelta):
        minutes = round(value.total_seconds() / 60)
        return f"{'-' * (minutes < 0)}{abs(minutes) // 60}:{abs(minutes) % 60:02}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value)
