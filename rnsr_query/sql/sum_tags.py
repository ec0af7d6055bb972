"""Rewrite a statement so that each sum is told the unit and kind of every figure in it."""

import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from rnsr_query.format.names import literal, quoted
from rnsr_query.format.typed import columns_of
from rnsr_query.values.currencies import is_currency

_JOIN = " || char(31) || "
_LONG_FORM = {
    "facts": ("unit", "scale", "kind"),
    "cells": ("unit", "scale", "kind"),
    "table_cells": ("unit", "scale", "kind"),
    "fields": ("unit",),
}
# A sum that multiplies by one of these columns is converting, and may mix what they describe.
_DESCRIBING = {"unit": {"_currency", "unit"}, "scale": {"_scale", "scale"}}
_PLACEHOLDER = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\?(\d*)""", re.DOTALL)


def tagged(
    db: sqlite3.Connection,
    sql: str,
    params: Sequence[Any] | Mapping[str, Any],
    read: dict[str, set[str]],
) -> tuple[str, Mapping[str, Any]]:
    """Raises ValueError if the statement cannot be followed."""
    if not isinstance(params, Mapping):
        sql, params = _name_placeholders(sql), {f"p{n}": value for n, value in enumerate(params, 1)}
    schema: dict[str, object] = {}
    for name in {*read, *_LONG_FORM}:
        if described := db.execute(f"PRAGMA table_info({quoted(name)})").fetchall():
            schema[name] = {row[1]: "unknown" for row in described}
    try:
        tree = parse_one(sql, read="sqlite").transform(_values_as_selects)
        tree = qualify(tree, "sqlite", schema=schema, validate_qualify_columns=False)
        scopes = traverse_scope(tree)
        tracer = _Tracer(db, scopes)
        sums = [(scope, node) for scope in scopes for node in scope.walk() if _adds(node)]
        for scope, node in sums:
            tracer.watch(node, scope)
        return tree.sql("sqlite"), params
    except SqlglotError as error:
        raise ValueError(str(error)) from error


def _name_placeholders(sql: str) -> str:
    """An expression is copied when it is tagged, which would shift unnamed placeholders."""
    highest = 0

    def name(match: re.Match[str]) -> str:
        nonlocal highest
        if match[1] is None:
            return match[0]
        number = int(match[1] or highest + 1)
        highest = max(highest, number)
        return f":p{number}"

    return _PLACEHOLDER.sub(name, sql)


def _values_as_selects(node: Any) -> Any:
    """sqlglot would name the columns of VALUES in a way that SQLite does not accept."""
    if not isinstance(node, exp.Values) or not isinstance(node.parent, exp.From | exp.Join):
        return node
    rows = [
        ", ".join(
            f"{value.sql('sqlite')} AS column{n}" for n, value in enumerate(row.expressions, 1)
        )
        for row in node.expressions
    ]
    query: Any = parse_one(" UNION ALL ".join(f"SELECT {row}" for row in rows), read="sqlite")
    return query.subquery(node.alias or "_values")


def _is_coerced(operand: Any) -> bool:
    """Whether SQLite would turn an operand into a number, were it text."""
    parent = operand.parent
    while isinstance(parent, exp.Coalesce | exp.Paren | exp.If | exp.Case | exp.Nullif | exp.Trim):
        parent = parent.parent
    is_arithmetic = isinstance(parent, exp.Cast | exp.Binary | exp.Neg | exp.Round | exp.Abs)
    return is_arithmetic and not isinstance(parent, exp.DPipe)


def _adds(node: Any) -> bool:
    is_total = isinstance(node, exp.Anonymous) and node.name.lower() == "total"
    return is_total or isinstance(node, exp.Sum | exp.Avg)


def _argument(aggregate: Any) -> Any:
    argument = aggregate.expressions[0] if isinstance(aggregate, exp.Anonymous) else aggregate.this
    return argument.expressions[0] if isinstance(argument, exp.Distinct) else argument


def _whole_call(aggregate: Any) -> Any:
    while isinstance(aggregate.parent, exp.Filter | exp.Window) and aggregate.arg_key == "this":
        aggregate = aggregate.parent
    return aggregate


def _operands(node: Any) -> Iterator[Any]:
    """The columns, aggregates and subqueries that give an expression its value."""
    if isinstance(node, exp.Column | exp.Subquery | exp.AggFunc) or _adds(node):
        if not isinstance(node, exp.Count):
            yield node
    elif isinstance(node, exp.If):
        for branch in filter(None, (node.args.get("true"), node.args.get("false"))):
            yield from _operands(branch)
    elif isinstance(node, exp.Filter | exp.Window):
        yield from _operands(node.this)
    elif isinstance(node, exp.Case):
        for branch in filter(None, (*node.args["ifs"], node.args.get("default"))):
            yield from _operands(branch)
    elif not isinstance(node, exp.Predicate | exp.Length):
        for child in node.iter_expressions():
            yield from _operands(child)


class _Tracer:
    def __init__(self, db: sqlite3.Connection, scopes: list[Scope]) -> None:
        self.db = db
        self.scopes = {id(scope.expression): scope for scope in scopes}
        self.added = 0
        self.joins = any(scope.expression.args.get("joins") for scope in scopes)

    def watch(self, aggregate: Any, scope: Scope) -> None:
        """Have the figures that go into a sum judged, and any coerced from text checked."""
        call = _whole_call(aggregate)
        tag = self._aggregate_tag(aggregate, scope)
        for operand in list(_operands(_argument(aggregate))):
            if operand is not _argument(aggregate) and _is_coerced(operand):
                operand.replace(exp.Anonymous(this="_numeric", expressions=[operand.copy()]))
        # Verbatim text, so that tracing an outer sum later does not descend into it.
        judged = exp.Add(expression=exp.Var(this=f"_judge({tag})"))
        call.replace(exp.Paren(this=judged))
        judged.set("this", call)

    def _aggregate_tag(self, aggregate: Any, scope: Scope) -> str:
        argument, call = _argument(aggregate), _whole_call(aggregate)
        tag = self._tag(argument, scope)
        probe = argument.copy()
        # An unread cell is NULL, but must count as going into the sum.
        for column in [o for o in _operands(probe) if isinstance(o, exp.Column)]:
            filled = exp.Coalesce(this=column.copy(), expressions=[exp.Literal.number(1)])
            probe = filled if column is probe else probe
            column.replace(filled)
        clauses = call.sql("sqlite").removeprefix(aggregate.sql("sqlite"))
        if not isinstance(call, exp.Window):
            return f"_tags({probe.sql('sqlite')}, {tag}){clauses}"
        added = argument.sql("sqlite")
        text = f"iif(typeof({added}) = 'text', 'text:' || {added}, '')"
        counted = f"iif({probe.sql('sqlite')} != 0, {tag}{_JOIN}{text}, NULL)"
        # The least and the greatest tag differ if any do. Those with no unit would hide the rest.
        with_unit = f"iif(instr({counted}, 'unit:' || char(31)), NULL, {counted})"
        ends = [
            f"coalesce({end}({tags}){clauses}, '')"
            for tags in (counted, with_unit)
            for end in ("min", "max")
        ]
        return _JOIN.join(ends)

    def _tag(self, node: Any, scope: Scope) -> str:
        operands = list(_operands(node))
        mentioned = {column.name for column in node.find_all(exp.Column)}
        # A product has no one unit or scale, but must still be in one currency.
        is_product = len(operands) > 1 and node.find(exp.Mul, exp.Div) is not None
        converts = node.find(exp.Mul, exp.Div) is not None
        waived = {kind for kind in ("unit", "scale") if converts and mentioned & _DESCRIBING[kind]}
        columns = [operand for operand in operands if isinstance(operand, exp.Column)]
        joined_on = {
            c.name for j in scope.expression.args.get("joins") or () for c in j.find_all(exp.Column)
        }
        has_rate = len({column.table for column in columns}) > 1 and "_currency" in joined_on
        is_ratio = (
            isinstance(node, exp.Div)
            and len(columns) == 2
            and all(self._is_money(c, scope) for c in columns)
        )
        if is_product and (has_rate or is_ratio):
            waived |= {"unit", "scale"} if is_ratio else {"unit"}
        tags = []
        for operand in operands:
            if isinstance(operand, exp.Column):
                tags.append(self._column_tag(operand, scope, is_product, waived))
            elif not isinstance(operand, exp.Subquery):
                tags.append(self._aggregate_tag(operand, scope))
        tags = list(filter(None, tags))
        if (
            is_product and tags[1:]
        ):  # a total over an item is a ratio, and adds neither to the other
            tags = [f"replace({tag}, 'kind:', 'kind{n}:')" for n, tag in enumerate(tags)]
        return _JOIN.join(f"coalesce({tag}, '')" for tag in tags) or "''"

    def _column_tag(self, column: Any, scope: Scope, is_product: bool, waived: set[str]) -> str:
        source, outer = None, scope
        while outer and source is None:
            source, outer = outer.sources.get(column.table), outer.parent  # type: ignore[assignment]
        alias = quoted(column.table)
        if isinstance(source, Scope):
            tag = self._pass_up(source, column.name)
            tag = tag and f"{alias}.{tag}"
        elif isinstance(source, exp.Table):
            marks = self._marks(source.name, column.name, alias)
            tag = _JOIN.join(f"'{kind}:' || coalesce({sql}, '')" for kind, sql in marks.items())
        else:
            return ""
        if tag and is_product:
            tag = f"_factor_tag({tag})"
        for kind in waived:
            tag = tag and f"replace({tag}, '{kind}:', 'waived:')"
        return tag

    def _is_money(self, column: Any, scope: Scope) -> bool:
        source = scope.sources.get(column.table)
        found = columns_of(self.db, source.name) if isinstance(source, exp.Table) else []
        return any(
            c.name == column.name and (c.varies == "row" or is_currency(c.unit)) for c in found
        )

    def _marks(self, relation: str, name: str, alias: str) -> dict[str, str]:
        if relation in _LONG_FORM:
            place = " || ':' || ".join(
                f"{alias}.{key}"
                for key in (
                    "page",
                    "char_start",
                    "table_id" if relation == "table_cells" else "doc_id",
                )
            )
            marks = {kind: f"{alias}.{kind}" for kind in _LONG_FORM[relation]} | {
                "cell": place if self.joins else "''"
            }
            if relation in ("facts", "cells"):
                marks["table"] = f"{alias}.table_name"
            return marks if name == "value" else {}
        column = next((c for c in columns_of(self.db, relation) if c.name == name), None)
        if column is None or column.type != "number":
            return {}
        if column.varies == "own":
            marks = {"unit": f"{alias}.{quoted(name + '__unit')}"}
        elif column.varies:
            marks = {"unit": f"{alias}._currency", "scale": f"{alias}._scale"}
        else:
            marks = {"unit": literal(column.unit or ""), "scale": str(column.scale or 1)}
        table = f"{alias}._table" if relation.startswith("f_") else literal(relation)
        marks["cell"] = f"{table} || ':{column.col}:' || {alias}._row" if self.joins else "''"
        marks["table"] = table
        if column.unread:
            raw = f"{alias}.{quoted(name + '__raw')}"
            marks["unread"] = f"iif({alias}.{quoted(name)} IS NULL, {raw}, '')"
        if relation.startswith("f_"):
            marks["untrusted"] = f"iif({alias}._trust = 'untrusted', {alias}._table, '')"
            marks["copy"] = f"iif({alias}._near_duplicate_of IS NULL, '', {alias}._table)"
        return marks

    def _pass_up(self, source: Scope, name: str) -> str:
        """Add a column to a subquery that carries the tag of one of its columns, and name it."""
        query: Any = source.expression
        cte = query.find_ancestor(exp.CTE)
        declared = cte.alias_column_names if cte and cte.this is query else []
        names = declared or getattr(query, "named_selects", [])
        arms = list(_arms(query))
        if name not in names or not all(id(arm) in self.scopes for arm in arms) or _recurs(cte):
            return ""
        place = names.index(name)
        tags = [self._tag(arm.expressions[place].unalias(), self.scopes[id(arm)]) for arm in arms]
        self.added += 1
        hidden = f"_tag_{self.added}"
        for arm, tag in zip(arms, tags, strict=True):
            arm.append("expressions", exp.alias_(exp.Var(this=tag), hidden))
        if declared:
            cte.args["alias"].append("columns", exp.to_identifier(hidden))
        return hidden


def _arms(query: Any) -> Iterator[Any]:
    if isinstance(query, exp.SetOperation):
        yield from _arms(query.left)
        yield from _arms(query.right)
    else:
        yield query.unnest()


def _recurs(cte: Any) -> bool:
    return bool(cte) and any(table.name == cte.alias for table in cte.this.find_all(exp.Table))
