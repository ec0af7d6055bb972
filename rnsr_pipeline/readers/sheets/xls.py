"""The styles of an Excel 97-2003 workbook."""

import io
from collections import defaultdict
from itertools import pairwise
from typing import Any

import xlrd

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.office.ole import open_compound, read_stream
from rnsr_pipeline.readers.sheets import xls_records
from rnsr_pipeline.readers.sheets.styles import (
    Book,
    SheetStyles,
    address_of,
    hides_numbers,
    meaning_of,
)
from rnsr_pipeline.readers.symbol_fonts import symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, Look

_WHITE = (255, 255, 255)
_BACKDROPS = (xls_records.CONDITIONAL_FORMAT, xls_records.TABLE)


def xls_book(data: bytes) -> Book:
    compound = open_compound(data)
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        cause = (
            "protected by a password"
            if "encrypted" in str(error)
            else f"a damaged workbook ({error})"
        )
        raise Unreadable(cause) from error
    stream = read_stream(compound, "Workbook") if book.biff_version == 80 else b""
    records = xls_records.sheet_records(stream)
    styles: dict[str, SheetStyles] = defaultdict(SheetStyles)
    for sheet in book.sheets():
        has_backdrop = any(kind in _BACKDROPS for kind, _ in records[sheet.name])
        styles[sheet.name] = _sheet(book, sheet, has_backdrop)
    for name, found in records.items():
        styles[name].asides += xls_records.asides_in(found)
    return Book(data, styles.__getitem__)


def _sheet(book: Any, sheet: Any, has_backdrop: bool) -> SheetStyles:
    codes = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    fonts = [Look(symbol_font(font.name), bool(font.struck_out)) for font in book.font_list]
    looks = {}
    for index, style in enumerate(book.xf_list):
        is_white = book.colour_map.get(book.font_list[style.font_index].colour_index) == _WHITE
        is_unseen = is_white and not (style.background.fill_pattern or has_backdrop)
        look = fonts[style.font_index]._replace(is_hidden=is_unseen or hides_numbers(codes[index]))
        if look != PLAIN:
            looks[index] = look
    found, meanings = SheetStyles(), list(map(meaning_of, codes))
    found.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    found.hidden_columns = {col for col, info in sheet.colinfo_map.items() if info.hidden}
    found.row_levels = {r: i.outline_level for r, i in sheet.rowinfo_map.items()}
    for row in range(sheet.nrows):
        for col, cell in enumerate(sheet.row(row)):
            if cell.ctype == xlrd.XL_CELL_TEXT:
                style = book.xf_list[cell.xf_index]
                if book.font_list[style.font_index].bold:
                    found.bold.add(address_of(row, col))
                if style.alignment.indent_level:
                    found.indents[address_of(row, col)] = style.alignment.indent_level
            if cell.ctype == xlrd.XL_CELL_NUMBER and meanings[cell.xf_index]:
                found.formats[address_of(row, col)] = meanings[cell.xf_index]
            if cell.xf_index in looks and cell.ctype != xlrd.XL_CELL_EMPTY:
                found.looks[address_of(row, col)] = looks[cell.xf_index]
    for (row, col), starts in sheet.rich_text_runlist_map.items():
        text = sheet.cell_value(row, col)
        found.runs[address_of(row, col)] = [
            (text[start:end], None if font is None else fonts[font])
            for (start, font), (end, _) in pairwise([(0, None), *starts, (len(text), None)])
        ]
    return found
