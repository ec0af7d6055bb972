"""Does a sentence's rise or fall agree with the figures that it is said of?"""

from collections.abc import Iterator
from itertools import combinations

from rnsr_query.verify.binding.bind import Binding
from rnsr_query.verify.binding.signs import WAYS
from rnsr_query.verify.claims.tokens import Sentence
from rnsr_query.verify.claims.wording import directions_in, polarity_of, says, words_in
from rnsr_query.verify.evidence.arithmetic import same_kind
from rnsr_query.verify.evidence.cells import direction_between
from rnsr_query.verify.evidence.piece import Evidence, sign_of


def wrong_changes(
    sentences: list[Sentence], bindings: list[Binding], pieces: list[Evidence]
) -> Iterator[str]:
    for sentence in sentences:
        own = [b for b in bindings if b.claim.sentence is sentence and b.claim.figure]
        if not sentence.figures:
            yield from _without_figures(sentence, pieces)
        if not any(each.figures for each in sentences):
            yield from _gain_or_loss(sentence, pieces)
        levels = [(b, b.piece) for b in own if b.piece and not b.piece.is_change]
        for (first, one), (second, other) in combinations(levels, 2):
            between = [
                b for b, p in levels if first.claim.start < b.claim.start < second.claim.start
            ]
            is_next = not any(b.piece and same_kind(b.piece.kind, one.kind) for b in between)
            if is_next and one.kind and same_kind(one.kind, other.kind):
                yield from _of_comparison(first, one, second, other)
            if is_next and _are_one_thing(one, other):
                yield from _of_pair(first, one, second, other)


def _of_comparison(
    first: Binding, one: Evidence, second: Binding, other: Evidence
) -> Iterator[str]:
    """ "A is higher than B", whichever came first."""
    text, start, end = first.claim.sentence.text, first.claim.start, second.claim.start
    ways = {way for at, way, compares in directions_in(text) if compares and at < end}
    is_of_sizes = min(one.value or 0, other.value or 0) > 0 and not (one.sides or other.sides)
    if len(ways) == 1 and is_of_sizes and says(text[start:end], "than"):
        is_gap = any(0 <= at - start - len(first.claim.text) <= 1 for at, *_ in directions_in(text))
        if sign_of(one.size - other.size) == -min(ways) and not is_gap:
            yield f"the answer compares {one.shown} and {other.shown} the wrong way round"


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
    if said and said.compares:
        return
    formers = [piece for piece, claim in zip((one, other), claims, strict=True) if claim.is_former]
    if len(formers) == 1 and formers[0] is later:
        yield f"the answer has the change the wrong way round: {shown}"
    elif said and (formers or one.rows == other.rows != set()):
        actual = direction_between(earlier, later, earlier.needs_sign and later.needs_sign)
        is_of_losses = first.claim.polarity < 0 and later.needs_sign
        if actual == -said.direction and not is_of_losses:
            yield f"the answer tells of {WAYS[said.direction]}, but {shown}"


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
        way = WAYS[named[0].change]
        yield f"the answer tells of {WAYS[min(ways)]}, but its evidence of {way}: {named[0].shown}"


def _gain_or_loss(sentence: Sentence, pieces: list[Evidence]) -> Iterator[str]:
    """ "It made a profit" is held against the figures of its period."""
    said = polarity_of(sentence.text) * (-1 if says(sentence.text, "negation") else 1)
    signed = [piece for piece in pieces if piece.polarity and says(piece.label, "gain", "loss")]
    for period in sentence.periods[:1]:
        signed = [piece for piece in signed if any(map(period.overlaps, piece.periods))]
    is_of_level = not (directions_in(sentence.text) or any(piece.operation for piece in pieces))
    if is_of_level and signed and all(piece.polarity == -said for piece in signed):
        outcome = "gain" if said > 0 else "loss"
        yield f"the answer tells of a {outcome}, but its evidence is {signed[0].shown}"


def _direction_words(sentence: Sentence) -> list[str]:
    return [sentence.text[at:].split()[0] for at, *_ in directions_in(sentence.text)]
