"""The figures that follow a document's lines, as text."""

from decimal import Decimal

from tests.generator.invoices.printing import Entry, Printing


def totals(text: Printing) -> list[Entry]:
    """From the subtotal to the balance due."""
    invoice = text.invoice
    adds_tax = bool(invoice.tax) and not invoice.prices_include_tax
    is_adjusted = bool(invoice.discount or invoice.shipping)
    entries = []

    def add(label: str, amount: Decimal) -> None:
        entries.append(Entry(label, text.money(text.sign * amount)))

    if adds_tax and not is_adjusted:
        add(text.word(text.layout.pick("subtotal", ("subtotal", "net"))), invoice.subtotal)
    elif is_adjusted or invoice.rounding:
        add(text.word("subtotal"), invoice.subtotal)
    if invoice.discount:
        add(f"{text.word('discount')} {text.percent(invoice.discount_percent)}", -invoice.discount)
    if invoice.shipping:
        add(text.word("shipping"), invoice.shipping)
    if adds_tax and is_adjusted and text.layout.pick("net", (True, False)):
        add(text.word("net"), invoice.adjusted_subtotal)
    if adds_tax:
        entries += tax_entries(text, "tax_added")
    if invoice.rounding:
        add(text.word("rounding"), invoice.rounding)
    with_currency = text.layout.currency_style in ("sign", "code", "total")
    total = text.money(text.sign * invoice.total, with_currency)
    entries.append(Entry(total_label(text), total, bold=True))
    if invoice.prices_include_tax:
        entries += tax_entries(text, "tax_included")
    if invoice.paid:
        add(text.word("paid"), invoice.paid * text.layout.pick("paid sign", (1, -1)))
        entries.append(amount_due(text))
    return entries


def total_label(text: Printing) -> str:
    invoice = text.invoice
    if invoice.kind == "statement":
        return text.word("account_balance")
    keys = ["total", "taxed_total"] if invoice.tax else ["total"]
    if invoice.kind == "invoice":
        keys += ["invoice_total"] if invoice.paid else ["invoice_total", "payable"]
    if invoice.kind == "credit_note":
        keys.append("credit_note_total")
    return text.word(text.layout.pick("total", keys))


def tax_entries(text: Printing, key: str) -> list[Entry]:
    invoice = text.invoice
    rates_are_elsewhere = text.layout.tax_summary or len(invoice.taxes) == 1
    if key == "tax_added" and rates_are_elsewhere and text.layout.pick("bare tax", (1, 0, 0)):
        return [Entry(text.word("tax_amount"), text.money(text.sign * invoice.tax))]
    return [
        Entry(
            text.word(key, percent=text.percent(tax.percent), net=text.figure(text.sign * tax.net)),
            text.money(text.sign * tax.amount),
        )
        for tax in invoice.taxes
    ]


def amount_due(text: Printing) -> Entry:
    label = text.word("balance_due" if text.invoice.paid else "payable")
    return Entry(label, text.money(text.invoice.balance_due), bold=True)


def tax_summary(text: Printing) -> list[list[str]]:
    """A header and a row for each rate, or nothing."""
    if not (text.layout.tax_summary and text.invoice.taxes):
        return []
    rows = [
        [text.percent(tax.percent)]
        + [text.money(text.sign * amount, False) for amount in (tax.net, tax.amount)]
        for tax in text.invoice.taxes
    ]
    return [[text.word(key) for key in ("tax_percent", "tax_base", "tax_amount")], *rows]


def account_summary(text: Printing) -> list[Entry]:
    """The customer's account, in which this invoice is one entry."""
    invoice = text.invoice
    if not invoice.previous_balance:
        return []
    settled = text.layout.pick("settled", (invoice.previous_balance, invoice.previous_balance // 2))
    amounts = {
        "previous_balance": invoice.previous_balance,
        "payment": -settled - invoice.paid,
        "invoice_total": invoice.total,
    }
    amounts["account_balance"] = sum(amounts.values())
    return [Entry(text.word(key), text.money(amount)) for key, amount in amounts.items()]
