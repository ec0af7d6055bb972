"""An answer as a page, with each quote highlighted in its page's text."""

import sqlite3
from collections import defaultdict

from rnsr_query.format.html_pages import render_page
from rnsr_query.format.lookups import PageCache
from rnsr_query.verify.result import Answer

CONTEXT = 6_000  # characters on each side, for a page that is a whole file


def answer_page(db: sqlite3.Connection, answer: Answer) -> str:
    ranges = defaultdict(list)
    for c in answer.citations:
        ranges[c.path, c.doc_id, c.page, c.transcribed].append((c.char_start, c.char_end))
    pages, texts = [], PageCache(db)
    for (path, doc_id, page, transcribed), spans in ranges.items():
        text, parts, at = texts.text(doc_id, page), [], 0
        for start, end in [*sorted(spans), (len(text), len(text))]:
            plain = text[at:start]
            if len(plain) > 2 * CONTEXT:
                plain = f"{plain[:CONTEXT]}\n[…]\n{plain[-CONTEXT:]}"
            parts.append((plain, text[max(at, start) : end]))
            at = max(at, end)
        pages.append({"path": path, "page": page, "transcribed": transcribed, "parts": parts})
    return render_page(__package__, "answer.html", answer=answer, pages=pages)
