"""A table on a sheet, with real numbers and dates, and formulas that store their values."""

import io
from datetime import date, datetime
from decimal import Decimal

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from tests.generator.model import Row, Table, Value, column_sum
from tests.generator.printing import alignments, printed_rows, title_lines, with_signs
from tests.generator.styles import Style


def render(table: Table, style: Style) -> tuple[bytes, set[str]]:
    buffer = io.BytesIO()
    book = Workbook(buffer, {"in_memory": True})
    book.set_properties({"created": datetime(2024, 1, 1)})
    sheet = book.add_worksheet()
    above = [line for line in (*title_lines(table, style), style.before) if line]
    for n, line in enumerate(above):
        sheet.write_string(n, 0, line, book.add_format({"bold": line != style.before}))
    printed, aligns = printed_rows(table, style), alignments(table, style)
    places = {row: n for n, (row, _) in enumerate(printed, len(above) + bool(above))}
    for col in range(len(table.headings)):
        sheet.set_column(col, col, min(45, 6 + max(len(texts[col]) for _, texts in printed)))
    sheet.outline_settings(symbols_below="parents_above" not in table.features)
    for row, n in places.items():
        if "outline" in style.cues and row.depth:
            sheet.set_row(n, None, None, {"level": row.depth})
        for col, value in enumerate(row.cells):
            look = row_look(row, n, style) | {"align": aligns[col]}
            look["num_format"] = number_format(value, style, table.places)
            if col == table.label:
                look |= {"indent": style.indent(row), "text_wrap": True}
            stored = float(value) if isinstance(value, Decimal) else value
            if text := formula(table, row, col, places, style):
                sheet.write_formula(n, col, text, book.add_format(look), stored)
            else:
                sheet.write(n, col, stored, book.add_format(look))
    if style.after:
        sheet.write_string(max(places.values()) + 2, 0, style.after)
    book.close()
    return buffer.getvalue(), set()


def row_look(row: Row, n: int, style: Style) -> dict:
    look = {"font_name": style.font, "font_size": style.size, "bold": style.is_bold(row)}
    if style.rulings == "grid":
        look["border"] = 1
    elif style.rulings == "horizontal":
        look["bottom"] = 1
    elif style.rulings == "shading" and (n % 2 or row.kind == "header"):
        look["bg_color"] = "#c9d7ea" if row.kind == "header" else "#eeeeee"
    if style.is_ruled_over(row):
        look["top"] = 2
    return look


def number_format(value: Value, style: Style, places: int) -> str:
    if isinstance(value, date):
        return style.date
    if not isinstance(value, Decimal):
        return "General"
    figure = ("#,##0" if style.thousands else "0") + ".00" * bool(places)
    # All but the figure is literal text, which goes in quotes.
    sections = [f'"{with_signs("{}", negative, style)}"' for negative in (False, True)]
    return ";".join(section.format(f'"{figure}"').replace('""', "") for section in sections)


def formula(table: Table, row: Row, col: int, places: dict[Row, int], style: Style) -> str | None:
    if "formulas" not in style.cues or row.cells[col] is None:
        return None
    if row.kind == "item" and col in table.products:
        return "=" + "*".join(xl_rowcol_to_cell(places[row], c) for c in table.products[col])
    if not row.terms or col not in table.sums:
        return None
    # A figure that is not the sum of its terms, such as a misprint, was typed in.
    if row.function == "SUM" and row.cells[col] != column_sum(row.terms, col):
        return None
    lines = sorted(places[term] for term in row.terms)
    cells = [xl_rowcol_to_cell(line, col) for line in lines]
    if row.function == "SUM" and style.plus_formulas and len(cells) <= 8:
        return "=" + "+".join(cells)
    if lines[-1] - lines[0] + 1 == len(lines):
        cells = [xl_range(lines[0], col, lines[-1], col)]
    call = f"{row.function}({','.join(cells)})"
    return f"=ROUND({call},{table.places})" if row.function == "AVERAGE" else f"={call}"
