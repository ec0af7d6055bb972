"""The styles of an Excel 97-2003 workbook."""

import io
from collections import defaultdict

import xlrd

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.office.ole import open_compound
from rnsr_pipeline.readers.sheets.styles import SheetStyles, address_of, meaning_of


def xls_styles(data: bytes) -> dict[str, SheetStyles]:
    open_compound(data)
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        cause = (
            "protected by a password"
            if "encrypted" in str(error)
            else f"a damaged workbook ({error})"
        )
        raise Unreadable(cause) from error
    meanings = [
        meaning_of(book.format_map[style.format_key].format_str or "") for style in book.xf_list
    ]
    styles: dict[str, SheetStyles] = defaultdict(SheetStyles)
    for sheet in book.sheets():
        found = styles[sheet.name]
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
    return styles
