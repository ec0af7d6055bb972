"""What stands above the lines: letterhead, title, parties and facts."""

from tests.generator.invoices.printing import Entry, Printing
from tests.generator.invoices.renderers.pdf.blocks import (
    GREY,
    TINT,
    WHITE,
    Block,
    Box,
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
from tests.generator.invoices.totals import amount_due

LOGO_SIZE = 30
FULL_WIDTH_FACTS = ("above", "boxes", "four_columns")


def first_head(text: Printing, pen: Pen, width: float) -> Block:
    layout = text.layout
    body_title = Block()
    if not title_is_on_top(text):
        align = "centre" if layout.title_place == "centre" else "left"
        body_title = title(text, pen, width, align)
    parties, facts_are_placed = parties_and_facts(text, pen, width)
    return stack(
        letterhead(text, pen, width),
        parties,
        body_title,
        pen.write(text.opening(), width),
        Block() if facts_are_placed else facts(text, pen, width, "left"),
        due_banner(text, pen, width),
        gap=layout.pick("head gap", (10, 16, 24)),
    )


def later_head(text: Printing, pen: Pen, width: float) -> Block:
    """The top of each page after the first."""
    style, invoice = text.layout.later_heads, text.invoice
    if style == "whole":
        return first_head(text, pen, width)
    if style == "none":
        return Block()
    reminder = pen.write(f"{text.reference()} – {text.date(invoice.date)}", width)
    top = letterhead(text, pen, width) if style == "letterhead" else Block()
    return stack(top, reminder, gap=12)


def title_is_on_top(text: Printing) -> bool:
    return text.layout.title_place == "top" and text.layout.issuer_place != "centre"


def title(text: Printing, pen: Pen, width: float, align: str, colour: str | None = None) -> Block:
    scale = 1.35 if text.number_in_title else text.layout.pick("title size", (1.5, 1.9, 2.4))
    title_pen = pen.bold().scaled(scale).coloured(colour or text.layout.accent)
    return title_pen.write(text.title(), width, align)


def logo(colour: str) -> Block:
    side = LOGO_SIZE * 0.65
    back = Box(LOGO_SIZE - side, LOGO_SIZE - side, side, side, "#b8bcc8", None)
    return Block(LOGO_SIZE, (back, Box(0, 0, side, side, colour, None)))


def letterhead(text: Printing, pen: Pen, width: float) -> Block:
    layout, issuer = text.layout, text.invoice.issuer
    place, wide, narrow = layout.issuer_place, width * 0.55, width * 0.42
    mark = logo(layout.accent) if layout.logo else Block()
    name_pen = pen.bold().scaled(layout.pick("name size", (1, 1.3, 1.6))).coloured(layout.accent)
    contact = text.contact() if layout.footer_style == "none" else text.contact()[:1]
    details, small = [*issuer.address, *contact], pen.scaled(0.9)

    def top_title(align: str, colour: str | None = None) -> Block:
        return title(text, pen, narrow, align, colour) if title_is_on_top(text) else Block()

    if place == "centre":
        name = name_pen.write(issuer.name, width, "centre")
        address = small.write([" · ".join(issuer.address), " · ".join(contact)], width, "centre")
        return stack(mark.at((width - LOGO_SIZE) / 2), name, address, rule(width), gap=4)
    if place == "band":
        room = wide if title_is_on_top(text) else width
        name = name_pen.coloured(WHITE).write(issuer.name, room - 20).at(10)
        band = overlay(name, top_title("right", WHITE).at(width - narrow - 10)).padded(12)
        address = small.write([" | ".join(issuer.address), " | ".join(contact)], width)
        return stack(band.framed(width, layout.accent, None), address, gap=4)
    if place in ("footer", "from"):
        return overlay(top_title("left"), mark.at(width - LOGO_SIZE))
    lines = stack(name_pen.write(issuer.name, wide, place), small.write(details, wide, place))
    if place == "left":
        return overlay(stack(mark, lines, gap=5), top_title("right").at(width - narrow))
    return overlay(stack(top_title("left"), mark, gap=5), lines.at(width - wide))


def address_block(pen: Pen, label: str, lines: list[str], width: float, boxed: bool) -> Block:
    if not boxed:
        return stack(pen.bold().coloured(GREY).write(label, width), pen.write(lines, width), gap=2)
    heading = row([pen.bold().cell(label, width)], [width], 2, True, TINT)
    return stack(heading, row([pen.cell(lines, width)], [width], 4, True))


def recipient_block(text: Printing, pen: Pen, width: float) -> Block:
    invoice, style = text.invoice, text.layout.recipient_style
    if not invoice.recipient:
        return Block()
    lines = [invoice.recipient.name, *invoice.recipient.address]
    if style != "window" or text.layout.issuer_place == "from":
        if invoice.recipient.tax_id and text.layout.pick("their tax id", (True, False, False)):
            lines.append(f"{text.word('tax_id')} {invoice.recipient.tax_id}")
        return address_block(pen, text.recipient_label(), lines, width, style == "boxed")
    sender = " · ".join([invoice.issuer.name, *invoice.issuer.address])
    small = pen.scaled(max(5 / pen.size, min(0.7, width / pen.width(sender))))
    underline = rule(min(width, small.width(sender)))
    return stack(
        Block(10), small.write(sender, width), underline, Block(5), pen.write(lines, width)
    )


def parties_and_facts(text: Printing, pen: Pen, width: float) -> tuple[Block, bool]:
    """The recipient and whatever faces it, and whether that is the facts."""
    layout, invoice, half = text.layout, text.invoice, width * 0.47
    boxed, on_left = layout.recipient_style == "boxed", layout.recipient_side == "left"
    facing, facing_facts = Block(), False
    if layout.issuer_place == "from":
        lines = [invoice.issuer.name, *invoice.issuer.address, *text.contact()]
        facing = address_block(pen, text.label(text.word("from")), lines, half, boxed)
    elif layout.ship_to and invoice.recipient and layout.recipient_style != "window":
        buyer = invoice.issuer if invoice.kind == "order" else invoice.recipient
        lines = [text.word("warehouse"), *buyer.address]
        facing = address_block(pen, text.label(text.word("ship_to")), lines, half, boxed)
    elif layout.facts_style not in (*FULL_WIDTH_FACTS, "sentence"):
        facing, facing_facts = facts(text, pen, half, "right" if on_left else "left"), True
    recipient = recipient_block(text, pen, half)
    left, right = (recipient, facing) if on_left else (facing, recipient)
    return overlay(left, right.at(width - half)), facing_facts


def facts(text: Printing, pen: Pen, width: float, side: str) -> Block:
    style, entries = text.layout.facts_style, text.facts()
    if style in ("above", "boxes"):
        return labels_above(pen, entries, width, style == "boxes")
    if style == "stacked":
        label_pen, column = pen.scaled(0.85).coloured(GREY), min(width / 2, 130)
        pairs = [
            stack(label_pen.cell(label, column, side), pen.bold().cell(value, column, side))
            for label, value, _ in entries
        ]
        half = (len(pairs) + 1) // 2
        block = overlay(stack(*pairs[:half], gap=5), stack(*pairs[half:], gap=5).at(column))
        return block.at(width - 2 * column if side == "right" else 0)
    entries = [Entry(text.label(label), value) for label, value, _ in entries]
    if style == "sentence":
        return pen.write([f"{label} {value}" for label, value, _ in entries], width)
    if style == "four_columns":
        half = (len(entries) + 1) // 2
        left, right = (
            labels_beside(pen, part, width / 2, ("left", "left"), ruled=True, bold_labels=True)
            for part in (entries[:half], entries[half:])
        )
        return overlay(left, right.at(width / 2))
    used = min(width, 240 if style == "spread" else natural_width(pen, entries))
    aligns = ("left", "right")
    if style != "spread":
        aligns = (text.layout.pick("fact labels", ("left", "left", side)), "left")
    bold_labels = text.layout.pick("bold facts", (True, False))
    block = labels_beside(pen, entries, used, aligns, style == "two_columns", bold_labels)
    return block.at(width - used if side == "right" else 0)


def due_banner(text: Printing, pen: Pen, width: float) -> Block:
    if not (text.layout.due_banner and text.invoice.kind == "invoice"):
        return Block()
    label, value, _ = amount_due(text)
    large = pen.bold().scaled(1.7)
    used = max(large.cell_width(value), pen.cell_width(label)) + 30
    lines = stack(pen.cell(label, used, "centre"), large.cell(value, used, "centre"))
    return lines.padded(6).framed(used, TINT, None).at(width - used)
