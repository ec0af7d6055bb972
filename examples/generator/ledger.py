"""The facts of the matter: what was billed, and what was paid."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

SUPPLIER = "Harbourline Plant Services Ltd"
CUSTOMER = "Corvane Rail Works Ltd"
CENT = Decimal("0.01")
VAT_RATE = Decimal("0.20")

PRICES = {
    "Excavator hire, 13 tonne, per day": "412.50",
    "Total station hire": "86.00",
    "Site engineer, per hour": "74.25",
    "Ballast delivered to site, per tonne": "31.80",
    "Temporary lighting towers, including fuel, cabling and a weekly safety inspection": "128.40",
    "Road-rail vehicle with operator, per shift": "1185.00",
    "Welfare cabin, per week": "214.75",
}


@dataclass(frozen=True)
class Line:
    description: str
    quantity: int
    price: Decimal

    @property
    def amount(self) -> Decimal:
        return self.quantity * self.price


@dataclass(frozen=True)
class Invoice:
    number: str
    issued: date
    lines: list[Line]

    @property
    def net(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def vat(self) -> Decimal:
        return (self.net * VAT_RATE).quantize(CENT)

    @property
    def gross(self) -> Decimal:
        return self.net + self.vat


@dataclass(frozen=True)
class Remittance:
    number: str
    sent: date
    invoices: list[Invoice]


def make_ledger() -> tuple[list[Invoice], list[Remittance]]:
    rng = random.Random(2024)
    invoices = []
    for index in range(40):
        runs_over_a_page = index == 21
        items = (
            rng.choices(list(PRICES), k=46)
            if runs_over_a_page
            else rng.sample(list(PRICES), rng.randint(2, 6))
        )
        lines = [Line(item, rng.randint(1, 24), Decimal(PRICES[item])) for item in items]
        issued = date(2024, 2, 5) + timedelta(days=11 * index)
        invoices.append(Invoice(f"HP-{1001 + index}", issued, lines))
    paid = [
        invoice for index, invoice in enumerate(invoices) if index < 33 and index not in (8, 21, 27)
    ]
    batches = [paid[start : start + 5] for start in range(0, len(paid), 5)]
    return invoices, [
        Remittance(f"RA-{501 + index}", batch[-1].issued + timedelta(days=20), batch)
        for index, batch in enumerate(batches)
    ]


def pounds(amount: Decimal) -> str:
    return f"£{amount:,.2f}"
