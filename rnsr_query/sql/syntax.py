"""A statement as a syntax tree, in which each column can be followed to where it comes from."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sqlglot import exp, parse_one
from sqlglot.optimizer.qualify import qualify

from rnsr_query.format.annotations import column_names

Node = Any  # sqlglot's base class has different names in the versions that are supported


class Stored(NamedTuple):
    """A column of a table or view."""

    relation: str
    name: str
    alias: str
    select: Node  # whose FROM clause names the relation

    def sibling(self, name: str) -> Node:
        return exp.column(name, self.alias, quoted=True)


class Derived(NamedTuple):
    """A column of a subquery or common table expression."""

    query: Node
    place: int
    alias: str

    def expressions(self) -> list[Node]:
        return [arm.expressions[self.place].unalias() for arm in arms_of(self.query)]


def call(function: str, *arguments: Node) -> Node:
    """Arguments that are not nodes become literals."""
    return exp.Anonymous(this=function, expressions=[exp.convert(each) for each in arguments])


def when(condition: Node, then: Node) -> Node:
    return exp.Case(ifs=[exp.If(this=condition, true=then)])


def is_null(node: Node) -> Node:
    return exp.Is(this=exp.Paren(this=node.copy()), expression=exp.Null())


def is_not_zero(node: Node) -> Node:
    return exp.NEQ(this=exp.Paren(this=node.copy()), expression=exp.Literal.number(0))


def arms_of(query: Node) -> Iterator[Node]:
    """The SELECTs whose rows a query may give."""
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        yield from arms_of(query.left)
        yield from arms_of(query.right) if isinstance(query, exp.Union) else ()
    else:
        yield query


def add_column(query: Node, name: str, expressions: list[Node]) -> None:
    """With one expression for each of its arms."""
    given = {id(arm): each for arm, each in zip(arms_of(query), expressions, strict=True)}

    def extend(part: Node) -> None:
        part = part.unnest()
        if isinstance(part, exp.SetOperation):
            extend(part.left)
            extend(part.right)
        else:
            part.append("expressions", exp.alias_(given.get(id(part), exp.Null()), name))

    extend(query)
    if isinstance(query.parent, exp.CTE) and query.parent.alias_column_names:
        query.parent.args["alias"].append("columns", exp.to_identifier(name))
    # Rows that differ in the new column no longer meet, so all of the first arm's are kept.
    for both in list(query.find_all(exp.Intersect)):
        if both.find_ancestor(exp.Select) is query.find_ancestor(exp.Select):
            both.replace(exp.Except(**both.args))


class Tree:
    def __init__(self, db: sqlite3.Connection, sql: str, relations: Iterable[str]) -> None:
        self._columns = {name: found for name in relations if (found := column_names(db, name))}
        schema: dict[str, object] = {
            name: dict.fromkeys(columns, "unknown") for name, columns in self._columns.items()
        }
        root: Node = parse_one(sql, read="sqlite")
        for table in root.find_all(exp.Table, exp.Column):
            table.set("db", None)
        for values in reversed(list(root.find_all(exp.Values))):
            _write_as_selects(values)
        self.root: Node = qualify(root, "sqlite", schema=schema, validate_qualify_columns=False)

    def source_of(self, column: Node) -> Stored | Derived | None:
        """None for a column of a function such as json_each, or a name that is no column."""
        if not column.table and column.find_ancestor(exp.Order, exp.Select).key == "order":
            return None  # the name of a result column, which is followed where it is selected
        select = column.find_ancestor(exp.Select)
        while select:
            for source in _sources_in(select):
                if column.table in ("", source.alias_or_name):
                    found = self._column_in(source, column.name, select)
                    if found or column.table:
                        return found
            select = select.find_ancestor(exp.Select)
        return None

    def _column_in(self, source: Node, name: str, select: Node) -> Stored | Derived | None:
        alias = source.alias_or_name
        if isinstance(source, exp.Subquery):
            query, names = source.this, source.this.named_selects
        elif cte := _common_table(source):
            query, names = cte.this, cte.alias_column_names or cte.this.named_selects
        else:
            is_there = name in map(str.lower, self._columns.get(source.name, ()))
            return Stored(source.name, name, alias, select) if is_there else None
        if name not in names and "*" in names and any(t.name for t in query.find_all(exp.Table)):
            raise ValueError(f"the columns of {alias} are not known")
        return Derived(query, names.index(name), alias) if name in names else None


def _sources_in(select: Node) -> Iterator[Node]:
    def within(node: Node) -> Iterator[Node]:
        is_bracketed_join = isinstance(node, exp.Subquery) and not isinstance(
            node.this, exp.Select | exp.SetOperation
        )
        yield from within(node.this) if is_bracketed_join else [node]
        for join in node.args.get("joins") or ():
            yield from within(join.this)

    for clause in select.iter_expressions():
        if isinstance(clause, exp.From | exp.Join):
            yield from within(clause.this)


def _common_table(table: Node) -> Node:
    holder = table.parent
    while holder:
        for cte in getattr(holder, "ctes", ()):
            if cte.alias == table.name:
                return cte
        holder = holder.parent
    return None


def _write_as_selects(values: Node) -> None:
    """sqlglot would name the columns of VALUES in a way that SQLite does not accept."""
    if isinstance(values.parent, exp.From | exp.Join):
        rows = [
            exp.select(*(exp.alias_(v, f"column{n}") for n, v in enumerate(row.expressions, 1)))
            for row in values.expressions
        ]
        query: Node = rows[0]
        for row in rows[1:]:
            query = exp.Union(this=query, expression=row, distinct=False)
        values.replace(query.subquery(values.alias or "_values", copy=False))
