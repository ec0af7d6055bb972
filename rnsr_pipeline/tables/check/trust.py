"""Run every check on a table, and say how far it can be trusted."""

from msgspec.structs import replace

from rnsr_pipeline.document import Document, Grid
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.across import (
    check_products,
    check_row_sums,
    check_running_balances,
)
from rnsr_pipeline.tables.check.down import check_down
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import is_slip
from rnsr_pipeline.tables.check.whole import check_shares, check_structure, check_total_apart
from rnsr_pipeline.tables.model import Check, Table

FOLLOWING_TEXT = 3_000  # characters after a table in which its total may stand


def check_tables(document: Document, tables: list[Table]) -> list[Table]:
    return [check_table(table, text_after(document, table.grid)) for table in tables]


def text_after(document: Document, grid: Grid) -> str:
    end = grid.regions[-1]
    page, *later = document.pages[end.page - 1 : end.page + 1]
    rest = page.text[end.char_end : end.char_end + FOLLOWING_TEXT]
    return (rest + "".join(f"\n{other.text}" for other in later))[:FOLLOWING_TEXT]


def check_table(typed: Table, following: str = "") -> Table:
    table = replace(
        typed, rows=list(map(replace, typed.rows)), columns=list(map(replace, typed.columns))
    )
    sheet = Sheet(table)
    products, across = check_products(sheet), check_row_sums(sheet)
    derived = {check.target[1] for check in across if check.target}
    for col in set(sheet.amounts) - derived:
        if labels.names_change(table.columns[col].heading):  # not a difference, so a rate of change
            sheet.ratio_columns[col] = f"change {col}"
    balances = [] if derived.intersection(sheet.amounts[-1:]) else check_running_balances(sheet)
    records = _priced_rows(sheet) | {check.target[0] for check in balances if check.target}
    down = check_down(sheet, records)
    totalled = {check.target[1] for check in down if check.target}
    table.checks = [*down, *products, *balances, *_without_exceptions(across, down, sheet)]
    table.checks += check_shares(sheet, totalled)
    if not balances:
        table.checks += check_total_apart(sheet, following)
    table.checks += check_structure(sheet, totalled)
    if failures := table.failures:
        more = f" (and {len(failures) - 1} more)" if failures[1:] else ""
        table.trust, table.trust_reason = "untrusted", failures[0].detail + more
    elif table.checks:
        count = len(table.checks)
        table.trust, table.trust_reason = "trusted", f"{count} check{'s' * (count > 1)} passed"
    else:
        table.trust, table.trust_reason = "unchecked", "it has no total or other redundancy to test"
    return table


def _without_exceptions(across: list[Check], down: list[Check], sheet: Sheet) -> list[Check]:
    """A row may not follow its table's pattern, as when it prints a total and only some parts.

    That is no fault if the row has blanks, or if the sums down the columns prove its figures,
    unless it is out by one digit.
    """
    proven = {(row, col) for c in down if c.passed for row, col, _ in c.terms}
    proven |= {check.target for check in down if check.passed and check.target}
    widest = {
        c.target[1]: len(c.terms) for c in sorted(across, key=lambda c: len(c.terms)) if c.target
    }

    def is_exception(check: Check) -> bool:
        assert check.target and check.printed is not None and check.computed is not None
        row, col = check.target
        cells = {check.target, *((row, term) for _, term, _ in check.terms)}
        if cells <= proven or not check.printed or check.printed == -check.computed:
            return True
        decimals = sheet.values[row][col].decimals
        slip = is_slip(check.printed, check.computed, decimals, check.tolerance or 0)
        return len(check.terms) < widest[col] and not slip

    return [check for check in across if check.passed or not is_exception(check)]


def _priced_rows(sheet: Sheet) -> set[int]:
    """Rows that have both a quantity and a price are items, whatever they are called."""
    leaves = {col: sheet.table.columns[col].leaf for col in sheet.numeric}
    prices = [
        col for col, leaf in leaves.items() if labels.names_price(leaf) and "verage" not in leaf
    ]
    counts = [col for col, leaf in leaves.items() if labels.names_quantity(leaf)]
    return {
        row
        for row, values in sheet.values.items()
        if any(col in values for col in prices)
        and any(col in values for col in counts)
        and not labels.is_bare_total(sheet.table.rows[row].label)
    }
