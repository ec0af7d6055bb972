"""What can be shown for a question when no model is set."""

import sqlite3

from rnsr_query.answer.result import Answer, Citation
from rnsr_query.corpus.reading import is_transcribed, read_manifest
from rnsr_query.search.facts import facts_near
from rnsr_query.search.hits import Hit
from rnsr_query.search.lexical import search
from rnsr_query.search.terms import terms_of

PASSAGES, FACTS, FACT_PAGES = 5, 8, 10
PASSAGE_LENGTH = 400
HOW_TO_SET_A_MODEL = (
    "No model is set, so this is evidence and not an answer. For an answer, set RNSR_ROOT_MODEL"
    " and OPENAI_API_KEY (or OPENAI_BASE_URL, for a compatible server)."
)


def gather_evidence(db: sqlite3.Connection, question: str) -> Answer:
    hits = search(db, question, FACT_PAGES)
    citations = [
        Citation(
            h.path,
            h.doc_id,
            h.page,
            *best_passage(h, question),
            is_transcribed(db, h.doc_id, h.page),
        )
        for h in hits[:PASSAGES]
    ]
    facts = facts_near(db, question, hits, FACTS)
    return Answer(
        None,
        "evidence_only",
        citations,
        facts=facts,
        notes=[HOW_TO_SET_A_MODEL],
        question=question,
        digest=read_manifest(db)["digest"],
    )


def best_passage(hit: Hit, question: str) -> tuple[int, int, str]:
    """The few whole lines of a hit that hold most of the question's words: range and text."""
    stems = [term[:5] for term in terms_of(question)]
    text = hit.text
    starts = [0] + [i + 1 for i in range(len(text) - 1) if text[i] == "\n" != text[i + 1]]

    def passage(start: int) -> str:
        piece = text[start : start + PASSAGE_LENGTH]
        if start + PASSAGE_LENGTH < len(text):
            piece = piece.rpartition("\n")[0] or piece.rpartition(" ")[0] or piece
        return piece.rstrip()

    def weight(start: int) -> tuple[int, int]:
        lines = passage(start).lower()
        return sum(s in lines for s in stems), sum(s in lines.partition("\n")[0] for s in stems)

    start = max(starts, key=weight)
    return hit.char_start + start, hit.char_start + start + len(passage(start)), passage(start)
