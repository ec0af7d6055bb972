"""A table in a Word document."""

import io
from zipfile import ZipFile, ZipInfo

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Pt

from tests.generator.model import Table
from tests.generator.printing import alignments, printed_rows, title_lines
from tests.generator.styles import Style

TABLE_STYLES = {
    "none": "Normal Table",
    "horizontal": "Light List",
    "grid": "Table Grid",
    "shading": "Light Shading",
}


def render(table: Table, style: Style) -> tuple[bytes, set[str]]:
    document = Document()
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = style.font, Pt(style.size)
    normal.paragraph_format.space_after = Pt(style.row_padding)
    for line in title_lines(table, style):
        document.add_heading(line, 2)
    if style.before:
        document.add_paragraph(style.before)
    grid = document.add_table(0, len(table.headings), TABLE_STYLES[style.rulings])
    # Word's table styles would otherwise put the first column in bold.
    look = grid._tbl.tblPr.find("{*}tblLook")
    grid._tbl.tblPr.remove(look)
    aligns = [WD_ALIGN_PARAGRAPH[align.upper()] for align in alignments(table, style)]
    for row, texts in printed_rows(table, style):
        line = grid.add_row()
        if row.kind == "header" and style.repeat_header:
            line._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for col, (cell, text) in enumerate(zip(line.cells, texts, strict=True)):
            [paragraph] = cell.paragraphs
            paragraph.alignment = aligns[col]
            paragraph.add_run(text).bold = style.is_bold(row)
            if col == table.label and style.indent(row):
                paragraph.paragraph_format.left_indent = Pt(10 * style.indent(row))
    if style.after:
        document.add_paragraph(style.after).paragraph_format.space_before = Pt(12)
    buffer = io.BytesIO()
    document.save(buffer)
    return without_times(buffer), set()


def without_times(archive: io.BytesIO) -> bytes:
    """The archive without the time at which it was written, so that a seed gives the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(archive) as source, ZipFile(buffer, "w") as target:
        for member in source.infolist():
            target.writestr(ZipInfo(member.filename), source.read(member), member.compress_type)
    return buffer.getvalue()
