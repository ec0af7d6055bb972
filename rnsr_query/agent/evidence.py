"""What can be shown for a question when no model is set."""

import sqlite3

from rnsr_query.format.lookups import is_transcribed, read_manifest
from rnsr_query.search.facts import facts_near
from rnsr_query.search.lexical import search
from rnsr_query.search.passage import best_passage
from rnsr_query.verify.result import Answer, Citation

PASSAGES, FACTS, FACT_PAGES = 5, 8, 10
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
