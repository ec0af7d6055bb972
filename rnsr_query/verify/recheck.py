"""Check a saved answer again, with no model."""

from pathlib import Path

import msgspec

from rnsr_query.errors import RnsrError
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.answer import verify_answer
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.result import Answer, Citation

SECONDS = 120


def load_answer(path: Path) -> Answer:
    try:
        data = path.read_bytes()  # PowerShell redirects output as UTF-16
        return msgspec.json.decode(
            data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig"), type=Answer
        )
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RnsrError(f"{path} is not an answer from rnsr query --json: {error}") from error


def recheck(safe: SafeSql, saved: Answer) -> tuple[list[str], list[str]]:
    """Its problems, and the notes that it should carry."""
    if saved.answer is None:
        return [f"it has no answer; its status is {saved.status}"], []
    problems = [
        f"{c.path}, page {c.page}, does not have {c.quote[:60]!r} at that place"
        for c in saved.citations
        if not _stands(safe, c)
    ]
    sql = saved.receipt.sql if saved.receipt else None
    try:
        fresh = verify_answer(
            safe, saved.question, saved.answer, _quotes(saved.citations), sql, SECONDS, insist=True
        )
    except Unverified as reason:
        return [*problems, *str(reason).split("\n")], []
    if fresh.receipt and saved.receipt:
        if fresh.receipt.rows != saved.receipt.rows:
            problems.append(f"its SQL now gives {fresh.receipt.rows[:5]}")
        if fresh.receipt.sources != saved.receipt.sources:
            problems.append(
                "its SQL now reads other tables or pages, or their trust is not as listed"
            )
    return problems, fresh.notes


def _stands(safe: SafeSql, c: Citation) -> bool:
    query = (
        "SELECT text FROM pages JOIN documents USING (doc_id)"
        " WHERE (doc_id, path, page) = (?, ?, ?)"
    )
    page = safe.db.execute(query, (c.doc_id, c.path, c.page)).fetchone()
    return bool(page) and c.char_start >= 0 and page[0][c.char_start : c.char_end] == c.quote


def _quotes(citations: list[Citation]) -> list[dict[str, object]]:
    """The two halves of a quote that runs over a page are one again, unless each stands alone."""
    quotes: list[dict[str, object]] = []
    for before, c in zip([None, *citations], citations, strict=False):
        runs_on = before and (before.doc_id, before.page + 1, 0) == (c.doc_id, c.page, c.char_start)
        if before and runs_on and min(len(before.quote), len(c.quote)) < 15:
            quotes[-1]["text"] = f"{quotes[-1]['text']} {c.quote}"
        else:
            quotes.append({"doc": c.doc_id, "text": c.quote, "page": c.page})
    return quotes
