"""The ways in which a claim can differ from evidence that has its figure.

Each function gives a reason, to follow "the answer states ..., but", or nothing.
"""

from collections.abc import Callable

from rnsr_query.values.periods_in_text import (
    HALF,
    QUARTER,
)
from rnsr_query.verify.binding.labels import identifier, label
from rnsr_query.verify.binding.periods import period
from rnsr_query.verify.binding.signs import direction, former, sign
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import (
    qualifiers_in,
    says,
)
from rnsr_query.verify.evidence.piece import COUNT, Evidence

_ENDS = ("most", "least", "latest", "earliest")


def qualifier(claim: Mention, piece: Evidence) -> str | None:
    of_sentence = qualifiers_in(claim.sentence.text).get("length", set())
    grains = {QUARTER: "three months", HALF: "six months"}
    lengths = claim.qualifiers.get("length", of_sentence) or {
        grains[p.grain] for p in claim.periods if p.grain in grains
    }
    for kind, stated in (claim.qualifiers | {"length": lengths}).items():
        if stated and (own := piece.qualifiers.get(kind)) and not own & stated:
            return f"that is {min(own)}, and not {min(stated)}: {piece.shown}"
    if claim.is_limit and claim.bound == -piece.bound:
        return f"that is a {'floor' if piece.bound > 0 else 'ceiling'}: {piece.shown}"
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
    identifier, label, period, qualifier, direction, sign, operation, former,
]  # fmt: skip
