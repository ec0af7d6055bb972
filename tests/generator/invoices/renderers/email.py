"""A trade document as the body of an email, in HTML or plain text."""

from datetime import UTC, datetime, time
from email.headerregistry import Address
from email.message import EmailMessage
from html import escape
from itertools import zip_longest
from textwrap import wrap

from tests.generator.invoices.printing import Printing
from tests.generator.invoices.renderers.sections import Paragraph, Table, column_lengths, sections

WIDEST_PLAIN_CELL = 40


def render(text: Printing) -> bytes:
    invoice, layout = text.invoice, text.layout
    message = EmailMessage()
    message["From"] = Address(invoice.issuer.name, addr_spec=invoice.issuer.email)
    message["To"] = Address(invoice.recipient.name, addr_spec=invoice.recipient.email)
    message["Subject"] = text.reference()
    message["Date"] = datetime.combine(invoice.date, time(11, 30), UTC)
    parts = sections(text)
    if invoice.kind != "order":
        parts.insert(0, Paragraph([text.word("greeting")]))
    if layout.pick("plain text", (True, False, False)):
        message.set_content("\n\n".join(map(as_plain_text, parts)))
    else:
        body = "\n".join(map(as_html, parts))
        style = f"font-family:{layout.font};max-width:720px"
        message.set_content(f'<html><body style="{style}">\n{body}\n</body></html>', "html")
    return message.as_bytes()


def as_html(part: Paragraph | Table) -> str:
    if isinstance(part, Paragraph):
        tag = "h2" if part.is_title else "p"
        return f'<{tag} align="{part.align}">{"<br>".join(map(escape, part.lines))}</{tag}>'
    rows = []
    for n, row in enumerate(part.rows):
        tag = "th" if n in part.bold_rows else "td"
        texts = [escape(cell).replace("\n", "<br>") for cell in row]
        cells = (
            f'<{tag} align="{align}" valign="top">{cell}</{tag}>'
            for cell, align in zip(texts, part.aligns, strict=True)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    style = "border-collapse:collapse;margin-bottom:16px"
    style += ";margin-left:auto" * part.on_right + ";width:100%" * (part.wide_column is not None)
    opening = f'<table border="{int(part.ruled)}" cellpadding="4" style="{style}">'
    return "\n".join([opening, *rows, "</table>"])


def as_plain_text(part: Paragraph | Table) -> str:
    if isinstance(part, Paragraph):
        return "\n".join(part.lines)
    widths = [min(length, WIDEST_PLAIN_CELL) for length in column_lengths(part)]
    pads = [str.ljust if align == "left" else str.rjust for align in part.aligns]
    lines = []
    for n, row in enumerate(part.rows):
        cells = [
            [piece for line in cell.split("\n") for piece in wrap(line, WIDEST_PLAIN_CELL)]
            for cell in row
        ]
        for pieces in zip_longest(*cells, fillvalue=""):
            padded = (pad(p, width) for pad, p, width in zip(pads, pieces, widths, strict=True))
            lines.append("   ".join(padded).rstrip())
        if n == 0 and part.ruled and part.wide_column is not None:
            lines.append("-" * (sum(widths) + 3 * (len(widths) - 1)))
    return "\n".join(lines)
