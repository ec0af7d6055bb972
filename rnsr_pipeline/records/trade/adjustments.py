"""Propose the ways from a subtotal to a total: by tax, discounts, charges and rounding."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from rnsr_pipeline.records.trade.amounts import SIGNS, TOTALS, Amount, Role

MOST_LABELLED = 10  # adjustments that are tried in every combination
MOST_UNLABELLED = 3
MOST_TERMS = 6
HALF_CENT_SLACK = 0.001  # half a cent may have been rounded either way
BLOCK_ROWS = 8  # the totals of a document stand within so many rows


class Term(Struct, gc=False, eq=False):
    cents: int  # with the sign that it is added with
    role: Role
    amount: Amount | None  # None if only its rate is printed


Way = tuple[Term, ...]


def ways_from(
    cents: int, after: Amount, amounts: list[Amount], rates: list[tuple[Role, float]]
) -> dict[int, Way]:
    """Each sum that can be reached, by the fewest terms. `amounts` leaves out the lines."""
    direction = -1 if cents < 0 else 1
    ways: dict[int, Way] = {cents: ()}
    for choices in _choices(direction, after, amounts):
        _extend(ways, choices)
    for role, rate in rates:
        share = cents * rate / 100
        roundings = {round(share - HALF_CENT_SLACK), round(share + HALF_CENT_SLACK)} - {0}
        _extend(ways, [Term(SIGNS[role] * each, role, None) for each in sorted(roundings)])
    return ways


def _extend(ways: dict[int, Way], choices: list[Term]) -> None:
    for reached, way in list(ways.items()):
        for term in choices if len(way) < MOST_TERMS else ():
            ways.setdefault(reached + term.cents, (*way, term))


def _choices(direction: int, after: Amount, amounts: list[Amount]) -> Iterator[list[Term]]:
    labelled: dict[tuple[Role, int, str], Amount] = {}
    for amount in sorted(
        amounts, key=lambda a: (a.order < after.order, abs(a.order - after.order))
    ):
        if amount.role in SIGNS and amount.cents and not amount.is_in_text:
            labelled.setdefault((amount.role, abs(amount.cents), amount.label), amount)
    for amount in islice(labelled.values(), MOST_LABELLED):
        sign, size = SIGNS[amount.role] * direction, abs(amount.cents)
        yield [Term(each * size, amount.role, amount) for each in ([sign] if sign else [1, -1])]
    unlabelled = (a for a in amounts if not a.role and a.cents and _follows(after, a))
    for amount in islice(unlabelled, MOST_UNLABELLED):
        signs = [1] if amount.cents * direction < 0 else [1, -1]
        yield [Term(sign * amount.cents, "", amount) for sign in signs]


def _follows(first: Amount, other: Amount) -> bool:
    """Whether an amount comes soon after another, in its column or its row."""
    if other.form is not first.form or other.order <= first.order or other.is_in_text:
        return False
    rows = other.item.row - first.item.row
    is_last = other.item.end == other.form.rows[other.item.row][-1].end
    return rows == 0 or (rows <= BLOCK_ROWS and (is_last or other.item.overlaps(first.item)))


def may_close(way: Way, amount: Amount) -> bool:
    """Whether an amount stands where the result of these terms would."""
    printed = [term.amount for term in way if term.amount]
    if amount in printed:
        return False
    if any(each.role == "rounding" and each.order > amount.order for each in printed):
        return False  # it can be added or taken away, so only its place says which way it goes
    if amount.role in TOTALS:
        return all(_follows(term.amount, amount) for term in way if term.amount and not term.role)
    last = max(printed, key=lambda each: each.order, default=None)
    return not amount.role and len(printed) == len(way) and bool(last and _follows(last, amount))
