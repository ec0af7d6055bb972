"""The matter's documents as PDFs."""

from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from examples.generator.ledger import MISPRINTED, Remittance
from examples.generator.misprint import misprinted
from examples.generator.suppliers import CUSTOMER, SUPPLIERS
from tests.generator.invoices import Invoice, layout_of, render_pdf

STYLES = getSampleStyleSheet()
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, colors.grey)
LAYOUTS = {supplier.name: layout_of(supplier.layout_seed) for supplier in SUPPLIERS}


def write_pdf(path: Path, story: list[Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    SimpleDocTemplate(str(path), pagesize=A4, invariant=True, author="").build(story)


def prose(paragraphs: list[str]) -> list[Any]:
    return [
        Paragraph(
            escape(text.removeprefix("# ")),
            STYLES["Title" if index == 0 else "Heading2" if text.startswith("# ") else "BodyText"],
        )
        for index, text in enumerate(paragraphs)
    ]


def invoice_pdf(invoice: Invoice) -> bytes:
    printed = misprinted(invoice) if invoice.number == MISPRINTED else invoice
    return render_pdf(printed, LAYOUTS[invoice.issuer.name])


def pounds(amount: Decimal) -> str:
    return f"£{amount:,.2f}"


def remittance_story(remittance: Remittance) -> list[Any]:
    rows = [["Invoice no", "Supplier", "Invoice date", "Amount paid"]]
    rows += [
        [invoice.number, invoice.issuer.name, f"{invoice.date:%d %b %Y}", pounds(invoice.total)]
        for invoice in remittance.invoices
    ]
    rows.append(["Total", "", "", pounds(sum(invoice.total for invoice in remittance.invoices))])
    heading = [
        "# Remittance advice",
        f"From: {CUSTOMER.name}",
        f"Remittance no: {remittance.number}",
        f"Payment date: {remittance.sent:%d %B %Y}",
    ]
    style = [GRID, BOLD_HEADER, ("ALIGN", (-1, 0), (-1, -1), "RIGHT")]
    return [*prose(heading), Spacer(0, 18), Table(rows, [80, 190, 80, 85], style=style)]
