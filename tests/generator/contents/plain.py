"""Ordinary lists and priced lines, with or without a total and labelled subtotals."""

from collections.abc import Callable
from decimal import Decimal
from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.model import Row, Table, Value
from tests.generator.words import Words


def ordinary_list(rng: Random, words: Words) -> Table:
    draft = Draft(rng, words, "list")
    draft.add_columns(*rng.sample(["date", "reference"], rng.randint(0, 2)), "description")
    draft.add_series(rng.choice([1, 1, 1, 2, 3, 4]))
    negatives = draft.maybe("negatives", 0.3)

    def figures() -> dict[str, Value]:
        sign = -1 if negatives and rng.random() < 0.2 else 1
        return {key: sign * value for key, value in draft.figures().items()}

    terms = add_lines(draft, figures)
    if rng.random() < 0.3:
        return draft.finish()
    draft.rows.append(draft.total(words("total"), terms))
    return draft.finish(grand_total=draft.rows[-1])


def priced_lines(rng: Random, words: Words) -> Table:
    draft = Draft(rng, words, "priced")
    draft.places, draft.most = 2, rng.choice([60, 400, 3000])
    draft.add_columns(*rng.choice([[], [], ["reference"], ["date"]]))
    draft.add_columns(*rng.choice([("description", "quantity"), ("quantity", "description")]))
    draft.add_columns("price")
    draft.add_amounts("line_total")

    def figures() -> dict[str, Value]:
        quantity, price = rng.randint(1, rng.choice([3, 12, 80])), draft.money()
        return {"quantity": quantity, "price": price, "line_total": quantity * price}

    terms = add_lines(draft, figures)
    total = None
    if "subtotals" not in draft.features and draft.maybe("tax", 0.4):
        net, rate = draft.total(words("subtotal"), terms), rng.choice([8, 19, 20])
        charge = draft.rounded(net.cells[-1] * Decimal(rate) / 100)
        tax = draft.row("adjustment", words("tax").format(rate), line_total=charge)
        total = draft.total(words("due"), [net, tax])
        draft.rows += [net, tax, total]
    elif rng.random() < 0.7:
        total = draft.total(words("total"), terms)
        draft.rows.append(total)
    table = draft.finish("invoice", total)
    table.products = {draft.col("line_total"): (draft.col("quantity"), draft.col("price"))}
    return table


def add_lines(draft: Draft, figures: Callable[[], dict[str, Value]]) -> list[Row]:
    """Add items, perhaps in groups with subtotals, and return the rows that a total would add."""
    rng, words = draft.rng, draft.words
    if not draft.maybe("long_labels", 0.2):
        draft.maybe("two_line_labels", 0.15)
    if not draft.maybe("subtotals", 0.3):
        count = rng.randint(35, 70) if draft.maybe("long", 0.2) else rng.randint(3, 14)
        draft.rows += [draft.item(name, **figures()) for name in draft.pick_names(count)]
        return list(draft.rows)
    label = words(rng.choice(["total_x", "x_total", "subtotal"]))
    sections = draft.maybe("sections", 0.6)
    subtotals = []
    for group in draft.pick_groups(rng.randint(2, 5)):
        if sections:
            draft.rows.append(draft.row("section", group))
        names = draft.pick_names(rng.randint(2, 5), group)
        items = [draft.item(name, 1, **figures()) for name in names]
        subtotals.append(draft.total(label.format(group), items))
        draft.rows += [*items, subtotals[-1]]
    return subtotals
