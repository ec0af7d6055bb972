"""Which multipliers in a statement may convert a figure to another unit or scale."""

import re
from collections.abc import Iterator

from sqlglot import exp

from rnsr_query.sql.measures import Converts
from rnsr_query.sql.syntax import Derived, Node, Stored, Tree

_SCALE = re.compile(r"_?scale")
_OWN_UNIT = re.compile(r"_currency|.*__unit")  # the columns that RNSR adds
_UNIT = re.compile(rf"{_OWN_UNIT.pattern}|unit|uom|ccy|(?:.*_)?currency(?:_code)?")
_RATE = re.compile(r"rate|rate_(?:to|in)_.*|(?:.*_)?(?:fx|exch|exchange|conversion)(?:_.*)?")
_COUNTING = (exp.Count, exp.Sum, exp.Window)


def conversion_by(tree: Tree, multiplier: Node, followed: frozenset[int] = frozenset()) -> Converts:
    """A typed number, a rate or an expression of a unit may convert. A quantity does not."""
    if multiplier.find(*_COUNTING):
        return Converts.NOTHING
    if isinstance(multiplier.unnest(), exp.Predicate):
        return Converts.UNIT  # 1 keeps a figure as it is, and 0 leaves it out
    if isinstance(multiplier, exp.Subquery):
        return Converts.UNIT  # one looked-up figure
    found = [_of_column(tree, column, followed) for column in multiplier.find_all(exp.Column)]
    if any(Converts.SCALE in each for each in found):
        return Converts.SCALE
    return Converts.UNIT if any(found) or not found else Converts.NOTHING


def _of_column(tree: Tree, column: Node, followed: frozenset[int]) -> Converts:
    source = tree.source_of(column)
    if isinstance(source, Derived) and id(source.query) not in followed:
        followed |= {id(source.query)}
        found = [conversion_by(tree, each, followed) for each in source.expressions()]
        if all(found):
            return Converts.SCALE if Converts.SCALE in found else Converts.UNIT
    if isinstance(source, Stored) and _SCALE.fullmatch(column.name):
        return Converts.SCALE
    is_named = _UNIT.fullmatch(column.name) or _RATE.fullmatch(column.name)
    return Converts.UNIT if is_named else Converts.NOTHING


def looks_up_a_rate(product: Node) -> bool:
    """Whether the factors come from two relations that are matched by a unit."""
    aliases = {column.table for column in product.find_all(exp.Column)}
    for one, other in _matched_columns(product):
        if one.table != other.table and {one.table, other.table} <= aliases:
            names = one.name, other.name
            if any(map(_UNIT.fullmatch, names)) and not all(map(_OWN_UNIT.fullmatch, names)):
                return True
    return False


def _matched_columns(product: Node) -> Iterator[tuple[Node, Node]]:
    select = product.find_ancestor(exp.Select)
    clauses = [*(select.args.get("joins") or ()), select.args.get("where")] if select else []
    for clause in filter(None, [*clauses, *product.find_all(exp.Where)]):
        for equal in clause.find_all(exp.EQ):
            one, other = equal.left.find(exp.Column), equal.right.find(exp.Column)
            if one and other:
                yield one, other
