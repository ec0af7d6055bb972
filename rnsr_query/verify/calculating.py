"""`calc`: arithmetic on printed figures, done in decimal with their units and scales."""

import ast
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, DecimalException
from typing import Any

from rnsr_query.verify.evidence.arithmetic import Operation, Term, Typed, derive
from rnsr_query.verify.evidence.cells import Tables
from rnsr_query.verify.evidence.documents import Documents
from rnsr_query.verify.evidence.piece import Evidence, unit_words
from rnsr_query.verify.evidence.prose import evidence_in
from rnsr_query.verify.evidence.typed import Operands
from rnsr_query.verify.quotes import Unverified, locate
from rnsr_query.verify.result import Calculation, Operand
from rnsr_query.verify.statements.stored import shown_number

LONGEST_EXPRESSION = 1_000  # characters
_OPERATORS: dict[type, tuple[str, Callable[..., Decimal]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
    ast.Pow: ("power", operator.pow),
    ast.USub: ("neg", operator.neg),
}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values, Decimal()),
    "avg": lambda *values: sum(values, Decimal()) / len(values),
}


class Calculator:
    def __init__(self, documents: Documents, tables: Tables, question: str = "") -> None:
        self._documents, self._tables, self._question = documents, tables, question

    def figures_in(self, quote: Any) -> list[Evidence]:
        places = locate(self._documents.db, quote)
        found = {
            piece.place: piece
            for place in places
            for piece in reversed(evidence_in(self._documents, self._tables, place))
            if piece.value is not None and piece.place
        }
        return [found[place] for place in sorted(found, key=lambda p: (p.page, p.char_start))]

    def figure_in(self, quote: Any) -> Evidence:
        """The only figure of a quote, or the one that its "figure" names as it is printed."""
        found = self.figures_in(quote)
        wanted = str(quote.get("figure", "")) if isinstance(quote, dict) else ""
        named = [p for p in found if p.printed == wanted] or [
            p for p in found if wanted in p.printed
        ]
        if len(named) != 1:
            shown = ", ".join(piece.printed for piece in found) or "none"
            raise Unverified(f"an operand must be one figure, and this quote has {shown}")
        return named[0]

    def calculate(self, expression: str, quotes: Mapping[str, Any]) -> tuple[Calculation, Evidence]:
        """Each of `quotes` gives one figure, by `figure_in`."""
        figures = {name: self.figure_in(quote) for name, quote in quotes.items()}
        used: set[str] = set()
        try:
            if len(expression) > LONGEST_EXPRESSION:
                raise SyntaxError
            term, value = _evaluate(ast.parse(expression.strip(), mode="eval").body, figures, used)
        except (SyntaxError, TypeError, ValueError, RecursionError) as error:
            raise Unverified(
                f"calc takes names, numbers, + - * / ** and {', '.join(_FUNCTIONS)}"
            ) from error
        except DecimalException as error:
            raise Unverified(f"{expression} has no value; does it divide by zero?") from error
        operands = Operands([], self._question)
        piece = derive(term, operands)
        if not piece.parts:
            raise Unverified(f"{expression} uses no figure of the corpus, so it proves nothing")
        unit = unit_words(piece)
        shown = f"{expression} = {shown_number(float(value))} {unit}".strip()
        listed = [
            Operand(name, figure.place, figure.label, unit_words(figure))
            for name, figure in figures.items()
            if name in used and figure.place
        ]
        piece = replace(
            piece, shown=shown, value=float(value), origin="result", assumed=operands.assumed
        )
        return Calculation(expression, listed, float(value), unit), piece

    def repeat(self, calculations: Iterable[Calculation]) -> Iterator[tuple[Calculation, Evidence]]:
        """One that does not hold here, such as one made for another question, is no evidence."""
        for calculation in calculations:
            places = {operand.name: operand.place for operand in calculation.operands}
            with suppress(Unverified):
                yield self.calculate(calculation.expression, places)


def _evaluate(node: ast.expr, figures: dict[str, Evidence], used: set[str]) -> tuple[Term, Decimal]:
    """Adds to `used`."""
    match node:
        case ast.Name(id=name) if name not in figures:
            raise Unverified(f"{name} is not given; pass {name}= the id of a figure")
        case ast.Name(id=name):
            used.add(name)
            return _in_full(figures[name])
        case ast.Constant(value=int() | float() as number):
            return Typed(number), Decimal(str(number))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            (name, function), arguments = _OPERATORS[type(op)], [left, right]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            (name, function), arguments = _OPERATORS[ast.USub], [operand]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            function = _FUNCTIONS[name]
        case _:
            raise SyntaxError
    terms, values = zip(*(_evaluate(each, figures, used) for each in arguments), strict=True)
    return Operation(name, list(terms)), function(*values)


def _in_full(figure: Evidence) -> tuple[Evidence, Decimal]:
    """With its scale multiplied in, so 5% is 0.05. A length of time stays in its own unit."""
    value = Decimal(str(figure.value))
    if figure.kind in ("days", "months"):
        return figure, value
    value *= Decimal(f"{figure.scale:.12g}")
    return replace(figure, value=float(value), scale=1, is_scale_apart=False), value
