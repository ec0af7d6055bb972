"""Sums down the columns: totals, nested subtotals, differences and roll-forwards.

They also decide which rows are items, and so what a plain SUM() adds up.
"""

from bisect import bisect_left
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from rnsr_pipeline.model.table import Check
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.kinds import (
    mark_adjustments,
    mark_carried,
    mark_foot,
    mark_memos,
    mark_trailer,
)
from rnsr_pipeline.tables.check.misses import (
    LONG_TABLE,
    expected_terms,
    is_expected,
    missed_sum,
    must_add_up,
    would_be_reported,
)
from rnsr_pipeline.tables.check.pivot import pivot_sums
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SLIP_DIGITS, Adder, Cue, Series, Sum
from rnsr_query.values.currencies import is_currency

FIRM_EVIDENCE, LIST_EVIDENCE = 4.0, 2.0


class _Parse(Struct):
    sums: list[Sum] = []
    stated: list[Series] = []  # named as totals, of figures that the table does not show

    @property
    def failures(self) -> int:
        return sum(found.failures for found in self.sums)


def check_down(sheet: Sheet, records: set[int]) -> list[Check]:
    """`records` are rows known to be items, such as those that have a quantity and a price."""
    adder = Adder(sheet.ratio_columns)
    rows = sheet.table.rows
    if len(sheet.values) > LONG_TABLE and len(records) == len(sheet.values):
        return []  # a ledger of nothing but priced lines
    mark_carried(sheet)
    mark_trailer(sheet)
    series = _rows_to_series(sheet, records)
    if groups := pivot_sums(series, adder):
        reading = _Parse(groups)
    else:
        reading, series = _best_reading(series, adder, sheet)
    used = {term for found in reading.sums for term, _ in found.terms}
    for found in reading.sums:
        rows[found.total.index].kind = "total"
    spanned = [(found.terms[0][0].index, found.total.index) for found in reading.sums]
    for row in reading.stated:
        among_terms = row in used and any(first < row.index < last for first, last in spanned)
        if not among_terms or row.cue is Cue.BARE:
            rows[row.index].kind = "total"
    mark_adjustments(sheet, records)
    mark_memos(sheet, [row.index for row in series if row not in used], records)
    mark_foot(sheet, reading.sums)
    for index, kind in sheet.table.grid.kinds.items():
        rows[index].kind = kind
    _excuse_rates(reading.sums, sheet)
    fragile = {found.total for found in reading.sums if not found.firm}
    for found in reading.sums:  # a misread subtotal that is not recognised can be stepped over
        found.firm &= fragile.isdisjoint(term for term, _ in found.terms)
    return [check for found in reading.sums for check in _checks(found, sheet)] + _carried(sheet)


def _best_reading(series: list[Series], adder: Adder, sheet: Sheet) -> tuple[_Parse, list[Series]]:
    """With the series that it is of."""
    reading = _read(series, adder, sheet)
    blamed = {term for found in reading.sums if found.failures for term, _ in found.terms}
    weak = [
        found.total
        for found in reading.sums
        if found.total.cue < Cue.BARE
        and not found.failures
        and found.total in blamed
        and (found.evidence < FIRM_EVIDENCE or any(sign < 0 for _, sign in found.terms))
    ]
    if weak:  # a chance match may have taken an item for a subtotal
        for row in weak:
            row.cue = Cue.NEVER
        second = _read(series, adder, sheet)
        if not second.failures and _keeps_totals(reading, second):
            reading = second
    if reading.failures:
        # A subtotal with an unfamiliar label may have been taken for an item.
        bolder = [replace(row, cue=Cue.STYLE) if row.cue is Cue.NONE else row for row in series]
        if not (second := _read(bolder, adder, sheet)).failures and _keeps_totals(reading, second):
            reading, series = second, bolder
    return reading, series


def _keeps_totals(first: _Parse, second: _Parse) -> bool:
    """Whether a second reading proves the totals that failed in the first, not just loses them."""
    failed = {found.total.index for found in first.sums if found.failures}
    return failed <= {found.total.index for found in second.sums}


def _excuse_rates(sums: list[Sum], sheet: Sheet) -> None:
    """A column that fails several sums which hold in the others is of rates."""
    shown = [found for found in sums if found.failures < len(found.outcomes)]
    failed = Counter(o.position for found in shown for o in found.outcomes if not o.passed)
    far_out = {o.position for found in shown for o in found.outcomes if not (o.passed or o.is_slip)}
    passed = Counter(o.position for found in shown for o in found.outcomes if o.passed)
    rates = {
        col
        for col, count in failed.items()
        if count > 1 + passed[col]
        and (col in far_out or count > 3)
        and not any(is_currency(v[col].unit) for v in sheet.values.values() if col in v)
    }
    for found in shown:
        found.outcomes = [outcome for outcome in found.outcomes if outcome.position not in rates]


def _rows_to_series(sheet: Sheet, records: set[int]) -> list[Series]:
    rows = sheet.table.rows
    last_cells = [sheet.cells[row][-1] for row in sheet.values]
    bold_stands_out = (
        2 * sum(sheet.cells[row][0].bold for row in sheet.values) <= len(last_cells) + 1
    )
    rule_stands_out = sum(cell.overlined for cell in last_cells) <= 0.7 * len(last_cells)
    is_labelled = 2 * sum(bool(rows[row].label) for row in sheet.values) > len(last_cells)
    amounts = sheet.amounts
    undated = _undated_end(sheet)
    series: list[Series] = []
    for index, values in sheet.values.items():
        row, cells = rows[index], sheet.cells[index]
        if row.kind == "carried" or labels.is_part_of(row.label):
            row.kind = "carried" if row.kind == "carried" else "part"
            continue
        own = [values[col] for col in amounts if col in values and values[col].number]
        if own and all(value.unit == "%" for value in own):
            row.kind = "memo"
            continue
        if kind := sheet.table.grid.kinds.get(index):
            cue = Cue.BARE if kind == "total" else Cue.NEVER
        elif index in records and not labels.is_bare_total(row.label):
            cue = Cue.NEVER
        elif labels.is_bare_total(row.label) or (is_labelled and not row.label):
            cue = Cue.BARE
        elif labels.names_total(row.label) or any(cell.is_sum for cell in cells):
            cue = Cue.NAMED
        elif labels.names_result(row.label):
            cue = Cue.RESULT
        elif (
            (series and sheet.steps_out(series[-1].index, index))
            or (records and len(values) == 1)
            or index == undated
            or (row.label and row.label == row.section.rstrip(":"))
            or labels.hints_at_result(row.label)
            or (bold_stands_out and cells[0].bold)
            or (rule_stands_out and cells[-1].overlined)
        ):
            cue = Cue.STYLE
        else:
            is_record = len(cells) - len(values) > 1 and len(values) < 3
            cue = Cue.NEVER if is_record or len(last_cells) > LONG_TABLE else Cue.NONE
        values = {sheet.outer.get(col, col): value for col, value in values.items()}
        numbers = {col: value.number or 0.0 for col, value in values.items()}
        deducted = bool(labels.is_deduction(row.label) or labels.is_deduction(row.section))
        opens_block = not series or rows[index - 1].kind == "section"
        follows_total = bool(series) and series[-1].cue >= Cue.NAMED
        series.append(Series(index, cue, values, numbers, deducted, opens_block, follows_total))
    return series


def _undated_end(sheet: Sheet) -> int | None:
    """The first row with no date, if no later one has any. A statement may skip a repeated date."""
    dates = sheet.dates
    rows = sheet.values if dates else ()
    undated = [row for row in rows if not any(cell.col in dates for cell in sheet.cells[row])]
    return undated[0] if undated and undated == list(rows)[-len(undated) :] else None


def _read(series: list[Series], adder: Adder, sheet: Sheet) -> _Parse:
    reading = _Parse()
    open_rows: list[Series] = []
    totals: list[Series] = []
    doubted: dict[Series, Sum] = {}
    partial: dict[Series, Sum] = {}  # totals of only the last few rows, and the sum of them all
    for row in series:
        found = adder.explain(row, open_rows, totals) or _closes_list(
            row, open_rows, totals, adder, row is series[-1]
        )
        if found and _may_be_chance(found) and not is_expected(found, open_rows, totals):
            plain = missed_sum(row, expected_terms(open_rows, totals), adder, sheet)
            is_loose = found.evidence < 1 and not (found.is_exact and found.penalty == 0)
            found = None if is_loose or (plain and plain.is_slip) else found
        if (
            found
            and _stops_short(found, sheet)
            and not is_expected(found, open_rows, totals)
            and (whole := missed_sum(row, expected_terms(open_rows, totals), adder, sheet))
        ):
            partial[found.total] = whole
        if found:
            reading.sums.append(found)
            if (
                not found.firm
                and would_be_reported(found, sheet)
                and (found.is_exact or must_add_up(row, sheet))
            ):
                found.firm = is_expected(found, open_rows, totals)
        elif row.cue >= Cue.STYLE and (
            found := missed_sum(row, expected_terms(open_rows, totals), adder, sheet)
        ):
            doubted[row] = found
        if found and row not in doubted:
            taken = {term for term, _ in found.terms}
            first = min(term.index for term in taken)
            row.opens_block = found.terms[0][0].opens_block
            keep = len(open_rows)
            while keep and open_rows[keep - 1].index >= first:
                keep -= 1
            open_rows[keep:] = [other for other in open_rows[keep:] if other not in taken]
        if found or row.cue >= Cue.NAMED:
            totals.append(row)
        open_rows.append(row)
    explained = {found.total for found in reading.sums}
    explained |= {row for row, found in doubted.items() if found.is_slip}
    reading.sums += _totals_first(series, explained, reading, adder)
    explained = {found.total for found in reading.sums}
    # A later total that counts a row beside the rows above it shows that row to be an item.
    items = {t for s in reading.sums if not s.failures for t, _ in s.terms[1:]}
    used = {term for found in reading.sums for term, _ in found.terms}
    reading.sums = [
        whole
        if (whole := partial.get(found.total))
        and any(t not in used and t not in explained for t, _ in whole.terms)
        else found
        for found in reading.sums
    ]
    for row, found in doubted.items():
        if row not in explained and not (row in items and found.terms[-1][0] in used):
            reading.sums.append(found)
            explained.add(row)
    reading.stated = [
        row
        for row in series
        if row not in explained and row.cue >= Cue.NAMED and _is_stated_total(row, series, sheet)
    ]
    return reading


def _closes_list(
    row: Series, open_rows: list[Series], totals: list[Series], adder: Adder, is_last: bool
) -> Sum | None:
    """Exactly all the rows since the last total, as in "Hours worked", needs few digits."""
    if row.cue is not Cue.NONE:
        return None
    block = [other for other in open_rows if not totals or other.index > totals[-1].index]
    col = row.largest
    gap = abs(row.numbers[col] - sum(other.numbers.get(col, 0) for other in block))
    if len(block) < (3 if is_last else 4) or gap > 1e-6:
        return None
    found = adder.add(row, [(term, 1) for term in block])
    needed = LIST_EVIDENCE / (2 if totals and totals[-1].cue is Cue.NONE else 1)
    return found if found.is_exact and found.evidence >= needed else None


def _is_stated_total(row: Series, series: list[Series], sheet: Sheet) -> bool:
    """Whether a row that is named like a total, and proves to be no sum, is still one."""
    rows, cells = sheet.table.rows, sheet.cells[row.index]
    if not rows[row.index].label or row.cue is Cue.BARE:
        return bool(rows[row.index].label)
    place = bisect_left(series, row.index, key=lambda other: other.index)
    ends_block = row is series[-1] or series[place + 1].opens_block
    is_set_off = ends_block or cells[0].bold or cells[-1].overlined or len(row.values) > 2
    return (
        place > 0
        and is_set_off
        and all(
            abs(number) >= abs(series[place - 1].numbers.get(col, 0))
            for col, number in row.numbers.items()
        )
    )


def _stops_short(found: Sum, sheet: Sheet) -> bool:
    """Whether a plain "Total" rests on one column, where rows left out could go unseen."""
    is_bare = labels.is_bare_total(sheet.table.rows[found.total.index].label)
    return is_bare and len(found.outcomes) == 1


def _may_be_chance(found: Sum) -> bool:
    telling = [outcome for outcome in found.outcomes if outcome.printed or outcome.computed]
    return found.penalty >= 1 or (
        len(telling) == 1 and (found.evidence < SLIP_DIGITS or not telling[0].is_exact)
    )


def _totals_first(
    series: list[Series], explained: set[Series], reading: _Parse, adder: Adder
) -> list[Sum]:
    """Totals that stand above their parts."""
    if len(series) > LONG_TABLE and series[0].cue < Cue.NAMED:
        return []
    parents = {term: found.total for found in reading.sums for term, _ in found.terms}
    sums = []
    below: list[Series] = []
    for row in reversed(series):
        free = [other for other in below if other not in parents] if row not in explained else []
        can_lead = len(free) > 1 and row.cue is not Cue.NEVER and free[0] is below[0]
        found = adder.explain_from_below(row, free) if can_lead else None
        by_chance = found and found.failures and row.cue < Cue.NAMED
        if found and not by_chance and found.terms[-1][0] not in explained:
            found.firm &= row.cue >= Cue.NAMED
            sums.append(found)
            parents.update((term, row) for term, _ in found.terms)
        below.insert(0, row)
    return sums


def _checks(found: Sum, sheet: Sheet) -> list[Check]:
    terms, row = found.terms, found.total.index
    kind = "difference" if any(sign < 0 for _, sign in terms) else "total"
    if labels.names_balance(sheet.table.rows[terms[0][0].index].label):
        kind = "roll_forward"
    side = "above" if terms[0][0].index < row else "below"
    source = f"the {len(terms)} rows {side} it give" if terms[1:] else f"the row {side} it is"
    return [
        sheet.check(
            kind,
            sheet.printed_at(row, outcome.position),
            [
                (*sheet.printed_at(s.index, outcome.position), sign)
                for s, sign in terms
                if outcome.position in s.values
            ],
            outcome,
            source,
            found.firm and (outcome.position not in sheet.ratio_columns or outcome.printed == 100),
        )
        for outcome in found.outcomes
    ]


def _carried(sheet: Sheet) -> list[Check]:
    """A figure carried forward is the sum of all the items so far."""
    adder, rows = Adder(sheet.ratio_columns), sheet.table.rows
    checks: list[Check] = []
    if all(row.kind != "carried" for row in rows):
        return checks
    so_far: list[Series] = []
    for index, values in sheet.values.items():
        row = Series(index, Cue.BARE, values, {c: v.number or 0.0 for c, v in values.items()})
        if rows[index].kind == "carried" and so_far:
            found = adder.add(row, [(term, 1) for term in so_far])
            found.firm = True
            checks += _checks(found, sheet)
        elif rows[index].kind in ("item", "carried"):
            so_far.append(row)
    return checks
