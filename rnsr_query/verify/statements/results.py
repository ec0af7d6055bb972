"""Run an answer's SQL again, and give each cell of its result as evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rnsr_query.errors import SqlError
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.sql.syntax import Node
from rnsr_query.values.numbers import read_figure
from rnsr_query.values.periods_in_text import Period, take_periods
from rnsr_query.verify.claims.tokens import Identifier, identifiers_in
from rnsr_query.verify.claims.wording import words_in
from rnsr_query.verify.evidence.arithmetic import Operation, Term, Typed, derive
from rnsr_query.verify.evidence.piece import COUNT, Evidence, Facet, label_of, rank, unit_words
from rnsr_query.verify.evidence.prose import evidence_of_text
from rnsr_query.verify.evidence.typed import Operands
from rnsr_query.verify.quotes import Unverified
from rnsr_query.verify.statements.conditions import condition_text
from rnsr_query.verify.statements.reads import Read, Traced
from rnsr_query.verify.statements.relations import relation_named
from rnsr_query.verify.statements.stored import StoredValues, shown_number

MOST_RESULT_ROWS = 1_000
MOST_TERMS = 5_000  # of a longer sum, only so many are compared with what the answer says of it
_NOT_SOURCE = re.compile(r"sqlite_|json_|pragma_|annotation_|(?:manifest|embeddings|routes)$")


@dataclass
class Result:
    cells: list[list[list[Evidence]]]  # by row and column. A text may hold several figures
    texts: list[str]  # those that were read, and not typed

    @property
    def pieces(self) -> list[Evidence]:
        return [piece for row in self.cells for cell in row for piece in cell]


def run_again(safe: SafeSql, sql: str, seconds: float) -> Rows:
    try:
        rows = safe.run(sql, seconds=seconds, most_rows=MOST_RESULT_ROWS)
    except SqlError as error:
        raise Unverified(f"its SQL failed: {error}") from error
    if all(map(_NOT_SOURCE.match, rows.read)):
        raise Unverified(
            "its SQL reads no source data, so it proves nothing; to work on quoted figures,"
            " use calc()"
        )
    return rows


def result_of(traced: Traced, stored: StoredValues, operands: Operands) -> Result:
    conditions = condition_text(traced.root)
    periods, words = take_periods(conditions)[0], words_in(conditions)
    result = Result([], [])
    for row in traced.rows:
        result.cells.append([])
        for value, made in row:
            term = term_of(made, stored)
            is_label = isinstance(value, str) and not _has_figure(term)
            piece = Evidence("") if is_label else derive(term, operands)
            if is_label and _reads(term):
                result.texts.append(value)
            if term == Typed(None) and value in (0, 1):  # the outcome of a test, such as EXISTS
                piece = Evidence("", value, COUNT, origin="result", operation="count")
            found = list(_of_cell(value, piece, term)) if value is not None else []
            for each in found:
                each.wider_periods, each.words = each.wider_periods + periods, each.words | words
            result.cells[-1].append(found)
    _name_by_rows(result, [[value for value, _ in row] for row in traced.rows])
    _rank(result, traced)
    return result


def term_of(made: Any, stored: StoredValues) -> Term:
    if isinstance(made, Read):
        relation = relation_named(made.reading.relation)
        is_scale = relation and made.reading.column == relation.scale != ""
        return Typed(made.value) if is_scale else stored.evidence(made)
    if made[0] == "typed":
        return Typed(made[1])
    name, *parts = made
    if name in ("max", "min") and all(isinstance(p, Read) and p.value is not None for p in parts):
        parts.sort(
            key=lambda read: (isinstance(read.value, str), read.value), reverse=name == "max"
        )
    return Operation(name, [term_of(part, stored) for part in parts[:MOST_TERMS]])


def _reads(term: Term) -> bool:
    if isinstance(term, Operation):
        return any(map(_reads, term.parts))
    return isinstance(term, Evidence)


def _has_figure(term: Term) -> bool:
    """Whether a text was made from a figure or a date, or has had digits typed into it."""
    if isinstance(term, Operation):
        is_typed = any(
            isinstance(p, Typed) and re.search(r"\d", str(p.value or "")) for p in term.parts
        )
        return term.name == "count" or is_typed or any(map(_has_figure, term.parts))
    return isinstance(term, Evidence) and (term.value is not None or bool(term.days))


def _of_cell(value: Any, piece: Evidence, term: Term) -> Iterator[Evidence]:
    if piece.origin in ("typed", "question") or not (
        piece.shown or piece.operation or _reads(term)
    ):
        return
    about = f" from {piece.shown}" if piece.shown else ""
    if isinstance(value, int | float):
        is_as_printed = value == piece.value and piece.shown and not piece.operation
        shown = f"{shown_number(value)} {unit_words(piece)}".strip()
        yield replace(
            piece,
            shown=piece.shown if is_as_printed and isinstance(term, Evidence) else shown + about,
            value=float(value),
            origin="result",
            days=[],
            needs_sign=piece.needs_sign
            or (value < 0 and piece.operation == "-" and not piece.value),
        )
    elif isinstance(value, str):
        for found in evidence_of_text(value, "result"):
            if found.value is not None and piece.value is not None:
                yield replace(piece, shown=value, value=found.value, origin="result")
            elif isinstance(term, Evidence) or piece.days:
                source = term if isinstance(term, Evidence) else piece
                facets = source.facets + found.facets
                yield replace(
                    found, identifiers=source.identifiers, facets=facets, place=source.place
                )
            else:
                yield found


def _name_by_rows(result: Result, rows: list[list[Any]]) -> None:
    """The texts in a row of the result say what its figures are."""
    for at in range(len(rows[0]) if rows else 0):
        texts = [str(row[at]) if _is_name(row[at]) else "" for row in rows]
        labels = [label_of(text) for text in dict.fromkeys(texts)]
        dated: list[list[Period]] = [take_periods(text)[0] for text in texts]
        every_period = [(period, "") for periods in dated for period in periods]
        for text, periods, cells in zip(texts, dated, result.cells, strict=True):
            named = identifiers_in(text) + [Identifier(text)] * text.isdigit()
            for piece in (p for cell in cells[:at] + cells[at + 1 :] for p in cell if text):
                piece.facets = [*piece.facets, Facet("result", label_of(text), labels)]
                piece.identifiers = [named, *piece.identifiers]
                piece.wider_periods = piece.wider_periods + periods
                piece.shown += f", for {text[:60]}" * (text not in piece.shown)
                if periods and not piece.periods:
                    piece.periods, piece.rival_periods = periods, every_period


def _is_name(value: Any) -> bool:
    if isinstance(value, str):
        return value.isdigit() or not read_figure(value)
    return isinstance(value, int) and bool(take_periods(str(value))[0])


def _rank(result: Result, traced: Traced) -> None:
    """A figure is not the largest if its column has a larger, or if the smallest was asked for."""
    order = traced.root.args.get("order") if traced.root.args.get("limit") else None
    key: Node = order.expressions[0] if order else None
    for item, column in zip(traced.root.selects, zip(*result.cells, strict=True), strict=False):
        pieces = [piece for cell in column for piece in cell if piece.value is not None]
        rank(pieces)
        for piece in pieces if key else ():
            is_descending = key.args.get("desc")
            is_key = key.this.name == item.alias_or_name or key.this == item.unalias()
            if is_key and (piece.value or 0) > 0:
                piece.is_not |= {"least" if is_descending else "most"}
            elif key.this.name == "date":
                piece.is_not |= {"earliest" if is_descending else "latest"}
