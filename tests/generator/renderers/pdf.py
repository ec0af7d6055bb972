"""A table on A4 pages."""

import io
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib.pagesizes import A4, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from tests.generator.model import Table
from tests.generator.printing import alignments, all_rows, printed_rows, title_lines
from tests.generator.styles import Style

MARGIN = 50
INDENT = 10
# The regular and bold faces that stand in for each font. All come with reportlab.
FACES = {
    "Arial": ("Helvetica", "Helvetica-Bold"),
    "Times New Roman": ("Times-Roman", "Times-Bold"),
    "Courier New": ("Courier", "Courier-Bold"),
    "Verdana": ("Vera", "VeraBd"),
}
for face in FACES["Verdana"]:
    registerFont(TTFont(face, f"{face}.ttf"))


def render(table: Table, style: Style) -> tuple[bytes, set[str]]:
    regular, bold = FACES[style.font]
    grid, widths = lay_out(table, style)
    page = A4 if sum(widths) <= A4[0] - 2 * MARGIN else landscape(A4)
    if style.full_width:
        spare = page[0] - 2 * MARGIN - sum(widths)
        widths = [width + spare * width / sum(widths) for width in widths]
    header_rows = sum(row.kind == "header" for row in all_rows(table))
    heading = ParagraphStyle("heading", fontName=bold, fontSize=style.size + 4, leading=22)
    prose = ParagraphStyle("prose", fontName=regular, fontSize=style.size, leading=style.size * 1.3)
    story = [
        platypus.Spacer(0, style.drop * page[1]),
        *(platypus.Paragraph(escape(line), heading) for line in title_lines(table, style)),
        platypus.Paragraph(escape(style.before), prose),
        platypus.Spacer(0, 14),
        platypus.Table(
            grid,
            widths,
            style=commands(table, style),
            repeatRows=header_rows * style.repeat_header,
            rowSplitRange=(header_rows + 1, -1),
            hAlign="LEFT",
        ),
        platypus.Spacer(0, 16),
        platypus.Paragraph(escape(style.after), prose),
    ]
    buffer, table_pages = io.BytesIO(), set()
    # The frame pads its contents by 6 points.
    margins = {f"{side}Margin": MARGIN - 6 for side in ("left", "right", "top", "bottom")}
    document = platypus.SimpleDocTemplate(buffer, pagesize=page, invariant=True, **margins)

    def note_page(flowable):
        if isinstance(flowable, platypus.Table):
            table_pages.add(document.page)

    def footer(canvas, _):
        canvas.setFont(regular, 8)
        canvas.drawCentredString(page[0] / 2, 25, style.footer.format(document.page))

    document.afterFlowable = note_page
    document.build(story, onFirstPage=footer, onLaterPages=footer)
    features = {f"rulings_{style.rulings}", f"align_{style.number_align}"}
    if len(table_pages) > 1:
        features.add("page_break_header" if style.repeat_header else "page_break_no_header")
    if any("\n" in texts[table.label] for texts in grid):
        features.add(f"wrapped_{style.vertical_align}")
    return buffer.getvalue(), features


def lay_out(table: Table, style: Style) -> tuple[list[list[str]], list[float]]:
    """The cells' texts with their labels wrapped, and the width that each column needs."""
    grid, widths = [], [0.0] * len(table.headings)
    for row, texts in printed_rows(table, style):
        face = FACES[style.font][style.is_bold(row)]
        if row.kind == "item":
            lines = simpleSplit(texts[table.label], face, style.size, style.label_width)
            texts[table.label] = "\n".join(lines)
        for col, text in enumerate(texts):
            width = max(stringWidth(line, face, style.size) for line in text.split("\n"))
            indent = INDENT * style.indent(row) * (col == table.label)
            widths[col] = max(widths[col], width + indent + 2 * style.column_padding)
        grid.append(texts)
    return grid, widths


def commands(table: Table, style: Style) -> list[tuple]:
    whole = (0, 0), (-1, -1)
    found = [
        ("FONT", *whole, FACES[style.font][0], style.size, style.size * 1.2),
        ("VALIGN", *whole, style.vertical_align.upper()),
        *((f"{side}PADDING", *whole, style.row_padding) for side in ("TOP", "BOTTOM")),
        *((f"{side}PADDING", *whole, style.column_padding) for side in ("LEFT", "RIGHT")),
    ]
    if style.rulings == "grid":
        found.append(("GRID", *whole, 0.5, "black"))
    elif style.rulings == "horizontal":
        found.append(("LINEBELOW", *whole, 0.4, "grey"))
    elif style.rulings == "shading":
        found.append(("ROWBACKGROUNDS", (0, 1), (-1, -1), ["white", "#eeeeee"]))
        found.append(("BACKGROUND", (0, 0), (-1, 0), "#c9d7ea"))
    for col, align in enumerate(alignments(table, style)):
        found.append(("ALIGN", (col, 0), (col, -1), align.upper()))
    for n, row in enumerate(all_rows(table)):
        label = table.label, n
        padding = style.column_padding + INDENT * style.indent(row)
        found.append(("LEFTPADDING", label, label, padding))
        if style.is_bold(row):
            found.append(("FONTNAME", (0, n), (-1, n), FACES[style.font][1]))
        if style.is_ruled_over(row):
            found.append(("LINEABOVE", (min(table.sums), n), (-1, n), 0.8, "black"))
    return found
