"""A receipt on a narrow roll."""

from tests.generator.invoices.model import Line
from tests.generator.invoices.printing import Entry, Printing
from tests.generator.invoices.renderers.pdf.blocks import Block, Pen, rule, stack
from tests.generator.invoices.renderers.pdf.drawing import Page
from tests.generator.invoices.renderers.pdf.entries import labels_beside
from tests.generator.invoices.renderers.pdf.foot import tax_table
from tests.generator.invoices.totals import totals

MARGIN = 8
# 58 mm and 80 mm.
ROLL_WIDTHS = (164, 227, 227)


def till_page(text: Printing, pen: Pen) -> Page:
    invoice, layout = text.invoice, text.layout
    roll = layout.pick("roll", ROLL_WIDTHS)
    width = roll - 2 * MARGIN
    pen = Pen(layout.pick("till font", ("Courier New", pen.font)), min(pen.size, roll / 25))
    dashes = pen.write("-" * int(width / pen.width("-")), width, "centre")
    divider = layout.pick("divider", (dashes, rule(width, dashed=True), Block(2)))
    shop = stack(
        pen.bold().scaled(1.25).write(invoice.issuer.name, width, "centre"),
        pen.write([*invoice.issuer.address, *text.contact()[::2]], width, "centre"),
    )
    time = f"{layout.pick('hour', range(8, 21)):02}:{layout.pick('minute', range(60)):02}"
    when = f"{text.date(invoice.date)} {time}"
    stamp = pen.cell([text.reference(), when, f"{text.word('till')} 2"], width)
    stamp_on_top = layout.pick("stamp on top", (True, False))
    states_currency = layout.currency_style in ("heading", "fact", "sentence")
    body = stack(
        shop,
        stamp if stamp_on_top else Block(),
        divider,
        pen.cell(invoice.currency if states_currency else "", width, "right"),
        stack(*(item(text, pen, width, line) for line in invoice.lines)),
        divider,
        labels_beside(pen, totals(text), width),
        labels_beside(pen, payment(text), width),
        tax_table(text, pen, width),
        divider,
        Block() if stamp_on_top else stamp,
        pen.write(text.word("thanks"), width, "centre"),
        gap=5,
    )
    return Page(roll, body.height + 5 * MARGIN, body.at(MARGIN, 2 * MARGIN))


def item(text: Printing, pen: Pen, width: float, line: Line) -> Block:
    name = line.description.upper() if text.layout.capitals else line.description
    amount, quantity = text.line_money(line.amount), text.short_figure(line.quantity)
    product = f"{quantity} x {text.figure(line.unit_price)}"
    if line.discount_percent:
        product += f" -{text.percent(line.discount_percent)}"
    style = text.layout.pick("till item", ("count first", "price below", "amount below"))
    if style == "count first":
        entries = [Entry(f"{quantity} {name}", amount)]
    elif line.quantity == 1:
        entries = [Entry(name, amount)]
    elif style == "price below":
        entries = [Entry(name, amount), Entry(product, "")]
    else:
        entries = [Entry(name, ""), Entry(product, amount)]
    return labels_beside(pen, entries, width)


def payment(text: Printing) -> list[Entry]:
    total = text.invoice.total
    if not text.invoice.cash_step and text.layout.pick("card", (True, False)):
        return [
            Entry(f"{text.word('card')} ****{1000 + text.layout.seed % 9000}", text.money(total))
        ]
    tendered = (total // 10 + 1) * 10
    return [
        Entry(text.word("cash"), text.money(tendered)),
        Entry(text.word("change"), text.money(tendered - total)),
    ]
