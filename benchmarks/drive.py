"""Cold ingests of generated inputs: many small mixed files, a long PDF and a large workbook.

python -m benchmarks.drive [--scale 1.0]
"""

import argparse
import random
import tempfile
from datetime import date, timedelta
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
from reportlab.platypus import PageBreak

from benchmarks.timing import RNSR, measure
from examples.generator.ledger import make_ledger
from examples.generator.pages import invoice_story, write_pdf


def write_mixed(folder: Path, count: int) -> None:
    invoices, _ = make_ledger()
    for number in range(count):
        invoice, path = invoices[number % 20], folder / f"file-{number}"
        rows = [
            ["Item", "Amount"],
            *([n.description, f"{n.amount + number}"] for n in invoice.lines),
        ]
        text = f"Reference: {number}\n\nPlease pay within thirty days."
        kind = number % 7
        if kind == 0:
            story = invoice_story(type(invoice)(f"N-{number}", invoice.issued, invoice.lines), 1)
            write_pdf(path.with_suffix(".pdf"), story)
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
    invoices, _ = make_ledger()
    story = [
        part
        for n in range(count)
        for part in (*invoice_story(invoices[n % 20], n % 4), PageBreak())
    ]
    write_pdf(folder / "bundle.pdf", story)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    scale = parser.parse_args().scale
    for name, write, count in (
        ("mixed files", write_mixed, 1_000),
        ("pages in one PDF", write_long_pdf, 2_000),
        ("rows of 10 columns", write_workbook, 200_000),
    ):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "drive")
            folder.mkdir()
            write(folder, int(count * scale))
            cost = measure([RNSR, "ingest", folder, "-o", Path(scratch, "corpus.db"), "--strict"])
        print(
            f"{int(count * scale):,} {name}: {cost.seconds:.1f} s,"
            f" {cost.core_seconds:.1f} core-seconds,"
            f" largest process {cost.megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
