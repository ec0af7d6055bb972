"""Hold every claim of an answer against the evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rnsr_query.values.periods_in_text import MONTH, RANGE, Period
from rnsr_query.values.scales import scale_in, scales_mentioned
from rnsr_query.verify.binding.amounts import size_of
from rnsr_query.verify.binding.bind import AGREED, DOUBTED, Binding, bind
from rnsr_query.verify.binding.changes import wrong_changes
from rnsr_query.verify.binding.setting import Setting
from rnsr_query.verify.claims.implied import claims_of
from rnsr_query.verify.claims.mentions import Mention, mentions_in
from rnsr_query.verify.claims.tokens import Sentence, sentences_in
from rnsr_query.verify.claims.wording import phrase, telling_words, words_in
from rnsr_query.verify.evidence.piece import COUNT, Evidence

LONGEST_LIST = 10  # that an answer would count in words, as in "the two sites"
_LIST_OPENING = re.compile(rf"[^.:\d]*?(?::| [-–—] |—)\s*|[^.:\d]*?{phrase('list_opening')} ")


@dataclass
class Verdict:
    sentences: list[Sentence]
    bindings: list[Binding] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # what is not in the evidence
    doubts: list[str] = field(default_factory=list)  # what is, but as something else
    notes: list[str] = field(default_factory=list)


def judge_claims(answer: str, question: str, pieces: list[Evidence], setting: Setting) -> Verdict:
    verdict = Verdict(list(sentences_in(answer, setting.names)))
    claims = claims_of(verdict.sentences, list(sentences_in(question, setting.names)))
    asked = {_value_of(mention) for mention in mentions_in(question, setting.names)}
    scales = scales_mentioned(answer) | set(filter(None, [scale_in(answer)]))
    scales = scales or scales_mentioned(question) | set(filter(None, [scale_in(question)]))
    bindings = [bind(claim, pieces, scales, _value_of(claim) in asked) for claim in claims]
    proved = [period for binding in bindings for period in _proved_periods(binding)]
    for binding in bindings:
        claim, is_bound = binding.claim, binding.agreement >= DOUBTED
        if claim.is_denied and _value_of(claim) in asked and binding.agreement < AGREED:
            continue
        is_no_claim = (
            setting.is_name(claim)
            or _counts_a_list(claim, answer, pieces)
            or _counts_what_follows(claim, answer, pieces, setting)
        )
        if not is_bound and (is_no_claim or set(claim.days) & set(proved)):
            continue
        verdict.bindings += [binding] * is_bound
        (verdict.doubts if is_bound else verdict.refusals).extend(filter(None, [binding.reason]))
    asked_years = {
        period.year for sentence in sentences_in(question) for period in sentence.periods
    }
    for sentence in verdict.sentences:
        own = [period for period in proved if period in sentence.periods]
        if not setting.has_years:  # nothing can then bear a year out, or contradict it
            assumed = [p for p in sentence.periods if p.grain > MONTH and p.year in asked_years]
            verdict.notes += [
                f"its evidence states no period, so {p.text} is not checked" for p in assumed
            ]
            own += assumed
        if unsupported := list(setting.unsupported(sentence, own)):
            verdict.refusals.append(
                f"the answer states {', '.join(unsupported)}, which its evidence does not"
                + setting.instead()
            )
    verdict.doubts += wrong_changes(verdict.sentences, verdict.bindings, pieces)
    return verdict


def _value_of(mention: Mention) -> object:
    if mention.figure:
        return f"{size_of(mention.figure):.12g}"
    return mention.days[0].last


def _proved_periods(binding: Binding) -> Iterator[Period]:
    """The ends of a range need no other evidence, if every row of a sum was found to be in it."""
    piece, periods = binding.piece, binding.claim.periods
    is_of_rows = piece and piece.operation in ("sum", "count", "avg") and piece.periods
    if piece and is_of_rows and binding.agreement == AGREED:
        for whole in (period for period in periods if period.grain >= RANGE):
            if all(any(map(whole.overlaps, part.periods)) for part in piece.parts):
                yield from binding.claim.sentence.periods


def _counts_what_follows(
    claim: Mention, answer: str, pieces: list[Evidence], setting: Setting
) -> bool:
    """In "3 authors: A, B and C", the list proves the 3, if the evidence has each of them."""
    figure = claim.figure
    if not figure or figure.kind or figure.scale != 1:
        return False
    if any(piece.kind == COUNT and piece.origin == "result" for piece in pieces):
        return False
    after = answer[claim.sentence.start + figure.end :]
    if not (opening := _LIST_OPENING.match(after)):
        return False
    listed = re.split(r"(?<=[a-z]{3}|[A-Z]{3})\.\s+(?=[A-Z])|\n\s*\n", after[opening.end() :])[0]
    listed = re.sub(r"\([^()]*\)|(?m:^\W*\d+[.)] )", "", listed)
    *items, last = re.split(
        r"[;\n]" if re.search(r"[;\n]", listed.strip()) else ",", listed.strip()
    )
    # The last "and" may part two items, or be in the name of one.
    for ending in (re.split(phrase("list_link"), last, maxsplit=1), [last]):
        names = {words_in(item) for item in [*items, *ending]} - {frozenset()}
        if len(names) == figure.printed > 1:
            return all(map(setting.has_most_of, names))
        if len(names) > figure.printed and not re.search(r"[;\n]", listed.strip()):
            return False
    return False


def _counts_a_list(claim: Mention, answer: str, pieces: list[Evidence]) -> bool:
    """ "The two sites are A and B" counts its own words, unless the evidence has a count."""
    figure = claim.figure
    if not (figure and claim.text.isalpha() and figure.printed <= LONGEST_LIST):
        return False
    counted = set(telling_words(claim.sentence.rest[figure.end :])[:1])
    if any(
        (piece.kind == COUNT and piece.origin == "result")
        or (piece.origin == "printed" and not piece.kind and counted & words_in(piece.shown))
        for piece in pieces
        if piece.value is not None and piece.value == int(piece.value) <= LONGEST_LIST
    ):
        return False
    separators = re.findall(rf"(?:, )?{phrase('list_link')}|[,;]\s|\n", answer)
    return len(separators) + 1 >= figure.printed
