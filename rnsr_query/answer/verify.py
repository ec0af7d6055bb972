"""Check an answer against its quotes and its SQL. No model is asked."""

import json
import re
import sqlite3
from typing import Any

from rnsr_query.answer.figures import magnitudes, scales_named, stated_figures, supports
from rnsr_query.answer.proof import refuse_typed_figures, require_stated, run_again, values_read
from rnsr_query.answer.quotes import Unverified, locate
from rnsr_query.answer.receipt import caveats, sources_of
from rnsr_query.answer.result import Answer, Citation, Receipt
from rnsr_query.corpus.describe import some
from rnsr_query.corpus.numbers import DOLLARS, currencies_in
from rnsr_query.corpus.reading import PageCache
from rnsr_query.corpus.sql import Rows, SafeSql
from rnsr_query.corpus.typed import is_money
from rnsr_query.corpus.words import periods_in

MOST_QUOTES = 200


def verify_answer(
    safe: SafeSql, question: str, answer: str, quotes: list[Any], sql: str | None, seconds: float
) -> Answer:
    """The verified answer. Raises `Unverified` with every reason why it is not."""
    if not answer.strip():
        raise Unverified("the answer is empty")
    if not quotes and not sql:
        raise Unverified("there is no evidence: give quotes=[...], sql=..., or both")
    if len(quotes) > MOST_QUOTES:
        raise Unverified(f"give at most {MOST_QUOTES} quotes; prove a sum with sql=")
    citations, problems = [], []
    for quote in quotes:
        try:
            citations += locate(safe.db, quote)
        except Unverified as problem:
            problems.append(str(problem))
    if problems:
        raise Unverified("\n".join(problems))
    result = Answer(answer, "verified", list(dict.fromkeys(citations)))
    result.notes = _untrusted_quoted(safe.db, result.citations)
    if pictures := sorted({c.path for c in citations if c.transcribed}):
        result.notes.append(f"it quotes transcriptions of pictures: {some(pictures, 5)}")
    texts = [citation.quote for citation in citations]
    units = {unit for citation in citations for unit in _units_at(safe.db, citation)}
    known = magnitudes(texts)
    if sql:
        rows = run_again(safe, sql, seconds)
        values = values_read(sql, rows)
        units |= _units_read(safe.db, rows, values)
        require_stated(answer, values, {scale for _, scale in units} | scales_named([question]))
        known |= magnitudes(values)
        refuse_typed_figures(sql, magnitudes([question, *texts]))
        sources = sources_of(safe, sql, rows, seconds)
        result.receipt = Receipt(sql, rows.columns, rows.rows, sources)
        result.notes += [*rows.notes, *caveats(safe.db, sources, rows)]
    _require_currency(
        answer, {unit for unit, _ in units if is_money(unit)} | set(currencies_in(" ".join(texts)))
    )
    known |= {
        size * scale for size in known for scale in {s for _, s in units} | scales_named(texts)
    }
    if sql:  # the statement may have divided by the scale that the question asks for
        known |= {size * scale for size in magnitudes(values) for scale in scales_named([question])}
    # What the question or a citation's own address says is not a claim.
    known |= magnitudes([question, *(f"{c.path} {c.page}" for c in citations)])
    dated = "SELECT date FROM documents WHERE doc_id = ?"
    dates = {safe.db.execute(dated, (c.doc_id,)).fetchone()[0] for c in citations} & periods_in(
        answer
    )
    known |= {float(part) for date in dates for part in date.split("-")}
    claims = _without_references(safe.db, answer, citations)
    if unsupported := [f.text for f in stated_figures(claims) if not supports(known, f)]:
        raise Unverified(
            f"the answer states {', '.join(dict.fromkeys(unsupported))}, which is in no quote"
            " and no SQL result; quote it, compute it in sql=, or leave it out"
        )
    return result


def _without_references(db: sqlite3.Connection, answer: str, citations: list[Citation]) -> str:
    """ "Under clause 4.1" is part of a citation's address, if a quoted line has that number."""
    pages = PageCache(db)
    lines = " ".join(
        pages.text(c.doc_id, c.page)[: c.char_start].rpartition("\n")[2] for c in citations
    )
    numbers = set(re.findall(r"\d+(?:\.\d+)*", lines))
    reference = r"(?i)\b(?:clause|section|paragraph|article|note|item) (\d+(?:\.\d+)*)"
    return re.sub(reference, lambda match: "" if match[1] in numbers else match[0], answer)


def _require_currency(answer: str, shown: set[str]) -> None:
    def family(code: str) -> str:
        return "USD" if code in DOLLARS else code  # "$" may be any dollar

    stated = set(map(family, currencies_in(answer)))
    if shown and stated and stated.isdisjoint(map(family, shown)):
        raise Unverified(f"the answer is in {min(stated)}, but its evidence is in {min(shown)}")


def _units_at(db: sqlite3.Connection, citation: Citation) -> list[tuple[str, int]]:
    query = """
        SELECT DISTINCT unit, scale FROM cells
        WHERE doc_id = ? AND page = ? AND char_end > ? AND char_start < ? AND value IS NOT NULL"""
    place = citation.doc_id, citation.page, citation.char_start, citation.char_end
    return db.execute(query, place).fetchall()


def _units_read(db: sqlite3.Connection, rows: Rows, values: list[Any]) -> set[tuple[str, int]]:
    """The units and scales that a result can be in."""
    query = "SELECT DISTINCT unit, scale FROM source_tables JOIN table_cells USING (table_id) WHERE"
    if "table_cells" in rows.read:  # those of the cells that it gives, or else of any
        numbers = json.dumps([value for value in values if isinstance(value, int | float)])
        found = db.execute(
            f"{query} value IN (SELECT value FROM json_each(?))", (numbers,)
        ).fetchall()
        return set(found or db.execute(f"{query} value IS NOT NULL"))
    typed = f"{query} (table_name = ?1 OR family = ?1) AND value IS NOT NULL"
    return {unit for name in rows.read for unit in db.execute(typed, (name,))}


def _untrusted_quoted(db: sqlite3.Connection, citations: list[Citation]) -> list[str]:
    query = """
        SELECT DISTINCT table_name, trust_reason
        FROM source_tables JOIN table_cells USING (table_id)
        WHERE trust = 'untrusted' AND doc_id = ? AND page = ? AND char_end > ? AND char_start < ?"""
    found = {
        name: reason
        for c in citations
        for name, reason in db.execute(query, (c.doc_id, c.page, c.char_start, c.char_end))
    }
    return [
        f"a quote is from {name}, which is untrusted: {reason}" for name, reason in found.items()
    ]
