"""Dated entries on two sides of an account."""

from decimal import Decimal
from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.model import Table
from tests.generator.words import Words


def ledger(rng: Random, words: Words) -> Table:
    """Debits and credits in two columns, or in one with signs."""
    draft = Draft(rng, words, "ledger")
    draft.add_columns("date", *rng.choice([[], ["reference"]]), "description")
    draft.add_amounts(*(["debit", "credit"] if draft.maybe("two_sides", 0.6) else ["amount"]))
    draft.maybe("long_labels", 0.15)
    balance = Decimal(0)
    if draft.maybe("running_balance", 0.7):
        draft.add_columns("balance")
        balance = add_opening_balance(draft)
    count = rng.randint(35, 70) if draft.maybe("long", 0.25) else rng.randint(4, 16)
    items = []
    for name, amount in zip(draft.pick_names(count), movements(draft, count), strict=True):
        balance += amount
        label, side = (name, "debit") if amount > 0 else (words("payment"), "credit")
        items.append(draft.item(label, amount=amount, balance=balance, **{side: abs(amount)}))
    draft.rows += items
    if rng.random() < 0.4:
        return draft.finish("statement")
    draft.rows.append(draft.total(words("total"), items))
    return draft.finish("statement", draft.rows[-1])


def signed_by_type(rng: Random, words: Words) -> Table:
    """Unsigned amounts with a column that gives the sign. The right sum is the signed one."""
    draft = Draft(rng, words, "sign_column", round_share=0.4)
    type_first = rng.random() < 0.6
    draft.add_columns("date", "description", *["type"] * type_first)
    draft.add_amounts("amount")
    draft.add_columns(*["type"] * (not type_first))
    balance = Decimal(0)
    if draft.maybe("running_balance", 0.5):
        draft.add_columns("balance")
        balance = add_opening_balance(draft)
    plus, minus = words("signs").split(",")
    amounts = movements(draft, rng.randint(4, 12))
    for name, amount in zip(draft.pick_names(len(amounts)), amounts, strict=True):
        balance += amount
        sign = plus if amount > 0 else minus
        draft.rows.append(draft.item(name, type=sign, amount=abs(amount), balance=balance))
    total = None
    if "running_balance" not in draft.features or rng.random() < 0.3:
        total = draft.row("total", words("net"), amount=sum(amounts))
        draft.rows.append(total)
    table = draft.finish("statement", total)
    table.sums[table.amount] = sum(amounts)
    return table


def add_opening_balance(draft: Draft) -> Decimal:
    if not draft.maybe("opening_balance", 0.5):
        return Decimal(0)
    balance = draft.money() * 3
    label = draft.words("balances").split(",")[0]
    draft.rows.append(draft.row("carried", label, balance=balance))
    return balance


def movements(draft: Draft, count: int) -> list[Decimal]:
    """Amounts of both signs that come to more than nothing."""
    while True:
        amounts = [draft.money() * draft.rng.choice([1, 1, -1]) for _ in range(count)]
        if min(amounts) < 0 < sum(amounts):
            return amounts
