"""Which earlier series add up to this one? A series is a row, or, turned round, a column."""

from collections.abc import Iterator
from enum import IntEnum
from math import log10

from msgspec import Struct

from rnsr_pipeline.model.table import Value

SLACK = 1e-9  # relative; floating point only
UNCUED_REACH = 40  # how far back a series with no sign of being a total may look
SIGNED_REACH = 6  # how many series are tried with every choice of plus, minus and left out
LONGEST_RIVAL = 200  # series; once a run matches, no other is looked for beyond so many
MOST_SKIPPED = 4
LIKE_RATES_EVIDENCE = 2.5  # digits by which like rates must add up before each of them has to
SAMPLED_POSITIONS = 60
SLIP_DIGITS = 2.0  # about a hundred figures lie within one changed digit of any figure


class Cue(IntEnum):
    """How much a series looks like a total before any arithmetic is done."""

    NEVER = 0
    NONE = 1
    STYLE = 2  # bold, under a rule, or with a word such as "net" in its label
    RESULT = 3  # "Gross profit", "Closing balance"
    NAMED = 4  # "Total current assets"
    BARE = 5  # "Total", or no label at all


# Digits of agreement that a sum needs before it is believed rather than put down to chance.
NEEDED = {Cue.NONE: 3.8, Cue.STYLE: 1.0, Cue.RESULT: 0.0, Cue.NAMED: 0.0, Cue.BARE: 0.0}
# And those that it needs to be believed although one of its figures is a digit out.
NEEDED_DESPITE_SLIP = {
    Cue.NONE: 5.5,
    Cue.STYLE: 2.0,
    Cue.RESULT: 1.0,
    Cue.NAMED: 0.6,
    Cue.BARE: 0.0,
}


class Series(Struct, eq=False):
    index: int
    cue: Cue
    values: dict[int, Value]  # by position: a row's columns, or a column's rows
    numbers: dict[int, float]
    deducted: bool = False  # labelled "less ..."
    opens_block: bool = False  # the first after a section label
    follows_total: bool = False
    is_column: bool = False

    @property
    def starts_group(self) -> bool:
        return self.opens_block or self.follows_total

    @property
    def largest(self) -> int:
        """The position of its largest figure."""
        return max(self.numbers, key=lambda position: abs(self.numbers[position]))


Terms = list[tuple[Series, int]]


class Outcome(Struct, gc=False):
    position: int
    printed: float
    computed: float
    tolerance: float
    decimals: int = 0
    agreement: float = 0.0  # in digits, had it passed

    @property
    def passed(self) -> bool:
        return abs(self.printed - self.computed) <= self.tolerance

    @property
    def is_exact(self) -> bool:
        return abs(self.printed - self.computed) < 10.0**-self.decimals / 2

    @property
    def is_slip(self) -> bool:
        """Whether it is out by as much as one misread digit would make it."""
        unit = 10.0**-self.decimals
        difference, tolerance = abs(self.printed - self.computed) / unit, self.tolerance / unit
        power = 10.0 ** (len(str(int(difference + tolerance))) - 1)
        return (
            abs(difference - round(difference / power) * power) <= min(tolerance, power / 2) + 0.01
        )


class Sum(Struct):
    total: Series
    terms: Terms
    outcomes: list[Outcome]
    penalty: float = 0.0  # digits, for having been picked from many combinations
    firm: bool = False  # would still be found, and fail, if one digit in it were misread

    @property
    def evidence(self) -> float:
        """Digits of agreement. Positions that repeat each other count once."""
        return sum({o.printed: o.agreement for o in self.outcomes if o.passed}.values())

    @property
    def is_slip(self) -> bool:
        return self.failures == 1 and all(o.passed or o.is_slip for o in self.outcomes)

    @property
    def is_exact(self) -> bool:
        return all(outcome.is_exact for outcome in self.outcomes)

    def withstands_slip(self, slipped: Outcome) -> bool:
        others = {o.printed: o.agreement for o in self.outcomes if o is not slipped and o.passed}
        evidence = sum(others.values()) + max(0.0, slipped.agreement - SLIP_DIGITS)
        cue = self.total.cue
        if len(self.terms) == 1:
            return cue is Cue.BARE and self.terms[0][0].starts_group
        return any(others) and evidence >= NEEDED_DESPITE_SLIP[cue] + self.penalty

    @property
    def failures(self) -> int:
        return sum(not outcome.passed for outcome in self.outcomes)


def half_unit(value: Value) -> float:
    """How far rounding can have moved a figure. A dash or a zero stands for nothing at all."""
    return 0.5 * 10.0**-value.decimals if value.number else 0.0


class Adder:
    """Finds sums among series. In `ratios`, positions of like rates or averages share a key."""

    def __init__(self, ratios: dict[int, str]) -> None:
        self.ratios = ratios

    def explain(self, total: Series, before: list[Series], totals: list[Series]) -> Sum | None:
        """The best sum for `total` from the open series before it, or from earlier totals."""
        if total.cue is Cue.NEVER or not before or not (leads := self._leads(total)):
            return None
        best = self._best(total, self._runs(total, before, leads), penalty=0)
        if total.cue is Cue.NONE or (best and not best.failures):
            return best
        searches = [(self._skipping(total, before, leads), 1.0)]
        if total.cue >= Cue.RESULT or total.is_column:
            searches.append((self._signed(total, before[-SIGNED_REACH:], leads), 1.6))
            recent = sorted({*totals[-4:], *before[-2:]}, key=lambda series: series.index)
            searches.append((self._signed(total, recent if totals else [], leads), 2.0))
        for candidates, penalty in searches:
            other = self._best(total, candidates, penalty)
            if other and (best is None or _displaces(other, best)):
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
            matched = False
            margin = unit + SLACK * abs(wanted)
            for count, series in enumerate(reversed(reach), 1):
                if matched and count > LONGEST_RIVAL:
                    break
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
                matched |= count <= LONGEST_RIVAL and shape == "plain"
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
            for code in [c for c, value in enumerate(sums) if abs(value - wanted) <= 2 * margin][
                :30
            ]:
                digits = [code // 3**place % 3 for place in range(len(pool))]
                terms = [(s, 1 if d == 1 else -1) for s, d in zip(pool, digits, strict=True) if d]
                precisions = {s.values[lead].decimals for s, _ in terms if s.numbers.get(lead)}
                distinct = {tuple(series.numbers.values()) for series, _ in terms}
                if len(terms) == len(distinct) > 1 and len(precisions) == 1:
                    yield terms

    def _best(self, total: Series, candidates: Iterator[Terms], penalty: float) -> Sum | None:
        sums = [self.add(total, terms, penalty) for terms in candidates]
        best = max(filter(_is_believed, sums), key=_rank, default=None)
        if best:
            best.firm = not best.failures and all(
                map(best.withstands_slip, best.outcomes[:SAMPLED_POSITIONS])
            )
        return best

    def add(self, total: Series, terms: Terms, penalty: float = 0.0, weighed: bool = True) -> Sum:
        """A sum that is already believed need not be `weighed` against chance."""
        outcomes = []
        for position, value in total.values.items():
            printed, numbers, finest, rounding = total.numbers[position], [], 0, 0.0
            for series, sign in terms:
                if part := series.values.get(position):
                    numbers.append(sign * (part.number or 0.0))
                    finest = part.decimals if part.decimals > finest else finest
                    rounding += half_unit(part)
            # An amount per share is no sum of whole numbers.
            if not numbers or (
                not finest and value.decimals > 1 and printed % 1 and abs(printed) < 100
            ):
                continue
            decimals = max(value.decimals, finest)
            own = half_unit(value) if printed else 0.5 * 10.0**-decimals
            tolerance = own + rounding + SLACK * abs(printed)
            outcome = Outcome(position, printed, sum(numbers), tolerance, decimals)
            if weighed:
                outcome.agreement = _digits_of_agreement(outcome, numbers)
            if outcome.passed or not _is_average(outcome, numbers):
                outcomes.append(outcome)
        kept = [o for o in outcomes if self._binds(o, outcomes)] if self.ratios else outcomes
        return Sum(total, terms, kept, penalty + 0.5 * any(sign < 0 for _, sign in terms))

    def _binds(self, outcome: Outcome, outcomes: list[Outcome]) -> bool:
        """Whether an outcome counts. A rate that does not add up is usually no fault."""
        if self._is_enforced(outcome, outcomes):
            return (
                outcome.position not in self.ratios
                or outcome.printed == 100
                or outcome.passed
                or outcome.is_slip
            )
        return outcome.passed and all(other.position in self.ratios for other in outcomes)

    def _is_enforced(self, outcome: Outcome, outcomes: list[Outcome]) -> bool:
        """Amounts must add up. Rates must if they are shares of 100, or if their like do."""
        group = self.ratios.get(outcome.position)
        if group is None or (outcome.printed == 100 and 5 < outcome.computed < 195):
            return True
        if abs(outcome.computed - 100) <= outcome.tolerance and outcome.printed > 100:
            return True
        alike = [o for o in outcomes if o is not outcome and self.ratios.get(o.position) == group]
        agreement = {other.printed: other.agreement for other in alike}
        return (
            all(other.passed for other in alike) and sum(agreement.values()) > LIKE_RATES_EVIDENCE
        )


def _signs(run: list[Series], shape: str, lead: int) -> Terms:
    if shape == "first less the rest":
        return [(run[0], 1), *((series, -1) for series in run[1:])]
    flips = shape == "netted"
    return [(s, -1 if flips and s.deducted and s.numbers.get(lead, 0) > 0 else 1) for s in run]


def _digits_of_agreement(outcome: Outcome, numbers: list[float]) -> float:
    """How unlikely a match is by chance. Round or repeated terms make it likelier."""
    sizes = sorted({round(abs(number) * 10**outcome.decimals) for number in numbers if number})
    if len(sizes) < 2:
        return 0.5 if sizes and len(numbers) > 1 and sizes[0] > 9 else 0.0
    error = round(abs(outcome.printed - outcome.computed) * 10**outcome.decimals) * outcome.passed
    step = 10 ** min(len(str(size)) - len(str(size).rstrip("0")) for size in sizes)
    spread = sizes[-2] * max(1, len(sizes) - 1) ** 0.5  # more terms have more possible sums
    return max(0.0, log10(max(1, spread) / (4 * error or step)))


def _is_average(outcome: Outcome, numbers: list[float]) -> bool:
    """A figure that lies among its supposed terms is their average, not their sum."""
    nonzero = [number for number in numbers if number]
    among = len(nonzero) > 1 and 0 < min(nonzero) <= outcome.printed <= max(nonzero)
    return among and outcome.decimals > 0 and not outcome.is_slip


def _is_believed(found: Sum) -> bool:
    cue, terms = found.total.cue, found.terms
    failed = [outcome for outcome in found.outcomes if not outcome.passed]
    passes = len(found.outcomes) - len(failed)
    if not passes:
        return False
    if len(terms) == 1:
        fits = cue is Cue.BARE and terms[0][0].starts_group and passes >= len(failed)
        restates = terms[0][0].starts_group or terms[0][0].cue > Cue.NONE or passes > 1
        return cue >= Cue.NAMED and (fits or (not failed and restates))
    # "The whole, less all its parts but the last" is the last part, and no total.
    subtracted = sum(sign < 0 and not term.deducted for term, sign in terms)
    is_change = found.total.is_column and cue is Cue.STYLE
    if cue < Cue.RESULT and not is_change and subtracted > (3 if cue is Cue.STYLE else 0):
        return False
    if cue >= Cue.NAMED and subtracted and len(found.outcomes) == 1 and found.evidence < 3:
        return False  # a total that subtracts is rare, and one column can show it by chance
    if not failed:
        return found.evidence >= NEEDED[cue] + found.penalty * (
            cue < Cue.RESULT or found.penalty > 0.5
        )
    if len(failed) == 1 and failed[0].is_slip and found.withstands_slip(failed[0]):
        return True
    most_pass = passes >= len(failed) * (1 if cue >= Cue.NAMED else 3)
    return not found.penalty and most_pass and found.evidence >= NEEDED[cue] + 2.5


def _displaces(other: Sum, plain: Sum) -> bool:
    """A contrived sum beats a plain one that fails, unless that is merely a digit out."""
    return other.failures < plain.failures and not (plain.is_slip and plain.evidence > 1)


def _rank(found: Sum) -> tuple[int, int, float, bool, int]:
    error = sum(
        abs(o.printed - o.computed) / (o.tolerance or 1) for o in found.outcomes if o.passed
    )
    passes = len(found.outcomes) - found.failures
    return (
        passes,
        -found.failures,
        -round(error, 3),
        found.terms[0][0].opens_block,
        len(found.terms),
    )
