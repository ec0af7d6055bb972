"""The sets of contents. Each lists the functions that make its tables, with their weights."""

from random import Random

from tests.generator.contents import flat_lists, ledgers, orders, plain, trees
from tests.generator.model import Table
from tests.generator.words import Words

SETS = {
    "plain": {plain.ordinary_list: 4, plain.priced_lines: 3, ledgers.ledger: 3},
    "sum_trees": {
        trees.tree: 12,
        flat_lists.with_total: 2,
        flat_lists.with_statistics: 2,
        flat_lists.with_summary: 2,
        flat_lists.with_balances: 2,
        ledgers.signed_by_type: 2,
        orders.repeated_totals: 2,
    },
}


def make_table(set_name: str, rng: Random, language: str) -> Table:
    makers = SETS[set_name]
    [make] = rng.choices(list(makers), list(makers.values()))
    table = make(rng, Words(language, rng))
    table.features.add("total" if table.grand_total else "no_total")
    return table
