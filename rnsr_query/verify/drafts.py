"""A quote from a draft, where the document that was agreed says something else."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from rnsr_query.format.lookups import page_texts
from rnsr_query.values.vocabulary import any_word
from rnsr_query.verify.claims.wording import says
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.result import Citation

OPENING = 200  # characters, in which a draft says that it is one


def superseded_quotes(documents: Documents, quotes: list[Citation], wording: str) -> Iterator[str]:
    """`wording` is that of the question and the answer, which may well be about the draft."""
    if says(wording, "draft"):
        return
    for quote in quotes:
        if not _is_draft(documents, quote.doc_id):
            continue
        for doc_id, path in _other_versions(documents, quote):
            text = "\n".join(page_texts(documents.db, doc_id))
            is_same = " ".join(quote.quote.split()) in " ".join(text.split())
            if text.strip() and not (is_same or _is_draft(documents, doc_id)):
                near = get_close_matches(documents.whole_line(quote).quote, text.split("\n"), 1)
                differs = f"has {near[0][:200]!r}" if near else "does not have those words"
                yield f"it quotes the draft {quote.path}, but {path} {differs}"


def _is_draft(documents: Documents, doc_id: str) -> bool:
    opening = documents.pages.text(doc_id, 1)[:OPENING]
    marks = [line for line in opening.split("\n") if not line.rstrip().endswith(".")]
    return says(" ".join([documents[doc_id].name, *marks]), "draft")


def _other_versions(documents: Documents, quote: Citation) -> list[tuple[str, str]]:
    """Those with mostly the same wording, or the same name but for a word such as "signed"."""

    def bare(path: str) -> str:
        words = re.split(r"[\W_]+", path.rpartition("/")[2].rpartition(".")[0].lower())
        return " ".join(
            w for w in words if not re.fullmatch(rf"{any_word('version_mark')}|v\d+|", w)
        )

    query = """
        SELECT d.doc_id, d.path, coalesce(d.version_of, d.doc_id) = coalesce(q.version_of, q.doc_id)
        FROM documents d, documents q WHERE q.doc_id = ? AND d.doc_id != q.doc_id AND d.pages"""
    found = documents.db.execute(query, (quote.doc_id,))
    return [
        (doc, path) for doc, path, is_linked in found if is_linked or bare(path) == bare(quote.path)
    ]
