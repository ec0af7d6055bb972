"""The facts of the matter: what was billed, and what was paid."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from examples.generator.suppliers import CUSTOMER, SUPPLIERS, Supplier
from tests.generator.invoices import Invoice, Line

DISPUTED, MISPRINTED, CREDITED, REVISED = "HP-1022", "702260", "QA-25041", "DH00918"
QUOTED_FROM = "T-5609"
REVISION_NOTE = "Revised. This replaces our earlier invoice."
OVERDUE = (DISPUTED, "HP-1028")
# The last payment run took invoices up to this day. The suppliers in euros came later.
PAID_UP_TO = date(2025, 1, 10)
BILLING_PERIODS = {
    "GBP": (date(2024, 2, 5), date(2025, 4, 30)),
    "EUR": (date(2025, 1, 13), date(2025, 5, 16)),
}
INVOICES_PER_PAYMENT = 4
LINES_OVER_A_PAGE = 54


@dataclass(frozen=True)
class Remittance:
    number: str
    sent: date
    invoices: list[Invoice]


@dataclass(frozen=True)
class Ledger:
    billed: list[Invoice]  # the invoices that stand, and the credit note
    not_billed: list[Invoice]  # the quotation, and the invoice that was revised
    remittances: list[Remittance]

    @property
    def paid(self) -> list[Invoice]:
        return [invoice for remittance in self.remittances for invoice in remittance.invoices]

    @property
    def unpaid(self) -> list[Invoice]:
        return [invoice for invoice in self.billed if invoice not in self.paid]


def make_ledger() -> Ledger:
    invoices = {each.number: each for supplier in SUPPLIERS for each in invoices_of(supplier)}
    superseded = invoices[REVISED]
    invoices[REVISED] = revision_of(superseded)
    in_order = sorted(invoices.values(), key=lambda invoice: invoice.date)
    paid = [each for each in in_order if each.date <= PAID_UP_TO and each.number not in OVERDUE]
    return Ledger(
        [*in_order, credit_note_for(invoices[CREDITED])],
        [superseded, quotation_after(invoices[QUOTED_FROM])],
        remittances_for(paid),
    )


def invoices_of(supplier: Supplier) -> list[Invoice]:
    """They are spread over the billing period, one in each equal part of it."""
    rng, numbers = Random(f"invoices of {supplier.name}"), supplier.numbers.split()
    first, last = BILLING_PERIODS[supplier.currency]
    part = (last - first).days // len(numbers)
    invoices = []
    for index, number in enumerate(numbers):
        day = first + timedelta(part * index + rng.randrange(part))
        invoice = Invoice(
            "invoice",
            supplier.party,
            CUSTOMER,
            number,
            day,
            supplier.currency,
            lines_of(supplier, rng, is_long=number == DISPUTED),
            supplier.locale,
            order_number=f"PO-{rng.randrange(70_000, 80_000)}",
        )
        invoices.append(invoice)
    return invoices


def lines_of(supplier: Supplier, rng: Random, is_long: bool) -> tuple[Line, ...]:
    goods = list(supplier.prices)
    if is_long:
        items = rng.choices(goods, k=LINES_OVER_A_PAGE)
    else:
        items = rng.sample(goods, rng.randint(3, len(goods)))
    return tuple(
        Line(
            item,
            Decimal(rng.randint(1, supplier.most_units)),
            Decimal(supplier.prices[item]),
            tax_percent=Decimal(supplier.tax_percent),
        )
        for item in items
    )


def revision_of(invoice: Invoice) -> Invoice:
    """It keeps its number, and drops the last line."""
    first, *others, _ = invoice.lines
    lines = (replace(first, notes=(REVISION_NOTE,)), *others)
    return replace(invoice, date=invoice.date + timedelta(9), lines=lines)


def credit_note_for(invoice: Invoice) -> Invoice:
    lines = tuple(
        replace(line, quantity=line.quantity // 4 + 1, notes=("Short delivery",))
        for line in invoice.lines[:2]
    )
    return replace(
        invoice,
        kind="credit_note",
        number="CN-0087",
        date=invoice.date + timedelta(23),
        lines=lines,
        earlier_number=invoice.number,
    )


def quotation_after(invoice: Invoice) -> Invoice:
    day = invoice.date + timedelta(16)
    return replace(
        invoice,
        kind="quotation",
        number="Q-1180",
        date=day,
        lines=tuple(replace(line, quantity=line.quantity + 150) for line in invoice.lines),
        order_number=None,
        due_date=day + timedelta(30),
    )


def remittances_for(paid: list[Invoice]) -> list[Remittance]:
    starts = range(0, len(paid), INVOICES_PER_PAYMENT)
    batches = [paid[start : start + INVOICES_PER_PAYMENT] for start in starts]
    return [
        Remittance(f"RA-{501 + index}", batch[-1].date + timedelta(20), batch)
        for index, batch in enumerate(batches)
    ]
