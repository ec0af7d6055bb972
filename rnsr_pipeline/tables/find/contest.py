"""The slower proposers, which look over pages, and only at amounts that no table explains yet."""

from collections import Counter
from itertools import groupby
from operator import attrgetter

from rnsr_pipeline.tables.find.amounts import Amount, alike_groups, amounts_on, columns_of
from rnsr_pipeline.tables.find.choose import Choice
from rnsr_pipeline.tables.find.features import figures_in
from rnsr_pipeline.tables.find.found import Candidate, Features, Found, PageLayout
from rnsr_pipeline.tables.find.proposers.headed import headed_runs, header_over
from rnsr_pipeline.tables.find.proposers.totalled import Totals
from rnsr_pipeline.tables.find.records import records_to_table

_Run = tuple[list[Amount], list[Amount], bool]  # the items, their column, and whether they add up


def contest(pages: list[PageLayout]) -> None:
    """Changes the pages' blocks where a better table is found."""
    choice = Choice()
    runs = _runs(pages)
    for run, _, adds_up in runs:
        if adds_up and (parts := _parts_that_hold(run, choice)):
            _credit(parts, choice)
    for run, column, adds_up in runs:
        if _parts_that_hold(run, choice) or (not adds_up and _is_in_proved_table(run, choice)):
            continue
        features: Features = {"adds_up": 1.0} if adds_up else {}
        features["carried_header" if header_over(run[0]) else "printed_total"] = 1.0
        choice.offer(records_to_table(run, column, features))


def _runs(pages: list[PageLayout]) -> list[_Run]:
    """Those that add up come first, and of those the ones that have most on their lines."""
    amounts = [amount for page in pages for amount in amounts_on(page)]
    totals = Totals(amounts)
    runs: dict[tuple[tuple[int, int], ...], _Run] = {}

    def add(run: list[Amount], column: list[Amount], adds_up: bool) -> None:
        lines = tuple(item.place for item in run)
        known = runs.get(lines)
        if not known or (adds_up, run[0].phrase.x1) > (known[2], known[0][0].phrase.x1):
            runs[lines] = run, column, adds_up

    for column in columns_of(amounts):
        groups = alike_groups(column)
        proved = [run for items in groups for run in totals.runs_in(items)]
        if groups[1:] and not proved:
            proved += totals.runs_in([amount for amount in column if not amount.is_total])
        for run in proved:
            add(run, column, True)
        for items in groups:
            for run in headed_runs(items):
                add(run, column, False)
    return sorted(runs.values(), key=lambda r: (-r[2], -sum(len(a.line.phrases) for a in r[0])))


def _parts_that_hold(run: list[Amount], choice: Choice) -> list[tuple[PageLayout, Found]]:
    """The table on each page that has all of a run's amounts there, if there are such tables."""
    parts = []
    for page, group in groupby(run, attrgetter("page")):
        items, holders = list(group), choice.holders(page)
        found, *others = {holders.get(id(item.phrase.words[-1])) for item in items}
        if others or not found:
            return []
        parts.append((page, found))
    tables = {choice.table_of(found) for _, found in parts}
    if len(tables) == 1 and tables.pop().features.get("adds_up"):
        return parts
    if not parts[0][1].header_rows and header_over(run[0]):
        return []
    return parts if _column_of(run, [found for _, found in parts]) else []


def _is_in_proved_table(run: list[Amount], choice: Choice) -> bool:
    holders = (choice.holders(item.page).get(id(item.phrase.words[-1])) for item in run)
    return any(found and choice.table_of(found).features.get("adds_up") for found in holders)


def _column_of(run: list[Amount], parts: list[Found]) -> list[int]:
    """The figures of the column in which each amount of a run has a cell to itself."""
    if len({max(cell.col for cell in found.cells) for found in parts}) > 1:
        return []
    rows, wanted = figures_in(parts), Counter(item.cents for item in run)
    for col in sorted({col for row in rows for col in row}, reverse=True):
        figures = [row[col] for row in rows if col in row]
        if Counter(figures) >= wanted:
            return figures
    return []


def _credit(parts: list[tuple[PageLayout, Found]], choice: Choice) -> None:
    """A total proves the table that holds its terms, and that its parts belong together."""
    if all(len(choice.table_of(found).parts) == 1 for _, found in parts):
        parts[0][1].features["adds_up"] = 1.0
        choice.join(Candidate(parts))
