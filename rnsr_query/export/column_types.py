"""The type of each exported column: from its declaration, if its values bear that out."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError

from rnsr_query.export.dataset import ColumnType
from rnsr_query.format.annotations import annotation_columns
from rnsr_query.format.names import quoted
from rnsr_query.format.schema import DATA_TABLES, DATA_VIEWS, TEXT_TABLES
from rnsr_query.format.typed import columns_of
from rnsr_query.sql.safe import Rows
from rnsr_query.sql.syntax import Derived, Node, Stored, Tree, arms_of

_BY_SQL_TYPE: dict[str, ColumnType] = {
    "TEXT": "text",
    "INTEGER": "integer",
    "REAL": "number",
    "FLOAT": "number",
    "DATE": "date",
    "BOOLEAN": "boolean",
    "BLOB": "bytes",
}
_FIXED_DATES = ("date", "due_date")  # the corpus's own relations declare these as text
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PICKS_AN_ARGUMENT = (exp.Min, exp.Max, exp.Least, exp.Greatest, exp.Coalesce)
_KEEPS_FIRST_ARGUMENT = (exp.Paren, exp.Filter, exp.Window, exp.Nullif, exp.Lag, exp.Lead)


def declared_types(db: sqlite3.Connection, relation: str) -> dict[str, ColumnType | None]:
    """None for a column that a view works out."""
    declared = {row[1]: row[2] for row in db.execute(f"PRAGMA table_info({quoted(relation)})")}
    declared |= annotation_columns(db, relation)
    dates = [column.name for column in columns_of(db, relation) if column.type == "date"]
    if relation in (*TEXT_TABLES, *DATA_TABLES, *DATA_VIEWS):
        dates += _FIXED_DATES
    return {
        name: "date" if name in dates else _BY_SQL_TYPE.get(kind.upper())
        for name, kind in declared.items()
    }


def result_types(db: sqlite3.Connection, sql: str, result: Rows) -> list[ColumnType | None]:
    """The declared type of each column of a result that passes stored values through."""
    width = len(result.columns)
    try:
        tree = Tree(db, sql, result.read)
        arms = [arm.expressions for arm in arms_of(tree.root)]
        if all(len(arm) == width for arm in arms):
            return [_common_type(db, tree, [arm[n] for arm in arms]) for n in range(width)]
    except (SqlglotError, ValueError, RecursionError):
        pass  # such as PRAGMA, whose values then speak for themselves
    return [None] * width


def _common_type(db: sqlite3.Connection, tree: Tree, nodes: list[Node]) -> ColumnType | None:
    # A constant, such as the default in coalesce(), takes the type of what it stands in for.
    values = [node.unalias() for node in nodes if node is not None]
    types = {_type_of(db, tree, v) for v in values if not isinstance(v, exp.Null | exp.Literal)}
    return types.pop() if len(types) == 1 else None


def _type_of(db: sqlite3.Connection, tree: Tree, node: Node) -> ColumnType | None:
    passed: list[Node] = []
    if isinstance(node, exp.Column):
        source = tree.source_of(node)
        if isinstance(source, Stored):
            declared = declared_types(db, source.relation)
            return next((t for name, t in declared.items() if name.lower() == source.name), None)
        if isinstance(source, Derived) and not _is_within(node, source.query):
            passed = source.expressions()
    elif isinstance(node, exp.Date | exp.CurrentDate) or _calls_date(node):
        return "date"
    elif isinstance(node, exp.Subquery):
        passed = [arm.expressions[0] for arm in arms_of(node)]
    elif isinstance(node, _PICKS_AN_ARGUMENT):
        passed = list(node.iter_expressions())
    elif isinstance(node, _KEEPS_FIRST_ARGUMENT):
        passed = [node.this]
    elif isinstance(node, exp.Case):
        passed = [*node.args["ifs"], node.args.get("default")]
    elif isinstance(node, exp.If):
        passed = [node.args["true"], node.args.get("false")]
    return _common_type(db, tree, passed)


def _calls_date(node: Node) -> bool:
    """sqlglot has no class for date() with modifiers."""
    return isinstance(node, exp.Anonymous) and node.name.lower() == "date"


def _is_within(node: Node, query: Node) -> bool:
    """As a recursive query's own columns are."""
    return node is query or (node.parent is not None and _is_within(node.parent, query))


def typed_values(
    declared: ColumnType | None, values: Sequence[Any]
) -> tuple[ColumnType, list[Any]]:
    """A column's type and its values. Text is never read as a number, and no value is dropped."""
    present = [value for value in values if value is not None]
    classes = set(map(type, present))
    if declared == "date" and all(map(_is_date, set(present))):
        return "date", _converted(date.fromisoformat, values)
    if declared == "boolean" and set(present) <= {0, 1}:
        return "boolean", _converted(bool, values)
    found: ColumnType = "mixed"
    if not classes:
        found = declared or "text"
    elif classes <= {int, float}:
        found = "number" if float in classes or declared == "number" else "integer"
    elif len(classes) == 1:
        found = "text" if str in classes else "bytes"
    return found, list(values)


def _is_date(value: Any) -> bool:
    try:
        return bool(_ISO_DATE.fullmatch(value) and date.fromisoformat(value))
    except (TypeError, ValueError):
        return False


def _converted(convert: Callable[[Any], Any], values: Sequence[Any]) -> list[Any]:
    return [None if value is None else convert(value) for value in values]
