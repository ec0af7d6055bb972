"""Check a saved answer again, with no model."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from rnsr_query.errors import RnsrError
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.answer import verify_answer
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.result import Answer, Citation, Receipt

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
        for c in [*saved.citations, *(o.place for c in saved.calculations for o in c.operands)]
        if not _stands(safe, c)
    ]
    if problems:
        return problems, []
    sql = saved.receipt.sql if saved.receipt else None
    try:
        fresh = verify_answer(
            safe, saved.question, saved.answer, saved.citations, sql, SECONDS, saved.calculations
        )
    except Unverified as reason:
        return str(reason).split("\n"), []
    if fresh.receipt and saved.receipt:
        problems += receipt_changes(saved.receipt, fresh.receipt)
    if fresh.calculations != saved.calculations:
        problems.append("its calculations now give other results, or are of other figures")
    return problems, fresh.notes


def receipt_changes(saved: Receipt, fresh: Receipt) -> Iterator[str]:
    if fresh.rows != saved.rows:
        yield f"its SQL now gives {fresh.rows[:5]}"
    if saved.lines is None:  # such a receipt may list more than its statement used
        listed = {(source.path, source.table_name, source.trust) for source in saved.sources}
        is_same = {(s.path, s.table_name, s.trust) for s in fresh.sources} <= listed
    else:
        is_same = (fresh.sources, fresh.lines) == (saved.sources, saved.lines)
    if not is_same:
        yield "its SQL now reads other rows, tables or pages, or their trust is not as listed"


def _stands(safe: SafeSql, c: Citation) -> bool:
    query = (
        "SELECT text FROM pages JOIN documents USING (doc_id)"
        " WHERE (doc_id, path, page) = (?, ?, ?)"
    )
    page = safe.db.execute(query, (c.doc_id, c.path, c.page)).fetchone()
    return (
        bool(page and c.quote)
        and c.char_start >= 0
        and page[0][c.char_start : c.char_end] == c.quote
    )
