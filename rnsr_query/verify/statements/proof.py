"""An answer's SQL as evidence: its result, its receipt, and whether the answer states it."""

import re
from collections.abc import Iterator

from rnsr_query.format.annotations import column_names
from rnsr_query.format.names import quoted
from rnsr_query.sql.safe import SafeSql
from rnsr_query.values.currencies import currencies_in
from rnsr_query.verify.binding.bind import Binding
from rnsr_query.verify.claims.tokens import identifiers_in, sentences_in
from rnsr_query.verify.claims.wording import directions_in, phrase, says, words_in
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import COUNT
from rnsr_query.verify.evidence.typed import Operands
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.statements import conditions
from rnsr_query.verify.statements.reads import trace
from rnsr_query.verify.statements.receipt import receipt_of
from rnsr_query.verify.statements.results import MOST_TERMS, result_of, run_again
from rnsr_query.verify.statements.stored import StoredValues

MOST_SHOWN = 10  # values of a result, in a refusal


class Proof:
    def __init__(
        self,
        safe: SafeSql,
        documents: Documents,
        tables: Tables,
        sql: str,
        operands: Operands,
        seconds: float,
    ) -> None:
        self._db, rows = safe.db, run_again(safe, sql, seconds)
        self._values = [value for row in rows.rows for value in row if value is not None]
        if not self._values:
            raise Unverified(
                "its SQL gives no value; to show that there is none, select a COUNT(*)"
            )
        traced, stored = trace(safe, sql, rows, seconds), StoredValues(documents, tables)
        self._root, self._reads = traced.root, traced.reads
        self.result = result_of(traced, stored, operands)
        self.receipt, self.notes = receipt_of(documents, stored, sql, rows, traced, self.result)
        self.conditions = conditions.condition_text(traced.root)
        self.limits = list(conditions.condition_evidence(traced.root))
        self.rows_read = [stored.evidence(read) for read in traced.reads[:MOST_TERMS]]
        self.pages = {page for source in self.receipt.sources for page in source.pages}
        self.counts = {len(rows.rows), len({source.doc_id for source in self.receipt.sources})}
        if not any(piece.operation == "count" for piece in self.result.pieces):
            terms = {len(piece.parts) for piece in self.result.pieces if piece.operation}
            self.counts |= terms - {MOST_TERMS} | {len(traced.reads)}

    def unstated(self, answer: str, bindings: list[Binding], has_failed: bool) -> Iterator[str]:
        """`has_failed` if some figure of the answer is already known to have no evidence."""
        pieces = self.result.pieces
        own = set(map(id, pieces))
        if any(id(binding.piece) in own for binding in bindings):
            return
        figures = [binding for binding in bindings if binding.claim.figure and binding.piece]
        is_in_words = not has_failed and all(
            b.piece.origin != "printed" for b in figures if b.piece
        )
        shown = "; ".join(piece.shown for piece in pieces[:MOST_SHOWN]) or self._values[:MOST_SHOWN]
        if not (pieces or self.result.texts):
            if not (is_in_words and conditions.tests_something(self._root)):
                yield "its SQL only repeats what is typed into it; compute from the corpus"
        elif not (self._names_a_text(answer) or (is_in_words and self._is_put_in_words(answer))):
            yield f"the answer does not state the result of its SQL, which is {shown}"

    def _names_a_text(self, answer: str) -> bool:
        said, texts = words_in(answer), self.result.texts
        return any(
            text.lower() in answer.lower()
            or any(named.is_in(answer) for named in identifiers_in(text))
            or (words_in(text) and len(words_in(text) & said) * 2 > len(words_in(text)))
            for text in texts
            if text
        )

    def _is_put_in_words(self, answer: str) -> bool:
        """As by "yes", "none" or "it fell"."""
        is_one = self._values == [1] and " one " in f" {answer.lower()} "
        is_count = all(piece.kind == COUNT for piece in self.result.pieces)
        is_verdict = says(answer, "yes", "negation", "whole") or bool(directions_in(answer))
        return bool(self.result.pieces) and (
            is_one or is_verdict or (is_count and all(self._values))
        )

    def doubts(self, answer: str, question: str, bindings: list[Binding]) -> Iterator[str]:
        yield from conditions.unordered_limit(self._root)
        yield from self._part_for_whole(f"{question} {answer}", bindings)
        pieces = self.result.pieces
        if any(piece.value == 0 and not piece.parts for piece in pieces):
            yield from conditions.near_misses(self._db, self._root)
        is_stated = any(binding.piece is piece for binding in bindings for piece in pieces[:1])
        if len(pieces) == 1 and pieces[0].kind == COUNT and not is_stated:
            # "All were paid" and "no, one was not" may rest on a count of either kind.
            is_either = says(f"{question} {answer}", "whole", "like_negation")
            if not is_either and says(answer, "negation") == bool(pieces[0].value):
                yield f"the answer seems to contradict its SQL, which counts {pieces[0].shown}"
        if self.result.texts and not any(binding.claim.figure for binding in bindings):
            yield from self._wrong_extreme(answer, question)
            yield from self._rows_not_found(answer, question)

    def _rows_not_found(self, answer: str, question: str) -> Iterator[str]:
        """The result lists names, and the answer adds another from the same column."""
        texts = " ".join([*self.result.texts, question, self.conditions])
        facets = (f for piece in self.rows_read[:1] for f in piece.facets if f.own.text in texts)
        for rival in (rival for facet in facets for rival in facet.rivals):
            is_named = rival.words and re.search(rf"\b{re.escape(rival.text)}\b", answer)
            if is_named and rival.text not in texts and not says(answer, "negation", "than"):
                yield f"the answer names {rival.text}, which is not in the result of its SQL"

    def _part_for_whole(self, wording: str, bindings: list[Binding]) -> Iterator[str]:
        """A sum leaves rows out, and neither the question nor the answer says anything of that."""
        sums = [b.piece for b in bindings if b.piece and b.piece.operation == "sum"]
        columns = {read.reading[:2] for read in self._reads if isinstance(read.value, float)}
        if len(sums) != 1 or len(columns) != 1 or not says(wording, "total", "whole"):
            return
        piece, (relation, column) = sums[0], columns.pop()
        sentences = list(sentences_in(wording))
        names = " ".join([relation, *column_names(self._db, relation)]).replace("_", " ")
        general = words_in(f"{names} total") | piece.parts[0].words
        said = words_in(" ".join(each.rest for each in sentences)) - general
        # After "all payments", only a word of the conditions can narrow it.
        follows = re.findall(rf"{phrase('whole')} (?:of )?(?:the )?(\w+)", wording)
        is_of_all = words_in(" ".join(follows)) & general and not says(wording, "like_negation")
        if is_of_all:
            said &= words_in(self.conditions)
        is_narrowed = said or any(s.periods or s.identifiers or s.figures[1:] for s in sentences)
        if is_narrowed or column == "value" or (currencies_in(self.conditions) and not is_of_all):
            return
        query = f"SELECT count(*) FROM {quoted(relation)} WHERE {quoted(column)} != 0"
        if (count := self._db.execute(query).fetchone()[0]) > len(piece.parts) < MOST_TERMS:
            yield f"its SQL adds {len(piece.parts):,} of {count:,} rows, and it does not say which"

    def _wrong_extreme(self, answer: str, question: str) -> Iterator[str]:
        """The answer names a row as the largest or smallest, without its figure."""
        wording = answer if says(answer, "most", "least") else question
        ends = [end for end in ("most", "least") if says(wording, end)]
        named = [
            piece
            for piece in self.result.pieces
            if piece.value is not None
            and any(
                f.name == "result" and f.own.text.lower() in answer.lower() for f in piece.facets
            )
        ]
        is_plain = len(ends) == 1 and not says(wording, "ranked")
        if is_plain and named and all(ends[0] in piece.is_not for piece in named):
            yield f"its SQL does not show that to be the {ends[0]}: {named[0].shown}"
