"""An invoice on which two digits of one line's amount have changed places. Its totals are right."""

from dataclasses import replace
from decimal import Decimal

from tests.generator.invoices import Invoice, Line


class MisprintedLine(Line):
    @property
    def amount(self) -> Decimal:
        first, second, *rest = str(super().amount)
        return Decimal("".join([second, first, *rest]))


class MisprintedInvoice(Invoice):
    @property
    def subtotal(self) -> Decimal:
        return sum((Line(**vars(line)).amount for line in self.lines), Decimal(0))


def misprinted(invoice: Invoice) -> Invoice:
    first, *others = invoice.lines
    wrong = MisprintedLine(**vars(first))
    if wrong.amount == first.amount:
        raise ValueError(f"{first.amount} starts with two equal digits, so it would print rightly")
    return replace(MisprintedInvoice(**vars(invoice)), lines=(wrong, *others))
