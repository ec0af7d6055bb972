"""A trade document in Word."""

import io

from docx import Document
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers.sections import Table, column_lengths, sections
from tests.generator.renderers.docx import without_times

MARGIN = 45
TEXT_WIDTH = 612 - 2 * MARGIN


def render(text: Printing) -> bytes:
    document, size = Document(), min(text.layout.size, 9 if len(text.columns()) < 7 else 7.5)
    document.sections[0].left_margin = document.sections[0].right_margin = Pt(MARGIN)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = text.layout.font, Pt(size)
    normal.paragraph_format.space_after = Pt(0)
    for part in sections(text):
        if isinstance(part, Table):
            add_table(document, part, size)
        else:
            for line in part.lines:
                paragraph = document.add_paragraph(line, "Heading 1" if part.is_title else None)
                paragraph.alignment = WD_ALIGN_PARAGRAPH[part.align.upper()]
        document.add_paragraph()
    buffer = io.BytesIO()
    document.save(buffer)
    return without_times(buffer)


def add_table(document, table: Table, size: float) -> None:
    grid = document.add_table(0, len(table.aligns), "Table Grid" if table.ruled else None)
    grid.alignment = WD_TABLE_ALIGNMENT.RIGHT if table.on_right else WD_TABLE_ALIGNMENT.LEFT
    widths = [length * size * 0.62 + 12 for length in column_lengths(table)]
    if table.wide_column is not None:
        widths[table.wide_column] = max(90, widths[table.wide_column] + TEXT_WIDTH - sum(widths))
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = Pt(width * min(1, TEXT_WIDTH / sum(widths)))
    for n, row in enumerate(table.rows):
        for cell, value, align in zip(grid.add_row().cells, row, table.aligns, strict=True):
            [paragraph] = cell.paragraphs
            paragraph.alignment = WD_ALIGN_PARAGRAPH[align.upper()]
            paragraph.add_run(value).bold = n in table.bold_rows
