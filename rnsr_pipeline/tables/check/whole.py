"""Checks on a table as a whole: shares of 100, a total printed apart from it, and its structure."""

import re

from rnsr_pipeline.model.table import Check
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SLACK, Outcome, half_unit
from rnsr_query.values.numbers import read_figure

NEAREST_LINES = 4  # a total within so many lines below a table is that table's
_RANGE = re.compile(r"[\d%] ?(?:[-–:]|to) ?\W?\d|^[<>≤≥]")
_LABEL_AND_AMOUNT = re.compile(
    r"(.*?[^\W\d_].*?)[\s:]+((?:\S{1,4} ?)?[-(]?\d[\d.,'’ ]*\)?(?: ?\S{1,3})?)"
)


def check_shares(sheet: Sheet, checked: set[int]) -> list[Check]:
    """Percentages that make up a whole, in columns that no total covers."""
    checks = []
    for col in sorted(sheet.ratio_columns.keys() - checked):
        rows = [row for row in sheet.items() if col in sheet.values[row]]
        values = [sheet.values[row][col] for row in rows]
        if len(rows) < 2 or any(value.unit != "%" or (value.number or 0) < 0 for value in values):
            continue
        computed = round(sum(sheet.number(row, col) for row in rows), 8)
        tolerance = round(sum(map(half_unit, values)), 8)
        outcome = Outcome(col, 100, computed, tolerance, max(value.decimals for value in values))
        passed = outcome.passed
        heading = sheet.table.columns[col].heading
        named = bool(labels.names_share(heading))
        # Shares short of 100 may be only the largest; beyond it, they cannot be right.
        if (passed and (named or computed == 100)) or (
            named and 100 < computed < 200 and outcome.is_slip
        ):
            detail = "" if passed else f'the shares under "{heading}" add up to {computed:g}%'
            terms = [(row, col, 1) for row in rows]
            checks.append(
                Check("percentages", passed, None, terms, 100, computed, tolerance, detail, False)
            )
    return checks


def check_total_apart(sheet: Sheet, following: str, priced: bool) -> list[Check]:
    """A total of the last column of amounts, in the text that follows the table."""
    figures = [col for col in sheet.numeric if not sheet.ratio_columns.get(col, "").startswith("%")]
    amounts = sheet.amounts or figures  # a heading alone does not excuse the only column
    if not amounts or not following.strip() or any(row.kind == "total" for row in sheet.table.rows):
        return []
    col = amounts[-1]
    rows = [row for row in sheet.items() if col in sheet.values[row]]
    if not rows:
        return []
    computed = round(sum(sheet.number(row, col) for row in rows), 8)
    tolerance = sum(half_unit(sheet.values[row][col]) for row in rows) + SLACK * abs(computed)
    mark = sheet.table.columns[col].decimal_mark
    terms = [(row, col, 1) for row in rows]
    miss, extras, unexplained = None, [0.0], False
    for distance, line in enumerate(filter(None, following.split("\n"))):
        if distance >= NEAREST_LINES and not labels.names_total(line[:40]):
            continue
        match = _LABEL_AND_AMOUNT.fullmatch(line.strip()) if len(line) < 120 else None
        figure = match and (read_figure(match[2]) or read_figure(match[2].partition(" ")[2]))
        reading = figure and figure.reading(mark)
        if not (match and reading):
            unexplained |= distance > 0 or bool(re.search(r"\d", line))
            continue
        label, printed = match[1], reading.value
        allowed = round(tolerance + 0.5 * 10.0**-reading.decimals, 6)
        if not labels.names_total(label):
            if distance < NEAREST_LINES:
                extras += [extra + sign * printed for extra in extras for sign in (1, -1)]
        elif any(abs(computed + extra - printed) <= allowed for extra in extras) and printed:
            words = f'"{label}", printed apart from the table'
            binds = (
                miss is None
                and distance < NEAREST_LINES
                and not unexplained
                and labels.is_bare_total(label)
            )
            return [
                Check("total_apart", True, None, terms, printed, computed, allowed, words, binds)
            ]
        elif miss is None and distance < NEAREST_LINES and not unexplained:
            words = (
                f'"{label}" below the table is printed as {printed:,.{reading.decimals}f},'
                f" but the {len(rows)} rows give {computed:,.{reading.decimals}f}"
            )
            # Under a list that is no invoice's lines, a total far from its sum is something else's.
            outcome = Outcome(col, printed, computed, allowed, reading.decimals)
            is_near = outcome.is_slip or abs(printed - computed) < 0.5 * max(
                abs(printed), abs(computed)
            )
            if labels.is_bare_total(label) and (
                priced or is_near or (distance == 0 and len(sheet.numeric) == 1)
            ):
                miss = Check("total_apart", False, None, terms, printed, computed, allowed, words)
    return [miss] if miss else []


def check_structure(sheet: Sheet, totalled: set[int]) -> list[Check]:
    """Signs that the grid is not the printed table. These can fail a table, but never prove it."""
    table, grid = sheet.table, sheet.table.grid
    problems: list[tuple[tuple[int, int] | None, str]] = []
    if grid.strays:
        problems.append((None, f"{', '.join(grid.strays[:3])} in the table's area reached no cell"))
    header = [cell.plain for cell in sheet.cells[grid.header_rows - 1]] if grid.header_rows else []
    for index, row in enumerate(table.rows):
        if index in sheet.values and sheet.cells[index][0].plain not in header:
            continue
        if row.kind != "header" and header[1:] and [c.plain for c in sheet.cells[index]] == header:
            row.kind = "header"
            problem = f"the header is repeated in row {index}, so this may be two tables"
            problems.append(((index, sheet.cells[index][0].col), problem))
    for col in sorted(set(sheet.amounts) - totalled):
        for index in table.columns[col].unread:
            text = next(cell.plain for cell in sheet.cells[index] if cell.col == col)
            if (
                table.rows[index].kind == "item"
                and re.search(r"\d", text)
                and not _RANGE.search(text)
            ):
                name = table.columns[col].name
                problem = f'"{text[:40]}" in {name} is not a number, so a sum leaves it out'
                problems.append(((index, col), problem))
                break
    return [Check("structure", False, cell, detail=problem) for cell, problem in problems]
