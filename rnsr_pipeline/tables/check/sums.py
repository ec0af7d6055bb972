"""Which series add up to another? A series is a row, or, turned round, a column."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import gcd, log10

from msgspec import Struct

from rnsr_pipeline.model.table import Value

SLACK = 1e-9  # relative; floating point only
SIGNED_REACH = 6  # how many series are tried with every choice of plus, minus and left out
MOST_RUNS = 40
MOST_SKIPPED = 4
SLIP_DIGITS = 2.0  # about a hundred figures lie within one changed digit of any figure
SPREAD = 3  # an item could as well have been any figure up to about three times its size


class Series(Struct, eq=False):
    index: int
    values: dict[int, Value]  # by position: a row's columns, or a column's rows
    numbers: dict[int, float]
    deducted: bool = False  # labelled "less ..."


Terms = list[tuple[Series, int]]


class Outcome(Struct, gc=False):
    position: int
    printed: float
    computed: float
    tolerance: float
    decimals: int = 0
    agreement: float = 0.0  # in digits, had it passed
    is_among_terms: bool = False  # as their average would be
    parts: int = 0  # its terms, other than zeros
    passed: bool = False

    def __post_init__(self) -> None:
        self.passed = abs(self.printed - self.computed) <= self.tolerance

    @property
    def is_exact(self) -> bool:
        return abs(self.printed - self.computed) < 10.0**-self.decimals / 2

    @property
    def is_exact_slip(self) -> bool:
        """Whether it is a slip with no allowance for rounding."""
        return Outcome(0, self.printed, self.computed, 0, self.decimals).is_slip

    @property
    def is_slip(self) -> bool:
        """Whether it is out by as much as one misread digit would make it."""
        unit = 10.0**-self.decimals
        difference, tolerance = abs(self.printed - self.computed) / unit, self.tolerance / unit
        power = 10.0 ** (len(str(int(difference + tolerance))) - 1)
        return (
            abs(difference - round(difference / power) * power) <= min(tolerance, power / 2) + 0.01
        )


def half_unit(value: Value) -> float:
    """How far rounding can have moved a figure. A dash or a zero stands for nothing at all."""
    return 0.5 * 10.0**-value.decimals if value.number else 0.0


def outcomes_of(total: Series, terms: Terms, weighed: bool = True) -> list[Outcome]:
    """A sum that is already believed need not be `weighed` against chance."""
    outcomes = []
    for position, value in total.values.items():
        printed, numbers, finest, rounding = total.numbers[position], [], 0, 0.0
        for series, sign in terms:
            if part := series.values.get(position):
                numbers.append(sign * (part.number or 0.0))
                finest = part.decimals if part.decimals > finest else finest
                rounding += 0.5 * 10.0**-part.decimals if part.number else 0.0
        # An amount per share is no sum of whole numbers.
        if not numbers or (
            not finest and value.decimals > 1 and printed % 1 and abs(printed) < 100
        ):
            continue
        decimals = max(value.decimals, finest)
        own = half_unit(value) if printed else 0.5 * 10.0**-decimals
        tolerance = own + rounding + SLACK * abs(printed)
        outcome = Outcome(position, printed, sum(numbers), tolerance, decimals)
        if weighed and (outcome.passed or outcome.is_slip):
            outcome.agreement = _digits_of_agreement(outcome, numbers)
        outcome.parts = len(numbers) - numbers.count(0)
        if not outcome.passed and len(sizes := [abs(n) for n in numbers if n]) > 1:
            outcome.is_among_terms = min(sizes) <= abs(printed) <= max(sizes)
        outcomes.append(outcome)
    return outcomes


def _digits_of_agreement(outcome: Outcome, numbers: list[float]) -> float:
    """How unlikely a match is by chance. Round or repeated terms make it likelier."""
    unit = 10 ** min(outcome.decimals, 6)
    sizes = sorted(size for number in numbers if (size := round(abs(number) * unit)))
    if outcome.passed and not outcome.is_exact:  # a term that is lost in the rounding shows nothing
        sizes = [size for size in sizes if size > outcome.tolerance * unit] or sizes
    if not sizes:
        return 0.0
    size = max(abs(outcome.computed) * unit, sizes[-2] if sizes[1:] else 0)
    common = gcd(*sizes)
    step = 10 ** (len(str(common)) - len(str(common).rstrip("0")))
    if sizes[1:]:
        step = common if sizes[0] == sizes[-1] else step * (5 if common // step % 5 == 0 else 1)
    if outcome.passed and not outcome.is_exact:
        step = max(step, round(2 * outcome.tolerance * unit) + 1)
    return max(0.0, log10(SPREAD * max(1, size) / step))


def runs(
    total: Series, before: Sequence[Series], leads: list[int], signed: bool = True
) -> Iterator[Terms]:
    """Runs that end just before the total and match it in a leading position."""
    seen: set[tuple[int, str]] = set()
    for lead in leads:
        wanted = total.numbers[lead]
        plain = netted = 0.0
        margin = 0.5 * 10.0 ** -total.values[lead].decimals + SLACK * abs(wanted)
        for count, series in enumerate(reversed(before), 1):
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
            if (count, shape) not in seen and len(seen) < MOST_RUNS:
                seen.add((count, shape))
                yield _signs(before[-count:], shape, lead)


def _signs(run: Sequence[Series], shape: str, lead: int) -> Terms:
    if shape == "first less the rest":
        return [(run[0], 1), *((series, -1) for series in run[1:])]
    flips = shape == "netted"
    return [(s, -1 if flips and s.deducted and s.numbers.get(lead, 0) > 0 else 1) for s in run]


def skipping(total: Series, before: list[Series], leads: list[int]) -> Iterator[Terms]:
    """Runs that leave out a few lines of information, at their end or within."""
    for count in range(1, min(MOST_SKIPPED, len(before) - 1) + 1):
        yield from (run for run in runs(total, before[:-count], leads) if len(run) > 1)
    for skipped in range(max(1, len(before) - 12), len(before) - 1):
        rest = before[:skipped] + before[skipped + 1 :]
        yield from (run for run in runs(total, rest, leads[:1]) if len(run) > 2)


def signed(total: Series, pool: Sequence[Series], leads: list[int]) -> Iterator[Terms]:
    """Every way to add, subtract or leave out each of a few series."""
    for lead in leads:
        numbers = tuple(series.numbers.get(lead, 0.0) for series in pool)
        margin = 1.5 * 10.0 ** -total.values[lead].decimals
        for signs in _signs_giving(total.numbers[lead], numbers, 2 * margin):
            terms = [(series, sign) for series, sign in zip(pool, signs, strict=True) if sign]
            precisions = {s.values[lead].decimals for s, _ in terms if s.numbers.get(lead)}
            distinct = {tuple(series.numbers.values()) for series, _ in terms}
            if len(terms) == len(distinct) > 1 and len(precisions) == 1:
                yield terms


@lru_cache(maxsize=1_000)  # rival readings of a table differ in their rows more than their figures
def _signs_giving(wanted: float, numbers: tuple[float, ...], margin: float) -> list[list[int]]:
    if abs(wanted) > sum(map(abs, numbers)) + 2 * margin:
        return []
    sums = [0.0]
    for number in numbers:
        sums += [s + number for s in sums] + [s - number for s in sums]
    codes = [code for code, value in enumerate(sums) if abs(value - wanted) <= margin][:30]
    return [[(0, 1, -1)[code // 3**place % 3] for place in range(len(numbers))] for code in codes]
