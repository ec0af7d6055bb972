"""Is an answer the expected one? By rule, for short expected answers."""

import re

from rnsr_query.search.terms import words_of
from rnsr_query.verify.binding.amounts import has_size, has_unit
from rnsr_query.verify.claims.mentions import mentions_in
from rnsr_query.verify.claims.wording import says
from rnsr_query.verify.evidence.prose import evidence_of_text
from rnsr_query.verify.result import Answer

_LONE_FIGURE = re.compile(r"\W*(?:[A-Z]{3} ?)?[\d.,]+\W*\w*\W*")
_SCALES = (10**3, 10**6, 10**9)  # an expected figure may be in any of them


def is_right(answer: Answer, expected: str) -> bool:
    text = answer.answer or ""
    wanted, given = words_of(expected), words_of(text)
    if wanted == ["not", "found"] or not given:
        return wanted == ["not", "found"] and answer.status == "not_found"
    if wanted[:1] in (["yes"], ["no"]):
        return given[0] == wanted[0]
    claims, stated = mentions_in(expected), list(evidence_of_text(text, "printed"))
    claim = claims[0] if len(claims) == 1 else None
    if claim and claim.days and claim.text == expected.strip(" ."):
        return any(day.overlaps(d) for day in claim.days for piece in stated for d in piece.days)
    if claim and (figure := claim.figure) and _LONE_FIGURE.fullmatch(expected):
        signs = {
            piece.value < 0
            for piece in stated
            if piece.value is not None and has_unit(figure, piece)
            if has_size(claim, figure, piece, _SCALES if piece.scale > 1 else (), is_exact=True)
        }
        if figure.sign < 0:
            return True in signs or bool(signs and says(text, "loss", "fall", "lower", "outgoing"))
        return False in signs
    return f" {' '.join(wanted)} " in f" {' '.join(given)} "
