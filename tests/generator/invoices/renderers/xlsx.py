"""A trade document on a sheet, with its amounts, quantities and dates as real values."""

import io
from datetime import datetime
from textwrap import wrap

from xlsxwriter import Workbook

from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers.sections import Table, sections
from tests.generator.invoices.spelling import Money

DESCRIPTION_WIDTH, COLUMN_WIDTH = 48, 22
LINE_HEIGHT = 14


def render(text: Printing) -> bytes:
    buffer = io.BytesIO()
    book = Workbook(buffer, {"in_memory": True})
    book.set_properties({"created": datetime(2024, 1, 1)})
    sheet, columns = book.add_worksheet(), text.columns()
    sheet.fit_to_pages(1, 0)
    widths = [DESCRIPTION_WIDTH if name == "description" else COLUMN_WIDTH for name in columns]
    widths += [COLUMN_WIDTH] * 3
    for col, width in enumerate(widths):
        sheet.set_column(col, col, width)
    font = {"font_name": text.layout.font, "font_size": min(text.layout.size, 10), "valign": "top"}
    row = 0
    for part in sections(text):
        if isinstance(part, Table):
            first_col = max(0, columns.index("amount") - 1) if part.on_right else 0
            for n, cells in enumerate(part.rows):
                sheet.set_row(row, LINE_HEIGHT * line_count(cells, widths[first_col:]))
                look = font | {"bold": n in part.bold_rows, "border": int(part.ruled)}
                for col, (cell, align) in enumerate(zip(cells, part.aligns, strict=True)):
                    is_quantity = part.wide_column is not None and n and columns[col] == "quantity"
                    value, form = quantity(text, cell) if is_quantity else typed(text, cell)
                    cell_look = look | {"align": align, "num_format": form, "text_wrap": True}
                    sheet.write(row, first_col + col, value, book.add_format(cell_look))
                row += 1
        else:
            look = font | ({"bold": True, "font_size": 16} if part.is_title else {})
            col = len(columns) - 1 if part.align == "right" else 0
            look["align"] = "right" if col else "left"
            for line in part.lines:
                sheet.write_string(row, col, line, book.add_format(look))
                row += 1
        row += 1
    book.close()
    return buffer.getvalue()


def line_count(cells: list[str], widths: list[int]) -> int:
    """The lines that a row's tallest cell wraps to."""
    return max(
        sum(len(wrap(line, width - 2)) or 1 for line in cell.split("\n"))
        for cell, width in zip(cells, widths, strict=False)
    )


def typed(text: Printing, cell: str) -> tuple[object, str]:
    """A cell's value and number format."""
    if isinstance(cell, Money):
        if text.currency not in cell:
            return float(cell.value), "#,##0.00"
        currency = f'"{text.currency}"'
        return float(cell.value), text.money_pattern.format(currency=currency, figure="#,##0.00")
    for day in (text.invoice.date, text.invoice.due_date):
        if day and cell == text.date(day) and "MMM" not in text.date_pattern:
            return day, text.date_pattern.lower().replace("yy", "y").replace("y", "yyyy")
    return cell, "General"


def quantity(text: Printing, cell: str) -> tuple[object, str]:
    if not cell:
        return cell, "General"
    decimal_mark = text.separators[ord(".")]
    return float(cell.replace(decimal_mark, ".")), "General"
