"""Is a stated figure the one that a piece of evidence has, in value, unit and scale?"""

import math
from collections.abc import Collection

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.figures_in_text import LABEL, ORDINAL, Stated
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.evidence.arithmetic import same_kind
from rnsr_query.verify.evidence.piece import COUNT, PERCENT, RATIO, Evidence, sign_of

COARSEST_ROUNDING = 0.15  # without a word such as "about", £1,250,000 is not "£1 million"
WIDEST_BOUND = 0.1  # "over £600,000" tells of £640,000, and "over £1" does not
DAYS_IN_A_MONTH = 365 / 12
_FLOAT_ERROR = 1e-12


def size_of(figure: Stated) -> float:
    return figure.size * (PERCENT if figure.kind == "%" else 1)


def is_rounding(claim: Mention, figure: Stated, exact: float, is_whole: bool = False) -> bool:
    """`exact` is in the figure's own unit and scale. Counts and terms are not rounded to tens."""
    error = abs(exact - figure.printed) - _FLOAT_ERROR * max(exact, figure.printed)
    if error <= figure.margin and (claim.is_hedged or error <= COARSEST_ROUNDING * exact):
        return True
    if figure.margin not in (0, 0.5) or not figure.printed or figure.printed % 10:
        return False
    digits = f"{figure.printed:.0f}"
    margin = 10 ** (len(digits) - len(digits.rstrip("0"))) / 2
    if claim.is_hedged:
        return bool(error <= margin)
    return bool(error < 0.99 * margin) and len(digits.rstrip("0")) > 1 and not is_whole


def has_value(claim: Mention, figure: Stated, piece: Evidence) -> bool:
    """Whether the digits are the evidence's under any scale, so that the rest is worth saying."""
    if piece.value is None:
        return False
    if has_size(claim, figure, piece, ()) or is_rounding(claim, figure, abs(piece.value)):
        return True
    if not (figure.printed and piece.size):
        return False
    thousands = round(math.log10(figure.printed / piece.size) / 3)
    return is_rounding(claim, figure, piece.size * 1000.0**thousands)


def has_unit(figure: Stated, piece: Evidence) -> bool:
    if figure.kind in ("", LABEL, ORDINAL):
        return piece.kind != ORDINAL or figure.kind == ORDINAL
    if piece.kind == COUNT:
        return not (figure.printed and (is_currency(figure.kind) or figure.kind == "%"))
    if piece.kind == RATIO and figure.kind != "%":
        return not math.isclose(piece.scale, PERCENT)
    return piece.kind in ("", RATIO) or same_kind(figure.kind, piece.kind)


def is_about_as_long(claim: Mention, figure: Stated, piece: Evidence) -> bool:
    """90 days is "about three months"."""
    if not claim.is_hedged or {figure.kind, piece.kind} != {"days", "months"}:
        return False
    size = piece.size * DAYS_IN_A_MONTH ** (1 if figure.kind == "days" else -1)
    return round(size / figure.factor) == figure.printed


def has_size(
    claim: Mention, figure: Stated, piece: Evidence, scales: Collection[int], is_exact: bool = False
) -> bool:
    """`scales` are those that the answer or the question gives for all its figures.

    With `is_exact`, zeros at the end of the figure are not taken for rounding.
    """
    is_whole = is_exact or piece.kind in (COUNT, "days", "months")
    unit = size_of(figure._replace(printed=1))
    sizes = [piece.size / unit]
    if figure.scale == 1 and piece.is_scale_known and figure.kind != "%":
        sizes += [piece.size / unit / scale for scale in scales]
    if piece.kind in ("", COUNT) and not is_currency(figure.kind):  # it may be in any unit
        sizes.append(piece.size / figure.scale)
    is_bare = not figure.kind or figure.kind in (LABEL, ORDINAL)
    if is_bare and figure.scale == 1 and (piece.scale < 10**3 or not scales):
        sizes += [abs(piece.value or 0)] if piece.is_scale_apart or piece.scale < 10**3 else []
    if not piece.is_scale_known and piece.scale != 1:
        return False
    return any(is_rounding(claim, figure, size, is_whole) for size in sizes)


def is_within_bound(claim: Mention, figure: Stated, piece: Evidence, is_asked: bool) -> bool:
    """£643,210 is "over £640,000". It is "over £5" too, which is of use only if that was asked."""
    gap = piece.size - size_of(figure)
    is_comparable = piece.value is not None and bool(piece.kind or not figure.kind)
    is_term = claim.is_limit or piece.kind in ("days", "months")
    is_telling = (is_asked and (len(claim.sentence.figures) > 1 or not claim.is_limit)) or (
        abs(gap) <= WIDEST_BOUND * piece.size and not is_term
    )
    is_alike = is_comparable and bool(figure.kind or piece.kind in ("", COUNT, RATIO))
    return is_alike and has_unit(figure, piece) and is_telling and sign_of(gap) == claim.bound != 0
