"""Does an answer affirm what its quote denies, or deny what it affirms, in the same words?"""

import re
from collections.abc import Iterator

from rnsr_query.verify.claims.tokens import Sentence
from rnsr_query.verify.claims.wording import (
    ASIDE_AFTER_NOT,
    Words,
    phrase,
    says,
    telling_words,
    words_in,
)

SAME_STATEMENT = 0.6  # the share of a clause's words that a quote must have, to be its source
_AUXILIARY = phrase("auxiliary")
_CLAUSE_END = re.compile(rf"[,;:]|\bbut\b|(?<= )(?={phrase('condition')})")
_DENIAL = re.compile(
    rf"(?:{_AUXILIARY} ?(?:not|never)|n['’]t|(?i:\bcannot|\bnever)|\bnon(?=-))\W(?P<verb>.*)"
    rf"|(?i:\b(?:no|neither|nothing))\s(?!\d)(?P<subject>.*)"
)


def wrong_negations(answer: list[Sentence], quoted: list[Sentence], question: str) -> Iterator[str]:
    yield from _yes_to_a_denial(answer, quoted, question)
    denied = {word: s for s in quoted for clause in _clauses(s) for word in _denied(clause)}
    affirmed = {
        word: sentence
        for sentence in quoted
        for clause in _clauses(sentence)
        if not says(clause, "negation")
        for word in words_in(clause)
    }
    for sentence in answer:
        is_qualified = says(sentence.text, "like_negation", "condition")
        for clause in _clauses(sentence):
            words = words_in(clause)
            if not (is_qualified or says(sentence.text, "negation")):
                sources = [denied[word] for word in words & (denied.keys() - affirmed.keys())]
            elif not is_qualified and not sentence.figures:
                sources = [
                    affirmed[word]
                    for word in _denied(clause) & affirmed.keys()
                    if not says(affirmed[word].text, "negation", "like_negation", "condition")
                    if words <= words_in(affirmed[word].text)
                ]
            else:
                continue
            for source in sources[:1]:
                if len(words & words_in(source.text)) >= SAME_STATEMENT * len(words):
                    shown = " ".join(source.text.split())[:200]
                    yield f"the answer seems to say the opposite of its quote: {shown!r}"


def _yes_to_a_denial(
    answer: list[Sentence], quoted: list[Sentence], question: str
) -> Iterator[str]:
    wording = " ".join([question, *(sentence.text for sentence in answer)])
    is_plain_yes = re.match(phrase("yes"), answer[0].text) and not any(s.figures for s in answer)
    only_denies = quoted and all(all(map(_denied, _clauses(sentence))) for sentence in quoted)
    if is_plain_yes and only_denies and not says(wording, "negation", "like_negation"):
        shown = " ".join(quoted[0].text.split())
        yield f"the answer says yes, but its quote is a denial: {shown!r}"


def _clauses(sentence: Sentence) -> list[str]:
    """But for those that only set a condition, as "if it is not paid" does."""
    clauses = _CLAUSE_END.split(re.sub(ASIDE_AFTER_NOT, " ", sentence.rest))
    return [clause for clause in clauses if not re.match(phrase("condition"), clause.strip())]


def _denied(clause: str) -> Words:
    """The word after "not"; or after "no", its noun and the verb that follows."""
    if not (match := _DENIAL.search(re.sub(" +", " ", clause))):
        return frozenset()
    if re.match(
        rf"(?:be )?{phrase('over', 'under')}|later|more|less",
        match["verb"] or match["subject"] or "",
    ):
        return frozenset()
    if match["verb"] is not None:
        return frozenset(telling_words(match["verb"])[:1])
    subject, *verbs = re.split(_AUXILIARY, match["subject"])
    return frozenset(telling_words(verbs[-1] if verbs else subject)[:1])
