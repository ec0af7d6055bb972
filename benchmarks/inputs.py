"""Generated inputs."""

import random
from dataclasses import replace
from datetime import date, timedelta
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

from examples.generator.ledger import make_ledger
from examples.generator.pages import LAYOUTS, invoice_pdf
from tests.generator.invoices.renderers.pdf import lay_out, render_bundle

Rows = list[tuple[str, str]]


def write_mixed(folder: Path, count: int) -> None:
    invoices = make_ledger().paid
    for number in range(count):
        invoice, path = invoices[number % 20], folder / f"file-{number}"
        rows = [
            ["Item", "Amount"],
            *([n.description, f"{n.amount + number}"] for n in invoice.lines),
        ]
        text = f"Reference: {number}\n\nPlease pay within thirty days."
        kind = number % 7
        if kind == 0:
            numbered = replace(invoice, number=f"N-{number}")
            path.with_suffix(".pdf").write_bytes(invoice_pdf(numbered))
        elif kind == 1:
            document = docx.Document()
            document.add_paragraph(text)
            document.save(str(path.with_suffix(".docx")))
        elif kind == 2:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path.with_suffix(".xlsx"))
        elif kind == 3:
            path.with_suffix(".csv").write_text("\n".join(";".join(row) for row in rows))
        elif kind == 4:
            table = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
            path.with_suffix(".html").write_text(f"<p>{text}<table>{table}</table>")
        elif kind == 5:
            mail = EmailMessage()
            mail["From"], mail["Subject"] = "accounts@example.com", f"Invoice {number}"
            mail.set_content(text)
            path.with_suffix(".eml").write_bytes(mail.as_bytes())
        else:
            path.with_suffix(".txt").write_text(text)


def write_workbook(folder: Path, count: int) -> None:
    rng, book = random.Random(0), openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Ledger")
    sheet.append(["Ref", "Date", "Site", "Item", "Status", "Qty", "Price", "Net", "VAT", "Gross"])
    for number in range(count):
        day, quantity = date(2020, 1, 1) + timedelta(days=number % 1500), rng.randint(1, 40)
        price = rng.randint(100, 99_999) / 100
        net = round(quantity * price, 2)
        vat = round(net * 0.2, 2)
        labels = f"Site {number % 37}", f"Part {rng.randint(1, 900)}", rng.choice(["paid", "open"])
        sheet.append([f"R-{number}", day, *labels, quantity, price, net, vat, round(net + vat, 2)])
    book.save(folder / "ledger.xlsx")


def write_long_pdf(folder: Path, count: int) -> None:
    documents = [(invoice, LAYOUTS[invoice.issuer.name]) for invoice in make_ledger().paid]
    one_page = [document for document in documents if len(lay_out(*document)) == 1]
    content, _ = render_bundle([one_page[n % len(one_page)] for n in range(count)])
    (folder / "bundle.pdf").write_bytes(content)


def write_office(folder: Path, count: int) -> None:
    """Documents of one table each, in seven formats, a thousand to a folder."""
    rng = random.Random(0)
    words = [
        "".join(rng.choices("bcdfglmnprst", k=2)).join(rng.choices("aeiou", k=3))
        for _ in range(5_000)
    ]
    for number in range(count):
        path = (
            folder
            / f"client {words[number // 1000]}"
            / f"{words[number % 997]} {2015 + number % 9} no {number}"
        )
        path.parent.mkdir(exist_ok=True)
        amounts = [rng.randint(1_000, 900_000) for _ in range(rng.randint(3, 8))]
        lines = [
            *((" ".join(rng.choices(words, k=2)), n) for n in amounts),
            ("Total", sum(amounts)),
        ]
        rows = [("Item", "Amount"), *((label, f"{cents / 100:.2f}") for label, cents in lines)]
        text = f"Invoice no: {number}\n\n{' '.join(rng.choices(words, k=15)).capitalize()}."
        _WRITERS[number % 20 if number % 20 < 7 else number % 4](path, text, rows)


def _csv(path: Path, text: str, rows: Rows) -> None:
    path.with_suffix(".csv").write_text(f"{text}\n\n" + "\n".join(map(",".join, rows)))


def _markdown(path: Path, text: str, rows: Rows) -> None:
    lines = (f"| {a} | {b} |" for a, b in [rows[0], ("-", "-"), *rows[1:]])
    path.with_suffix(".md").write_text(f"{text}\n\n" + "\n".join(lines))


def _text(path: Path, text: str, rows: Rows) -> None:
    path.with_suffix(".txt").write_text(
        f"{text}\n\n" + "\n".join(f"{a:<24}{b:>12}" for a, b in rows)
    )


def _pdf(path: Path, text: str, rows: Rows) -> None:
    canvas = Canvas(str(path.with_suffix(".pdf")), initialFontSize=9)
    for line, (left, right) in enumerate(
        [*((part, "") for part in text.split("\n")), ("", ""), *rows]
    ):
        canvas.drawString(60, 780 - 14 * line, left)
        canvas.drawRightString(400, 780 - 14 * line, right)
    canvas.save()


def _html(path: Path, text: str, rows: Rows) -> None:
    table = "".join(f"<tr><td>{a}<td>{b}" for a, b in rows)
    path.with_suffix(".html").write_text(f"<p>{text.replace(chr(10), '<p>')}<table>{table}</table>")


def _xlsx(path: Path, text: str, rows: Rows) -> None:
    book = openpyxl.Workbook()
    for row in [(text.split("\n")[0],), (), rows[0], *((a, float(b)) for a, b in rows[1:])]:
        book.active.append(row)
    book.save(path.with_suffix(".xlsx"))


def _docx(path: Path, text: str, rows: Rows) -> None:
    document = docx.Document()
    for line in [*text.split("\n"), *map("\t".join, rows)]:
        document.add_paragraph(line)
    document.save(str(path.with_suffix(".docx")))


_WRITERS = [_csv, _markdown, _text, _pdf, _html, _xlsx, _docx]


def write_tiny(folder: Path, count: int) -> None:
    for number in range(count):
        (folder / f"note-{number}.txt").write_text(f"Call {number} back.")


def write_drawings(folder: Path, count: int) -> None:
    """Pages of 50,000 strokes and 400 labels, as a plan has."""
    rng, canvas = random.Random(0), Canvas(str(folder / "plans.pdf"), (2400, 1700))
    for _ in range(count):
        for stroke in range(50_000):
            x, y, length = rng.uniform(0, 2300), rng.uniform(0, 1600), rng.uniform(2, 90)
            canvas.line(x, y, x + length * (stroke % 3 > 0), y + length * (stroke % 3 < 2))
        for label in range(400):
            canvas.drawString(
                rng.uniform(0, 2300),
                40 * rng.randint(1, 40),
                rng.choice([f"{label}.5", "DOOR", "Bay"]),
            )
        canvas.showPage()
    canvas.save()


def write_wide_sheet(folder: Path, count: int) -> None:
    rng, book = random.Random(0), openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Readings")
    sheet.append(["Site", *(f"Sensor {col}" for col in range(count))])
    for row in range(500):
        sheet.append([f"Site {row}", *(rng.randint(1, 99_999) / 10 for _ in range(count))])
    book.save(folder / "readings.xlsx")


def write_long_text(folder: Path, count: int) -> None:
    rng = random.Random(0)
    lines = (
        f"2024-03-{1 + n % 28:02} host{n % 50} request {rng.getrandbits(32):x} took {n % 997} ms"
        for n in range(count)
    )
    (folder / "server.txt").write_text("\n".join(lines))
