"""Lists without groups, but with other rows that are not items."""

from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.contents.extras import finish_with_extras, start
from tests.generator.model import Row, Table
from tests.generator.words import Words


def with_total(rng: Random, words: Words) -> Table:
    draft = start(rng, words, "flat")
    draft.maybe("all_first", 0.3)
    draft.maybe("all_last", 0.4 * ("all_first" not in draft.features))
    return finish_with_extras(draft, add_items(draft), needs_total=True)


def with_statistics(rng: Random, words: Words) -> Table:
    draft = start(rng, words, "statistics")
    items = add_items(draft)
    functions = {
        "AVERAGE": lambda values: draft.rounded(sum(values) / len(values)),
        "MIN": min,
        "MAX": max,
        "COUNT": len,
    }
    columns = {key: [item.cells[draft.col(key)] for item in items] for key in draft.amounts}
    for name in rng.sample(list(functions), rng.randint(1, 4)):
        figures = {key: functions[name](values) for key, values in columns.items()}
        row = draft.row("memo", words(name), **figures)
        row.terms, row.function = items, name
        draft.rows.append(row)
    if rng.random() < 0.4:
        return draft.finish()
    total = draft.total(words("total"), items)
    draft.rows.insert(rng.choice([len(items), len(items), len(draft.rows)]), total)
    return draft.finish(grand_total=total)


def with_summary(rng: Random, words: Words) -> Table:
    """A list, and under it the same money again by category."""
    draft = start(rng, words, "summary", "category")
    groups = {
        group: [
            draft.item(name, category=group, **draft.figures())
            for name in draft.pick_names(rng.randint(2, 4), group)
        ]
        for group in draft.pick_groups(rng.randint(2, 4))
    }
    draft.rows += [item for items in groups.values() for item in items]
    rng.shuffle(draft.rows)
    total = None
    if rng.random() < 0.7:
        total = draft.total(words("total"), draft.rows)
        draft.rows.append(total)
    if not total or rng.random() < 0.6:
        draft.rows.append(draft.row("section", words("summary")))
    draft.rows += [draft.total(group, items) for group, items in groups.items()]
    return draft.finish(grand_total=total)


def with_balances(rng: Random, words: Words) -> Table:
    """Movements between two balances. The right sum is that of the movements alone."""
    draft = start(rng, words, "balances")
    first, last = words("balances").split(",")
    opening = draft.row("carried", first, **{k: 5 * v for k, v in draft.figures().items()})
    draft.rows.append(opening)
    items = add_items(draft)
    if draft.maybe("negatives", 0.6):
        for item in rng.sample(items, len(items) // 3):
            item.cells[1:] = [-value for value in item.cells[1:]]
    draft.rows.append(draft.total(last, [opening, *items]))
    return draft.finish("statement", draft.rows[-1])


def add_items(draft: Draft) -> list[Row]:
    names = draft.pick_names(draft.rng.randint(3, 10))
    items = [draft.item(name, **draft.figures()) for name in names]
    draft.rows += items
    return items
