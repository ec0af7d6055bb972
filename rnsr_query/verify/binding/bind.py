"""Bind a claim to the one piece of evidence that agrees with it best."""

from collections.abc import Collection
from typing import NamedTuple

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.figures_in_text import Stated
from rnsr_query.verify.binding.amounts import (
    has_size,
    has_unit,
    has_value,
    is_about_as_long,
    is_within_bound,
)
from rnsr_query.verify.binding.objections import OBJECTIONS
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import says
from rnsr_query.verify.evidence.piece import Evidence, unit_words

MOST_SHOWN = 6  # figures of the evidence, in a refusal
UNKNOWN_SCALE = (
    "the scale of its figures is unknown: the document states scales, but none for this table"
)
# How far a claim gets with a piece of evidence. It is bound to the one with which it gets furthest.
NO_VALUE, WRONG_UNIT, WRONG_SCALE, DOUBTED = range(4)
AGREED = DOUBTED + len(OBJECTIONS)


class Binding(NamedTuple):
    claim: Mention
    piece: Evidence | None
    agreement: int
    reason: str = ""


def bind(
    claim: Mention, pieces: list[Evidence], scales: Collection[int], is_asked: bool
) -> Binding:
    """`scales` are those that the answer is given in. `is_asked` if the question has its figure."""
    best = Binding(claim, None, NO_VALUE)
    for piece in pieces:
        agreement, reason = _compare(claim, piece, scales, is_asked)
        # What only stands around the evidence cannot overrule a doubt about the evidence itself.
        if piece.origin in ("setting", "condition") and (
            agreement < DOUBTED or (claim.days and best.agreement >= DOUBTED)
        ):
            continue
        if agreement > best.agreement:
            best = Binding(claim, piece, agreement, f"the answer states {claim.text}, but {reason}")
        if agreement == AGREED:
            return best._replace(reason="")
    return best if best.piece else best._replace(reason=_not_found(claim, pieces))


def _compare(
    claim: Mention, piece: Evidence, scales: Collection[int], is_asked: bool
) -> tuple[int, str]:
    if not (figure := claim.figure):
        if not any(day.overlaps(other) for day in claim.days for other in piece.days):
            return NO_VALUE, ""
    elif piece.origin == "condition" and not _is_limit(claim, figure):
        return NO_VALUE, ""
    elif piece.origin in ("printed", "result") and is_within_bound(claim, figure, piece, is_asked):
        return AGREED, ""
    elif is_about_as_long(claim, figure, piece):
        pass
    elif not has_value(claim, figure, piece):
        return NO_VALUE, ""
    elif not has_unit(figure, piece):
        unit = piece.kind.replace("$", "dollars")
        return WRONG_UNIT, f"that is in {figure.kind}, and its evidence in {unit}: {piece.shown}"
    elif is_currency(piece.kind) and claim.is_count:
        return WRONG_UNIT, f"that is a count, and its evidence is money: {piece.shown}"
    elif not has_size(claim, figure, piece, scales):
        return WRONG_SCALE, _wrong_scale(figure, piece)
    for passed, objection in enumerate(OBJECTIONS):
        if reason := objection(claim, piece):
            return DOUBTED + passed, reason
    return AGREED, ""


def _is_limit(claim: Mention, figure: Stated) -> bool:
    is_range = says(claim.sentence.text[: claim.start], "range_start")
    is_bound = claim.bound or says(claim.said, "or_beyond") or is_range
    return bool(is_bound) or not (is_currency(figure.kind) or figure.printed > 10**3)


def _wrong_scale(figure: Stated, piece: Evidence) -> str:
    if not piece.is_scale_known:
        return f"{UNKNOWN_SCALE}; state it as printed: {piece.shown}"
    verb = "lacks" if figure.scale == 1 < piece.scale else "does not have"
    unit = unit_words(piece)
    return f"it {verb} the scale of its evidence: {piece.shown}" + f", in {unit}" * (
        unit not in piece.shown
    )


def _not_found(claim: Mention, pieces: list[Evidence]) -> str:
    alike = [
        piece
        for piece in pieces
        if piece.origin in ("printed", "result") and bool(piece.days) == bool(claim.days)
    ]
    if figure := claim.figure:
        alike.sort(key=lambda piece: not (piece.kind and has_unit(figure, piece)))
    shown = list(dict.fromkeys(piece.shown for piece in alike if piece.shown))[:MOST_SHOWN]
    has = f"; the evidence has {'; '.join(shown)}" if shown else ""
    return (
        f"the answer states {claim.text}, which is in no quote, calculation or SQL result{has}."
        " Quote it, compute it, or leave it out"
    )
