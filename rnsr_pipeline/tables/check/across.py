"""Arithmetic along the rows: row totals, net + tax = gross, products and running balances."""

import re
from itertools import combinations, pairwise, product

from rnsr_pipeline.model.table import Check
from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.column_sums import ColumnSum, find_column_sums, row_outcomes
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import SLACK, Outcome, Series, half_unit
from rnsr_query.values.vocabulary import any_word

WIDEST = 60  # columns of figures; wider tables are not searched
MOST_FACTOR_COLUMNS = 7
LABELLED_ROWS = 500  # further down, a table is a ledger, whose labels name no rates
LISTED_ROWS = 1_000  # up to so many, each row has a check of its own
SAMPLE_ROWS = 40  # a relation is looked for in so many rows, then checked in all
_ALLOWANCE = re.compile(f"(?i){any_word('discount', 'allowance')}")
_PER = re.compile(rf"(?i)\b{any_word('per')} (1,?0{{2,3}})\b")
_DISCOUNT = re.compile(rf"{_ALLOWANCE.pattern}|^disc|^rem\b")


def check_row_sums(sheet: Sheet) -> list[Check]:
    table = sheet.table
    amounts = sheet.amounts
    if not 3 <= len(amounts) <= WIDEST:
        return []
    rows = [
        row
        for row, values in sheet.values.items()
        if "%" not in [values[col].unit for col in amounts if col in values]
        and not (
            row < LABELLED_ROWS
            and labels.names_ratio(f"{table.rows[row].section} {table.rows[row].label}")
        )
    ]
    sample = {col: _column(sheet, col, rows[:SAMPLE_ROWS]) for col in amounts}
    checks: list[Check] = []
    for found in find_column_sums(sheet, list(sample.values())):
        if len(rows) > SAMPLE_ROWS:
            terms = [(_column(sheet, term.index, rows), sign) for term, sign in found.terms]
            total = _column(sheet, found.total.index, rows)
            found = ColumnSum(total, terms, row_outcomes(total, terms, weighed=False), firm=True)
        col = found.total.index
        table.columns[col].is_total = all(sign > 0 for _, sign in found.terms)
        alike = _take_alike(found.outcomes, sheet, {term.index for term, _ in found.terms})
        for outcome in found.outcomes:
            row = outcome.position
            cells = [(row, term.index, sign) for term, sign in found.terms if row in term.values]
            check = sheet.check(
                "row_total", (row, col), cells, outcome, "its row gives", found.firm
            )
            check.likewise = alike.get(row, [])
            if check.passed or not _is_exception(outcome, len(cells) < len(found.terms)):
                checks.append(check)
    return checks


def _take_alike(outcomes: list[Outcome], sheet: Sheet, cols: set[int]) -> dict[int, list[int]]:
    """In a ledger, one check stands for all the full rows that pass. The others are taken out."""
    if len(outcomes) <= LISTED_ROWS:
        return {}
    rows = [o.position for o in outcomes if o.passed and sheet.values[o.position].keys() >= cols]
    taken = set(rows[1:])
    outcomes[:] = [outcome for outcome in outcomes if outcome.position not in taken]
    return {rows[0]: rows[1:]} if rows else {}


def _is_exception(outcome: Outcome, lacks_terms: bool) -> bool:
    """A row may follow another pattern, as when it prints a total and only some parts."""
    is_sparse = lacks_terms or not outcome.printed
    return outcome.printed == -outcome.computed or (is_sparse and not outcome.is_slip)


def _column(sheet: Sheet, col: int, rows: list[int]) -> Series:
    values = {row: sheet.values[row][col] for row in rows if col in sheet.values[row]}
    return Series(col, values, {row: value.number or 0.0 for row, value in values.items()})


def check_products(sheet: Sheet) -> list[Check]:
    """Quantity x price = amount, less any discount, and base x rate = tax."""
    if not 3 <= len(sheet.numeric) <= MOST_FACTOR_COLUMNS:
        return []
    columns = sheet.table.columns
    rows = [row for row in sheet.values if row not in sheet.bare_totals]
    discounts = [col for col in sheet.numeric if _DISCOUNT.search(columns[col].leaf)]
    checks: list[Check] = []
    for target in reversed(sheet.numeric[2:]):
        options = []
        for pair in combinations([col for col in sheet.numeric if col < target], 2):
            named = _names_quantity_and_price(*(columns[col].leaf for col in pair))
            for discount in [None, *(col for col in discounts if col not in (*pair, target))]:
                tried = _products(sheet, rows[:SAMPLE_ROWS], pair, discount, target)
                alone = named and len(sheet.numeric) == 3
                if _is_product(sheet, tried, pair, named) or (alone and _is_near(tried)):
                    options.append((sum(o.passed for o in tried), named, pair, discount))
        if not options:
            continue
        _, _, pair, discount = max(options, key=lambda option: option[:2])
        source = " x ".join(columns[col].leaf or "its row" for col in pair) + " gives"
        factors = [col for col in (*pair, discount) if col is not None]
        outcomes = _products(sheet, rows, pair, discount, target)
        alike = _take_alike(outcomes, sheet, set(factors))
        for outcome in outcomes:
            row = outcome.position
            if outcome.passed or not any(_ALLOWANCE.search(c.text) for c in sheet.cells[row]):
                terms = [(row, col, 1) for col in factors if col in sheet.values[row]]
                checks.append(sheet.check("product", (row, target), terms, outcome, source))
                checks[-1].likewise = alike.get(row, [])
    return checks


def _names_quantity_and_price(first: str, second: str) -> bool:
    orders = ((first, second), (second, first))
    return any(labels.names_quantity(a) and labels.names_price(b) for a, b in orders)


def _products(
    sheet: Sheet, rows: list[int], pair: tuple[int, ...], discount: int | None, target: int
) -> list[Outcome]:
    outcomes = []
    leaves = [sheet.table.columns[col].leaf for col in pair]
    per_heading = _PER.search(" ".join(leaves))
    counts_a, counts_b = map(labels.names_quantity, leaves)
    for row in rows:
        values = sheet.values[row]
        first, second, result = values.get(pair[0]), values.get(pair[1]), values.get(target)
        if not (first and second and result):
            continue
        a, b, printed = first.number or 0.0, second.number or 0.0, result.number or 0.0
        factor = 0.01 if "%" in (first.unit, second.unit) else 1.0
        label = sheet.table.rows[row].label
        if per := per_heading or ("00" in label and _PER.search(label)):
            factor /= int(per[1].replace(",", ""))
        if discount is not None:
            factor *= 1 - abs(sheet.number(row, discount)) / 100
        # A count is exact; only a price or rate with decimals can have been rounded.
        spread = abs(b) * half_unit(first) if first.decimals and not counts_a else 0.0
        spread += abs(a) * half_unit(second) if second.decimals and not counts_b else 0.0
        tolerance = factor * spread + 0.5 * 10.0**-result.decimals + SLACK * abs(printed)
        computed = a * b * factor
        credited = printed < 0 < computed  # a credit note may sign only the amount
        outcomes.append(Outcome(row, printed, -computed if credited else computed, tolerance))
    return outcomes


def _is_product(sheet: Sheet, tried: list[Outcome], pair: tuple[int, ...], named: bool) -> bool:
    passed = [outcome for outcome in tried if outcome.passed and outcome.printed]
    if named:
        return bool(passed) and 2 * len(passed) >= sum(bool(o.printed) for o in tried)
    telling = [
        outcome
        for outcome in passed
        if all(sheet.number(outcome.position, col) != 1 for col in pair)
        and outcome.tolerance < 0.01 * abs(outcome.printed)
    ]
    failed = sum(not outcome.passed for outcome in tried)
    return len(telling) >= 2 and failed <= max(1, len(tried) / 10)


def _is_near(tried: list[Outcome]) -> bool:
    """Whether named factors are out by something other than a price per hundred or thousand."""
    ratios = [o.computed / o.printed for o in tried if o.printed]
    return len(tried) == 1 and bool(ratios) and round(ratios[0]) not in (10, 100, 1000)


def check_running_balances(sheet: Sheet) -> list[Check]:
    """Each balance is the one before, plus or minus its row's movements."""
    amounts = sheet.amounts
    if not 2 <= len(amounts) <= MOST_FACTOR_COLUMNS:
        return []
    balance, movements = amounts[-1], amounts[-3:-1]
    leaf = sheet.table.columns[balance].leaf
    named = bool(labels.names_balance(leaf) or labels.names_running_total(leaf))
    if not named and len(amounts) > 3:
        return []
    rows = [
        row
        for row in sheet.values
        if balance in sheet.values[row] and not labels.names_total(sheet.table.rows[row].label)
    ]

    def carries_on(before: int, row: int) -> bool:
        """Under a new heading, a balance may start again."""
        moved = {abs(sheet.number(row, col)) for col in movements} - {0}
        is_apart = any(sheet.table.rows[n].kind == "section" for n in range(before + 1, row))
        return bool(moved) and not (is_apart and abs(sheet.number(row, balance)) in moved)

    steps = [step for step in pairwise(rows) if carries_on(*step)]

    def outcomes(signs: tuple[int, ...], pairs: list[tuple[int, int]]) -> list[Outcome]:
        return [
            _step(sheet, a, b, _terms(sheet, a, b, balance, movements, signs)) for a, b in pairs
        ]

    def passes(signs: tuple[int, ...]) -> int:
        tried = zip(steps, outcomes(signs, steps[:SAMPLE_ROWS]), strict=False)
        return sum(o.passed and o.printed != sheet.number(a, balance) for (a, _), o in tried)

    if len(steps) < (2 if named else 4):
        return []
    signs = max((s for s in product((1, -1, 0), repeat=len(movements)) if any(s)), key=passes)
    tried = len(steps[:SAMPLE_ROWS])
    if passes(signs) < (max(1, min(tried - 2, tried / 2)) if named else max(3, 0.8 * tried - 1)):
        return []
    source = "the balance before and the row's movement give"
    return [
        sheet.check(
            "running_balance",
            (b, balance),
            _terms(sheet, a, b, balance, movements, signs),
            o,
            source,
        )
        for (a, b), o in zip(steps, outcomes(signs, steps), strict=True)
    ]


def _terms(
    sheet: Sheet, before: int, row: int, balance: int, movements: list[int], signs: tuple[int, ...]
) -> list[tuple[int, int, int]]:
    moved = [
        (between, col, sign)
        for between in range(before + 1, row + 1)
        for col, sign in zip(movements, signs, strict=True)
        if sign
        and col in sheet.values.get(between, {})
        and sheet.table.rows[between].kind == "item"
    ]
    return [(before, balance, 1), *moved]


def _step(sheet: Sheet, before: int, row: int, terms: list[tuple[int, int, int]]) -> Outcome:
    balance = terms[0][1]
    printed = sheet.number(row, balance)
    tolerance = sum(half_unit(sheet.values[r][c]) for r, c, _ in [*terms, (row, balance, 1)])
    computed = sum(sign * sheet.number(r, c) for r, c, sign in terms)
    return Outcome(row, printed, computed, tolerance + SLACK * abs(printed))
