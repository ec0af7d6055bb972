"""Groups of items with their sums, above or below them, and perhaps in larger groups."""

from random import Random

from tests.generator.contents.draft import Draft
from tests.generator.contents.extras import finish_with_extras, start
from tests.generator.model import Row, Table
from tests.generator.words import Words

# A group's name, with its items' names or its own groups.
Groups = dict[str, "list[str] | Groups"]


def tree(rng: Random, words: Words) -> Table:
    draft = start(rng, words, "tree")
    groups = pick_groups(draft)
    if "nested" not in draft.features and draft.maybe("running_totals", 0.18):
        return finish_with_extras(draft, add_running_totals(draft, groups))
    if draft.maybe("parents_above", 0.3):
        naming = rng.choice(["name", "name", "name", "total_x", "x_total"])
    else:
        naming = rng.choice(["name", "blank", "total_x", "x_total"])
        draft.maybe("sections", 0.4)
    draft.features.add(f"label_{naming}")
    label = {"name": "{}", "blank": ""}.get(naming)
    terms = add_groups(draft, groups, words(naming) if label is None else label)
    table = finish_with_extras(draft, terms)
    # A bare name could be an item's, and these sums could be coincidences.
    doubtful = naming == "name" and (draft.round or "group_of_one" in draft.features)
    table.needs_cue = doubtful and not table.grand_total
    return table


def pick_groups(draft: Draft) -> Groups:
    rng = draft.rng
    divisions = {"": draft.pick_groups(rng.randint(2, 5))}
    if nested := draft.maybe("nested", 0.3):
        divisions = {
            division: rng.sample(list(groups), rng.randint(2, 3))
            for division, groups in draft.words.divisions.items()
        }
    sizes = {group: rng.randint(2, 5) for groups in divisions.values() for group in groups}
    if draft.maybe("group_of_one", 0.3):
        sizes[rng.choice(list(sizes))] = 1
    filled = {
        division: {group: draft.pick_names(sizes[group], group) for group in groups}
        for division, groups in divisions.items()
    }
    return filled if nested else filled[""]


def add_groups(draft: Draft, groups: Groups, label: str, depth: int = 0) -> list[Row]:
    """Add each group's rows, and return the groups' sums."""
    sums = []
    for group, members in groups.items():
        if "sections" in draft.features:
            draft.rows.append(draft.row("section", group, depth))
        top = len(draft.rows)
        if isinstance(members, dict):
            terms = add_groups(draft, members, label, depth + 1)
        else:
            terms = [draft.item(name, depth + 1, **draft.figures()) for name in members]
            draft.rows += terms
        sums.append(draft.total(label.format(group) or None, terms, depth))
        draft.rows.insert(top if "parents_above" in draft.features else len(draft.rows), sums[-1])
    return sums


def add_running_totals(draft: Draft, groups: Groups) -> list[Row]:
    """Follow each group with the sum of all the items so far, and return the last such sum."""
    label, so_far = draft.words("running"), []
    for names in groups.values():
        items = [draft.item(name, 1, **draft.figures()) for name in names]
        so_far = [draft.total(label, so_far + items)]
        draft.rows += items + so_far
    return so_far
