"""When a row that looks like a total is no sum: was it meant to be one, and of what?"""

from msgspec.structs import replace

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import Adder, Cue, Series, Sum, Terms

NEAR = 0.1  # a named total so close to the sum of its block was meant to be that sum
LONG_TABLE = 120  # rows; beyond this, only rows that look like totals are tried as totals


def expected_terms(open_rows: list[Series], totals: list[Series], count: int = 0) -> list[Terms]:
    """What a total can be expected to add: the rows since a heading or an earlier total.

    With a `count`, only the choices of so many terms.
    """
    since = totals[-1].index if totals else -1
    recent = range(max(0, len(open_rows) - LONG_TABLE), len(open_rows))
    starts = {0} | {i for i in recent if open_rows[i].opens_block or open_rows[i].index == since}
    starts |= {i + 1 for i in recent if open_rows[i].index == since}
    kept = [start for start in sorted(starts)[-6:] if count in (0, len(open_rows) - start)]
    blocks = [open_rows[start:] for start in kept if start < len(open_rows)]
    choices = [[(term, 1) for term in block] for block in blocks]
    choices += [[(b[0], 1), *((term, -1) for term in b[1:])] for b in blocks if 1 < len(b) < 5]
    deducting = [block for block in blocks if any(term.deducted for term in block)]
    return choices + [[(term, -1 if term.deducted else 1) for term in b] for b in deducting]


def is_expected(found: Sum, open_rows: list[Series], totals: list[Series]) -> bool:
    return found.terms in expected_terms(open_rows, totals, len(found.terms))


def _is_clean_slip(found: Sum) -> bool:
    """Out by one digit exactly, with no allowance for rounding, among figures of one precision."""
    (outcome,) = [replace(o, tolerance=0) for o in found.outcomes if not o.passed]
    precisions = {
        t.values[outcome.position].decimals
        for t, _ in found.terms
        if t.numbers.get(outcome.position)
    }
    return outcome.is_slip and len(precisions) == 1


def must_add_up(row: Series, sheet: Sheet) -> bool:
    label = sheet.table.rows[row.index].label
    ends_table = row.index == len(sheet.table.rows) - 1 and sheet.cells[row.index][-1].overlined
    return labels.is_bare_total(label) or (
        not label and ends_table and len(row.values) == len(sheet.numeric)
    )


def would_be_reported(found: Sum, sheet: Sheet) -> bool:
    """Whether `missed_sum` would report this sum with a digit wrong, if it tried these terms."""
    if len(found.outcomes) != 1 or found.total.cue < Cue.STYLE or len(found.terms) < 2:
        return must_add_up(found.total, sheet)
    outcome = found.outcomes[0]
    digits = len(
        str(round(max(abs(outcome.printed), abs(outcome.computed)) * 10**outcome.decimals))
    )
    is_amount = outcome.position not in sheet.ratio_columns
    long_enough = digits > (2 if found.total.cue >= Cue.RESULT else 3)
    return (must_add_up(found.total, sheet) and digits > 1) or (is_amount and long_enough)


def missed_sum(row: Series, blocks: list[Terms], adder: Adder, sheet: Sheet) -> Sum | None:
    """The sum that an unexplained row was evidently meant to be, if there is one."""
    sums = [found for terms in blocks if (found := adder.add(row, terms)).outcomes]
    if not sums or any(not found.failures and found.terms[1:] for found in sums):
        return None
    sums = [found for found in sums if found.failures]
    if not sums:
        return None

    def distance(found: Sum) -> float:
        return max(abs(o.printed - o.computed) / (abs(o.printed) or 1) for o in found.outcomes)

    for found in sums:
        if (
            found.is_slip
            and would_be_reported(found, sheet)
            and (must_add_up(row, sheet) or _is_clean_slip(found))
        ):
            return found
    nearest = min(sums, key=distance)
    ends_list = row.index == len(sheet.table.rows) - 1 and len(row.values) == 1
    outweighs = all(
        abs(o.printed) >= abs(t.numbers.get(o.position, 0))
        for t, _ in nearest.terms
        for o in nearest.outcomes
    )
    if must_add_up(row, sheet) or (
        row.cue is Cue.NAMED and ends_list and outweighs and nearest.terms[1:]
    ):
        return nearest
    is_named = row.cue >= Cue.NAMED or labels.names_closing(sheet.table.rows[row.index].label)
    only_adds = len(nearest.terms) > 1 and all(sign > 0 or t.deducted for t, sign in nearest.terms)
    return nearest if is_named and only_adds and distance(nearest) < NEAR else None
