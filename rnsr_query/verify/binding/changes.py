"""Does a sentence's rise or fall agree with the figures that it is said of?"""

from collections.abc import Iterator
from itertools import combinations

from rnsr_query.verify.binding.bind import Binding
from rnsr_query.verify.claims.tokens import Sentence
from rnsr_query.verify.claims.wording import directions_in, words_in
from rnsr_query.verify.evidence.arithmetic import same_kind
from rnsr_query.verify.evidence.cells import direction_between
from rnsr_query.verify.evidence.piece import Evidence, sign_of

_WAY = {1: "rise", -1: "fall"}


def wrong_changes(
    sentences: list[Sentence], bindings: list[Binding], pieces: list[Evidence]
) -> Iterator[str]:
    for sentence in sentences:
        own = [b for b in bindings if b.claim.sentence is sentence and b.claim.figure]
        if not sentence.figures:
            yield from _without_figures(sentence, pieces)
        levels = [(b, b.piece) for b in own if b.piece and not b.piece.is_change]
        for (first, one), (second, other) in combinations(levels, 2):
            between = [
                b for b, p in levels if first.claim.start < b.claim.start < second.claim.start
            ]
            is_next = not any(b.piece and same_kind(b.piece.kind, one.kind) for b in between)
            if is_next and _are_one_thing(one, other):
                yield from _of_pair(first, one, second, other)


def _are_one_thing(one: Evidence, other: Evidence) -> bool:
    """At two times, as far as the evidence shows."""
    is_read = {one.origin, other.origin} <= {"printed", "result"}
    return is_read and same_kind(one.kind, other.kind) and _order(one, other) != 0


def _order(one: Evidence, other: Evidence) -> int:
    """1 if `other` is the later."""
    if one.periods and other.periods and (one.rows == other.rows or not one.change):
        ends = [max(period.last for period in piece.periods) for piece in (one, other)]
        return (ends[1] > ends[0]) - (ends[1] < ends[0])
    return one.is_former - other.is_former


def _of_pair(first: Binding, one: Evidence, second: Binding, other: Evidence) -> Iterator[str]:
    earlier, later = (one, other) if _order(one, other) > 0 else (other, one)
    claims = first.claim, second.claim
    shown = f"{earlier.shown} came before {later.shown}"
    said = next((claim for claim in claims[::-1] if claim.direction), None)
    if said and said.compares:  # "A is higher than B", whichever came first
        is_of_first = said is second.claim and second.claim.bound == 0 and second.claim.is_former
        if is_of_first and min(one.value or 0, other.value or 0) > 0:
            if sign_of(one.size - other.size) == -said.direction:
                yield f"the answer compares {claims[0].text} and {claims[1].text} the wrong way"
        return
    formers = [piece for piece, claim in zip((one, other), claims, strict=True) if claim.is_former]
    if len(formers) == 1 and formers[0] is later:
        yield f"the answer has the change the wrong way round: {shown}"
    elif said and (formers or one.rows == other.rows != set()):
        actual = direction_between(earlier, later, earlier.needs_sign and later.needs_sign)
        is_of_losses = first.claim.polarity < 0 and later.needs_sign
        if actual == -said.direction and not is_of_losses:
            yield f"the answer tells of a {_WAY[said.direction]}, but {shown}"


def _without_figures(sentence: Sentence, pieces: list[Evidence]) -> Iterator[str]:
    """ "Revenue rose" is held against the latest change of each figure that it names."""
    ways = {way for _, way, compares in directions_in(sentence.text) if not compares}
    words = words_in(sentence.rest) - words_in(" ".join(_direction_words(sentence)))
    changed = [piece for piece in pieces if piece.change and piece.origin in ("printed", "result")]
    named = [p for p in changed if not words or words & words_in(p.label)]
    if sentence.periods:
        last = max(sentence.periods, key=lambda period: period.last)
        named = [p for p in named if not p.periods or any(map(last.overlaps, p.periods))]
    if len(ways) == 1 and named and not any(piece.change in ways for piece in named):
        way = _WAY[named[0].change]
        yield f"the answer tells of a {_WAY[min(ways)]}, but its evidence of a {way}: {named[0].shown}"


def _direction_words(sentence: Sentence) -> list[str]:
    return [sentence.text[at:].split()[0] for at, *_ in directions_in(sentence.text)]
