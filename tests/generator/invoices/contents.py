"""Invent a trade document: its parties, lines and terms."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from tests.generator.invoices.locales import LOCALES
from tests.generator.invoices.model import ZERO, Invoice, Kind, Line, Party, cents
from tests.generator.invoices.words import synonyms

NAME_STARTS = ("Quor", "Zelv", "Brax", "Vint", "Olm", "Trev", "Nux", "Kelp", "Drov", "Yarr", "Fizz")
NAME_ENDS = ("andix", "ovia", "umbra", "etica", "ionex", "aplex", "oquin", "ystra")
NUMBERS = (
    *("{prefix}-{year}-0###", "{prefix}-1####", "{prefix}00####", "{year}-0###", "{year}/1##"),
    *("1###", "4#####", "{year}0####", "2##/{year}", "A{year}-1#-###", "0000###", "9#########"),
)
ORDER_NUMBERS = ("PO-7####", "45000#####", "8####", "B-3###/#", "ORD6#####")
PREFIXES = {"en": "INV", "de": "RE", "fr": "FA", "es": "F", "it": "FT"}
KIND_PREFIXES = {"receipt": "R", "credit_note": "CN", "order": "PO", "quotation": "Q"}
LINE_COUNTS = (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 11, 16, 25, 40, 60)
# The usual price of each of the words' goods, which are in the same order in every language.
GOODS_PRICES = (6, 85, 0.6, 48, 7, 9, 420, 1.5, 240, 55, 18, 5)


def with_digits(pattern: str, rng: Random) -> str:
    return "".join(str(rng.randrange(10)) if char == "#" else char for char in pattern)


def make_party(rng: Random, locale: str, trade: str = "trades") -> Party:
    country = LOCALES[locale]
    brand = rng.choice(NAME_STARTS) + rng.choice(NAME_ENDS)
    name = f"{brand} {rng.choice(synonyms(locale, trade))} {rng.choice(country.legal_forms)}"
    return Party(
        name,
        tuple(with_digits(rng.choice(part), rng) for part in (country.streets, country.towns)),
        with_digits(country.phone, rng),
        f"info@{brand.lower()}.example",
        with_digits(country.tax_id, rng),
        tuple(with_digits(line, rng) for line in country.bank_details),
    )


def make_number(rng: Random, locale: str, kind: Kind, year: int) -> str:
    prefix = KIND_PREFIXES.get(kind, PREFIXES[locale[:2]])
    return with_digits(rng.choice(NUMBERS), rng).format(prefix=prefix, year=year)


def make_invoice(rng: Random, locale: str, kind: Kind, till: bool = False) -> Invoice:
    day = date(2024, 3, 1) + timedelta(rng.randrange(660))
    if till:
        return make_till_receipt(rng, locale, day)
    issuer = recipient = make_party(rng, locale)
    while recipient.email == issuer.email:
        recipient = make_party(rng, locale)
    currency = LOCALES[locale].currency
    if locale.startswith("en") and rng.random() < 0.15:
        currency = rng.choice(("EUR", "USD", "CAD", "AUD"))
    if kind == "statement":
        lines = make_account_entries(rng, locale, day)
        return Invoice(kind, issuer, recipient, None, day, currency, lines, locale)

    def sometimes(chance: float, value, otherwise=None):
        return value if rng.random() < chance else otherwise

    is_sale = kind in ("invoice", "receipt", "credit_note")
    earlier_kind = "invoice" if kind == "credit_note" else "quotation"
    earlier_chance = {"credit_note": 0.8, "invoice": 0.15, "order": 0.3}.get(kind, 0)
    due_chance = 0 if kind in ("receipt", "credit_note") else 0.75
    invoice = Invoice(
        kind,
        issuer,
        recipient,
        make_number(rng, locale, kind, day.year),
        day,
        currency,
        make_lines(rng, locale, day, 11 if kind in ("receipt", "credit_note") else 60),
        locale,
        order_number=sometimes(0.5 * is_sale, with_digits(rng.choice(ORDER_NUMBERS), rng)),
        due_date=sometimes(due_chance, day + timedelta(rng.choice((14, 21, 30, 30, 60)))),
        discount_percent=sometimes(0.18, Decimal(rng.choice((3, 5, 10, 15))), ZERO),
        shipping=sometimes(0.2, Decimal(rng.choice(("4.95", "12.50", "25.00", "89.00"))), ZERO),
        prices_include_tax=locale != "en-US" and rng.random() < 0.15,
        cash_step=sometimes(0.7 * (currency == "CHF"), Decimal("0.05")),
        customer_number=sometimes(
            0.55, with_digits(rng.choice(("1####", "C-2###", "7#####")), rng)
        ),
        earlier_number=sometimes(earlier_chance, make_number(rng, locale, earlier_kind, day.year)),
    )
    if kind != "invoice":
        return invoice
    if rng.random() < 0.15:
        deposit = invoice.total * rng.choice((20, 30, 50)) / 100
        return replace(invoice, paid=rng.choice((cents(deposit), Decimal(int(deposit)))))
    previous_balance = Decimal(rng.randrange(5_000, 400_000)) / 100
    return replace(invoice, previous_balance=sometimes(0.1, previous_balance, ZERO))


def pick_tax_percents(rng: Random, locale: str) -> list[Decimal]:
    percents = [Decimal(percent) for percent in LOCALES[locale].tax_percents]
    if locale == "en-US":
        return [rng.choice([ZERO, ZERO, *percents])]
    two_rates = [percents[0], rng.choice(percents[1:])]
    return rng.choices(([ZERO], percents[:1], two_rates), (1, 8, 3))[0]


def make_lines(rng: Random, locale: str, day: date, most: int) -> tuple[Line, ...]:
    count = rng.choice([count for count in LINE_COUNTS if count <= most])
    is_service, is_flat_fee = rng.random() < 0.35, rng.random() < 0.4
    names = synonyms(locale, "services" if is_service else "goods")
    unit = rng.choice(synonyms(locale, "hour" if is_service else "piece"))
    code = rng.choice(("1####", "AX-###", "4##.###", "K##-####"))
    note_chance, discount_chance = rng.choice((0, 0, 0.3, 0.9)), rng.choice((0, 0, 0, 0, 0.5))
    percents, order = pick_tax_percents(rng, locale), rng.sample(range(len(names)), len(names))
    lines = []
    for n in range(count):
        item = order[n % len(order)]
        if not is_service:
            quantity = Decimal(rng.choice((1, 1, 2, 3, 4, 5, 10, 12, 24, 50, 100)))
            price = Decimal(round(GOODS_PRICES[item] * rng.uniform(70, 140))) / 100
        elif is_flat_fee:
            quantity, price = Decimal(1), Decimal(rng.randrange(75, 4000, 25))
        else:
            quantity, price = Decimal(rng.randint(2, 80)) / 4, Decimal(rng.randrange(45, 190, 5))
        notes = rng.sample(synonyms(locale, "notes"), rng.choice((1, 1, 2, 3)))
        variant = f" ({rng.choice('ABCDE')}{n})" if n >= len(names) else ""
        line = Line(
            names[item] + variant,
            quantity,
            price,
            tuple(with_digits(note, rng) for note in notes) if rng.random() < note_chance else (),
            Decimal(rng.choice((5, 10, 20))) if rng.random() < discount_chance else ZERO,
            percents[item % len(percents)],
            code="" if is_service else with_digits(code, rng),
            unit="" if is_service and is_flat_fee else unit,
            date=day - timedelta(count - n) if is_service else None,
        )
        lines.append(line)
    return tuple(lines)


def make_account_entries(rng: Random, locale: str, day: date) -> tuple[Line, ...]:
    """Invoices, some of them followed by their payment. The last is still open."""
    count, first_number = rng.randint(2, 9), rng.randrange(1000, 90000)
    title, payment = synonyms(locale, "invoice")[0], rng.choice(synonyms(locale, "payment"))
    lines = []
    for n in range(count):
        issued, amount = (
            day - timedelta(7 * (count - n)),
            Decimal(rng.randrange(5000, 500000)) / 100,
        )
        lines.append(Line(f"{title} {first_number + 13 * n}", Decimal(1), amount, date=issued))
        if n < count - 1 and rng.random() < 0.4:
            lines.append(Line(payment, Decimal(1), -amount, date=issued + timedelta(5)))
    return tuple(lines)


def make_till_receipt(rng: Random, locale: str, day: date) -> Invoice:
    percents, currency = pick_tax_percents(rng, locale), LOCALES[locale].currency
    lines = tuple(
        Line(
            name,
            Decimal(rng.choice((1, 1, 1, 2, 3))),
            Decimal(rng.randrange(59, 900, 10)) / 100,
            tax_percent=rng.choice(percents),
        )
        for name in rng.sample(synonyms(locale, "groceries"), rng.randint(1, 10))
    )
    return Invoice(
        "receipt",
        make_party(rng, locale, "shops"),
        None,
        with_digits(rng.choice(("1###", "00##-####", "7#####")), rng),
        day,
        currency,
        lines,
        locale,
        discount_percent=Decimal(10) if rng.random() < 0.15 else ZERO,
        prices_include_tax=locale != "en-US",
        cash_step=Decimal("0.05") if currency == "CHF" or rng.random() < 0.1 else None,
    )
