"""Is a figure of the period that its claim gives it?"""

from rnsr_query.values.periods_in_text import (
    HALF,
    MONTH,
    QUARTER,
    RANGE,
    UP_TO,
    WHOLE_YEAR,
    Period,
)
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import (
    says,
    words_in,
)
from rnsr_query.verify.evidence.piece import ADDING, Evidence


def period(claim: Mention, piece: Evidence) -> str | None:
    periods = claim.periods or _after_its_label(claim, piece)
    stated = [p for p in periods if any(map(p.is_comparable, piece.periods))]
    if not stated:
        return None
    text = " and ".join(dict.fromkeys(p.text for p in stated if p.grain < RANGE)) or stated[0].text
    if piece.operation and len(piece.parts) > 1:
        return _period_of_several(claim, stated, piece, text)
    if _is_part_of_year(claim, piece):
        return f"that is for {piece.periods[0].text}, and not all of {text}: {piece.shown}"
    rival = next((pair for pair in piece.rival_periods if fits(stated, [pair[0]], True)), None)
    if not (rival and any(p.grain == QUARTER for p in (*stated, *piece.periods))):
        closed = [p for p in stated if p.grain != UP_TO]
        rival = next((pair for pair in piece.rival_periods if fits(closed, [pair[0]])), None)
        if fits(closed if rival else stated, piece.periods):
            return None
    if fits(stated, piece.periods, True) or _is_fiscal_name(stated, piece):
        return None
    is_excused = fits(stated, piece.wider_periods) or any(  # a company's quarters are its own
        p.grain in (QUARTER, HALF) and p.year == own.year and own.grain < QUARTER and piece.change
        for p in stated
        for own in piece.periods
    )
    if not rival and (is_excused or claim.is_period_implied):
        return None
    instead = f"; {rival[0].text} has {rival[1]}" if rival and rival[1] else ""
    return f"that is for {piece.periods[0].text}, and not {text}: {piece.shown}{instead}"


def _after_its_label(claim: Mention, piece: Evidence) -> list[Period]:
    """Words of a label, as in "5 on research and related costs in 2024", start no new clause."""
    sentence = claim.sentence
    if not (claim.figure and len(sentence.figures) == len(sentence.periods) == 1):
        return []
    between = sentence.rest[claim.figure.end : sentence.periods[0].start]
    is_label = words_in(between) and words_in(between) <= words_in(piece.label)
    is_in_table = piece.is_scale_apart and not says(between, "baseline", "subordinating", "up")
    return sentence.periods if is_label and is_in_table else []


def _is_part_of_year(claim: Mention, piece: Evidence) -> bool:
    is_of_year = all(p.grain == WHOLE_YEAR for p in claim.sentence.periods or claim.periods)
    is_part = (
        piece.is_level
        and piece.is_scale_apart
        and all(MONTH <= p.grain <= HALF for p in piece.periods)
    )
    is_said = says(claim.sentence.text, "part_of_year", "most", "least") or claim.is_period_implied
    return is_of_year and is_part and not is_said and fits(claim.periods, piece.periods)


def fits(stated: list[Period], periods: list[Period], exactly: bool = False) -> bool:
    pairs = ((one, other) for one in stated for other in periods)
    return any(
        one.overlaps(other) and (not exactly or one.grain == other.grain) for one, other in pairs
    )


def _is_fiscal_name(stated: list[Period], piece: Evidence) -> bool:
    return any((p.is_fiscal or p.grain == QUARTER) and p.year in piece.fiscal_years for p in stated)


def _period_of_several(
    claim: Mention, stated: list[Period], piece: Evidence, text: str
) -> str | None:
    """Every term of a sum must be in the period. A ratio or change is of its latest figure's."""
    dated = [part for part in piece.parts if part.periods]
    if _is_fiscal_name(stated, piece):
        return None
    if piece.operation in ADDING:
        outside = [part for part in dated if not fits(stated, part.periods)]
        is_of_other_dates = len(outside) == len(dated) and (
            claim.is_period_implied or fits(stated, piece.wider_periods, exactly=True)
        )
        if outside and not is_of_other_dates:
            return f"it includes {outside[0].shown}, which is not in {text}"
        return None
    latest = max(piece.periods, key=lambda p: p.last)
    named = [*stated, *claim.sentence.periods] if piece.is_change else stated
    ends = [p for p in stated if p.grain < RANGE] if piece.is_change else []
    is_quarter = latest.grain not in (QUARTER, HALF) and any(
        p.grain in (QUARTER, HALF) and p.year == latest.year for p in named
    )
    if is_quarter or (fits(named, [latest]) and all(fits([p], piece.periods) for p in ends)):
        return None
    is_dated = not piece.is_change and any(p.grain < QUARTER for p in stated)
    if is_dated and fits(stated, piece.periods + piece.wider_periods):
        return None
    used = " and ".join(dict.fromkeys(p.text for p in piece.periods))
    return f"it is computed from the figures for {used[:100]}, and not for {text}"
