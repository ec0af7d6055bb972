"""A document as a run of paragraphs and tables, for formats that place text themselves."""

from dataclasses import dataclass

from tests.generator.invoices.printing import TEXT_COLUMNS, Entry, Printing
from tests.generator.invoices.totals import account_summary, amount_due, tax_summary, totals


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]
    align: str = "left"
    is_title: bool = False


@dataclass(frozen=True)
class Table:
    """A cell may hold several lines."""

    rows: list[list[str]]
    aligns: list[str]
    bold_rows: frozenset[int] = frozenset()
    ruled: bool = False
    # The column that takes the spare width, if the table spans the page.
    wide_column: int | None = None
    on_right: bool = False


def sections(text: Printing) -> list[Paragraph | Table]:
    layout, invoice = text.layout, text.invoice
    issuer, recipient = invoice.issuer, invoice.recipient
    sender = [issuer.name, *issuer.address, *text.contact()]
    addressee = [recipient.name, *recipient.address]
    title = Paragraph([text.title()], "center" if layout.title_place == "centre" else "left", True)
    if layout.issuer_place == "from":
        labels = [text.label(text.word("from")), text.recipient_label()]
        rows = [labels, ["\n".join(sender), "\n".join(addressee)]]
        parts = [title, Table(rows, ["left", "left"], frozenset({0}))]
    else:
        align = {"right": "right", "centre": "center"}.get(layout.issuer_place, "left")
        letterhead = Paragraph([] if layout.issuer_place == "footer" else sender, align)
        to = Paragraph([text.recipient_label(), *addressee])
        parts = [title, letterhead, to] if layout.title_place == "top" else [letterhead, to, title]
    parts += [Paragraph(text.opening()), facts(text)]
    if layout.due_banner and invoice.kind == "invoice":
        parts.append(beside(text, [amount_due(text)]))
    parts += lines_and_totals(text)
    parts += [
        Table(tax_summary(text), ["right"] * 3, frozenset({0}), ruled=True),
        beside(text, account_summary(text)),
        Paragraph(text.closing()),
        Paragraph(sender if layout.issuer_place == "footer" else []),
        Paragraph(list(issuer.bank_details) if invoice.kind == "invoice" else []),
    ]
    return [part for part in parts if (part.rows if isinstance(part, Table) else part.lines)]


def beside(text: Printing, entries: list[Entry], align: str = "right", **look: bool) -> Table:
    rows = [[text.label(entry.label), entry.value] for entry in entries]
    bold_rows = frozenset(n for n, entry in enumerate(entries) if entry.bold)
    return Table(rows, ["left", align], bold_rows, **look)


def facts(text: Printing) -> Paragraph | Table:
    style, entries = text.layout.facts_style, text.facts()
    if style in ("above", "boxes") and len(entries) <= 5:
        rows = [[entry.label for entry in entries], [entry.value for entry in entries]]
        return Table(rows, ["left"] * len(entries), frozenset({0}), style == "boxes")
    if style in ("sentence", "stacked"):
        return Paragraph([f"{text.label(entry.label)} {entry.value}" for entry in entries])
    return beside(text, entries, "left", ruled=style.endswith("columns"))


def lines_and_totals(text: Printing) -> list[Table]:
    """The totals are a table of their own, or the last rows of the lines' table."""
    layout, columns, entries = text.layout, text.columns(), totals(text)
    rows, bold_rows = [[text.heading(column) for column in columns]], {0}

    def add_row(**cells: str) -> None:
        rows.append([cells.get(column, "") for column in columns])

    for line, cells in text.records():
        if layout.wide_notes:
            add_row(**cells)
            for note in line.notes:
                add_row(description=note)
        else:
            add_row(**cells | {"description": "\n".join([line.description, *line.notes])})
    totals_inside = layout.pick("totals inside", (True, False))
    for entry in entries if totals_inside else ():
        if entry.bold:
            bold_rows.add(len(rows))
        add_row(description=entry.label, amount=entry.value)
    aligns = ["left" if column in TEXT_COLUMNS else "right" for column in columns]
    ruled = layout.rulings not in ("none", "shaded")
    table = Table(rows, aligns, frozenset(bold_rows), ruled, columns.index("description"))
    if totals_inside:
        return [table]
    on_right = layout.totals_place != "left"
    return [table, beside(text, entries, ruled=layout.totals_ruled, on_right=on_right)]


def column_lengths(table: Table) -> list[int]:
    """The characters in each column's longest line."""
    return [
        max(len(line) for cell in column for line in cell.split("\n"))
        for column in zip(*table.rows, strict=True)
    ]
