"""Common slips that the evidence suggests, but cannot prove."""

import re
from collections.abc import Iterator

from rnsr_query.values.figures_in_text import Stated
from rnsr_query.verify.proof import NEGATIVE
from rnsr_query.verify.receipt import Units
from rnsr_query.verify.result import Answer
from rnsr_query.verify.support import Support


def slips_in(
    answer: Answer, question: str, figures: list[Stated], evidence: Support, units: Units
) -> Iterator[str]:
    text, sql = answer.answer or "", answer.receipt.sql if answer.receipt else ""
    hides_null = re.search(r"(?i)coalesce|ifnull|\btotal\s*\(", sql)
    if answer.receipt and not answer.receipt.sources and hides_null:
        yield "no row meets the conditions of its SQL, so a value in them may be misspelt"
    quoted = " ".join(citation.quote for citation in answer.citations)
    for figure in figures:
        if not (found := evidence.matches(figure)):
            continue
        # In prose, brackets are seldom a sign.
        is_signed = units or re.search(r"[-−]\W?\d", quoted)
        says_plus = figure.sign > 0 or (is_signed and not NEGATIVE.search(text))
        is_minus = figure.text[0] in "-−" and figure.text not in question
        if (says_plus and all(known.sign < 0 for known in found)) or (
            is_minus and not sql and not NEGATIVE.search(quoted)
        ):
            yield f"the evidence gives {figure.text} with the other sign"
