"""An answer's claims, with what its other clauses and its question leave implied."""

import re
from itertools import pairwise

from rnsr_query.values.periods_in_text import WHOLE_YEAR
from rnsr_query.verify.claims.mentions import Mention, mentions_of, period_groups, runs_of
from rnsr_query.verify.claims.tokens import Sentence
from rnsr_query.verify.claims.wording import phrase, qualifiers_in, says, without_lengths, words_in


def claims_of(sentences: list[Sentence], asked: list[Sentence]) -> list[Mention]:
    claims = []
    for sentence in sentences:
        own = mentions_of(sentence)
        figures = [claim for claim in own if claim.figure]
        _share_period(sentence, figures)
        _pair_with_names(sentence, figures)
        claims += own
    _complete_from_question(claims, sentences, asked)
    is_of_whole_years = not any(map(_names_part_of_year, [*sentences, *asked]))
    for claim in claims:
        claim.is_of_whole_years = is_of_whole_years
    return claims


def _names_part_of_year(sentence: Sentence) -> bool:
    lengths = qualifiers_in(sentence.text).get("length", set()) - {"twelve months"}
    is_said = says(without_lengths(sentence.text), "part_of_year")
    return bool(lengths) or is_said or any(p.grain < WHOLE_YEAR for p in sentence.periods)


def _share_period(sentence: Sentence, claims: list[Mention]) -> None:
    """In "sales were 5 and costs 3 in 2024", the one period is that of both."""
    if len(sentence.periods) != 1 or says(sentence.text, "former", "now"):
        return
    for first, second in pairwise(claims):
        is_joined = re.match(rf"[ ,]*(?:\(|{phrase('list_link')})", second.said)
        is_other_thing = second.words - first.words and not says(second.said, "baseline")
        for claim, other in ((first, second), (second, first)):
            if is_joined and is_other_thing and other.periods and not claim.periods:
                claim.periods, claim.is_period_implied = other.periods, True


def _pair_with_names(sentence: Sentence, claims: list[Mention]) -> None:
    """Pairs off "A and B were 5 and 6 respectively"."""
    is_of_names = len(sentence.periods) < 2 and len(sentence.identifiers) < 2
    if not (is_of_names and says(sentence.text, "respectively") and runs_of(claims) == [claims]):
        return
    parts = re.split(rf",|{phrase('list_link')}", sentence.rest[: claims[0].start])
    names = [words for words in map(words_in, parts) if words]
    for claim, name in zip(claims, names, strict=True) if len(names) == len(claims) else ():
        claim.words = claim.all_words = claim.head = name


def _complete_from_question(
    claims: list[Mention], sentences: list[Sentence], asked: list[Sentence]
) -> None:
    """The question is not evidence, but it says what a bare figure is offered as."""
    offered = [c for c in claims if c.figure and not (c.is_denied or c.bound)] or claims
    if not (offered and asked):
        return
    question = " ".join(sentence.text for sentence in asked)
    claim = offered[0]
    groups = [group for sentence in asked for group in period_groups(sentence)]
    is_relative = says(f"{question} {claim.said}", "former") or (
        len(offered) > 1
        and (claim.is_former or any(says(s.text, "now", "before") for s in sentences))
    )
    if len(groups) == 1 and claim.figure and not (is_relative or any(s.periods for s in sentences)):
        claim.periods, claim.is_period_implied = groups[0], True
    if len(offered) > 1:
        return
    if not any(sentence.identifiers for sentence in sentences):
        claim.identifiers = [named for sentence in asked for named in sentence.identifiers]
        claim.question = question
    if len(asked) == 1 and not any(words_in(sentence.rest) for sentence in sentences):
        claim.words = words_in(asked[0].rest)
