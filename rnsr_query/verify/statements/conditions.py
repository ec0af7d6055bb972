"""What a statement's own conditions say, and the ways in which they often go wrong."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from sqlglot import exp

from rnsr_query.format.annotations import column_names
from rnsr_query.format.names import quoted
from rnsr_query.sql.syntax import Node
from rnsr_query.values.dates import read_date
from rnsr_query.verify.evidence.piece import Evidence
from rnsr_query.verify.evidence.prose import evidence_of_text

NEARLY_THE_SAME = 0.8  # the share of letters that a misspelling keeps
MOST_VALUES = 50_000  # of a column, among which a near match is looked for


def _literals(root: Node) -> Iterator[tuple[Node, Node]]:
    """Each literal that is tested against, with its test."""
    for node in root.find_all(exp.Literal):
        test = node.find_ancestor(exp.Predicate, exp.Select, exp.Substring, exp.Round)
        if isinstance(test, exp.Predicate):
            yield node, test


def _text(literal: Node) -> str:
    return str(literal.name).replace("%", " ").strip(" -")


def condition_text(root: Node) -> str:
    return "; ".join(_text(node) for node, _ in _literals(root))


def condition_evidence(root: Node) -> Iterator[Evidence]:
    """A figure that rows were found to equal is theirs. Any other is only a limit on them."""
    for node, test in _literals(root):
        is_equal = isinstance(test, exp.EQ | exp.Like) and not test.find_ancestor(exp.Or, exp.Not)
        for piece in evidence_of_text(_text(node), "setting" if is_equal else "condition"):
            yield replace(piece, shown=f"{node.name} (in a condition)", facets=[])


def unordered_limit(root: Node) -> Iterator[str]:
    adds = any(root.find_all(exp.Sum, exp.Avg, exp.Count, exp.Max, exp.Min))
    for limit in root.find_all(exp.Limit):
        query = limit.parent
        holder = query.find_ancestor(exp.From, exp.Join, exp.CTE, exp.In, exp.Select)
        is_source = holder and not isinstance(holder, exp.Select)
        is_one_row = not query.args.get("group") and query.find(exp.AggFunc)
        if adds and is_source and not (query.args.get("order") or is_one_row):
            yield (
                f"its SQL takes whichever rows come first under {limit.sql().strip()}, so the"
                " result is of an arbitrary part; drop the LIMIT, or give it an ORDER BY"
            )


def near_misses(db: sqlite3.Connection, root: Node) -> Iterator[str]:
    """For a result of zero: each text that no row has, though one has nearly that."""
    for node, test in _literals(root):
        column = test.find(exp.Column)
        if not (node.is_string and column and isinstance(test, exp.EQ | exp.In | exp.Like)):
            continue
        for table in root.find_all(exp.Table):
            is_its_table = table.alias_or_name == column.table
            if not (is_its_table and column.name in column_names(db, table.name)):
                continue
            name, source = quoted(column.name), quoted(table.name)
            is_exact = isinstance(test, exp.EQ | exp.In) and column.parent is test
            same = f"SELECT 1 FROM {source} WHERE {name} {'=' if is_exact else 'LIKE'} ? LIMIT 1"
            if column.parent is not test and not isinstance(column.parent, exp.Lower | exp.Upper):
                continue
            if db.execute(same, (node.name,)).fetchone():
                continue
            values = db.execute(
                f"SELECT DISTINCT {name} FROM {source} WHERE length({name}) < 200 LIMIT ?",
                (MOST_VALUES,),
            )
            if near := next((v for (v,) in values if _is_near(node.name, str(v))), None):
                yield f"no row has {column.name} {node.name!r}, but some have {near!r}"


def _is_near(typed: str, stored: str) -> bool:
    """KP2041 is near KP-2041, and Tern is near Tern Ltd. KP-2042 is another invoice."""
    if day := read_date(typed):
        return stored in (day.day_first, day.month_first)
    one, other = (re.sub(r"[\W_]", "", text.lower()) for text in (typed, stored))
    digits = [re.sub(r"\D", "", text).lstrip("0") for text in (one, other)]
    if not (one and other) or (digits[0] and digits[0] != digits[1]):
        return False
    is_part = other.startswith(one) or (len(one) > 2 and one in other)
    return is_part or SequenceMatcher(None, one, other).ratio() >= NEARLY_THE_SAME


def tests_something(root: Node) -> bool:
    """Whether its result is the outcome of a comparison, as a typed 'yes' or 'no' may be."""
    return any(item.find(exp.Predicate) for item in root.selects)
