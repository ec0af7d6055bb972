"""How well some rows add up to another, in all the columns at once."""

from collections.abc import Iterable
from itertools import permutations
from math import log10

from msgspec import Struct

from rnsr_pipeline.tables import labels
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS
from rnsr_pipeline.tables.check.sheet import Sheet
from rnsr_pipeline.tables.check.sums import (
    SLIP_DIGITS,
    Outcome,
    Series,
    Terms,
    half_unit,
    outcomes_of,
)

NEAR = 0.1  # a total so close to the sum of its rows was probably meant to be that sum
LIKE_RATES_EVIDENCE = 3.2  # digits by which like rates must add up before each of them has to
SHORT_FIGURE = 3.0  # digits of agreement; below it, many a true rate is one digit from the sum
COARSEST_ROUNDING = 0.06  # of a figure; any number is a quotient of 3 and 4, within their rounding
HIGHEST_RATE = 1_000  # a price, a term or an amount per share is seldom more
WIDEST_SEARCH = 16  # columns, among which a quotient is looked for
_QUOTIENT_FORMS = (1, 0), (100, 0), (100, 1), (1000, 0)  # a ratio, a share, a change, per thousand

Quotient = tuple[int, int, int, int]  # two columns, a factor, and what is taken off first


class Fit(Struct):
    total: Series
    terms: Terms
    outcomes: list[Outcome]
    averaged: list[Outcome]  # in columns where the total's row has a rate, and no sum
    evidence: dict[int, float]  # digits of agreement, by column
    failed: list[Outcome] = []
    subtracted: list[Series] = []
    score: float = 0.0
    is_excused: bool = False  # it failed, in a column that other sums show to be of rates

    def __post_init__(self) -> None:
        self.failed = [outcome for outcome in self.outcomes if not outcome.passed]
        self.subtracted = [term for term, sign in self.terms if sign < 0]
        self.score = self.score_if(None)

    @property
    def passes(self) -> bool:
        """In some column, with a figure other than zero."""
        return any(outcome.passed and outcome.printed for outcome in self.outcomes)

    def score_if(self, slipped: Outcome | None) -> float:
        """Its score if one digit were misread in the column of `slipped`."""
        failed = [slipped] if slipped else self.failed
        passed = [self.evidence.get(o.position, 0) for o in self.outcomes if o not in failed]
        score = sum(passed)
        if len(self.terms) == 1:
            score = min(score, WEIGHTS["most_for_one_term"] + 0.5 * (len(self.evidence) > 1))
        if self.subtracted:  # any sum can be turned round, so that a part seems to be the result
            score = min(score, WEIGHTS["most_for_a_difference"])
        if not failed:
            return score
        # A column with one figure in it agrees with any run of rows that has that figure.
        telling = [o for o in self.outcomes if o not in failed and o.parts > (len(self.terms) > 1)]
        score = min(score, sum(self.evidence.get(o.position, 0) for o in telling))
        if len(failed) > 1 and passed:
            score = min(score, WEIGHTS["most_with_several_failures"] * len(telling) / len(failed))
        score += WEIGHTS["fails"] + WEIGHTS["fails_again"] * (len(failed) > 1)
        if len(failed) == 1 and (slipped or failed[0].is_slip):
            slip = _slip_evidence(failed[0], is_clean=bool(slipped) and failed[0].is_exact)
            if slipped or slip > self._nearness(failed):
                return score + (
                    min(slip, WEIGHTS["most_for_one_term"]) if len(self.terms) == 1 else slip
                )
        return score + self._nearness(failed)

    def _nearness(self, failed: list[Outcome]) -> float:
        if all(abs(o.printed - o.computed) < NEAR * abs(o.printed) for o in failed):
            return WEIGHTS["misses_narrowly"]
        return WEIGHTS["outweighs_its_terms" if self.outweighs else "is_below_a_term"]

    @property
    def outweighs(self) -> bool:
        return all(
            abs(o.printed) >= abs(term.numbers.get(o.position, 0))
            for o in self.outcomes
            for term, _ in self.terms
        )


def _slip_evidence(outcome: Outcome, is_clean: bool) -> float:
    """A miss by one digit is telling, but less so if rounding is needed to make it one."""
    rounding = 2 * outcome.tolerance * 10**outcome.decimals
    allowance = 0 if is_clean or outcome.is_exact_slip else log10(1 + rounding)
    return max(0.0, outcome.agreement - SLIP_DIGITS - allowance)


class Arithmetic:
    """A heading never excuses a column from adding up. Only its own figures can."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._percentages = {
            col: sheet.ratio_columns[col]
            for col in sheet.ratio_columns
            if sheet.ratio_columns[col].startswith("%") and _prints_percent(sheet, col)
        }
        self._known: dict[tuple[Series, tuple[tuple[Series, int], ...]], Fit] = {}
        self._quotients: dict[tuple[Series, int], list[Quotient]] = {}
        self._leads: dict[Series, list[int]] = {}

    def leads(self, total: Series) -> list[int]:
        """Two columns to search by, so that one wrong figure cannot hide a sum."""
        if total not in self._leads:
            numbers, rates = total.numbers, self._sheet.ratio_columns
            ranked = sorted(numbers, key=lambda col: (col in rates, -abs(numbers[col])))
            self._leads[total] = [col for col in ranked if numbers[col]][:2] or ranked[:1]
        return self._leads[total]

    def fit(self, total: Series, terms: Terms) -> Fit:
        key = total, tuple(terms)
        if key not in self._known:
            found = outcomes_of(total, terms)
            failed = [outcome for outcome in found if not outcome.passed]
            averaged = [o for o in failed if self._is_rate(o, found, total, terms)]
            outcomes = [o for o in found if o not in averaged] if averaged else found
            self._known[key] = Fit(
                total, terms, outcomes, averaged, self._evidence(outcomes, terms)
            )
        return self._known[key]

    def is_enforced(self, outcome: Outcome, fit: Fit) -> bool:
        """Whether it would fail, and not be taken for a rate, if a digit were misread."""
        if outcome.position in self._percentages:
            return self._must_add_up(outcome, fit.outcomes)
        others = [other for other in fit.outcomes if other is not outcome and other.printed]
        is_finer = all(outcome.decimals > other.decimals for other in others)
        return not (others and is_finer)

    def _evidence(self, outcomes: list[Outcome], terms: Terms) -> dict[int, float]:
        """A column that is a row total, or in proportion to another, adds nothing."""
        evidence: dict[int, float] = {}
        shapes: list[tuple[float, ...]] = []
        passed = sorted((o for o in outcomes if o.passed), key=lambda o: -o.agreement)
        own = [o for o in passed if not self._sheet.table.columns[o.position].is_total]
        for outcome in own or passed:
            col, size = outcome.position, outcome.computed or 1
            shape = tuple(round(term.numbers.get(col, 0) / size, 3) for term, _ in terms[:8])
            if outcome.agreement and (len(terms) == 1 or shape not in shapes):
                evidence[col] = outcome.agreement
                shapes.append(shape)
        return evidence

    def _is_rate(self, outcome: Outcome, found: list[Outcome], total: Series, terms: Terms) -> bool:
        col = outcome.position
        if col in self._percentages:
            is_wrong = self._must_add_up(outcome, found) and (
                outcome.printed == 100 or outcome.is_slip
            )
            is_alone = len(found) == 1 and not outcome.is_among_terms and len(terms) > 1
            return not (is_wrong or (is_alone and outcome.is_slip))
        passing = [o for o in found if o.passed and o.printed]
        # One misread digit can make any figure look like a mean or a ratio of small numbers.
        if outcome.is_slip and _is_like(outcome, passing):
            is_short = outcome.agreement < SHORT_FIGURE and outcome.parts > 1
            return bool(passing) and is_short and self._is_quotient(col, total, terms)
        says_so = outcome.is_among_terms and labels.names_average(
            self._sheet.table.rows[total.index].label
        )
        if outcome.is_among_terms and (says_so or (passing and _is_mean(outcome, total, terms))):
            return True
        if not passing:
            return False
        # A price or a term beside amounts has more decimals, and is far smaller.
        is_finer = all(outcome.decimals > other.decimals for other in passing) and (
            outcome.is_among_terms or _is_small(outcome, passing)
        )
        is_level = all(
            term.numbers.get(col, outcome.printed) == outcome.printed for term, _ in terms
        )
        if (
            is_level
            or not outcome.parts
            or (is_finer and not outcome.is_slip)
            or _is_latest(outcome, terms)
        ):
            return True
        is_left_blank = outcome.parts == 1 < len(terms) - 1 and not outcome.is_slip
        if is_left_blank and sum(col in term.values for term, _ in terms) == 1:
            return True  # stated only for the opening and closing balances
        return (outcome.is_among_terms and is_finer) or self._is_quotient(col, total, terms)

    def _is_quotient(self, col: int, total: Series, terms: Terms) -> bool:
        """Whether the total's row and its largest terms all have one column over another there."""
        if (total, col) not in self._quotients:
            self._quotients[total, col] = _quotients(total, col)
        ways, rated = self._quotients[total, col], [t for t, _ in terms if t.numbers.get(col)]
        if not (ways and rated):
            return False
        divisor = ways[0][1]
        rated.sort(key=lambda term: -abs(term.numbers.get(divisor, 0)))
        for term in rated[:2]:
            ways = _quotients(term, col, ways)
        return bool(ways)

    def _must_add_up(self, outcome: Outcome, found: list[Outcome]) -> bool:
        """Percentages must if they are shares of 100, or if their like do."""
        if outcome.printed == 100 and 5 < outcome.computed < 195:
            return True
        if abs(outcome.computed - 100) <= outcome.tolerance and outcome.printed > 100:
            return True
        group = self._percentages[outcome.position]
        alike = [
            o for o in found if o is not outcome and self._percentages.get(o.position) == group
        ]
        agreement = {other.printed: other.agreement for other in alike}
        return (
            all(other.passed for other in alike) and sum(agreement.values()) > LIKE_RATES_EVIDENCE
        )


def _prints_percent(sheet: Sheet, col: int) -> bool:
    return any(
        cell.col == col and "%" in cell.text for row in sheet.values for cell in sheet.cells[row]
    )


def _is_like(outcome: Outcome, others: list[Outcome]) -> bool:
    return any(outcome.decimals <= other.decimals for other in others) or (
        outcome.is_exact_slip and not outcome.is_among_terms
    )


def _is_small(outcome: Outcome, others: list[Outcome]) -> bool:
    return abs(outcome.printed) < HIGHEST_RATE and any(
        abs(other.printed) > 10 * abs(outcome.printed) for other in others
    )


def _is_latest(outcome: Outcome, terms: Terms) -> bool:
    """A balance, such as what is left to spend, is totalled by its last figure."""
    numbers = [term.numbers.get(outcome.position, 0) for term, _ in terms]
    return len(numbers) > 1 and all(numbers) and numbers[-1] == outcome.printed


def _is_mean(outcome: Outcome, total: Series, terms: Terms) -> bool:
    """Plain, or weighted by another column."""
    col = outcome.position
    margin = 2 * half_unit(total.values[col]) + 2 * outcome.tolerance / (len(terms) + 1)
    rated = [(term, sign) for term, sign in terms if term.numbers.get(col)]
    for other in (None, *total.numbers.keys() - {col}):
        weights = [1 if other is None else sign * t.numbers.get(other, 0) for t, sign in rated]
        weighted = sum(w * t.numbers[col] for w, (t, _) in zip(weights, rated, strict=True))
        if sum(weights) and abs(weighted / sum(weights) - outcome.printed) <= margin:
            return True
    return False


def _quotients(row: Series, col: int, among: Iterable[Quotient] | None = None) -> list[Quotient]:
    """The ways in which a row's figure in one column is another of its figures over a third."""
    numbers, values = row.numbers, row.values
    others = [other for other in numbers if other != col and numbers[other]]
    if among is None:
        pairs = permutations(others, 2) if len(others) <= WIDEST_SEARCH else ()
        among = ((a, b, factor, less) for a, b in pairs for factor, less in _QUOTIENT_FORMS)
    rounding = {other: half_unit(values[other]) / abs(numbers[other]) for other in others}
    rounding = {other: share for other, share in rounding.items() if share < COARSEST_ROUNDING}
    wanted, margin = abs(numbers[col]), 0.5 * 10.0 ** -values[col].decimals
    return [
        (a, b, factor, less)
        for a, b, factor, less in among
        if a in rounding and b in rounding
        if abs(abs(factor * ((ratio := numbers[a] / numbers[b]) - less)) - wanted)
        <= margin + factor * abs(ratio) * (rounding[a] + rounding[b])
    ]
