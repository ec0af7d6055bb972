"""Run every check on a table, and say how far it can be trusted."""

from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.model.document import Document, Grid
from rnsr_pipeline.model.table import Check, Note, Row, Table
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.across import check_products, check_row_sums, check_running_balances
from rnsr_pipeline.tables.check.repeats import mark_repeats
from rnsr_pipeline.tables.check.rows.kinds import kinds_of
from rnsr_pipeline.tables.check.rows.looks import looks_of
from rnsr_pipeline.tables.check.rows.moves import LONG_TABLE, Proposer
from rnsr_pipeline.tables.check.rows.notes import notes_on, totalled
from rnsr_pipeline.tables.check.rows.parse import lone_sum_in, parse_rows
from rnsr_pipeline.tables.check.rows.proofs import checks_of, sums_of, suspicion_in
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.signs import apply_signs, doubts_on_signs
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
    table = replace(
        typed, rows=rows, columns=list(map(replace, typed.columns)), notes=list(typed.notes)
    )
    sheet = Sheet(table)
    unproved_signs, void = apply_signs(sheet)
    doubts = mark_repeats(sheet)
    products, across = check_products(sheet), check_row_sums(sheet)
    derived = {check.target[1] for check in across if check.target}
    for col in set(sheet.amounts) - derived:
        if labels.names_change(table.columns[col].heading):  # not a difference, so a rate of change
            sheet.ratio_columns[col] = f"change {col}"
    for row in void:
        rows[row].kind = "memo"
        del sheet.values[row]
    balances = [] if derived.intersection(sheet.amounts[-1:]) else check_running_balances(sheet)
    down = _check_down(sheet, _proved_lines(sheet, [*products, *balances]))
    with_totals = {check.target[1] for check in down.checks if check.target}
    aside = {index for index, row in enumerate(rows) if row.kind in ("memo", "header")}
    across = [c for c in across if c.passed or not (c.target and c.target[0] in aside)]
    table.checks = [*down.checks, *products, *balances, *_unless_proven(across, down.checks)]
    table.checks += check_shares(sheet, with_totals)
    if not balances:
        table.checks += check_total_apart(sheet, following, down.is_priced)
    table.checks += check_structure(sheet, with_totals)
    _mark_totalled(sheet, balances)
    table.notes += [
        *(Note("doubt", doubt) for doubt in table.grid.doubts),
        *doubts_on_signs(sheet, unproved_signs),
        *doubts,
        *down.notes,
        *_on_balances(sheet, balances),
    ]
    _give_trust(table, down.suspicion)
    return table


class _Down(Struct):
    """What the sums down the columns show."""

    checks: list[Check] = []
    notes: list[Note] = []
    is_priced: bool = False  # the lines have quantities and prices
    suspicion: str = ""


def _check_down(sheet: Sheet, proved_lines: set[int]) -> _Down:
    """Also gives each row its kind."""
    if not sheet.values:
        return _Down()
    looks = looks_of(sheet, proved_lines)
    proposer = Proposer(sheet, looks)
    best, *close = parse_rows(proposer, looks)
    kinds = kinds_of(best, sheet, looks)
    for row, kind in kinds.items():
        sheet.table.rows[row].kind = kind
    sums = sums_of(best, sheet, proposer.arithmetic)
    for col in totalled(best, sums, sheet):
        sheet.table.columns[col].totalled = True
    others = (kinds_of(parse, sheet, looks) for parse in close)
    rivals = [other for other in others if other.keys() != kinds.keys()]
    if lone := lone_sum_in(best):
        rivals.append({row: kind for row, kind in kinds.items() if row != lone.look.index})
    return _Down(
        checks_of(sums, sheet, proposer.arithmetic),
        notes_on(best, sums, kinds, rivals, sheet),
        any(look.has("has_quantity_and_price") for look in looks),
        suspicion_in(close, sheet),
    )


def _proved_lines(sheet: Sheet, checks: list[Check]) -> set[int]:
    """Rows that move a balance or are a quantity at a price, unless that quantity is a total."""
    rows = {row for c in checks if c.target and c.passed for row in (c.target[0], *c.likewise)}
    priced = {c.target[0] for c in checks if c.target and c.kind == "product"}
    counts = [col for col in sheet.numeric if labels.names_quantity(sheet.table.columns[col].leaf)]
    for row in rows & priced if len(rows) < LONG_TABLE else ():
        for col in counts:
            above = [sheet.number(other, col) for other in sheet.values if other < row]
            if len(above) > 1 and abs(sum(above) - sheet.number(row, col)) < 1e-6:
                rows.discard(row)
    return rows


def _mark_totalled(sheet: Sheet, balances: list[Check]) -> None:
    """A running balance, or a total printed apart, also proves what a column adds up to."""
    apart = [check for check in sheet.table.checks if check.kind in ("total_apart", "percentages")]
    for check in (*balances, *apart):
        for _, col, _ in check.terms if check.passed else ():
            sheet.table.columns[col].totalled |= not (check.target and check.target[1] == col)


def _on_balances(sheet: Sheet, balances: list[Check]) -> list[Note]:
    if not (balances and balances[-1].target):
        return []
    col = balances[-1].target[1]
    name, last = sheet.table.columns[col].name, sheet.shown(col, balances[-1].printed or 0)
    return [
        Note(
            "balance",
            f"has a running balance in {name}, which is not for adding up; the last is {last}",
            col,
        )
    ]


def _give_trust(table: Table, suspicion: str) -> None:
    if len(table.checks) == 1 and abs(table.checks[0].printed or 0) > 100:
        table.checks[0].covers = True  # without it the table is not trusted, so it hides nothing
    if failures := table.failures:
        more = f" (and {len(failures) - 1} more)" if failures[1:] else ""
        table.trust, table.trust_reason = "untrusted", failures[0].detail + more
    elif suspicion:
        table.trust, table.trust_reason = "unchecked", f"it is in doubt: {suspicion}"
    elif table.checks:
        count = sum(1 + len(check.likewise) for check in table.checks)
        table.trust, table.trust_reason = "trusted", f"{count:,} check{'s' * (count > 1)} passed"
        if all(check.kind in ("product", "row_total") for check in table.checks):
            table.trust_reason += " along its rows, but nothing tests a sum down a column"
    else:
        table.trust, table.trust_reason = "unchecked", "it has no total or other redundancy to test"


def _unless_proven(across: list[Check], down: list[Check]) -> list[Check]:
    """A row that breaks its table's pattern is no fault if the columns' sums prove its figures."""
    sound = [check for check in down if check.computed == check.printed and len(check.terms) > 1]
    proven = {check.target for check in sound} | {
        term[:2] for check in sound for term in check.terms
    }
    return [c for c in across if c.passed or not {c.target, *(t[:2] for t in c.terms)} <= proven]
