"""What stands below the lines: totals, summaries, the payment slip and the footer."""

from tests.generator.invoices.printing import Entry, Printing
from tests.generator.invoices.renderers.pdf.blocks import (
    BLACK,
    Block,
    Pen,
    overlay,
    row,
    rule,
    stack,
)
from tests.generator.invoices.renderers.pdf.entries import (
    labels_above,
    labels_beside,
    natural_width,
)
from tests.generator.invoices.totals import account_summary, amount_due, tax_summary, totals

MOST_HORIZONTAL_TOTALS = 6


def totals_and_taxes(text: Printing, pen: Pen, width: float) -> Block:
    layout, entries = text.layout, totals(text)
    place, taxes = layout.totals_place, tax_table(text, pen, width * 0.44)
    if place == "horizontal" and len(entries) <= MOST_HORIZONTAL_TOTALS:
        used = min(width, 125 * len(entries))
        box = labels_above(pen, entries, used, ruled=True, align="centre")
        return stack(taxes, box.at(width - used), gap=10)
    if layout.pick("colons in totals", (True, False)):
        entries = [entry._replace(label=text.label(entry.label)) for entry in entries]
    used = width if place == "wide" else min(width * 0.54, natural_width(pen, entries) + 30)
    aligns = (
        layout.pick("total labels", ("left", "right")) if place == "right" else "left",
        "right",
    )
    block = labels_beside(pen, entries, used, aligns, layout.totals_ruled)
    if not layout.totals_ruled and layout.pick("rule under totals", (True, False)):
        block = stack(block, rule(used, BLACK), rule(used, BLACK), gap=1.5)
    if place == "wide":
        return stack(block, taxes, gap=12)
    if place == "left":
        return overlay(block, taxes.at(width * 0.56))
    return overlay(taxes, block.at(width - used))


def tax_table(text: Printing, pen: Pen, width: float) -> Block:
    widths, small = [width / 3] * 3, pen.scaled(0.8)
    ruled = text.layout.pick("ruled taxes", (True, False))
    rows = [
        row([small.bold(n == 0).cell(cell, width / 3, "right") for cell in cells], widths, 2, ruled)
        for n, cells in enumerate(tax_summary(text))
    ]
    return stack(*rows)


def closing(text: Printing, pen: Pen, width: float) -> list[Block]:
    """The blocks after the totals. A page may break between them."""
    layout, invoice = text.layout, text.invoice
    account = account_summary(text)
    blocks = [
        labels_above(pen.scaled(0.9), account, width * 0.8, ruled=True),
        pen.write(text.closing(), width),
    ]
    if layout.footer_style != "columns" and invoice.kind in ("invoice", "statement"):
        blocks.append(pen.scaled(0.9).write(invoice.issuer.bank_details, width))
    return [block for block in blocks if block.marks]


def payment_slip(text: Printing, pen: Pen, width: float) -> Block:
    invoice, half = text.invoice, width * 0.48
    if not (text.layout.payment_slip and invoice.kind == "invoice"):
        return Block()
    payee = [invoice.issuer.name, *invoice.issuer.address, *invoice.issuer.bank_details[1:]]
    entries = [Entry(text.word("invoice_number"), invoice.number)] if invoice.number else []
    if invoice.due_date:
        entries.append(Entry(text.word("due_date"), text.date(invoice.due_date)))
    left = stack(pen.bold().write(text.word("pay_to"), half), pen.scaled(0.9).write(payee, half))
    right = labels_beside(pen, [*entries, amount_due(text)], half, ruled=True)
    heading = pen.bold().scaled(1.1).write(text.word("slip"), width)
    return stack(rule(width, dashed=True), heading, overlay(left, right.at(width - half)), gap=8)


def footer(text: Printing, pen: Pen, width: float) -> Block:
    layout, issuer = text.layout, text.invoice.issuer
    small, identity = pen.scaled(0.75), [issuer.name, *issuer.address]
    if layout.footer_style == "columns":
        columns = [
            small.write(lines, width * share - 8).at(width * left)
            for lines, left, share in (
                (identity, 0, 0.3),
                (text.contact(), 0.3, 0.3),
                (issuer.bank_details, 0.6, 0.4),
            )
        ]
        return stack(rule(width), overlay(*columns), gap=4)
    if layout.footer_style == "centred" or layout.issuer_place == "footer":
        return small.write([" · ".join(identity), " · ".join(text.contact())], width, "centre")
    return Block()
