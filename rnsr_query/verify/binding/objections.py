"""The ways in which a claim can differ from evidence that has its figure.

Each function gives a reason, to follow "the answer states ..., but", or nothing.
"""

import math
import re
from collections.abc import Callable

from rnsr_query.values.periods_in_text import (
    HALF,
    QUARTER,
    WHOLE_YEAR,
)
from rnsr_query.verify.binding.labels import coded_row, identifier, label, total_as_item
from rnsr_query.verify.binding.periods import fits, period
from rnsr_query.verify.binding.signs import direction, former, side, sign
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import (
    qualifiers_in,
    says,
    without_lengths,
)
from rnsr_query.verify.evidence.piece import COUNT, PERCENT, RATIO, Evidence

_ENDS = ("most", "least", "latest", "earliest")
_A_YEAR = "twelve months"
_LENGTHS = {QUARTER: "three months", HALF: "six months"}


def qualifier(claim: Mention, piece: Evidence) -> str | None:
    of_sentence = qualifiers_in(claim.sentence.text).get("length", set())
    lengths = claim.qualifiers.get("length", of_sentence) or {
        _LENGTHS[p.grain] for p in claim.periods if p.grain in _LENGTHS
    }
    for kind, stated in (claim.qualifiers | {"length": lengths}).items():
        if stated and (own := piece.qualifiers.get(kind)) and not own & stated:
            return f"that is {min(own)}, and not {min(stated)}: {piece.shown}"
    if claim.is_limit and claim.bound == -piece.bound:
        return f"that is a {'floor' if piece.bound > 0 else 'ceiling'}: {piece.shown}"
    return None


def length(claim: Mention, piece: Evidence) -> str | None:
    """A heading such as Q2 gives a length of time, as "three months ended" does."""
    own = {_LENGTHS.get(p.grain, "") for p in piece.periods}
    named = {_LENGTHS[p.grain] for p in claim.periods if p.grain in _LENGTHS}
    stated = named | claim.qualifiers.get("length", set())
    is_one_figure = len(piece.parts) < 2 and piece.is_scale_apart
    if not (is_one_figure and stated and own and all(own)) or own & stated:
        return None
    if says(without_lengths(claim.sentence.text), "part_of_year", "most", "least"):
        return None
    return f"that is for {min(own)}, and not {min(stated)}: {piece.shown}"


def longer_or_shorter_column(claim: Mention, piece: Evidence) -> str | None:
    """Beside a column for the year, one for three months is not the year's; nor the reverse."""
    if len(piece.parts) > 1 or not claim.periods:
        return None
    own = piece.qualifiers.get("length", set())
    columns = (r for facet in piece.facets if facet.name == "column" for r in facet.rivals)
    if own and _A_YEAR not in own and claim.is_of_whole_years:
        for rival in columns:
            is_year = _A_YEAR in qualifiers_in(rival.text).get("length", ())
            if is_year and rival.figure != piece.printed:
                return f"that is for {min(own)}, and not the whole year: {piece.shown}"
    stated = claim.qualifiers.get("length", set())
    if not own and all(p.grain == WHOLE_YEAR for p in piece.periods):
        for other, figure in piece.rival_periods:
            is_named = _LENGTHS.get(other.grain) in stated and fits(claim.periods, [other])
            if is_named and figure != piece.printed:
                return f"that is not for {min(stated)}: {piece.shown}; {other.text} has {figure}"
    return None


def points(claim: Mention, piece: Evidence) -> str | None:
    """From 50% to 56% is a rise of 6 percentage points, and of 12%."""
    if not (claim.figure and claim.figure.kind == "%" and claim.direction) or claim.compares:
        return None
    is_said, is_printed = (
        says(re.sub(r"\d", " ", t), "points") for t in (claim.text, piece.printed)
    )
    is_prose = piece.origin == "printed" and not piece.is_scale_apart
    is_hundredths = not math.isclose(piece.scale, PERCENT) or claim.figure.factor != 1
    if is_prose and is_printed and not (is_said or is_hundredths):
        return f"that is in percentage points, and not per cent: {piece.shown}"
    is_growth = piece.is_change and piece.kind == RATIO and len(piece.rows) == 1
    is_relative = (is_prose and piece.change and not is_printed) or is_growth
    if is_said and is_relative:
        return f"that is in per cent, and not percentage points: {piece.shown}"
    return None


def operation(claim: Mention, piece: Evidence) -> str | None:
    """A total is not an average, and the largest is not the smallest."""
    before = claim.said.partition(claim.text)[0]
    ends = [end for end in _ENDS if says(before, end) and not says(piece.label, end)]
    if len(ends) == 1 and ends[0] in piece.is_not and not says(before, "ranked"):
        return f"its evidence does not show that to be the {ends[0]}: {piece.shown}"
    column = next((facet for facet in piece.facets if facet.name == "column"), None)
    is_price = column and column.rivals and says(column.own.text, "unit_price")
    if is_price and says(before, "total", "comes_to") and not says(claim.said, "unit_price"):
        return f"that is the price of one: {piece.shown}"
    if len(piece.parts) < 2 or piece.kind == COUNT:
        return None
    is_average, is_total = says(before, "average"), says(before, "total")
    if piece.operation == "sum" and is_average and not (is_total or says(piece.label, "average")):
        return f"that is a sum of {len(piece.parts):,} figures, and not their average"
    if piece.operation == "avg" and is_total and not says(claim.said, "average"):
        return f"that is an average of {len(piece.parts):,} figures, and not their total"
    return None


OBJECTIONS: list[Callable[[Mention, Evidence], str | None]] = [
    identifier, coded_row, total_as_item, label, period, qualifier, length,
    longer_or_shorter_column, points, direction, sign, side, operation, former,
]  # fmt: skip
