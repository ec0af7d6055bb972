"""The ways in which a claim can differ from evidence that has its figure.

Each function gives a reason, to follow "the answer states ..., but", or nothing.
"""

import re
from collections.abc import Callable

from rnsr_query.values.currencies import is_currency
from rnsr_query.values.periods_in_text import (
    HALF,
    MONTH,
    QUARTER,
    RANGE,
    UP_TO,
    WHOLE_YEAR,
    Period,
    take_periods,
)
from rnsr_query.verify.claims.mentions import Mention
from rnsr_query.verify.claims.wording import (
    Words,
    directions_in,
    phrase,
    polarity_of,
    qualifiers_in,
    says,
    words_in,
)
from rnsr_query.verify.evidence.cells import direction_between
from rnsr_query.verify.evidence.piece import ALL_OF_IT, COUNT, Evidence, Facet, Label

_TOTAL = words_in("total")
_IMPLIED = {"with tax": words_in("total gross"), "without tax": words_in("subtotal net")}
WAYS = {1: "a rise", -1: "a fall"}
_ENDS = ("most", "least", "latest", "earliest")
_ADDING = ("sum", "count")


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


def period(claim: Mention, piece: Evidence) -> str | None:
    stated = [p for p in claim.periods if any(map(p.is_comparable, piece.periods))]
    if not stated:
        return None
    text = " and ".join(dict.fromkeys(p.text for p in stated if p.grain < RANGE)) or stated[0].text
    if piece.operation and len(piece.parts) > 1:
        return _period_of_several(claim, stated, piece, text)
    if _is_part_of_year(claim, piece):
        return f"that is for {piece.periods[0].text}, and not all of {text}: {piece.shown}"
    rival = next((pair for pair in piece.rival_periods if _fits(stated, [pair[0]], True)), None)
    if not (rival and any(p.grain == QUARTER for p in (*stated, *piece.periods))):
        closed = [p for p in stated if p.grain != UP_TO]
        rival = next((pair for pair in piece.rival_periods if _fits(closed, [pair[0]])), None)
        if _fits(closed if rival else stated, piece.periods):
            return None
    if _fits(stated, piece.periods, True) or _is_fiscal_name(stated, piece):
        return None
    is_excused = _fits(stated, piece.wider_periods) or any(  # a company's quarters are its own
        p.grain in (QUARTER, HALF) and p.year == own.year and own.grain < QUARTER and piece.change
        for p in stated
        for own in piece.periods
    )
    if not rival and (is_excused or claim.is_from_question):
        return None
    instead = f"; {rival[0].text} has {rival[1]}" if rival and rival[1] else ""
    return f"that is for {piece.periods[0].text}, and not {text}: {piece.shown}{instead}"


def _is_part_of_year(claim: Mention, piece: Evidence) -> bool:
    is_of_year = all(p.grain == WHOLE_YEAR for p in claim.sentence.periods or claim.periods)
    is_part = (
        piece.is_level
        and piece.is_scale_apart
        and all(MONTH <= p.grain <= HALF for p in piece.periods)
    )
    is_said = says(claim.sentence.text, "part_of_year", "most", "least") or claim.is_from_question
    return is_of_year and is_part and not is_said and _fits(claim.periods, piece.periods)


def _fits(stated: list[Period], periods: list[Period], exactly: bool = False) -> bool:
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
    if piece.operation in _ADDING:
        outside = [part for part in dated if not _fits(stated, part.periods)]
        is_of_other_dates = len(outside) == len(dated) and (
            claim.is_from_question
            or (stated[-1].grain < RANGE and _fits(stated, piece.wider_periods))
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
    if is_quarter or (_fits(named, [latest]) and all(_fits([p], piece.periods) for p in ends)):
        return None
    is_dated = not piece.is_change and any(p.grain < QUARTER for p in stated)
    if is_dated and _fits(stated, piece.periods + piece.wider_periods):
        return None
    used = " and ".join(dict.fromkeys(p.text for p in piece.periods))
    return f"it is computed from the figures for {used[:100]}, and not for {text}"


def identifier(claim: Mention, piece: Evidence) -> str | None:
    """The nearest identifiers of the claim's shape must include the claim's."""
    for shape in {named.shape for named in claim.identifiers}:
        stated = {named.key: named.text for named in claim.identifiers if named.shape == shape}
        own: dict[str, str] = {}
        for part in (piece, *piece.parts):
            levels = (
                {i.key: i.text for i in level if i.shape == shape} for level in part.identifiers
            )
            own |= next(filter(None, levels), {})
            if own and part is piece:
                break
        is_partly = says(claim.said, "partly")
        is_of_more = piece.operation in _ADDING and len(
            claim.sentence.identifiers or stated
        ) == 1 < len(own)
        if own and not is_partly and (is_of_more or not own.keys() & stated.keys()):
            theirs, ours = ", ".join(list(own.values())[:5]), ", ".join(stated.values())
            return f"that is for {theirs}, and not {ours}{' alone' * is_of_more}: {piece.shown}"
    return None


def label(claim: Mention, piece: Evidence) -> str | None:
    """The claim names another row, column or clause, and says nothing that is only its own's."""
    implied = [_IMPLIED.get(value, ()) for value in claim.qualifiers.get("tax", ())]
    said = claim.words.union(claim.all_words, *implied)
    is_money = bool(claim.figure and is_currency(claim.figure.kind))
    for facet in piece.facets:
        rivals = (rival for rival in facet.rivals if rival.is_money or not is_money)
        named = [rival for rival in rivals if _names(claim, rival, facet, piece)]
        named.sort(key=lambda rival: _how_well(claim.words, rival.words), reverse=True)
        lists_parts = any(not named[0].words & rival.words for rival in named)
        if facet.is_total and (lists_parts or says(claim.said, "partly")):
            continue
        own = facet.own.words - facet.shared - (piece.words if facet.name == "clause" else set())
        for rival in named:
            is_better = _how_well(claim.words, rival.words) > _how_well(
                said, facet.own.words - (_TOTAL - said)
            )
            if (is_better or facet.name == "clause") and not said & (
                own - rival.words - rival.aside
            ):
                instead = f", which has {rival.figure}" * (rival.figure not in rival.text)
                return f'that is {piece.shown}, and not "{rival.text}"{instead}'
    return None


def _how_well(words: Words, label: Words) -> tuple[int, float]:
    return len(words & label), len(words & label) / (len(label) or 1)


def _names(claim: Mention, rival: Label, facet: Facet, piece: Evidence) -> bool:
    words, own = claim.words, facet.own.words
    if not rival.words or rival.words == own or rival.figure == piece.printed != "":
        return False
    others = piece.words.union(*(f.own.words for f in piece.facets if f is not facet))
    if rival.words == _TOTAL:  # anything may be said to total something
        is_own_named = own & (words_in(claim.sentence.rest) | _TOTAL)
        return bool(words & _TOTAL) and words <= _TOTAL | others and not is_own_named
    wanted = rival.words - _TOTAL if rival.words - _TOTAL - own else rival.words
    telling = wanted - own
    if facet.name == "clause":
        if rival.share == ALL_OF_IT and len(own & words_in(claim.sentence.rest) - others) > 1:
            return False  # the claim has more in common with its own sentence
        said = words - others - _TOTAL
        if said and said <= rival.aside - own:  # all that the claim says is said of the rival
            return True
        if rival.share == ALL_OF_IT and len(wanted) < 2 and rival.aside != wanted:
            return False
    if not telling:  # as "assets" is to "current assets"
        return wanted <= words and facet.name != "clause"
    if facet.is_total or facet.name in ("column", "clause"):
        telling -= others - (claim.head if facet.name == "column" else set())
    return bool(telling & words) and len(wanted & words) >= rival.share * len(wanted)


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


def former(claim: Mention, piece: Evidence) -> str | None:
    before = claim.said.partition(claim.text)[0]
    is_current = says(before, "current") or says(claim.said, "now") or claim.lead == "to"
    if piece.is_former and is_current and not (claim.is_former or claim.periods or claim.bound):
        return f"that is the earlier figure: {piece.shown}"
    is_past = says(" ".join(before.split()[-4:]), "former") and not (
        claim.periods or claim.direction
    )
    if piece.is_latest and is_past:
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
        return (
            f"that is a change, and not a level: {piece.shown}" if is_currency(piece.kind) else None
        )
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
    return _fits(periods, side.periods) + any(named.is_in(text) for named in own) + len(words)


OBJECTIONS: list[Callable[[Mention, Evidence], str | None]] = [
    identifier, label, period, qualifier, direction, sign, operation, former,
]  # fmt: skip
