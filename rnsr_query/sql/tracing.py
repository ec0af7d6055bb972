"""Rewrite a statement so that it works out the measure of each figure beside its value.

Each expression of printed figures gets a twin, which gives the number of a `Measure` that the
`Watch` holds, or NULL for a figure that fits anything, such as zero. Subqueries pass the twins up
in added columns. Wherever figures are added or compared, the watch judges the twin.
"""

import sqlite3
from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

from sqlglot import exp

from rnsr_query.sql.conversions import conversion_by, looks_up_a_rate
from rnsr_query.sql.figures import Figure, figure_in, reaches_any_document
from rnsr_query.sql.measures import Operation
from rnsr_query.sql.syntax import (
    Derived,
    Node,
    Stored,
    Tree,
    add_column,
    arms_of,
    call,
    is_not_zero,
    is_null,
    when,
)
from rnsr_query.sql.watch import Aspect, Watch

_NO_FIGURES = (exp.Predicate, exp.Connector, exp.Not, exp.Count, exp.Length, exp.Sign)
_FROM_ANOTHER_ROW = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue)
_KEEPS_TEXT = (exp.Coalesce, exp.Paren, exp.If, exp.Case, exp.Nullif, exp.Trim)
_MAKES_A_NUMBER = (exp.Cast, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Round, exp.Abs)


class Trace(NamedTuple):
    measure: Node
    identity: Node = None  # the same in two rows only if a join has repeated the figure


def traced(db: sqlite3.Connection, tree: Tree, watch: Watch) -> str | None:
    """The statement to run under the watch, or None if nothing in it needs watching."""
    tracer = Tracer(db, tree, watch)
    combining = [(node, how) for node in tree.root.walk() if (how := _operation(node))]
    judged: list[tuple[Node, Node]] = []
    coerced: list[Node] = []
    for node, operation in combining:
        whole = _whole_call(node)
        tracer.is_summing = _is_sum(node)
        if not _is_term(node) and (trace := tracer.trace(whole)):
            judged.append((whole, call("_judge", operation.value, trace.measure)))
        if _is_sum(node):
            coerced += tracer.coerced_text(_argument(node), isinstance(whole, exp.Window))
    for column in coerced:
        _wrap(column, call("_numeric"))
    for whole, judgment in judged:
        _wrap(whole, call("coalesce", judgment))
    return tree.root.sql("sqlite") if judged or coerced else None


def _wrap(node: Node, function: Node) -> None:
    node.replace(function)
    function.append("expressions", node)


def _is_total(node: Node) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() == "total"


def _is_sum(node: Node) -> bool:
    return _is_total(node) or isinstance(node, exp.Sum | exp.Avg)


def _is_scalar_extreme(node: Node) -> bool:
    is_aggregate = isinstance(node, exp.Max | exp.Min)
    return isinstance(node, exp.Greatest | exp.Least) or (is_aggregate and bool(node.expressions))


def _is_term(node: Node) -> bool:
    """Whether it is judged as part of a longer run of + and -."""
    return isinstance(node, exp.Add | exp.Sub) and isinstance(node.parent, exp.Add | exp.Sub)


def _operation(node: Node) -> Operation | None:
    if _is_sum(node):
        if isinstance(_whole_call(node), exp.Window):
            return Operation.WINDOW_SUM
        return Operation.AVERAGE if isinstance(node, exp.Avg) else Operation.SUM
    if isinstance(node, exp.Max | exp.Min | exp.Greatest | exp.Least):
        return Operation.EXTREME
    return {exp.Add: Operation.ADDITION, exp.Sub: Operation.DIFFERENCE}.get(type(node))


def _argument(aggregate: Node) -> Node:
    argument = aggregate.expressions[0] if _is_total(aggregate) else aggregate.this
    return argument.expressions[0] if isinstance(argument, exp.Distinct) else argument


def _whole_call(function: Node) -> Node:
    while isinstance(function.parent, exp.Filter | exp.Window) and function.arg_key == "this":
        function = function.parent
    return function


def _with_clauses(function: Node, replacement: Node) -> Node:
    """Another function, with the same FILTER and OVER clauses."""
    whole = _whole_call(function)
    if whole is function:
        return replacement
    copy = inner = whole.copy()
    while isinstance(inner.this, exp.Filter):
        inner = inner.this
    inner.set("this", replacement)
    return copy


def _factors(node: Node, divides: bool = False) -> Iterator[tuple[Node, bool]]:
    while isinstance(node, exp.Paren):
        node = node.this
    if isinstance(node, exp.Mul | exp.Div):
        yield from _factors(node.left, divides)
        yield from _factors(node.right, divides != isinstance(node, exp.Div))
    else:
        yield node, divides


def _measure(trace: Trace | None) -> Node:
    return trace.measure if trace else exp.Null()


def _identity(trace: Trace | None) -> Node:
    return trace.identity if trace and trace.identity else exp.Null()


class Tracer:
    def __init__(self, db: sqlite3.Connection, tree: Tree, watch: Watch) -> None:
        self.db, self.tree, self.watch = db, tree, watch
        self.is_summing = False
        self._has_joins = tree.root.find(exp.Join) is not None
        self._figures: dict[tuple[str, str, str], Figure | None] = {}
        self._passed_up: dict[tuple[int, int, bool], str | None] = {}

    def trace(self, node: Node) -> Trace | None:
        """None if the expression is made of no printed figure."""
        if isinstance(node, exp.Column):
            return self._column(node)
        if isinstance(node, exp.Subquery):
            return self._scalar_subquery(node)
        if isinstance(node, exp.Filter | exp.Window):
            return self.trace(node.this)
        if isinstance(node, exp.Mul | exp.Div):
            return self._product(node)
        if isinstance(node, exp.Add | exp.Sub) or _is_scalar_extreme(node):
            return self._terms(list(node.iter_expressions()))
        if _operation(node):
            is_window = isinstance(_whole_call(node), exp.Window)
            return self._window(node) if is_window else self._aggregate(node)
        if isinstance(node, exp.Case | exp.If | exp.Coalesce):
            return self._choice(node)
        if isinstance(node, _FROM_ANOTHER_ROW):
            return self._from_another_row(node)
        if isinstance(node, (*_NO_FIGURES, exp.AggFunc, exp.Query)):
            return None
        return next(filter(None, map(self.trace, node.iter_expressions())), None)

    def coerced_text(self, node: Node, is_coerced: bool) -> Iterator[Node]:
        """The columns in a sum that SQLite would silently turn into numbers, were they text."""
        if isinstance(node, exp.Column):
            source = self.tree.source_of(node)
            if is_coerced and not (isinstance(source, Stored) and self._figure(source)):
                yield node
        elif not isinstance(node, (*_NO_FIGURES, exp.AggFunc, exp.Query)) and not _is_sum(node):
            is_coerced = isinstance(node, _MAKES_A_NUMBER) or (
                is_coerced and isinstance(node, _KEEPS_TEXT)
            )
            for child in node.iter_expressions():
                if not (isinstance(node, exp.If | exp.Case) and child.arg_key == "this"):
                    yield from self.coerced_text(child, is_coerced)

    def _figure(self, stored: Stored) -> Figure | None:
        key = stored.relation, stored.name, stored.alias
        if key not in self._figures:
            self._figures[key] = figure_in(self.db, stored)
        return self._figures[key]

    def _column(self, column: Node) -> Trace | None:
        source = self.tree.source_of(column)
        if isinstance(source, Derived):
            name = self._pass_up(source)
            if name is None:
                return None
            measure, identity = (
                exp.column(name + part, source.alias, quoted=True) for part in ("", "_identity")
            )
            return Trace(measure, identity if self._has_joins else None)
        if source is None or not (figure := self._figure(source)):
            return None
        if self.is_summing and reaches_any_document(source):
            self.watch.findings.reaches_any_document = True
        described, place, *arguments = figure
        cell = call("_cell", self.watch.number_of(described), *arguments)
        counts = is_not_zero(column)
        if figure.unread:
            counts = exp.Or(this=counts, expression=exp.Not(this=is_null(figure.unread)))
        twin = when(counts, cell.copy())
        return Trace(twin, call("json_array", *place).copy() if self._has_joins else None)

    def _pass_up(self, source: Derived) -> str | None:
        """Add columns to a subquery that carry the trace of one of its own, and name them."""
        key = id(source.query), source.place, self.is_summing
        if key not in self._passed_up:
            # Named before it is traced, since a recursive query reads its own columns.
            name = self._passed_up[key] = f"_measure_{len(self._passed_up)}"
            traces = [self.trace(each) for each in source.expressions()]
            if any(traces):
                if self._has_joins:
                    add_column(source.query, f"{name}_identity", list(map(_identity, traces)))
                add_column(source.query, name, list(map(_measure, traces)))
            else:
                self._passed_up[key] = None
        return self._passed_up[key]

    def _scalar_subquery(self, subquery: Node) -> Trace | None:
        traces = [self.trace(arm.expressions[0].unalias()) for arm in arms_of(subquery)]
        if not any(traces):
            return None
        twin = subquery.unnest().subquery("_scalar")
        add_column(twin.this, "_measure", list(map(_measure, traces)))
        return Trace(exp.select("_measure").from_(twin, copy=False).subquery(copy=False))

    def _terms(self, terms: list[Node]) -> Trace | None:
        traces = list(filter(None, map(self.trace, terms)))
        if not traces:
            return None
        measure = reduce(lambda a, b: call("_added", a, b), (each.measure for each in traces))
        return Trace(measure, _joint_identity(traces))

    def _product(self, node: Node) -> Trace | None:
        factors = [
            (factor, divides, conversion_by(self.tree, factor), self.trace(factor))
            for factor, divides in _factors(node)
        ]
        # Figures come before what may convert them, and a numerator before its divisor.
        factors.sort(key=lambda each: (each[3] is None, each[1], bool(each[2])))
        if (first := factors[0][3]) is None:
            return None
        measure = first.measure
        for factor, divides, converts, trace in factors[1:]:
            value = factor.copy() if converts else None
            if trace:
                measure = call("_product", measure, trace.measure, int(divides), value)
            elif converts:
                measure = call("_multiplied", measure, int(divides), converts.value, value)
        if looks_up_a_rate(node):
            measure = call("_in_any_unit", measure)
        # A figure may be repeated on purpose, to be shared out by weights that are not figures.
        varying = [trace for factor, *_, trace in factors if trace or factor.find(exp.Column)]
        return Trace(measure, _joint_identity(varying))

    def _choice(self, node: Node) -> Trace | None:
        """The twin takes the branch that the expression takes."""
        if isinstance(node, exp.Coalesce):
            values = list(node.iter_expressions())
            conditions = [exp.Not(this=is_null(value)) for value in values]
            traces = [self.trace(value) for value in values]
            # A cell that was not read is still left out, whatever constant stands in for it.
            taken = [(c, trace) for c, trace in zip(conditions, traces, strict=True) if trace]
            branches: list[tuple[Node, Trace | None]] = list(taken)
            subject, otherwise = None, taken[0][1] if taken else None
        else:
            ifs = node.args["ifs"] if isinstance(node, exp.Case) else [node]
            subject = node.this if isinstance(node, exp.Case) else None
            default = node.args.get("default") or node.args.get("false")
            branches = [(each.this, self.trace(each.args["true"])) for each in ifs]
            otherwise = self.trace(default) if default else None
        if not (otherwise or any(trace for _, trace in branches)):
            return None

        def twin(part: Callable[[Trace | None], Node]) -> Node:
            ifs = [exp.If(this=test.copy(), true=part(trace).copy()) for test, trace in branches]
            return exp.Case(
                this=subject and subject.copy(), ifs=ifs, default=part(otherwise).copy()
            )

        return Trace(twin(_measure), twin(_identity) if self._has_joins else None)

    def _aggregate(self, function: Node) -> Trace | None:
        argument = _argument(function)
        if not (trace := self.trace(argument)):
            return None
        if not _is_sum(function):
            name = "_measure_of_max" if isinstance(function, exp.Max) else "_measure_of_min"
            return Trace(_with_clauses(function, call(name, argument.copy(), trace.measure)))
        is_distinct = isinstance(argument.parent, exp.Distinct)
        identity = exp.Null() if is_distinct else _identity(trace)
        measure = call("_measure_of_sum", is_not_zero(argument), trace.measure, identity)
        if not trace.identity:
            return Trace(_with_clauses(function, measure))
        first = call("_first", trace.identity.copy())
        return Trace(_with_clauses(function, measure), _with_clauses(function, first))

    def _window(self, function: Node) -> Trace | None:
        """Only SQLite's own aggregates are safe in a window. If any measures differ in an aspect,
        then the least and the greatest of their numbers do."""
        argument = _argument(function)
        if not (trace := self.trace(argument)):
            return None
        measure = trace.measure
        if isinstance(function.parent, exp.Filter):
            measure = when(function.parent.expression.this.copy(), measure)
        ends = []
        for aspect in Aspect if _is_sum(function) else (Aspect.UNIT, Aspect.SCALE):
            part = call("_aspect", aspect.value, is_not_zero(argument), measure.copy())
            for end in ("min", "max") if aspect in (Aspect.UNIT, Aspect.SCALE) else ("max",):
                ends.append(_with_clauses(function, call(end, part.copy())))
        return Trace(call("_gathered", *ends))

    def _from_another_row(self, function: Node) -> Trace | None:
        if not (trace := self.trace(function.this)):
            return None
        twin = function.copy()
        twin.set("this", trace.measure)
        if default := function.args.get("default"):
            twin.set("default", _measure(self.trace(default)))
        return Trace(_with_clauses(function, twin))


def _joint_identity(traces: list[Trace | None] | list[Trace]) -> Node:
    if not all(trace and trace.identity for trace in traces):
        return None
    return reduce(lambda a, b: exp.DPipe(this=a, expression=b), map(_identity, traces))
