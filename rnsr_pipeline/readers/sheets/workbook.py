"""Excel and OpenDocument workbooks. A sheet is a page."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.model.document import Cell, Unreadable
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.readers.flow import Flow, cell_text, line_starts
from rnsr_pipeline.readers.office.lost_text import list_loss, runs_in
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.package import open_package
from rnsr_pipeline.readers.sheets.limits import require_within_limit
from rnsr_pipeline.readers.sheets.ods import ods_book
from rnsr_pipeline.readers.sheets.spreadsheet_ml import sheets_in
from rnsr_pipeline.readers.sheets.styles import (
    IN_FULL,
    SCALED,
    Book,
    Sheet,
    SheetStyles,
    column_letters,
)
from rnsr_pipeline.readers.sheets.xls import xls_book
from rnsr_pipeline.readers.sheets.xlsb import xlsb_book
from rnsr_pipeline.readers.sheets.xlsx import xlsx_book
from rnsr_pipeline.readers.unseen import PLAIN
from rnsr_pipeline.sources.formats import is_workbook_xml
from rnsr_query.format.describe import some
from rnsr_query.values.currencies import is_currency

UNCOMPUTED = "[formula with no stored value]"


def read_workbook(data: bytes) -> Content:
    """By content, since exports called .xls are often HTML, XML or tab-separated text."""
    if not data.startswith((b"PK", OLE)):
        if is_workbook_xml(data):
            return _written(Flow("spreadsheet_ml"), sheets_in(data))
        if re.search(rb"(?i)<table\b", data[:100_000]):
            return by_format.read("html", data)
        if re.search(rb"[\t;,].*\n", data[:10_000]):
            return by_format.read("delimited", data)
    try:
        content = _written(Flow("calamine"), _sheets(_book(data)))
    except (CalamineError, KeyError) as error:
        raise Unreadable(f"a damaged workbook ({error})") from error
    return list_loss(content, runs_in(open_package(data))) if data.startswith(b"PK") else content


def _book(data: bytes) -> Book:
    if data.startswith(OLE):
        return xls_book(data)
    package = open_package(data)
    if "content.xml" in package.namelist():
        return ods_book(package, data)
    return (xlsb_book if "xl/workbook.bin" in package.namelist() else xlsx_book)(package, data)


def _sheets(book: Book) -> Iterator[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(book.data))
    for about in workbook.sheets_metadata:
        style = book.styles_of(about.name)
        lines = _lines(workbook, about.name, style)
        yield Sheet(about.name, about.visible != SheetVisibleEnum.Visible, style, lines)


def _lines(
    workbook: CalamineWorkbook, name: str, style: SheetStyles
) -> Iterator[tuple[int, Iterable[tuple[int, Any]]]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=style.merged is None)
    if style.merged is None:
        style.merged = sheet.merged_cell_ranges or []
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.start else []
    rows, columns = style.places or (range(len(values)), range(len(values[0]) if values else 0))
    values.reverse()
    for row in islice(rows, len(values)):
        line = values.pop()  # so that a large sheet is not held twice
        if style.uncomputed or line.count("") < len(line):
            yield row, zip(columns, line, strict=False)


def _written(flow: Flow, sheets: Iterable[Sheet]) -> Content:
    for sheet in sheets:
        style = sheet.styles
        flow.heading(sheet.name + " [hidden sheet]" * sheet.is_hidden, 1)
        flow.sheet(_rows(sheet), bool(style.looks or style.runs or style.has_marks))
        flow.asides(style.asides)
        unstored = f"formulas have no stored value ({some(style.uncomputed, 5)}); open and save it"
        flow.end_page(unstored if style.uncomputed else None)
    return flow.content


def _rows(sheet: Sheet) -> list[list[Cell]]:
    style, rows, count = sheet.styles, {}, 0
    formats, uncomputed, has_looks = style.formats, set(style.uncomputed), style.looks or style.runs
    is_styled = any([formats, uncomputed, has_looks, style.formulas, style.bold, style.indents])
    for number, line in sheet.lines:
        row, shown = list[Cell](), number + 1
        hidden = sheet.is_hidden or number in style.hidden_rows
        for col, value in line:
            if value == "" and not uncomputed:
                continue
            letters = column_letters(col)
            address = f"{letters}{shown}" if is_styled else ""
            meaning = formats.get(address, "")
            kind = type(value)
            exact = kind is float or kind is int
            if exact:
                text = _figure(value, meaning.removeprefix(IN_FULL))
            else:
                text = value.value if kind is CellError else _text(value)
            if has_looks and (address in style.looks or address in style.runs):
                value = _with_looks(value if kind is str else text, address, style)
                text = cell_text(value)
            if text := UNCOMPUTED if address in uncomputed else text:
                cell = Cell(number, col, text)
                cell.sheet_row, cell.sheet_column, cell.exact = shown, letters, exact
                cell.hidden = hidden or col in style.hidden_columns
                if is_styled:
                    cell.formula, cell.bold = style.formulas.get(address, ""), address in style.bold
                    cell.indent, cell.in_full = (
                        style.indents.get(address, 0),
                        meaning[:1] == IN_FULL,
                    )
                if kind is str and "\n" in value:
                    cell.breaks = line_starts(value)
                if not row and kind is str:
                    spaces = len(value) - len(value.lstrip(" "))
                    cell.indent += spaces // 2 + style.row_levels.get(number, 0)
                row.append(cell)
        require_within_limit(count := count + len(row))
        rows[number] = row
    for (top, left), (bottom, right) in style.merged or ():
        for cell in rows.get(top, ()):
            if cell.col == left:
                cell.row_span, cell.col_span = bottom - top + 1, right - left + 1
    return list(rows.values())


def _with_looks(text: str, address: str, style: SheetStyles) -> str:
    own = style.looks.get(address, PLAIN)
    runs = style.runs.get(address) or [(text, None)]
    return "".join((look or own).applied_to(part) for part, look in runs)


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
