"""The matter's documents as PDFs. Invoices come in four layouts."""

from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

from examples.generator.ledger import CUSTOMER, SUPPLIER, Invoice, Remittance, pounds

STYLES = getSampleStyleSheet()
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, colors.grey)
LAYOUTS: list[tuple[list[str], str, list[Any]]] = [
    (["Description", "Qty", "Unit price", "Amount"], "%d %B %Y", [GRID]),
    (["Description", "Qty", "Unit price", "Amount"], "%Y-%m-%d", []),
    (
        ["Service", "Units", "Rate", "Line total"],
        "%d %b %Y",
        [("ROWBACKGROUNDS", (0, 0), (-1, -1), [colors.lightgrey, colors.white])],
    ),
    (
        ["Item", "Quantity", "Price (GBP)", "Net (GBP)"],
        "%d.%m.%Y",
        [("LINEBELOW", (0, 0), (-1, 0), 1, colors.black)],
    ),
]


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


def invoice_story(invoice: Invoice, layout: int) -> list[Any]:
    header, date_format, style = LAYOUTS[layout]
    totals_apart = layout == 3
    money = "{:,.2f}".format if totals_apart else pounds
    rows: list[list[Any]] = [header]
    rows += [
        [
            Paragraph(line.description, STYLES["BodyText"]),
            line.quantity,
            money(line.price),
            money(line.amount),
        ]
        for line in invoice.lines
    ]
    totals = [("Subtotal", invoice.net), ("VAT 20%", invoice.vat), ("Total due", invoice.gross)]
    if not totals_apart:
        rows += [["", "", label, money(amount)] for label, amount in totals]
    style = [*style, BOLD_HEADER, ("ALIGN", (1, 0), (-1, -1), "RIGHT")]
    style.append(("VALIGN", (0, 0), (-1, -1), "TOP" if layout % 2 == 0 else "BOTTOM"))
    heading = [
        "# Invoice",
        f"From: {SUPPLIER}",
        f"To: {CUSTOMER}",
        f"Invoice no: {invoice.number}",
        f"Invoice date: {invoice.issued.strftime(date_format)}",
    ]
    below = [f"{label}: {pounds(amount)}" for label, amount in totals] * totals_apart
    below.append("Payment is due under clause 2.2 of the Plant Services Agreement.")
    table = Table(rows, [225, 60, 80, 85], style=style, repeatRows=1)
    return [*prose(heading), Spacer(0, 18), table, Spacer(0, 18), *prose(["", *below])[1:]]


def remittance_story(remittance: Remittance) -> list[Any]:
    rows = [["Invoice no", "Invoice date", "Amount paid"]]
    rows += [[i.number, f"{i.issued:%d %b %Y}", pounds(i.gross)] for i in remittance.invoices]
    rows.append(["Total", "", pounds(sum(invoice.gross for invoice in remittance.invoices))])
    heading = [
        "# Remittance advice",
        f"From: {CUSTOMER}",
        f"Remittance no: {remittance.number}",
        f"Payment date: {remittance.sent:%d %B %Y}",
    ]
    style = [GRID, BOLD_HEADER, ("ALIGN", (2, 0), (2, -1), "RIGHT")]
    return [*prose(heading), Spacer(0, 18), Table(rows, [120, 120, 120], style=style)]
