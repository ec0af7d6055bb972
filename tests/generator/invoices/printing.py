"""What a document says in a layout, as text that any renderer can place."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from tests.generator.invoices.model import Line, cents
from tests.generator.invoices.spelling import Spelling

TEXT_COLUMNS = ("position", "code", "date", "description", "unit")
DUE_DATE_WORDS = {"quotation": "valid_until", "order": "delivery_date"}


class Entry(NamedTuple):
    label: str
    value: str
    bold: bool = False


class Printing(Spelling):
    @property
    def facts_in_sentence(self) -> bool:
        return self.layout.facts_style == "sentence" and bool(self.invoice.number)

    @property
    def number_in_title(self) -> bool:
        is_wanted = self.layout.number_in_title and not self.facts_in_sentence
        return is_wanted and bool(self.invoice.number)

    def kind(self) -> str:
        return self.word("till_receipt" if self.invoice.is_till_receipt else self.invoice.kind)

    def numbered(self) -> str:
        return self.word("numbered", title=self.kind())

    def reference(self) -> str:
        """The kind and the number, as in a subject line."""
        number = self.invoice.number
        return f"{self.numbered()} {number}" if number else self.kind()

    def title(self) -> str:
        title = self.reference() if self.number_in_title else self.kind()
        return title.upper() if self.layout.capitals and not self.number_in_title else title

    def recipient_label(self) -> str:
        key = {"order": "supplier", "invoice": self.layout.pick("to", ("bill_to", "customer"))}
        return self.label(self.word(key.get(self.invoice.kind, "customer")))

    def contact(self) -> list[str]:
        issuer = self.invoice.issuer
        phone = issuer.phone and f"{self.word('phone')} {issuer.phone}"
        tax_id = issuer.tax_id and f"{self.word('tax_id')} {issuer.tax_id}"
        return [line for line in (phone, issuer.email, tax_id) if line]

    def number_label(self) -> str:
        own = self.word("invoice_number") if self.invoice.kind == "invoice" else self.numbered()
        return self.layout.pick("number", (own, own, own, self.word("number")))

    def facts(self) -> list[Entry]:
        invoice, layout = self.invoice, self.layout
        is_invoice = invoice.kind == "invoice"
        main, others = [], []
        if not self.facts_in_sentence:
            if invoice.number and not self.number_in_title:
                main.append((self.number_label(), invoice.number))
            key = layout.pick("date label", ("date", "invoice_date")) if is_invoice else "date"
            main.append((self.word(key), self.date(invoice.date)))
            if invoice.order_number:
                others.append((self.word("order_number"), invoice.order_number))
        if invoice.customer_number and invoice.kind != "order":
            others.append((self.word("customer_number"), invoice.customer_number))
        if is_invoice and layout.pick("delivered", (True, False, False)):
            others.append((self.word("delivery_date"), self.date(invoice.date - timedelta(1))))
        if invoice.due_date:
            key = DUE_DATE_WORDS.get(invoice.kind, "due_date")
            others.append((self.word(key), self.date(invoice.due_date)))
        if layout.currency_style == "fact":
            others.append((self.word("currency"), invoice.currency))
        orders = (main + others, main[::-1] + others, others[:1] + main + others[1:])
        return [Entry(*pair) for pair in layout.pick("facts", orders)]

    def opening(self) -> list[str]:
        """The sentences above the lines."""
        invoice, sentences = self.invoice, []
        if self.facts_in_sentence:
            values = {"numbered": self.numbered(), "date": self.date(invoice.date)}
            sentences.append(self.word("heading_sentence", number=invoice.number, **values))
            if invoice.order_number:
                sentences.append(self.word("order_sentence", number=invoice.order_number))
        if invoice.earlier_number:
            key = "correction_sentence" if invoice.kind == "credit_note" else "quotation_sentence"
            day = self.date(invoice.date - timedelta(23))
            sentences.append(self.word(key, number=invoice.earlier_number, date=day))
        return sentences

    def closing(self) -> list[str]:
        """The sentences below the totals."""
        invoice, sentences = self.invoice, []
        if self.layout.currency_style == "sentence":
            sentences.append(self.word("currency_sentence", currency=invoice.currency))
        if invoice.kind == "invoice" and self.layout.early_payment:
            saving = cents(invoice.balance_due * Decimal("0.02"))
            values = {
                "date": self.date(invoice.date + timedelta(10)),
                "saving": self.money(saving),
                "reduced": self.money(invoice.balance_due - saving),
            }
            sentences.append(self.word("early_payment_sentence", **values))
        elif invoice.kind == "invoice":
            sentences.append(self.word("terms_sentence", amount=self.money(invoice.balance_due)))
        return sentences if invoice.kind == "order" else [*sentences, self.word("thanks")]

    def columns(self) -> list[str]:
        """Those that the lines need, and those optional ones that the layout likes."""
        lines, liked = self.invoice.lines, self.layout.optional_columns
        if self.invoice.kind == "statement":
            return ["date"] * all(line.date for line in lines) + ["description", "amount"]
        discounted = any(line.discount_percent for line in lines)
        priced = discounted or "quantity" in liked or any(line.quantity != 1 for line in lines)
        rates = {line.tax_percent for line in lines}
        shown = {
            "position": "position" in liked,
            "code": "code" in liked and any(line.code for line in lines),
            "date": "date" in liked and any(line.date for line in lines),
            "quantity": priced,
            "unit": priced and "unit" in liked and any(line.unit for line in lines),
            "unit_price": priced,
            "line_discount": discounted,
            "tax_percent": len(rates) > 1 or ("tax_percent" in liked and any(rates)),
        }
        return [column for column in self.layout.column_order if shown.get(column, True)]

    def heading(self, column: str) -> str:
        invoice = self.invoice
        key = "line_date" if column == "date" else column
        if column == "amount" and invoice.tax and not invoice.prices_include_tax:
            key = self.layout.pick("amount", ("amount", "amount", "net_amount"))
        text = self.word(key)
        if column == "amount" and self.layout.currency_style == "heading":
            text += self.layout.pick("heading", (" ({})", " {}")).format(invoice.currency)
        return text.upper() if self.layout.capitals else text

    def line_money(self, value: Decimal) -> str:
        return self.money(self.sign * value, None if self.layout.currency_on_lines else False)

    def cells(self, position: int, line: Line) -> dict[str, str]:
        """The text of every column that a line could have."""
        quantity_sign = self.layout.pick("negated", (self.sign, 1))
        spell_quantity = self.layout.pick("quantity", (self.short_figure,) * 2 + (self.figure,))
        return {
            "position": str(position * self.layout.pick("position step", (1, 1, 1, 10))),
            "code": line.code,
            "date": self.date(line.date) if line.date else "",
            "description": line.description,
            "quantity": spell_quantity(quantity_sign * line.quantity),
            "unit": line.unit,
            "unit_price": self.line_money(quantity_sign * line.unit_price),
            "line_discount": self.percent(line.discount_percent) if line.discount_percent else "",
            "tax_percent": self.percent(line.tax_percent),
            "amount": self.line_money(line.amount),
        }

    def records(self) -> list[tuple[Line, dict[str, str]]]:
        return [(line, self.cells(n, line)) for n, line in enumerate(self.invoice.lines, 1)]
