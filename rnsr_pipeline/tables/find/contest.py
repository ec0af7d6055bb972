"""The slower proposers, which look over pages, and only at amounts that no table explains yet."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from rnsr_pipeline.tables.find.amounts import (
    Amount,
    alike_groups,
    amounts_on,
    columns_of,
    siblings_of,
)
from rnsr_pipeline.tables.find.choose import Choice
from rnsr_pipeline.tables.find.features import figure_rows
from rnsr_pipeline.tables.find.found import Candidate, Features, Found, PageLayout
from rnsr_pipeline.tables.find.line_shapes import is_record
from rnsr_pipeline.tables.find.proposers.headed import (
    headed_runs,
    header_over,
    under_one_header,
    words_of,
)
from rnsr_pipeline.tables.find.proposers.totalled import Totals
from rnsr_pipeline.tables.find.records import records_to_table


class _Run(Struct):
    items: list[Amount]
    column: list[Amount]  # all that stands in line with them
    adds_up: bool
    has_total: bool = False  # what they add up to is called a total


class _Held(Struct):
    """The rows in which a table has the amounts that a run has on one page."""

    page: PageLayout
    found: Found
    rows: list[int]


def contest(pages: list[PageLayout], choice: Choice) -> None:
    """Changes the pages' blocks where a better table is found."""
    unexplained = []
    amounts = [amount for page in pages for amount in amounts_on(page)]
    for run in _runs(amounts):
        held = _held(run, choice)
        if not held:
            unexplained.append(run)
        elif run.adds_up:
            _credit(run, held, choice)
    for run in unexplained:
        if _is_settled(run, choice):
            continue
        siblings = siblings_of(run.items, amounts)
        records = sorted(run.items + siblings, key=attrgetter("place"))
        if siblings and _has_one_table_a_page(records, choice) and _are_one_width(records, choice):
            continue
        source = "carried_header" if header_over(records[0]) else "printed_total"
        features: Features = {source: 1.0} | ({"adds_up": 1.0} if run.adds_up else {})
        terms = run.items if run.has_total else []
        choice.offer(records_to_table(records, run.column, features, terms))


def _runs(amounts: list[Amount]) -> list[_Run]:
    """Those that add up come first, and of those the ones that have most on their lines."""
    totals = Totals(amounts)
    runs: list[_Run] = []
    for column in columns_of(amounts):
        groups = alike_groups(column)
        proved = [items for group in groups for items in totals.runs_in(group)]
        if groups[1:] and not proved:
            proved = [items for part in under_one_header(groups) for items in totals.runs_in(part)]
        runs += [_Run(items, column, True, totals.is_labelled(items)) for items in proved]
        runs += [_Run(items, column, False) for group in groups for items in headed_runs(group)]
    runs.sort(key=lambda run: (run.adds_up, run.items[0].phrase.x1))
    by_lines = {tuple(item.place for item in run.items): run for run in runs}
    return sorted(
        by_lines.values(),
        key=lambda run: (-run.adds_up, -sum(len(item.line.phrases) for item in run.items)),
    )


def _holder(item: Amount, choice: Choice) -> Found | None:
    return choice.holders(item.page).get(id(item.phrase.words[-1]))


def _has_one_table_a_page(items: list[Amount], choice: Choice) -> bool:
    holders = {_holder(item, choice) for item in items}
    return None not in holders and len(holders) == len({item.page for item in items})


def _are_one_width(items: list[Amount], choice: Choice) -> bool:
    """Whether the tables that hold some amounts have the same number of columns."""
    holders = {_holder(item, choice) for item in items}
    return len({max(cell.col for cell in found.cells) for found in holders if found}) == 1


def _is_settled(run: _Run, choice: Choice) -> bool:
    """Whether a run is only the details of a table that has as much to show for itself."""
    tables = {
        choice.table_of(found) if (found := _holder(item, choice)) else None for item in run.items
    }
    if _has_one_table_a_page(run.items, choice):
        is_alone = len(tables) == 1 and all(t and t.parts[0][1].header_rows for t in tables)
        if (is_alone and not run.adds_up) or not any(is_record(item.line) for item in run.items):
            return True
    known = [table.features for table in tables if table]
    if not run.adds_up and any(features.get("adds_up") for features in known):
        return True
    are_records = all("carried_header" in f or "printed_total" in f for f in known)
    return len(tables) == len(known) == 1 and are_records


def _held(run: _Run, choice: Choice) -> list[_Held]:
    """The table on each page that has a run's amounts as its rows, if there are such tables."""
    held = []
    for page, group in groupby(run.items, attrgetter("page")):
        items = list(group)
        found, *others = {_holder(item, choice) for item in items}
        if others or not found or not (rows := _rows_of(items, found)):
            return []
        held.append(_Held(page, found, rows))
    if not _are_one_width(run.items, choice):
        return []
    return held if _has_header_of(run.items[0], held[0].found) else []


def _has_header_of(item: Amount, found: Found) -> bool:
    """Whether the headings over an amount, if it has any, are in a table's header."""
    header = header_over(item)
    if not header:
        return True
    words = words_of(item.page.lines[slice(*header)])
    ours = {word for c in found.cells if c.row < found.header_rows for word in c.text.split()}
    return 2 * len(words & ours) >= len(words)


def _rows_of(items: list[Amount], found: Found) -> list[int]:
    """The rows that have these amounts in one column, with no other row of figures among them."""
    rows = [row for row in figure_rows([found]) if not row.is_total]
    wanted = [item.cents for item in items]
    starts: dict[int, list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        for col, cents in row.figures.items():
            starts[col] += [index] * (cents == wanted[0])
    for col, indexes in starts.items():
        for index in indexes:
            stretch = rows[index : index + len(wanted)]
            if [row.figures.get(col) for row in stretch] == wanted:
                return [row.number for row in stretch]
    return []


def _credit(run: _Run, held: list[_Held], choice: Choice) -> None:
    """A total proves the table that holds its terms, and that its parts belong together."""
    if all(len(choice.table_of(part.found).parts) == 1 for part in held):
        held[0].found.features["adds_up"] = 1.0
        choice.join(Candidate([(part.page, part.found) for part in held]))
        for part in held if run.has_total else ():
            part.found.items = part.rows
