"""An answer as a page: its quotes in their pages, its calculations, and the rows behind its SQL."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from rnsr_query.format.html_pages import render_page
from rnsr_query.format.lookups import PageCache
from rnsr_query.values.currencies import is_currency
from rnsr_query.verify.evidence.cells import unit_and_scale
from rnsr_query.verify.evidence.piece import Evidence, unit_words
from rnsr_query.verify.result import Answer, Citation

CONTEXT = 600  # characters on each side of a quote, so that a printed page stays short
_ADVICE = re.compile(
    r"(?i)(?:[;.] |: (?=give))"
    r"(?:quote|copy|pin|read it|compute|drop|state it|give|write|prove|to show|to work)\b[^;]*$"
)
_STATUSES = {
    "verified": "Code checked its figures and quotes against the evidence, not its reasoning.",
    "recovered": "It passed the checks, but the model did not give it as its final answer.",
    "unverified": "It did not pass the checks. Do not rely on it.",
    "evidence_only": "No model was asked. These are the passages and figures that match best.",
    "not_found": "The model found no answer in the documents.",
    "budget_exhausted": "The run reached a limit before it had an answer.",
    "error": "The model could not be reached.",
}


def answer_page(db: sqlite3.Connection, answer: Answer) -> str:
    operands = [operand.place for made in answer.calculations for operand in made.operands]
    anchors = {place: f"q{n}" for n, place in enumerate([*answer.citations, *operands], 1)}
    by_page = defaultdict(list)
    for place in anchors:
        by_page[place.doc_id, place.page].append(place)
    texts = PageCache(db)
    pages = [
        {"first": places[0], "parts": list(_parts(texts.text(*page), places, anchors))}
        for page, places in by_page.items()
    ]
    # The reasons for a refusal are addressed to the model, and end with what it should do.
    notes = [
        _for_a_reader(note) if answer.status == "unverified" else note for note in answer.notes
    ]
    return render_page(
        __package__,
        "answer.html",
        answer=answer,
        meaning=_STATUSES[answer.status],
        notes=notes,
        pages=pages,
        anchors=anchors,
        number=_number,
        unit_of=_unit_of,
    )


def _parts(
    text: str, places: list[Citation], anchors: dict[Citation, str]
) -> Iterator[tuple[str, str, str]]:
    """Plain text, then the anchor and the text of a quote. Quotes may overlap."""
    at = 0
    for place in sorted(places, key=lambda place: place.char_start):
        plain = text[at : place.char_start]
        if len(plain) > 2 * CONTEXT:
            kept = _start_of(plain) + "\n" if at else ""
            plain = f"{kept}[…]\n{plain[-CONTEXT:].partition(chr(10))[2] or plain[-CONTEXT:]}"
        yield plain, anchors[place], text[max(at, place.char_start) : place.char_end]
        at = max(at, place.char_end)
    rest = text[at:]
    yield f"{_start_of(rest)}\n[…]" if len(rest) > 2 * CONTEXT else rest, "", ""


def _start_of(text: str) -> str:
    return text[:CONTEXT].rpartition("\n")[0] or text[:CONTEXT]


def _for_a_reader(reason: str) -> str:
    return _ADVICE.sub("", reason)


def _number(value: Any, unit: str = "") -> str:
    """A whole number with no unit may be a year, and is left as it is."""
    if not isinstance(value, int | float) or (isinstance(value, int) and not unit):
        return "" if value is None else str(value)
    whole, _, fraction = f"{value:,.6f}".rstrip("0").partition(".")
    return f"{whole}.{fraction.ljust(2 * is_currency(unit), '0')}".removesuffix(".")


def _unit_of(fact: dict[str, Any]) -> str:
    kind, scale = unit_and_scale(fact["unit"], fact["scale"])
    is_scale_known = fact["scale"] is not None or kind == "%"
    return unit_words(Evidence("", 0, kind, scale, is_scale_known))
