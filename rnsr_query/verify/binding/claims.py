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
from rnsr_query.verify.claims.mentions import Mention, mentions_in, mentions_of, period_groups
from rnsr_query.verify.claims.tokens import Sentence, sentences_in
from rnsr_query.verify.claims.wording import phrase, says, telling_words, words_in
from rnsr_query.verify.evidence.piece import COUNT, Evidence

LONGEST_LIST = 10  # that an answer would count in words, as in "the two sites"


@dataclass
class Verdict:
    sentences: list[Sentence]
    bindings: list[Binding] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # what is not in the evidence
    doubts: list[str] = field(default_factory=list)  # what is, but as something else
    notes: list[str] = field(default_factory=list)


def judge_claims(answer: str, question: str, pieces: list[Evidence], setting: Setting) -> Verdict:
    verdict = Verdict(list(sentences_in(answer, setting.names)))
    claims = [claim for sentence in verdict.sentences for claim in mentions_of(sentence)]
    _complete_from_question(claims, verdict.sentences, question, setting)
    asked = {_value_of(mention) for mention in mentions_in(question, setting.names)}
    scales = scales_mentioned(answer) | set(filter(None, [scale_in(answer)]))
    scales = scales or scales_mentioned(question) | set(filter(None, [scale_in(question)]))
    bindings = [bind(claim, pieces, scales, _value_of(claim) in asked) for claim in claims]
    proved = [period for binding in bindings for period in _proved_periods(binding)]
    for binding in bindings:
        claim, is_bound = binding.claim, binding.agreement >= DOUBTED
        if claim.is_denied and _value_of(claim) in asked and binding.agreement < AGREED:
            continue
        is_no_claim = setting.is_name(claim) or _counts_a_list(claim, answer, pieces)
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


def _complete_from_question(
    claims: list[Mention], sentences: list[Sentence], question: str, setting: Setting
) -> None:
    """The question is not evidence, but it says what a bare figure is offered as."""
    asked = list(sentences_in(question, setting.names))
    offered = [c for c in claims if c.figure and not (c.is_denied or c.bound)] or claims
    if len(offered) != 1 or not asked:
        return
    claim = offered[0]
    groups = [group for sentence in asked for group in period_groups(sentence)]
    is_relative = says(f"{question} {claim.said}", "former")
    if len(groups) == 1 and claim.figure and not (is_relative or any(s.periods for s in sentences)):
        claim.periods, claim.is_from_question = groups[0], True
    if not any(sentence.identifiers for sentence in sentences):
        claim.identifiers = [named for sentence in asked for named in sentence.identifiers]
        claim.said += " except" * says(question, "partly")
    if len(asked) == 1 and not any(words_in(sentence.rest) for sentence in sentences):
        claim.words = words_in(asked[0].rest)


def _proved_periods(binding: Binding) -> Iterator[Period]:
    """The ends of a range need no other evidence, if every row of a sum was found to be in it."""
    piece, periods = binding.piece, binding.claim.periods
    is_of_rows = piece and piece.operation in ("sum", "count", "avg") and piece.periods
    if piece and is_of_rows and binding.agreement == AGREED:
        for whole in (period for period in periods if period.grain >= RANGE):
            if all(any(map(whole.overlaps, part.periods)) for part in piece.parts):
                yield from binding.claim.sentence.periods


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
