"""Rows that any tree or list of sums may have: codes, parts, misleading items and a total."""

from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.model import Row, Table
from tests.generator.words import Words


def start(rng: Random, words: Words, name: str, *more_columns: str) -> Draft:
    draft = Draft(rng, words, name, round_share=0.5)
    draft.add_columns("description", *more_columns)
    draft.add_series(rng.choice([1, 1, 2, 3, 4]))
    return draft


def finish_with_extras(draft: Draft, terms: list[Row], needs_total: bool = False) -> Table:
    """Add extras at random. `terms` are the rows that a grand total adds."""
    if draft.maybe("misleading_item", 0.15):
        mislabel_an_item(draft)
        # Only a total that counts it shows that such a row is an item.
        needs_total = True
    elif draft.maybe("of_which", 0.18):
        add_parts(draft)
    total = add_grand_total(draft, terms) if needs_total or draft.rng.random() < 0.5 else None
    if draft.maybe("code_row", 0.1):
        add_codes(draft)
    return draft.finish(grand_total=total)


def mislabel_an_item(draft: Draft) -> None:
    item = draft.rng.choice([row for row in draft.rows if row.kind == "item"])
    item.cells[draft.col("description")] = draft.words("misleading")


def add_parts(draft: Draft) -> None:
    rng, label = draft.rng, draft.words("of_which")
    for item in rng.sample([row for row in draft.rows if row.kind == "item"], 2):
        for name in rng.sample(draft.words.synonyms("parts"), rng.randint(1, 2)):
            figures = {
                key: draft.rounded(item.cells[draft.col(key)] * rng.randint(1, 4) / 10)
                for key in draft.amounts
            }
            part = draft.row("part", label.format(name), item.depth + 1, **draft.across(figures))
            draft.rows.insert(draft.rows.index(item) + 1, part)


def add_grand_total(draft: Draft, terms: list[Row]) -> Row:
    first = draft.maybe("all_first", 0.15)
    label = "all" if first or draft.maybe("all_last", 0.2) else "total"
    total = draft.total(draft.words(label), terms)
    draft.rows.insert(0 if first else len(draft.rows), total)
    return total


def add_codes(draft: Draft) -> None:
    """Number the columns, or give each amount column a labelled account code."""
    if draft.rng.random() < 0.5:
        row = Row("header", [str(col + 1) for col in range(len(draft.headings))])
    else:
        codes = {key: str(draft.serial + 10 * n) for n, key in enumerate(draft.amounts)}
        row = draft.row("header", draft.words("code"), **codes)
    draft.rows.insert(0, row)
