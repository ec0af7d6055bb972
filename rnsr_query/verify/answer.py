"""Check an answer against its quotes and its SQL. No model is asked."""

import re
import sqlite3
from typing import Any

from rnsr_query.format.describe import some
from rnsr_query.format.lookups import PageCache, table_notes
from rnsr_query.sql.safe import SafeSql
from rnsr_query.values.currencies import currencies_in, is_currency
from rnsr_query.values.figures_in_text import Stated
from rnsr_query.values.scales import scales_mentioned
from rnsr_query.verify.claims import claims_in
from rnsr_query.verify.proof import (
    kind_of_quotient,
    refuse_typed_figures,
    require_stated,
    run_again,
    values_read,
)
from rnsr_query.verify.quotes import Doubtful, Unverified, locate
from rnsr_query.verify.receipt import Units, caveats, sources_of
from rnsr_query.verify.result import Answer, Citation, Receipt
from rnsr_query.verify.scales import (
    UNKNOWN,
    QuotedCell,
    missing_scales,
    refuse_added_scales,
    scales_of,
)
from rnsr_query.verify.slips import slips_in
from rnsr_query.verify.support import Support, same_kind

MOST_QUOTES = 200


def verify_answer(
    safe: SafeSql,
    question: str,
    answer: str,
    quotes: list[Any],
    sql: str | None,
    seconds: float,
    insist: bool = False,
) -> Answer:
    """The verified answer. Raises `Unverified` with every reason why it is not.

    With `insist`, what only looks like a slip becomes a note.
    """
    if not answer.strip():
        raise Unverified("the answer is empty")
    if not quotes and not sql:
        raise Unverified("there is no evidence: give quotes=[...], sql=..., or both")
    citations = _located(safe.db, quotes)
    result = Answer(answer, "verified", citations, notes=_quote_caveats(safe.db, citations))
    texts, asked = (
        [citation.quote for citation in citations],
        scales_mentioned(f"{question} {answer}"),
    )
    cells = [cell for citation in citations for cell in _cells_at(safe.db, citation)]
    units: Units = {(cell.unit or "", cell.scale) for cell in cells}
    evidence = Support(
        {scale for _, scale in units if scale} | scales_mentioned(" ".join(texts)), asked
    )
    for text in texts:
        evidence.add_text(text)
    # What the question or a citation's own address says is not a claim.
    given = Support(asked=asked)
    given.add_text(question)
    dates, figures = claims_in(_without_references(safe.db, answer, citations))
    if sql:
        rows = run_again(safe, sql, seconds)
        quoted = {size for size, _ in evidence.printed}
        values = values_read(sql, rows, quoted)
        sources, setting = sources_of(safe, sql, rows, seconds)
        read = setting.units
        refuse_added_scales(figures, read | units, cells, texts, sql, values)
        # The statement may have divided by the scale that the question asks for.
        scales = {scale for _, scale in read | units if scale} | scales_mentioned(
            " ".join([question, *texts])
        )
        computed = Support(scales | {scale for _, scale in evidence.printed if not read}, asked)
        computed.add_values(values, kind_of_quotient(sql, {unit for unit, _ in read}))
        require_stated(answer, values, computed)
        refuse_typed_figures(sql, quoted | {known.size for known in evidence.known | given.known})
        evidence.update(computed)
        units |= read
        for label in (*setting.headings, str(len(rows.rows))):
            given.add_text(label, as_labels=True)
        result.receipt = Receipt(sql, rows.columns, rows.rows, sources)
        result.notes += [*rows.notes, *caveats(safe.db, sources, setting, rows)]
    else:
        refuse_added_scales(figures, units, cells, texts, "", [])
    if None in scales_of(units):
        result.notes.append(UNKNOWN)
    for c in citations:
        (date,) = safe.db.execute("SELECT date FROM documents WHERE doc_id = ?", (c.doc_id,))
        given.add_text(f"{c.path}; {c.page}; {date[0]}".replace("_", " "), as_labels=True)
    given.update(evidence)
    _require_currency(figures, {unit for unit, _ in units}, " ".join(texts))
    unsupported = [date.text for date in dates if not given.has_date(date)]
    if unsupported := unsupported + [f.text for f in figures if not given.matches(f)]:
        raise Unverified(
            f"the answer states {', '.join(dict.fromkeys(unsupported))}, which is in no quote"
            " and no SQL result; quote it, compute it in sql=, or leave it out"
        )
    slips = [
        *missing_scales(figures, evidence, units, cells, sql or "", f"{question} {answer}"),
        *slips_in(result, question, figures, evidence, units),
    ]
    if slips and not insist:
        raise Doubtful("\n".join(slips))
    result.notes = list(dict.fromkeys(result.notes + slips))
    return result


def _located(db: sqlite3.Connection, quotes: list[Any]) -> list[Citation]:
    if len(quotes) > MOST_QUOTES:
        raise Unverified(f"give at most {MOST_QUOTES} quotes; prove a sum with sql=")
    citations, problems = [], []
    for quote in quotes:
        try:
            citations += locate(db, quote)
        except Unverified as problem:
            problems.append(str(problem))
    if problems:
        raise Unverified("\n".join(problems))
    return list(dict.fromkeys(citations))


def _without_references(db: sqlite3.Connection, answer: str, citations: list[Citation]) -> str:
    """ "Under clause 4.1" is part of a citation's address, if a quoted line has that number."""
    pages = PageCache(db)
    lines = " ".join(
        pages.text(c.doc_id, c.page)[: c.char_start].rpartition("\n")[2] for c in citations
    )
    numbers = set(re.findall(r"\d+(?:\.\d+)*", lines))
    reference = r"(?i)\b(?:clause|section|paragraph|article|note|item) (\d+(?:\.\d+)*)"
    return re.sub(reference, lambda match: "" if match[1] in numbers else match[0], answer)


def _require_currency(figures: list[Stated], units: set[str], quoted: str) -> None:
    shown = set(filter(is_currency, units)) | set(currencies_in(quoted))
    # A printed "$" is stored as USD, and may be any dollar.
    shown = {"$" if code == "USD" else code for code in shown}
    stated = {figure.kind for figure in figures if is_currency(figure.kind)}
    if shown and stated and not any(same_kind(a, b) for a in stated for b in shown):
        theirs = min(shown).replace("$", "dollars")
        raise Unverified(f"the answer is in {min(stated)}, but its evidence is in {theirs}")


def _cells_at(db: sqlite3.Connection, citation: Citation) -> list[QuotedCell]:
    query = """
        SELECT DISTINCT abs(value), unit, scale FROM cells
        WHERE doc_id = ? AND page = ? AND char_end > ? AND char_start < ? AND value IS NOT NULL"""
    place = citation.doc_id, citation.page, citation.char_start, citation.char_end
    return [QuotedCell(*row) for row in db.execute(query, place)]


def _quote_caveats(db: sqlite3.Connection, citations: list[Citation]) -> list[str]:
    query = """
        SELECT DISTINCT table_name, iif(trust = 'untrusted', trust_reason, NULL)
        FROM source_tables JOIN table_cells USING (table_id)
        WHERE doc_id = ? AND page = ? AND char_end > ? AND char_start < ?"""
    found = {
        name: reason
        for c in citations
        for name, reason in db.execute(query, (c.doc_id, c.page, c.char_start, c.char_end))
    }
    notes = [
        f"a quote is from {name}, which is untrusted: {why}" for name, why in found.items() if why
    ]
    notes += table_notes(db, found)
    if pictures := sorted({c.path for c in citations if c.transcribed}):
        notes.append(f"it quotes transcriptions of pictures: {some(pictures, 5)}")
    return notes
