"""What a computed figure is made of, and how arithmetic carries that along.

Units are opaque: two that differ are never taken for the same, whether or not they are known words.
"""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, Flag, auto
from itertools import combinations
from math import isclose, log10
from typing import NamedTuple

from rnsr_query.values.currencies import is_currency

MOST_PICKED_CELLS = 2  # a sum of more cells of one column is a sum down that column
UNKNOWN_SCALE = 0.0  # so that any product with it is unknown too


class Operation(Enum):
    SUM = auto()
    AVERAGE = auto()
    WINDOW_SUM = auto()
    EXTREME = auto()
    ADDITION = auto()
    DIFFERENCE = auto()


class Converts(Flag):
    """What a multiplier may be doing to the figure beside it."""

    NOTHING = 0
    UNIT = auto()
    SCALE = auto()


class FigureColumn(NamedTuple):
    """A column of figures, as a statement names it."""

    relation: str
    name: str
    described_by: tuple[str, ...] = ()  # the columns that give each row's unit and scale
    is_price: bool = False


class Origin(NamedTuple):
    """A printed column that figures came from."""

    column: FigureColumn
    table: str | None = None  # None in `fields`, and for all the tables of a family
    col: int | None = None  # if the relation holds all the columns of its tables
    is_hidden: bool = False
    is_added_as_printed: bool = True  # and not averaged, or multiplied by another figure
    trade_id: int | None = None  # of an invoice or the like, whose figures are in no table


class Denomination(NamedTuple):
    unit: str | None  # "" if none is stated. None fits any, as after a conversion
    scale: float
    factor: float = 1.0  # what the statement has multiplied the figure by
    tens: float = 1.0  # the part of `factor` that is powers of ten


class LeftOut(NamedTuple):
    """A figure that is NULL, and so drops out of a sum."""

    origin: Origin
    text: str | None  # of a cell that is no number. None if it was multiplied by an unknown scale


class Measure(NamedTuple):
    denominations: frozenset[Denomination] = frozenset()
    # Each with how many of its cells were added, up to one more than MOST_PICKED_CELLS.
    origins: frozenset[tuple[Origin, int]] = frozenset()
    kinds: frozenset[str] = frozenset()
    left_out: frozenset[LeftOut] = frozenset()
    is_repeated_by_join: bool = False

    @property
    def units(self) -> set[str]:
        return {each.unit for each in self.denominations if each.unit}

    @property
    def is_money(self) -> bool:
        return any(map(is_currency, self.units))


def gathered(parts: Iterable[tuple[Measure, int]]) -> Measure:
    """Of figures that are added up. Each measure comes with how many figures have it."""
    denominations: set[Denomination] = set()
    cells: Counter[Origin] = Counter()
    kinds: set[str] = set()
    left_out: set[LeftOut] = set()
    for measure, times in parts:
        denominations |= measure.denominations
        kinds |= measure.kinds
        left_out |= measure.left_out
        for origin, count in measure.origins:
            cells[origin] += count * times
    origins = frozenset((origin, min(n, MOST_PICKED_CELLS + 1)) for origin, n in cells.items())
    return Measure(frozenset(denominations), origins, frozenset(kinds), frozenset(left_out))


def added(left: Measure, right: Measure) -> Measure:
    """A total may be added to an item by name, so the result has only one kind."""
    return gathered([(left, 1), (right, 1)])._replace(kinds=left.kinds or right.kinds)


def multiplied(measure: Measure, by: float | None, converts: Converts) -> Measure:
    """By a number that may be a rate, or may undo a scale."""
    if by is None:
        is_lost = Converts.SCALE in converts and any(
            each.scale == UNKNOWN_SCALE for each in measure.denominations
        )
        lost = {LeftOut(origin, None) for origin, _ in measure.origins if is_lost}
        return Measure(left_out=measure.left_out | lost)
    if not by:
        return Measure()
    change = _rescaled if Converts.SCALE in converts else _times
    return measure._replace(
        denominations=frozenset(change(each, abs(by)) for each in measure.denominations)
    )


def _is_power_of_ten(number: float) -> bool:
    return isclose(log10(number), round(log10(number)), abs_tol=1e-9)


def _times(each: Denomination, by: float) -> Denomination:
    tens = each.tens * by if _is_power_of_ten(by) else each.tens
    return each._replace(factor=each.factor * by, tens=tens)


def _rescaled(each: Denomination, by: float) -> Denomination:
    if each.scale == UNKNOWN_SCALE:  # the statement supplies one
        return each._replace(scale=1.0)
    if _is_power_of_ten(by):
        return each._replace(scale=10.0 ** round(log10(each.scale / by)))
    return _times(each._replace(scale=1.0), by / each.scale)


def in_any_unit(measure: Measure) -> Measure:
    return measure._replace(
        denominations=frozenset(each._replace(unit=None) for each in measure.denominations)
    )


def product(left: Measure, right: Measure, divides: bool, rate: float | None) -> Measure:
    """Of two figures. `rate` is the second one's value, if it may be a rate of exchange."""
    if divides and left.units and (left.units == right.units or (left.is_money and right.is_money)):
        denominations: frozenset[Denomination] = frozenset()  # a ratio has no unit
    elif rate and left.is_money and (right.is_money or not right.units):
        denominations = multiplied(left, rate, Converts.UNIT).denominations
    else:
        power = -1 if divides else 1
        powers = [(left, 1), (right, power)]
        (carrier, own), (other, its) = sorted(powers, key=lambda pair: -_claim_to_unit(pair[0]))
        scale = min((each.scale for each in other.denominations), default=1.0)
        denominations = frozenset(
            each._replace(scale=each.scale and scale and each.scale**own * scale**its)
            for each in carrier.denominations
        )
    origins = frozenset(
        (origin._replace(is_added_as_printed=False), count)
        for origin, count in left.origins | right.origins
    )
    return Measure(
        denominations, origins, left.kinds or right.kinds, left.left_out | right.left_out
    )


def _claim_to_unit(factor: Measure) -> int:
    """Hours at a price are money, even in no stated currency. A share of a weight is a weight."""
    if factor.is_money:
        return 4
    if not factor.denominations or factor.units == {"%"}:
        return 0
    if any(origin.column.is_price for origin, _ in factor.origins):
        return 3
    return 2 if factor.units else 1


def units_clash(measure: Measure) -> bool:
    """Whether two units meet that were multiplied alike, so that neither was converted."""
    seen: dict[tuple[bool, str], str] = {}
    for each in measure.denominations:
        for per_scale in (False, True) if each.unit else ():
            factor = each.factor / (each.scale or 1.0) if per_scale else each.factor
            if seen.setdefault((per_scale, f"{factor:.9g}"), each.unit or "") != each.unit:
                return True
    return False


def scales_clash(measure: Measure) -> bool:
    """Whether two scales meet that no power of ten has brought together."""
    scales = {(each.scale, each.tens) for each in measure.denominations}
    return any(
        not isclose(one, other) and not isclose(one / one_tens, other / other_tens)
        for (one, one_tens), (other, other_tens) in combinations(scales, 2)
    )
