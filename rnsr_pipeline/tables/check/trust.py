"""Run every check on a table, and say how far it can be trusted."""

from msgspec.structs import replace

from rnsr_pipeline.model.document import Document, Grid
from rnsr_pipeline.model.table import Check, Row, Table
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.across import check_products, check_row_sums, check_running_balances
from rnsr_pipeline.tables.check.down import check_down
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.whole import check_shares, check_structure, check_total_apart

FOLLOWING_TEXT = 3_000  # characters after a table in which its total may stand


def check_tables(document: Document, tables: list[Table]) -> list[Table]:
    return [check_table(table, text_after(document, table.grid)) for table in tables]


def text_after(document: Document, grid: Grid) -> str:
    end = grid.regions[-1]
    page, *later = document.pages[end.page - 1 : end.page + (end.box is not None)]
    rest = page.text[end.char_end : page.deleted_from][:FOLLOWING_TEXT]
    return (rest + "".join(f"\n{other.text}" for other in later))[:FOLLOWING_TEXT]


def check_table(typed: Table, following: str = "") -> Table:
    rows = [Row(row.kind, row.label, row.section) for row in typed.rows]
    table = replace(typed, rows=rows, columns=list(map(replace, typed.columns)))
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
    table.checks = [*down, *products, *balances, *_unless_proven(across, down)]
    table.checks += check_shares(sheet, totalled)
    if not balances:
        table.checks += check_total_apart(sheet, following, priced=bool(records))
    table.checks += check_structure(sheet, totalled)
    if len(table.checks) == 1 and abs(table.checks[0].printed or 0) >= 100:
        table.checks[0].covers = True  # without it the table is not trusted, so it hides nothing
    if failures := table.failures:
        more = f" (and {len(failures) - 1} more)" if failures[1:] else ""
        table.trust, table.trust_reason = "untrusted", failures[0].detail + more
    elif table.checks:
        count = sum(1 + len(check.likewise) for check in table.checks)
        table.trust, table.trust_reason = "trusted", f"{count:,} check{'s' * (count > 1)} passed"
    else:
        table.trust, table.trust_reason = "unchecked", "it has no total or other redundancy to test"
    return table


def _unless_proven(across: list[Check], down: list[Check]) -> list[Check]:
    """A row that breaks its table's pattern is no fault if the columns' sums prove its figures."""
    sound = [check for check in down if check.computed == check.printed and check.covers]
    proven = {check.target for check in sound} | {
        term[:2] for check in sound for term in check.terms
    }
    return [c for c in across if c.passed or not {c.target, *(t[:2] for t in c.terms)} <= proven]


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
        if not (values.keys().isdisjoint(prices) or values.keys().isdisjoint(counts))
    } - sheet.bare_totals
