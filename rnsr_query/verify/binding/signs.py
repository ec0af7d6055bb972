"""Does a claim give its figure the right sign, and the right place in a rise or a fall?"""

import re

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.periods_in_text import (
    take_periods,
)
from rnsr_query.verify.binding.periods import fits
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import (
    directions_in,
    phrase,
    polarity_of,
    says,
    sides_in,
    words_in,
)
from rnsr_query.verify.evidence.cells import direction_between
from rnsr_query.verify.evidence.piece import Evidence

NEAREST_WORDS = 4  # as in "the original fee was", and not an "earlier" elsewhere in the clause
WAYS = {1: "a rise", -1: "a fall"}


def sign(claim: Mention, piece: Evidence) -> str | None:
    if not (claim.figure and piece.value):
        return None
    is_minus = claim.figure.sign < 0 and not claim.text.startswith("(")
    said = -1 if is_minus else claim.figure.sign if claim.figure.sign > 0 else claim.polarity
    if piece.is_change:
        is_told = (
            claim.direction
            or claim.figure.sign
            or claim.lead
            or says(claim.said, "outgoing", "loss", "lower")
        )
        agrees = piece.change == said or (piece.value > 0) == (said > 0)
        is_wrong = (
            not agrees if is_minus or claim.figure.sign > 0 else piece.needs_sign and not is_told
        )
    elif piece.value < 0 or piece.needs_sign or piece.polarity < 0:
        is_told = claim.figure.sign < 0 or said < 0 or claim.direction < 0 or claim.compares
        is_told = is_told or (said <= 0 and says(claim.said, "outgoing", "lower", "loss", "fall"))
        is_gain = said > 0 and piece.polarity < 0 and not says(claim.said, "outgoing")
        is_wrong = not is_told and (piece.needs_sign or is_gain)
    else:
        is_outgoing = says(piece.label, "outgoing") or piece.change < 0 or bool(piece.operation)
        is_wrong = (said < 0 and piece.polarity > 0) or (is_minus and not is_outgoing)
    return f"its evidence has the other sign: {piece.shown}" if is_wrong else None


def side(claim: Mention, piece: Evidence) -> str | None:
    """Under "Tax expense (benefit)", a figure in brackets is no expense, and a plain one is."""
    if not (piece.side and piece.value and claim.figure) or piece.is_change:
        return None
    is_negative = piece.value < 0
    if is_negative and (claim.figure.sign < 0 or says(claim.said, "loss")):
        return None
    said = sides_in(claim.said) or sides_in(claim.sentence.text[: claim.start])
    is_wrong = piece.side not in said and (said or (is_negative and piece.side == "relief"))
    meaning = "an expense" if piece.side == "charge" else "a benefit or income"
    return f"its sign makes that {meaning}: {piece.shown}" if is_wrong else None


def former(claim: Mention, piece: Evidence) -> str | None:
    before = claim.said.partition(claim.text)[0]
    is_current = says(before, "current") or says(claim.said, "now") or claim.lead == "to"
    if piece.is_former and is_current and not (claim.is_former or claim.periods or claim.bound):
        return f"that is the earlier figure: {piece.shown}"
    is_past = says(" ".join(before.split()[-NEAREST_WORDS:]), "former")
    if piece.is_latest and is_past and not (claim.periods or claim.direction):
        return f"that is the later figure: {piece.shown}"
    return None


def direction(claim: Mention, piece: Evidence) -> str | None:
    before = claim.said.partition(claim.text)[0]
    is_plain = claim.direction and len({way for _, way, _ in directions_in(before)}) < 2
    if not is_plain or claim.is_former or (claim.figure and claim.figure.sign < 0):
        return None
    if claim.lead == "by" and piece.is_level:
        return f"that is a level, and not a change: {piece.shown}"
    if claim.lead == "to" and piece.is_change:  # a rate of growth may itself fall to something
        reason = f"that is a change, and not a level: {piece.shown}"
        return reason if is_currency(piece.kind) else None
    actual = piece.change
    if claim.compares:
        actual = _comparison(claim, piece)
    elif piece.operation and not piece.is_change:
        actual = -1 if piece.needs_sign else 0
    elif piece.rival_periods and piece.is_scale_apart and not piece.is_change:
        # A cell has risen or fallen to its figure, unless the claim compares it with another.
        is_alone = len(claim.sentence.figures) == 1 and len(claim.sentence.periods) < 2
        actual *= claim.lead == "to" and is_alone and polarity_of(before) >= 0
    if actual and actual != claim.direction:
        way = "more" if actual > 0 else "less"
        return f"its evidence shows {way if claim.compares else WAYS[actual]}: {piece.shown}"
    return None


def _comparison(claim: Mention, piece: Evidence) -> int:
    """1 if what the sentence names first, as the A of "A is 5 more than B", is the larger."""
    if not piece.sides:
        return piece.change * piece.is_change
    than = re.compile(phrase("than", "above", "below")).search(claim.sentence.text, claim.start)
    halves = (
        claim.sentence.text[: than.start() if than else None],
        claim.sentence.text[than.start() :] if than else "",
    )
    left, right = (_is_named(halves[0], s) - _is_named(halves[1], s) for s in piece.sides)
    if left == right:
        return piece.change * piece.is_change
    subject, other = piece.sides[:: 1 if left > right else -1]
    return direction_between(other, subject, subject.needs_sign)


def _is_named(text: str, side: Evidence) -> int:
    """How many of its periods, identifiers and words a text has."""
    own = [named for part in side.parts for level in part.identifiers[:1] for named in level]
    periods = take_periods(text)[0]
    words = words_in(" ".join(part.label for part in side.parts)) & words_in(text)
    return fits(periods, side.periods) + any(named.is_in(text) for named in own) + len(words)
