"""Which columns are the sum or difference of others, in nearly every row?"""

import re
from collections.abc import Iterable
from enum import Enum

from msgspec import Struct

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import (
    SIGNED_REACH,
    SLIP_DIGITS,
    Outcome,
    Series,
    Terms,
    outcomes_of,
    runs,
    signed,
    skipping,
)
from rnsr_query.values.vocabulary import any_word

MOST_FAILING = 0.2  # of the rows; more, and the columns are not related in that way
_RESULT = re.compile(rf"(?i)\b{any_word('result_column')}\b")


class Heading(Enum):
    """With the digits of agreement that a column so headed needs, and needs despite a misprint."""

    TOTAL = (0.0, 1.5)
    RESULT = (1.5, 2.7)
    OTHER = (4.8, 6.5)


class ColumnSum(Struct):
    total: Series
    terms: Terms
    outcomes: list[Outcome]
    penalty: float = 0.0  # digits, for having been picked from many combinations
    firm: bool = False  # it would still be found, and fail, if one digit in it were misread

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.passed]

    def evidence(self, slipped: Outcome | None = None) -> float:
        """Rows that repeat each other count once."""
        passed = {o.printed: o.agreement for o in self.outcomes if o.passed and o is not slipped}
        rest = max(0.0, slipped.agreement - SLIP_DIGITS) if slipped and any(passed) else 0.0
        return sum(passed.values()) + rest - self.penalty


def find_column_sums(sheet: Sheet, columns: list[Series]) -> list[ColumnSum]:
    described = {series: sheet.table.columns[series.index] for series in columns}
    sums = []
    open_columns: list[Series] = []
    for index, column in enumerate(columns):
        leaf, kind = (
            described[column].leaf,
            _heading_of(described[column].heading, described[column].leaf),
        )
        namesakes = [other for other in columns[:index] if described[other].leaf == leaf]
        candidates = [_explain(column, open_columns, kind)]
        if len(namesakes) > 1:
            candidates.append(_explain(column, namesakes, kind))
        if labels.names_total(leaf) and not any(candidates):
            after = runs(column, columns[:index:-1], _leads(column), signed=False)
            candidates.append(_best(column, (run[::-1] for run in after), kind, penalty=1.0))
        if found := min(filter(None, candidates), key=lambda s: len(s.failed), default=None):
            sums.append(found)
            is_total = all(sign > 0 for _, sign in found.terms)
            taken = {term for term, _ in found.terms if is_total}
            open_columns = [other for other in open_columns if other not in taken]
            if not is_total and labels.names_change(described[column].heading):
                continue  # a change between two columns is no term of the next change
        open_columns.append(column)
    return sums


def _heading_of(heading: str, leaf: str) -> Heading:
    if re.search(r"(?i)\btotal\b", heading) or labels.names_total(leaf):
        return Heading.TOTAL
    is_result = labels.names_result(leaf) or labels.hints_at_result(leaf) or _RESULT.search(heading)
    return Heading.RESULT if is_result else Heading.OTHER


def _leads(total: Series) -> list[int]:
    """Two rows to search by, so that one wrong figure cannot hide a sum."""
    numbers = total.numbers
    return sorted(filter(numbers.get, numbers), key=lambda row: -abs(numbers[row]))[:2]


def _explain(total: Series, before: list[Series], kind: Heading) -> ColumnSum | None:
    leads = _leads(total)
    best = _best(total, runs(total, before, leads), kind, penalty=0)
    searches = (
        (skipping(total, before, leads), 1.0),
        (signed(total, before[-SIGNED_REACH:], leads), 1.6),
    )
    for candidates, penalty in searches if kind is not Heading.OTHER else ():
        # A contrived sum beats a plain one that fails, unless that is merely a digit out.
        if best and all(outcome.is_slip for outcome in best.failed) and len(best.failed) < 2:
            break
        other = _best(total, candidates, kind, penalty)
        if other and (best is None or len(other.failed) < len(best.failed)):
            best = other
    return best


def _best(
    total: Series, candidates: Iterable[Terms], kind: Heading, penalty: float
) -> ColumnSum | None:
    def rank(found: ColumnSum) -> tuple[int, int, float, int]:
        passed = [outcome for outcome in found.outcomes if outcome.passed]
        error = sum(abs(o.printed - o.computed) / (o.tolerance or 1) for o in passed)
        return len(passed), -len(found.failed), -round(error, 3), len(found.terms)

    sums = (
        ColumnSum(
            total, terms, row_outcomes(total, terms), penalty + 0.5 * any(s < 0 for _, s in terms)
        )
        for terms in candidates
        if len(terms) > 1
    )
    best = max((found for found in sums if _is_believed(found, kind)), key=rank, default=None)
    if best and not best.failed:
        best.firm = len(best.outcomes) > 1 and all(
            best.evidence(outcome) >= kind.value[1] for outcome in best.outcomes
        )
    return best


def row_outcomes(total: Series, terms: Terms, weighed: bool = True) -> list[Outcome]:
    """Without the rows of rates, in which the total's column holds an average."""
    return [
        o
        for o in outcomes_of(total, terms, weighed)
        if o.passed or not (o.is_among_terms and o.decimals and not o.is_slip)
    ]


def _is_believed(found: ColumnSum, kind: Heading) -> bool:
    failed, (needed, despite_slip) = found.failed, kind.value
    if len(failed) == len(found.outcomes) or len(failed) > max(
        1, MOST_FAILING * len(found.outcomes)
    ):
        return False
    if kind is Heading.OTHER and any(sign < 0 for _, sign in found.terms):
        return False  # "the whole, less all its parts but the last" is the last part
    if not failed:
        return found.evidence() >= needed - 0.5
    if len(failed) == 1 and failed[0].is_slip and found.evidence(failed[0]) >= despite_slip:
        return True
    most_pass = len(found.outcomes) >= 4 * len(failed)
    return not found.penalty and most_pass and found.evidence() >= needed + 3.5
