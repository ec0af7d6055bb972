"""Check an answer against its quotes, its calculations and its SQL. No model is asked."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from rnsr_query.format.describe import some
from rnsr_query.format.lookups import table_notes
from rnsr_query.sql.safe import SafeSql
from rnsr_query.verify.binding.bind import UNKNOWN_SCALE
from rnsr_query.verify.binding.claims import Verdict, judge_claims
from rnsr_query.verify.binding.names import wrong_names
from rnsr_query.verify.binding.negations import wrong_negations
from rnsr_query.verify.binding.setting import Setting
from rnsr_query.verify.calculating import Calculator
from rnsr_query.verify.drafts import superseded_quotes
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import Evidence
from rnsr_query.verify.evidence.prose import quoted_evidence, sentences_of
from rnsr_query.verify.evidence.typed import Operands
from rnsr_query.verify.quotes import Doubtful, Unverified, locate, refuse_cut_negation
from rnsr_query.verify.result import Answer, Calculation, Citation
from rnsr_query.verify.statements.proof import Proof

MOST_QUOTES = 200
_NO_EVIDENCE = "there is no evidence: give quotes=[...] or sql=..., or state the result of a calc()"


def verify_answer(
    safe: SafeSql,
    question: str,
    answer: str,
    quotes: list[Any],
    sql: str | None,
    seconds: float,
    calculations: Sequence[Calculation] = (),
) -> Answer:
    """The verified answer, with those of the calculations that it uses.

    Raises `Unverified` with every reason why it is not, or `Doubtful`, which is one kind of that.
    """
    if not answer.strip():
        raise Unverified("the answer is empty")
    if not (quotes or sql or calculations):
        raise Unverified(_NO_EVIDENCE)
    documents = Documents(safe.db)
    tables, citations = Tables(documents), _located(safe.db, quotes)
    quoted = quoted_evidence(documents, tables, citations)
    calculated = list(Calculator(documents, tables, question).repeat(calculations))
    operands = Operands(quoted, question, " ".join(citation.quote for citation in citations))
    proof = Proof(safe, documents, tables, sql, operands, seconds) if sql else None

    results = [*(proof.result.pieces if proof else []), *(piece for _, piece in calculated)]
    computed = (each for each in results if each.operation and each.value != _only_term(each))
    terms = list({id(part): part for piece in computed for part in piece.parts}.values())
    pieces = [*results, *quoted, *terms]
    setting = Setting(documents, citations, [*pieces, *(proof.rows_read if proof else [])])
    if proof:
        setting.add_statement(proof.conditions, proof.result.texts, proof.pages)
    around = [
        *operands.assumed,
        *(each for piece in results for each in piece.assumed),
        *(proof.limits if proof else []),
    ]
    around += setting.evidence({*(proof.counts if proof else ()), *operands.constants})
    verdict = judge_claims(answer, question, [*pieces, *around], setting)

    bound = [binding.piece for binding in verdict.bindings if binding.piece]
    used = [c for c, piece in calculated if any(_is_from(each, piece) for each in bound)]
    if not (quotes or sql or used or verdict.refusals):
        raise Unverified(_NO_EVIDENCE)
    if proof:
        verdict.refusals += proof.unstated(answer, verdict.bindings, bool(verdict.refusals))
        verdict.doubts += proof.doubts(answer, question, verdict.bindings)
    verdict.doubts += wrong_names(documents, verdict.sentences, setting.text)
    if verdict.refusals:
        raise Unverified("\n".join(dict.fromkeys([*verdict.refusals, *verdict.doubts])))
    cited = [*citations, *(operand.place for c in used for operand in c.operands)]
    checked = Answer(
        answer, "verified", citations, proof.receipt if proof else None, calculations=used
    )
    assumed = [*operands.assumed, *(each for piece in bound for each in piece.assumed)]
    notes = [*_quote_caveats(safe.db, cited), *(proof.notes if proof else []), *verdict.notes]
    checked.notes = list(dict.fromkeys([*notes, *_figure_caveats(bound, assumed)]))
    if doubts := list(dict.fromkeys(_doubts(documents, verdict, checked, cited, question))):
        raise Doubtful(checked, doubts)
    return checked


def _only_term(result: Evidence) -> float | None:
    """A sum of one figure is that figure, which must not stand in for it."""
    return result.parts[0].value if len(result.parts) == 1 else None


def _is_from(bound: Evidence, result: Evidence) -> bool:
    return bound is result or any(bound is part for part in result.parts)


def _doubts(
    documents: Documents, verdict: Verdict, answer: Answer, cited: list[Citation], question: str
) -> Iterator[str]:
    yield from verdict.doubts
    quoted = [sentence for c in answer.citations for sentence in sentences_of(documents, c)]
    yield from wrong_negations(verdict.sentences, quoted, question)
    yield from superseded_quotes(documents, cited, f"{question} {answer.answer}")


def _located(db: sqlite3.Connection, quotes: list[Any]) -> list[Citation]:
    if len(quotes) > MOST_QUOTES:
        raise Unverified(f"give at most {MOST_QUOTES} quotes; prove a sum with sql=")
    citations, problems = [], []
    for quote in quotes:
        try:
            found = locate(db, quote)
            refuse_cut_negation(db, found[0])
            citations += found
        except Unverified as problem:
            problems.append(str(problem))
    if problems:
        raise Unverified("\n".join(problems))
    return list(dict.fromkeys(citations))


def _figure_caveats(bound: list[Evidence], assumed: list[Evidence]) -> Iterator[str]:
    if not all(piece.is_scale_known for piece in bound):
        yield UNKNOWN_SCALE
    for piece in assumed:
        yield f"its arithmetic takes {piece.printed} from the question, and not from the corpus"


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
