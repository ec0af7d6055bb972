"""Order lines that each repeat their order's total, which is to be counted once."""

from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.model import Table
from tests.generator.words import Words


def repeated_totals(rng: Random, words: Words) -> Table:
    draft = Draft(rng, words, "repeated_order_total", round_share=0.4)
    draft.add_columns("order", "description")
    draft.add_amounts("line_amount", "order_total")
    sizes = [rng.randint(2, 4)] + [rng.randint(1, 4) for _ in range(rng.randint(2, 5))]
    rng.shuffle(sizes)
    for number, size in enumerate(sizes, draft.serial):
        lines = {name: draft.money() for name in draft.pick_names(size)}
        order = {"order": f"PO-{number}", "order_total": sum(lines.values())}
        draft.rows += [draft.item(name, line_amount=lines[name], **order) for name in lines]
    right_sum = sum(row.cells[draft.col("line_amount")] for row in draft.rows)
    total = None
    if rng.random() < 0.5:
        total = draft.total(words("total"), draft.rows)
        total.cells[draft.col("order_total")] = rng.choice([right_sum, None])
        draft.rows.append(total)
    table = draft.finish(grand_total=total)
    table.sums[draft.col("order_total")] = right_sum
    return table
