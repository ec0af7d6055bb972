"""Does an answer give a figure to the company that another document is about?"""

import re
from collections.abc import Iterator

from rnsr_query.verify.claims.tokens import Sentence
from rnsr_query.verify.evidence.documents import Documents

MOST_DOCUMENTS = 5  # evidence from more than this is not about one party
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]{2,}")
_HAS_WORD = "SELECT 1 FROM pages WHERE doc_id = ? AND text LIKE '%' || ? || '%' LIMIT 1"
# A name is in a file's path or among the parties, and is never printed in lower case.
_NAMED_FOR = """
    SELECT doc_id FROM documents WHERE path LIKE '%' || ?1 || '%'
    UNION SELECT doc_id FROM trade_documents WHERE issuer LIKE ?1 || '%' LIMIT 3"""
_IS_PROPER = """
    SELECT max(instr(text, ?2)) AND NOT max(instr(text, ' ' || lower(?2) || ' '))
           AND NOT max(instr(text, ?2 || ':'))
    FROM pages WHERE doc_id = ?1"""


def wrong_names(documents: Documents, sentences: list[Sentence], said: str) -> Iterator[str]:
    """`said` is other text that is evidence, such as a statement's conditions."""
    db, own = documents.db, dict(documents.read)
    if not 0 < len(own) <= MOST_DOCUMENTS:
        return
    known = " ".join([said, *(document.name for document in own.values())]).lower()
    for sentence in (each for each in sentences if each.figures):
        # The name that a sentence opens with, or puts in the possessive, is whose the figure is.
        subjects = [
            match[0]
            for match in _CAPITALISED.finditer(sentence.rest)
            if not match.start() or re.match(r"['’]s", sentence.rest[match.end() :])
        ]
        for name in subjects[:1]:
            if name.lower() in known or any(
                db.execute(_HAS_WORD, (d, name)).fetchone() for d in own
            ):
                continue
            others = db.execute(_NAMED_FOR, (name,)).fetchall()
            if any(_is_a_party(documents, doc_id, name) for (doc_id,) in others):
                paths = ", ".join(document.path for document in own.values())
                yield f"the answer is about {name}, which its evidence does not name: {paths}"


def _is_a_party(documents: Documents, doc_id: str, name: str) -> bool:
    """A table's heading, such as "Invoice", is capitalised too, but stands alone."""
    (is_proper,) = documents.db.execute(_IS_PROPER, (doc_id, name)).fetchone()
    followed = "SELECT 1 FROM pages WHERE doc_id = ? AND text GLOB '*' || ? || ' [A-Z]*'"
    return bool(is_proper and documents.db.execute(followed, (doc_id, name)).fetchone())
