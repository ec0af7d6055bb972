"""A trade document and its truth."""

import datetime
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

Kind = Literal["invoice", "receipt", "credit_note", "order", "quotation", "statement"]
ZERO = Decimal(0)


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Party:
    name: str
    address: tuple[str, ...] = ()
    phone: str = ""
    email: str = ""
    tax_id: str = ""
    bank_details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    description: str
    quantity: Decimal
    unit_price: Decimal
    notes: tuple[str, ...] = ()
    discount_percent: Decimal = ZERO
    tax_percent: Decimal = ZERO
    code: str = ""
    unit: str = ""
    date: datetime.date | None = None

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * self.unit_price * (100 - self.discount_percent) / 100)


@dataclass(frozen=True)
class Tax:
    percent: Decimal
    net: Decimal
    amount: Decimal


@dataclass(frozen=True)
class Invoice:
    """Any trade document. A credit note's amounts are positive here, however they are printed."""

    kind: Kind
    issuer: Party
    recipient: Party | None
    number: str | None
    date: datetime.date
    currency: str
    lines: tuple[Line, ...]
    # A key of `locales.LOCALES`.
    locale: str = "en-US"
    order_number: str | None = None
    # On a quotation, its last valid day; on an order, the day of delivery.
    due_date: datetime.date | None = None
    discount_percent: Decimal = ZERO
    # Taxed at the highest rate of the lines.
    shipping: Decimal = ZERO
    prices_include_tax: bool = False
    # The smallest coin, if the total is rounded to one.
    cash_step: Decimal | None = None
    paid: Decimal = ZERO
    customer_number: str | None = None
    # The invoice that a credit note corrects, or else the quotation that came first.
    earlier_number: str | None = None
    # Shown in an account summary, and no part of the total.
    previous_balance: Decimal = ZERO

    @property
    def is_till_receipt(self) -> bool:
        return self.kind == "receipt" and not self.recipient

    @property
    def subtotal(self) -> Decimal:
        """What the lines add up to, which includes tax if their prices do."""
        return sum((line.amount for line in self.lines), ZERO)

    @property
    def discount(self) -> Decimal:
        return cents(self.subtotal * self.discount_percent / 100)

    @property
    def adjusted_subtotal(self) -> Decimal:
        return self.subtotal - self.discount + self.shipping

    @property
    def taxes(self) -> list[Tax]:
        """One for each rate above zero, highest first."""
        highest, *others = sorted({line.tax_percent for line in self.lines}, reverse=True)
        shares = {percent: self._discounted_lines_at(percent) for percent in others}
        shares = {highest: self.adjusted_subtotal - sum(shares.values())} | shares
        return [self._tax_on(share, percent) for percent, share in shares.items() if percent]

    @property
    def tax(self) -> Decimal:
        return sum((tax.amount for tax in self.taxes), ZERO)

    @property
    def unrounded_total(self) -> Decimal:
        return self.adjusted_subtotal + (ZERO if self.prices_include_tax else self.tax)

    @property
    def total(self) -> Decimal:
        """What the document bills: after discount, charges and tax, before anything paid."""
        if not self.cash_step:
            return self.unrounded_total
        coins = (self.unrounded_total / self.cash_step).quantize(Decimal(1), ROUND_HALF_UP)
        return coins * self.cash_step

    @property
    def rounding(self) -> Decimal:
        return self.total - self.unrounded_total

    @property
    def balance_due(self) -> Decimal:
        return self.total - self.paid

    def _discounted_lines_at(self, percent: Decimal) -> Decimal:
        amount = sum(line.amount for line in self.lines if line.tax_percent == percent)
        return cents(amount * (100 - self.discount_percent) / 100)

    def _tax_on(self, share: Decimal, percent: Decimal) -> Tax:
        if not self.prices_include_tax:
            return Tax(percent, share, cents(share * percent / 100))
        amount = cents(share * percent / (100 + percent))
        return Tax(percent, share - amount, amount)
