"""How one document in one layout spells its labels, figures and dates."""

from datetime import date
from decimal import Decimal

from babel.dates import format_date

from tests.generator.invoices.layouts import Layout
from tests.generator.invoices.locales import AFTER, LOCALES, SIGNS, SPACED
from tests.generator.invoices.model import Invoice
from tests.generator.invoices.words import phrase


class Money(str):
    """A printed amount that keeps its value, for the cells of a sheet."""

    value: Decimal


class Spelling:
    def __init__(self, invoice: Invoice, layout: Layout):
        self.invoice, self.layout = invoice, layout
        self.country = LOCALES[invoice.locale]
        self.sign = -1 if invoice.kind == "credit_note" and layout.negative_credit else 1
        separators = layout.pick("separators", self.country.separators)
        self.separators = str.maketrans({",": separators[:-1], ".": separators[-1]})
        self.date_pattern = self._unambiguous_date_pattern()
        self.currency, self.money_pattern = self._currency_and_its_place()

    def word(self, key: str, **values: str) -> str:
        return phrase(self.invoice.locale, self.layout.seed, key, **values)

    def label(self, text: str) -> str:
        if not self.layout.colons or text.endswith("#"):
            return text
        return text + (" :" if self.invoice.locale.startswith("fr") else ":")

    def date(self, day: date) -> str:
        return format_date(day, self.date_pattern, self.invoice.locale.replace("-", "_"))

    def figure(self, value: Decimal) -> str:
        return f"{value:,.2f}".translate(self.separators)

    def short_figure(self, value: Decimal) -> str:
        return f"{value.normalize():f}".translate(self.separators)

    def percent(self, value: Decimal) -> str:
        gap = "" if self.invoice.locale.startswith("en") else self.layout.pick("percent", ("", " "))
        return f"{self.short_figure(value)}{gap}%"

    def money(self, value: Decimal, with_currency: bool | None = None) -> Money:
        """By default the currency is shown unless the layout states it only once."""
        if with_currency is None:
            with_currency = self.layout.currency_style in ("sign", "code")
        pattern = self.money_pattern if with_currency else "{figure}"
        figure = self.figure(abs(value))
        text = pattern.format(figure=figure, currency=self.currency)
        if value < 0 and self.invoice.locale == "en-US" and self.layout.pick("brackets", (0, 1)):
            text = f"({text})"
        elif value < 0 and pattern == SPACED:
            text = pattern.format(figure=f"-{figure}", currency=self.currency)
        elif value < 0:
            text = f"-{text}"
        printed = Money(text)
        printed.value = value
        return printed

    def _unambiguous_date_pattern(self) -> str:
        """English has both orders, so only its home currency or a late day tells them apart."""
        invoice, patterns = self.invoice, self.country.dates
        is_foreign = invoice.currency != self.country.currency
        if invoice.locale.startswith("en") and is_foreign and invoice.date.day <= 12:
            return patterns[0]
        return self.layout.pick("date", patterns)

    def _currency_and_its_place(self) -> tuple[str, str]:
        code = self.invoice.currency
        pattern = self.layout.pick("money", self.country.money)
        is_foreign_dollar = code == "USD" and self.invoice.locale != "en-US"
        if code in SIGNS and self.layout.currency_style != "code" and not is_foreign_dollar:
            return SIGNS[code], pattern
        if pattern in (SPACED, AFTER):
            return code, pattern
        return code, self.layout.pick("code", (SPACED, AFTER))
