"""Rewrite a statement so that each cell of its result comes with a trace of how it was made.

A trace is JSON: ["read", reading, value, ...], ["typed", value], or [operation, traces...].
It is computed beside its cell, so it follows the same joins, conditions, groups and limits.
"""

import re
import sqlite3
from typing import NamedTuple

from sqlglot import exp

from rnsr_query.format.names import literal, quoted
from rnsr_query.sql.syntax import Derived, Node, Stored, Tree
from rnsr_query.verify.statements.relations import LOCATING_FIELDS, Relation, relation_named

LONGEST_TEXT = 200  # characters of a text that is read, which may be a whole page
_BINARY = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/", exp.Pow: "power"}
_UNARY = {exp.Neg: "neg", exp.Abs: "abs"}
_AGGREGATES = {exp.Sum: "sum", exp.Avg: "avg", exp.Max: "max", exp.Min: "min", exp.Count: "count"}
# Their other arguments only say how their first is to be written, or which part of it is wanted.
_RESTATING = (
    exp.Paren, exp.Alias, exp.Cast, exp.Round, exp.Nullif, exp.Trim, exp.Collate, exp.Substring,
    exp.TimeToStr, exp.StrPosition,
)  # fmt: skip
_OF_ANOTHER_ROW = (exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue)
_TESTS = (exp.Predicate, exp.Connector, exp.Not)
_NOTHING_READ = "json_array('typed', NULL)"


class Reading(NamedTuple):
    """A column of a relation, where a statement names it. The column is "" for a whole row."""

    relation: str
    column: str
    table_node: int  # the `id` of the relation's node


def locating_sql(name: str, alias: str, column: str) -> str:
    """The expressions that place a row's value, and then those that name the row."""
    relation = relation_named(name) or Relation(doc_id="NULL", page="NULL")
    names = {"row": quoted(alias), "relation": literal(name), "column": literal(column)}
    located = [getattr(relation, field).format(**names) for field in LOCATING_FIELDS]
    named = (*relation.labels, *relation.numbers, *relation.dates)
    return ", ".join([*located, *(f"{quoted(alias)}.{quoted(each)}" for each in named)])


def sources_in(select: Node) -> list[Node]:
    clauses = (c for c in select.iter_expressions() if isinstance(c, exp.From | exp.Join))
    return [clause.this for clause in sorted(clauses, key=lambda c: isinstance(c, exp.Join))]


class Tracer:
    def __init__(self, db: sqlite3.Connection, sql: str, relations: list[str]) -> None:
        self.tree = Tree(db, sql, relations)
        self.readings: list[Reading] = []

    def traced_sql(self) -> str:
        """The statement, with a trace of each column after its own columns."""
        return _sql(self._with_traces(self.tree.root))

    def _with_traces(self, query: Node) -> Node:
        traced = query.copy()
        pairs = zip(query.find_all(exp.Select), list(traced.find_all(exp.Select)), strict=True)
        for select, copy in list(pairs):
            if not _gives_rows_to(select, query):
                continue
            if (holder := _holder(copy)).parent and isinstance(holder.parent, exp.CTE):
                names = holder.parent.args["alias"]
                if len(names.columns) == len(select.expressions):
                    for n in range(len(select.expressions)):
                        names.append("columns", exp.to_identifier(f"_trace{n}"))
            is_grouped = select.args.get("group") or any(map(_aggregates, select.expressions))
            if select.args.get("distinct") and not is_grouped:
                copy.set("distinct", None)
                copy.group_by(*map(str, range(1, len(select.expressions) + 1)), copy=False)
            for n, item in enumerate(select.expressions):
                copy.append("expressions", exp.var(f"{self._trace(item)} AS _trace{n}"))
        return traced

    def _trace(self, node: Node) -> str:
        kind = type(node)
        if isinstance(node, exp.Column):
            return self._column(node)
        if isinstance(node, exp.Literal):
            return f"json_array('typed', {_sql(node)})"
        if isinstance(node, exp.Subquery | exp.Select):
            return f"(SELECT _trace0 FROM ({_sql(self._with_traces(node.unnest()))}))"
        if isinstance(node, _RESTATING):
            return self._trace(node.this)
        if isinstance(node, _TESTS):
            return _NOTHING_READ
        if isinstance(node, exp.Case | exp.If):
            return self._choice(node)
        if isinstance(node, exp.Coalesce):
            return self._first_with_value([node.this, *node.expressions])
        if isinstance(node, exp.Window | exp.Filter) or _is_aggregate(node):
            return self._aggregate(node)
        name = _BINARY.get(kind) or _UNARY.get(kind) or _AGGREGATES.get(kind) or "other"
        parts = list(node.iter_expressions())
        if isinstance(node, exp.Binary):
            parts = [node.this, node.expression]
        elif parts and re.fullmatch(r"\D*%[-+,\d.]*[a-z]\D*", parts[0].name or ""):
            return self._trace(parts[-1])  # printf('%.2f', x)
        return _operation(name, *map(self._trace, parts))

    def _column(self, column: Node) -> str:
        source = self.tree.source_of(column)
        if isinstance(source, Derived):
            return f"{quoted(source.alias)}._trace{source.place}"
        if isinstance(source, Stored):
            return self._read(source.select, source.alias, source.name, _sql(column))
        return f"json_array('typed', {_sql(column)})"  # of a function such as json_each

    def _read(self, select: Node, alias: str, column: str, value: str) -> str:
        table = next(t for t in select.find_all(exp.Table) if t.alias_or_name == alias)
        self.readings.append(Reading(table.name, column, id(table)))
        shown = f"iif(typeof({value}) = 'text', substr({value}, 1, {LONGEST_TEXT}), {value})"
        located = locating_sql(table.name, alias, column)
        return f"json_array('read', {len(self.readings) - 1}, {shown}, {located})"

    def _row(self, select: Node) -> str:
        """The trace of the row that count(*) counts."""
        source = sources_in(select)[0]
        is_common = any(cte.alias == source.name for cte in self.tree.root.find_all(exp.CTE))
        if is_common or isinstance(source, exp.Subquery):
            return f"{quoted(source.alias_or_name)}._trace0"
        return self._read(select, source.alias_or_name, "", "NULL")

    def _choice(self, node: Node) -> str:
        is_case = isinstance(node, exp.Case)
        branches = node.args["ifs"] if is_case else [node]
        otherwise = node.args.get("default" if is_case else "false")
        subject = _sql(node.this) if is_case and node.this else ""
        whens = " ".join(
            f"WHEN {_sql(b.this)} THEN {self._trace(b.args['true'])}" for b in branches
        )
        return f"CASE {subject} {whens} ELSE {self._trace(otherwise) if otherwise else 'NULL'} END"

    def _first_with_value(self, choices: list[Node]) -> str:
        if _sql(choices[-1]) in ("0", "0.0"):  # a sum of no rows
            traces = [*map(self._trace, choices[:-1]), "json_array('sum')"]
        else:
            traces = list(map(self._trace, choices))
        whens = (
            f"WHEN ({_sql(c)}) NOT NULL THEN {t}" for c, t in zip(choices, traces, strict=True)
        )
        return f"CASE {' '.join(whens)} END"

    def _aggregate(self, node: Node) -> str:
        call, conditions = node.this if isinstance(node, exp.Window) else node, []
        over = _sql(node).removeprefix(_sql(call))
        if isinstance(call, exp.Filter):
            call, conditions = call.this, [f"({_sql(call.expression.this)})"]
        if isinstance(call, _OF_ANOTHER_ROW):
            moved = call.copy()
            moved.set("this", exp.var(self._trace(call.this)))
            moved.set("default", None)
            return _sql(moved) + over
        name = "sum" if call.name.lower() == "total" else _AGGREGATES.get(type(call), "other")
        argument = next(call.iter_expressions(), None)
        if isinstance(argument, exp.Distinct):
            if name in ("sum", "avg"):
                raise ValueError("a trace would list the repeats that are left out")
            argument = argument.expressions[0]
        row = node.find_ancestor(exp.Select)
        if argument is None or isinstance(argument, exp.Star):
            name, trace = "count", self._row(row)
        elif name in ("sum", "avg", "count") and _only_counts(argument):
            conditions.append(f"({_sql(argument)}) {'NOT NULL' if name == 'count' else '!= 0'}")
            name, trace = "other" if name == "avg" else "count", self._row(row)
        else:
            is_picked = name == "sum" and isinstance(argument, exp.Case | exp.If)
            conditions.append(f"({_sql(argument)}) {'!= 0' if is_picked else 'NOT NULL'}")
            trace = self._trace(argument)
        only = f" FILTER (WHERE {' AND '.join(conditions)})" if conditions else ""
        return f"json_array('each', '{name}', json(json_group_array(json({trace})){only}{over}))"


def _sql(node: Node) -> str:
    return str(node.sql("sqlite"))


def _operation(name: str, *traces: str) -> str:
    return f"json_array({', '.join([literal(name), *(f'json({trace})' for trace in traces)])})"


def _is_aggregate(node: Node) -> bool:
    is_scalar = isinstance(node, exp.Max | exp.Min) and node.expressions
    is_total = isinstance(node, exp.Anonymous) and node.name.lower() == "total"
    return is_total or (isinstance(node, exp.AggFunc) and not is_scalar)


def _aggregates(item: Node) -> bool:
    return any(map(_is_aggregate, item.walk(prune=lambda node: isinstance(node, exp.Subquery))))


def _only_counts(argument: Node) -> bool:
    """As in sum(amount > 0), or sum(CASE WHEN ... THEN 1 ELSE 0 END)."""
    values = argument.walk(prune=lambda node: isinstance(node, _TESTS))
    return not any(
        isinstance(node, exp.Column)
        or (isinstance(node, exp.Literal) and node.name not in ("0", "1", "0.0", "1.0"))
        for node in values
    )


def _holder(select: Node) -> Node:
    """The whole query of which a SELECT is an arm."""
    while isinstance(select.parent, exp.SetOperation):
        select = select.parent
    return select


def _gives_rows_to(select: Node, query: Node) -> bool:
    """Whether its rows reach the query through FROM clauses, and not as a value or a test."""
    node = select
    while node is not query:
        is_source = isinstance(node.parent, exp.From | exp.Join) and node.arg_key == "this"
        is_part = isinstance(node, exp.From | exp.Join | exp.With | exp.CTE)
        is_wrapped = isinstance(node.parent, exp.SetOperation | exp.Subquery | exp.CTE)
        if not (is_source or is_part or is_wrapped):
            return False
        node = node.parent
    return True
