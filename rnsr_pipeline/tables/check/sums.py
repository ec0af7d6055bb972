"""Which earlier series add up to this one? A series is a row, or, turned round, a column."""

import re
from collections.abc import Iterator
from enum import IntEnum
from math import log10

from msgspec import Struct

from rnsr_pipeline.tables.model import Value

SLACK = 1e-9  # relative; floating point only
UNCUED_REACH = 40  # how far back a series with no sign of being a total may look
SIGNED_REACH = 6  # how many series are tried with every choice of plus, minus and left out
MOST_SKIPPED = 4


class Cue(IntEnum):
    """How much a series looks like a total before any arithmetic is done."""

    NEVER = 0
    NONE = 1
    STYLE = 2  # bold, under a rule, or named like a result
    NAMED = 3  # "Total current assets"
    BARE = 4  # "Total", or no label at all


# Digits of agreement that a sum needs before it is believed rather than put down to chance.
NEEDED = {Cue.NONE: 3.8, Cue.STYLE: 1.0, Cue.NAMED: 0.0, Cue.BARE: 0.0}


class Series(Struct, eq=False):
    index: int
    cue: Cue
    values: dict[int, Value]  # by position: a row's columns, or a column's rows
    numbers: dict[int, float]
    deducted: bool = False  # labelled "less ..."
    opens_block: bool = False  # the first after a section label


Terms = list[tuple[Series, int]]


class Outcome(Struct, gc=False):
    position: int
    printed: float
    computed: float
    tolerance: float

    @property
    def passed(self) -> bool:
        return abs(self.printed - self.computed) <= self.tolerance


class Sum(Struct):
    total: Series
    terms: Terms
    outcomes: list[Outcome]
    evidence: float

    @property
    def failures(self) -> int:
        return sum(not outcome.passed for outcome in self.outcomes)


def half_unit(value: Value) -> float:
    """How far rounding can have moved a figure. A dash or a zero stands for nothing at all."""
    return 0.5 * 10.0**-value.decimals if value.number else 0.0


def is_slip(printed: float, computed: float, decimals: int, tolerance: float = 0.0) -> bool:
    """Whether two figures differ as they would if one digit had been misread."""
    difference = abs(printed - computed) * 10**decimals
    power = 10 ** max(0, len(str(round(difference * 1.05))) - 1)
    allowed = min(tolerance * 10**decimals, power / 50) + 0.01
    return bool(abs(difference - round(difference / power) * power) <= allowed)


class Adder:
    """Finds sums among series. `ratios` maps each position of rates or averages to its kin."""

    def __init__(self, ratios: dict[int, str]) -> None:
        self.ratios = ratios

    def explain(self, total: Series, before: list[Series], totals: list[Series]) -> Sum | None:
        """The best sum for `total` from the open series before it, or from earlier totals."""
        leads = self._leads(total)
        if total.cue is Cue.NEVER or not before:
            return None
        if not leads:
            return None
        best = self._best(total, self._runs(total, before, leads), penalty=0)
        if total.cue is Cue.NONE or (best and not best.failures):
            return best
        searches = [(self._skipping(total, before, leads), 1.0)]
        searches.append((self._signed(total, before[-SIGNED_REACH:], leads), 1.6))
        if totals:
            recent = sorted({*totals[-4:], *before[-2:]}, key=lambda series: series.index)
            searches.append((self._signed(total, recent, leads), 2.0))
        for candidates, penalty in searches:
            other = self._best(total, candidates, penalty)
            if other and (best is None or other.failures < best.failures):
                best = other
            if best and not best.failures:
                break
        return best

    def explain_from_below(self, total: Series, after: list[Series]) -> Sum | None:
        """A total that is printed before its parts."""
        leads = self._leads(total)
        runs = self._runs(total, after[::-1], leads, signed=False)
        return self._best(total, (run[::-1] for run in runs if len(run) > 1), penalty=1.0)

    def _leads(self, total: Series) -> list[int]:
        """Two positions to search by, so that one wrong figure cannot hide a sum."""
        numbers = total.numbers
        ranked = sorted(numbers, key=lambda p: (p in self.ratios, -abs(numbers[p])))
        nonzero = [position for position in ranked if numbers[position]]
        return nonzero[:2] or (ranked[:1] if total.cue >= Cue.NAMED else [])

    def _runs(
        self, total: Series, before: list[Series], leads: list[int], signed: bool = True
    ) -> Iterator[Terms]:
        """Runs that end just before the total and match it in a leading position."""
        reach = before if total.cue > Cue.NONE else before[-UNCUED_REACH:]
        seen: set[tuple[int, str]] = set()
        for lead in leads:
            wanted = total.numbers[lead]
            unit = 0.5 * 10.0 ** -total.values[lead].decimals
            plain = netted = 0.0
            margin = unit + SLACK * abs(wanted)
            for count, series in enumerate(reversed(reach), 1):
                number = series.numbers.get(lead, 0.0)
                rest, plain = plain, plain + number
                netted += -abs(number) if series.deducted else number
                if number:
                    margin += 0.5 * 10.0 ** -series.values[lead].decimals
                if abs(plain - wanted) <= margin:
                    shape = "plain"
                elif signed and abs(netted - wanted) <= margin:
                    shape = "netted"
                elif signed and abs(number - rest - wanted) <= margin:
                    shape = "first less the rest"
                else:
                    continue
                if (count, shape) not in seen and len(seen) < 40:
                    seen.add((count, shape))
                    yield _signs(reach[-count:], shape, lead)

    def _skipping(self, total: Series, before: list[Series], leads: list[int]) -> Iterator[Terms]:
        """Runs that leave out a few lines of information, at their end or within."""
        before = before[-UNCUED_REACH:]
        for count in range(1, min(MOST_SKIPPED, len(before) - 1) + 1):
            yield from (run for run in self._runs(total, before[:-count], leads) if len(run) > 1)
        for skipped in range(max(1, len(before) - 12), len(before) - 1):
            rest = before[:skipped] + before[skipped + 1 :]
            yield from (run for run in self._runs(total, rest, leads[:1]) if len(run) > 2)

    def _signed(self, total: Series, pool: list[Series], leads: list[int]) -> Iterator[Terms]:
        """Every way to add, subtract or leave out each of a few series."""
        for lead in leads:
            sums = [0.0]
            for series in pool:
                number = series.numbers.get(lead, 0.0)
                sums += [s + number for s in sums] + [s - number for s in sums]
            wanted = total.numbers[lead]
            margin = 1.5 * 10.0 ** -total.values[lead].decimals
            for code in [c for c, value in enumerate(sums) if abs(value - wanted) <= margin][:30]:
                digits = [code // 3**place % 3 for place in range(len(pool))]
                terms = [(s, 1 if d == 1 else -1) for s, d in zip(pool, digits, strict=True) if d]
                if len(terms) > 1:
                    yield terms

    def _best(self, total: Series, candidates: Iterator[Terms], penalty: float) -> Sum | None:
        sums = [self.add(total, terms) for terms in candidates]
        believed = [found for found in sums if _is_believed(found, penalty)]
        return max(believed, key=_rank, default=None)

    def add(self, total: Series, terms: Terms) -> Sum:
        outcomes, evidence = [], {}
        for position, value in total.values.items():
            parts = [(s.values[position], sign) for s, sign in terms if position in s.values]
            printed = total.numbers[position]
            if not parts:
                continue
            numbers = [sign * (part.number or 0.0) for part, sign in parts]
            tolerance = sum([half_unit(part) for part, _ in parts], 0.5 * 10.0**-value.decimals)
            if not printed and not value.decimals:  # a dash does not say how precise it is
                tolerance = 1.5 * (tolerance - 0.5)
            outcome = Outcome(position, printed, sum(numbers), tolerance + SLACK * abs(printed))
            if all(part.decimals == 0 for part, _ in parts) and value.decimals > 1 and printed % 1:
                continue  # an amount per share is no sum of whole numbers
            if outcome.passed:
                evidence[printed] = _digits_of_agreement(outcome, numbers, value.decimals)
            elif _is_average(outcome, numbers, value.decimals):
                continue
            outcomes.append(outcome)
        kept = [outcome for outcome in outcomes if self._binds(outcome, outcomes)]
        return Sum(total, terms, kept, sum(evidence.values()))

    def _binds(self, outcome: Outcome, outcomes: list[Outcome]) -> bool:
        """Rates need not add up, unless they are shares of 100 or their like do add up."""
        kin = self.ratios.get(outcome.position)
        if kin is None or (outcome.printed == 100 and 5 < outcome.computed < 195):
            return True
        if outcome.computed == 100 != outcome.printed:
            return is_slip(outcome.printed, 100, 1)
        alike = [o for o in outcomes if o is not outcome and self.ratios.get(o.position) == kin]
        if not alike:
            return len(outcomes) == 1 and outcome.passed
        passing = sum(other.passed for other in alike)
        return 2 * passing > len(alike) - outcome.passed and (
            outcome.passed or len(self.ratios) == len(outcomes)
        )


def _signs(run: list[Series], shape: str, lead: int) -> Terms:
    if shape == "first less the rest":
        return [(run[0], 1), *((series, -1) for series in run[1:])]
    flips = shape == "netted"
    return [(s, -1 if flips and s.deducted and s.numbers.get(lead, 0) > 0 else 1) for s in run]


def _digits_of_agreement(outcome: Outcome, numbers: list[float], decimals: int) -> float:
    """How unlikely the match is by chance. Round or repeated terms make it likelier."""
    sizes = sorted({round(abs(number) * 10**decimals) for number in numbers if number})
    if len(sizes) < 2:
        return 0.5 if sizes and len(numbers) > 1 and sizes[0] > 9 else 0.0
    error = round(abs(outcome.printed - outcome.computed) * 10**decimals)
    zeros = min(len(re.split("[1-9]", str(size))[-1]) for size in sizes)
    return max(0.0, log10(max(1, sizes[-2]) / (4 * error if error else 10**zeros)))


def _is_average(outcome: Outcome, numbers: list[float], decimals: int) -> bool:
    """A figure that lies among its supposed terms is their average, not their sum."""
    nonzero = [number for number in numbers if number]
    if len(nonzero) < 2 or not 0 < min(nonzero) <= outcome.printed <= max(nonzero):
        return False
    return decimals > 0 and not is_slip(
        outcome.printed, outcome.computed, decimals, outcome.tolerance
    )


def _is_believed(found: Sum, penalty: float) -> bool:
    cue = found.total.cue
    failed = [outcome for outcome in found.outcomes if not outcome.passed]
    passes = len(found.outcomes) - len(failed)
    if not passes:
        return False
    if len(found.terms) == 1:
        only = found.terms[0][0]
        return cue >= Cue.NAMED and (not failed or (only.opens_block and passes >= len(failed)))
    needed = NEEDED[cue] + penalty + 0.5 * any(sign < 0 for _, sign in found.terms)
    if not failed:
        return found.evidence >= needed
    first = failed[0]
    decimals = found.total.values[first.position].decimals
    if len(failed) == 1 and is_slip(first.printed, first.computed, decimals, first.tolerance):
        return found.evidence >= max(0.5 * needed + 0.5 * penalty, 0.5 * (cue < Cue.BARE))
    return passes >= len(failed) * (1 if cue >= Cue.NAMED else 3) and found.evidence >= needed + 2.5


def _rank(found: Sum) -> tuple[int, float, bool, int]:
    error = sum(
        abs(o.printed - o.computed) / (o.tolerance or 1) for o in found.outcomes if o.passed
    )
    return -found.failures, -round(error, 3), found.terms[0][0].opens_block, len(found.terms)
