"""Make small PDFs and Markdown tables, and read them without a corpus."""

import io

from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from rnsr_pipeline.readers import by_format
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.type.column_types import type_tables
from rnsr_pipeline.text.pages import lay_out

HEIGHT = 842
PROSE = (
    "the parties agree that each of them will act in good faith and will do what is needed to"
    " complete the work by the date that they have set down in writing"
)


def read(reader, data):
    return lay_out(by_format.read(reader, data))


class Pdf:
    """Positions are points from the top left corner."""

    def __init__(self, **options):
        self.buffer = io.BytesIO()
        self.canvas = Canvas(self.buffer, pagesize=(595, HEIGHT), invariant=True, **options)

    def text(self, x, y, text, size=10, bold=False, align="left"):
        self.canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}
        getattr(self.canvas, draw[align])(x, HEIGHT - y, text)
        return self

    def rule(self, x0, y0, x1, y1):
        self.canvas.line(x0, HEIGHT - y0, x1, HEIGHT - y1)
        return self

    def rows(self, y, rows, xs=(60, 340, 430, 520), left=1, step=16):
        """The first `left` columns start at their x; the others end there."""
        for number, row in enumerate(rows):
            for col, text in enumerate(row):
                self.text(xs[col], y + step * number, text, align="left" if col < left else "right")
        return self

    def grid(self, xs, ys):
        for x in xs:
            self.rule(x, ys[0], x, ys[-1])
        for y in ys:
            self.rule(xs[0], y, xs[-1], y)
        return self

    def page(self):
        self.canvas.showPage()
        return self

    def bytes(self):
        self.canvas.save()
        return self.buffer.getvalue()

    def read(self):
        return read("pdf", self.bytes())


def markdown(rows, above="", below=""):
    lines = ["| " + " | ".join(row) + " |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    return f"{above}\n\n" + "\n".join(lines) + f"\n\n{below}\n"


def tables_of(document):
    return check_tables(document, type_tables(document))


def checked(rows, above="", below=""):
    (table,) = tables_of(read("markdown", markdown(rows, above, below).encode()))
    return table


def printed(table):
    rows = [[""] * table.grid.width for _ in range(table.grid.height)]
    for cell in table.grid.cells:
        rows[cell.row][cell.col] = cell.text
    return rows


def column(table, col=-1, field="number"):
    """A column's typed values in the item rows."""
    return [
        value and getattr(value, field)
        for cell, value in zip(table.grid.cells, table.values, strict=True)
        if cell.col == col % table.grid.width and table.rows[cell.row].kind == "item"
    ]


def bill(total="370.85", number=1):
    """A PDF whose table adds up, unless it is given another total."""
    rows = [["Item", "Amount"], ["Rent", "110.25"], ["Rates", "220.50"], ["Fuel", "40.10"]]
    return Pdf().text(60, 60, f"Invoice no: {number}").rows(100, [*rows, ["Total", total]]).bytes()


def scan(words="Signed in May"):
    """A PDF page that is only a picture."""
    picture = Image.new("L", (600, 850), 255)
    ImageDraw.Draw(picture).text((60, 60), words, 0, font_size=30)
    pdf = Pdf()
    pdf.canvas.drawImage(ImageReader(picture), 0, 0, 595, HEIGHT)
    return pdf.bytes()


def tagged_table(rows, xs):
    """A PDF whose structure tree names a table, with its first row as headings."""
    cells = [(row, col) for row in range(len(rows)) for col in range(len(xs))]
    text = "\n".join(
        f"/P <</MCID {n}>> BDC BT /F1 10 Tf {xs[col]} {742 - 16 * row} Td"
        f" ({rows[row][col]}) Tj ET EMC"
        for n, (row, col) in enumerate(cells)
    )
    first_row, first_cell = 7, 7 + len(rows)

    def refs(first, count):
        return " ".join(f"{first + n} 0 R" for n in range(count))

    font = "<</F1 <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>"
    objects = [
        "/Type /Catalog /Pages 2 0 R /MarkInfo <</Marked true>> /StructTreeRoot 5 0 R",
        "/Type /Pages /Kids [3 0 R] /Count 1",
        f"/Type /Page /Parent 2 0 R /MediaBox [0 0 595 {HEIGHT}] /Contents 4 0 R /StructParents 0"
        f" /Resources <</Font {font}>>",
        f"/Length {len(text)}",
        f"/Type /StructTreeRoot /K [6 0 R]"
        f" /ParentTree <</Nums [0 [{refs(first_cell, len(cells))}]]>>",
        f"/S /Table /P 5 0 R /K [{refs(first_row, len(rows))}]",
    ]
    for row in range(len(rows)):
        objects.append(f"/S /TR /P 6 0 R /K [{refs(first_cell + row * len(xs), len(xs))}]")
    for n, (row, _) in enumerate(cells):
        objects.append(f"/S /{'TD' if row else 'TH'} /P {first_row + row} 0 R /Pg 3 0 R /K {n}")
    streams = {4: f"\nstream\n{text}\nendstream"}
    body = "".join(
        f"{n} 0 obj <<{o}>>{streams.get(n, '')} endobj\n" for n, o in enumerate(objects, 1)
    )
    return f"%PDF-1.7\n{body}trailer <</Root 1 0 R>>\n%%EOF".encode()


def written_pdf(operators, catalog="", page="", resources="", more=()):
    """A page of raw operators with Helvetica as /F. `more` are objects numbered from 6."""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 {HEIGHT}] /Contents 4 0 R {page}"
        f" /Resources << /Font << /F 5 0 R >> {resources} >> >>",
        f"<< /Length {len(operators)} >>\nstream\n{operators}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *more,
    ]
    body, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return (body + table + trailer).encode("latin-1")
