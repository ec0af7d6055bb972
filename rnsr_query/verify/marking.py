"""Is an answer the expected one? By rule, for short expected answers."""

import re

from rnsr_query.search.terms import words_of
from rnsr_query.verify.claims import claims_in
from rnsr_query.verify.proof import NEGATIVE
from rnsr_query.verify.result import Answer
from rnsr_query.verify.support import Support

_LONE_FIGURE = re.compile(r"\W*(?:[A-Z]{3} ?)?[\d.,]+\W*\w*\W*")


def is_right(answer: Answer, expected: str) -> bool:
    text = answer.answer or ""
    wanted, given = words_of(expected), words_of(text)
    if wanted == ["not", "found"] or not given:
        return wanted == ["not", "found"] and answer.status == "not_found"
    if wanted[:1] in (["yes"], ["no"]):
        return given[0] == wanted[0]
    dates, figures = claims_in(expected)
    stated = Support(asked=[10**3, 10**6, 10**9])
    stated.add_text(text)
    if len(dates) == 1 and dates[0].text == expected.strip(" ."):
        return stated.has_date(dates[0])
    if len(figures) == 1 and _LONE_FIGURE.fullmatch(expected):
        signs = {known.sign < 0 for known in stated.matches(figures[0])}
        if figures[0].sign < 0:
            return True in signs or bool(signs and NEGATIVE.search(text))
        return False in signs
    return f" {' '.join(wanted)} " in f" {' '.join(given)} "
