"""The unit and scale of each figure in a statement's result."""

import sqlite3
from collections import defaultdict
from math import isclose
from typing import Any, NamedTuple

from sqlglot.errors import SqlglotError

from rnsr_query.format.schema import TRADE_AMOUNTS
from rnsr_query.sql.measures import UNKNOWN_SCALE, Denomination
from rnsr_query.sql.safe import Rows, SafeSql
from rnsr_query.sql.syntax import Tree, add_column, arms_of
from rnsr_query.sql.tracing import Tracer
from rnsr_query.sql.watch import Watch

SCALE_NAMES = {1: "", 10**3: "thousands", 10**6: "millions", 10**9: "billions"}


class Unit(NamedTuple):
    name: str = ""
    scale: int | None = 1  # None if it is unknown


UNKNOWN_UNIT = Unit("?", None)


def result_units(safe: SafeSql, sql: str, result: Rows) -> dict[int, list[Unit | None]]:
    """By the place of each column that is made of printed figures, a unit for each row.

    Zero and NULL have none. It is empty if the statement cannot be followed.
    """
    try:
        places, measured = _run_with_measures(safe, sql, result)
    except (sqlite3.Error, SqlglotError, ValueError, RecursionError):
        return {}
    width = len(result.columns)
    units = [[_unit(safe.watch, number) for number in row[width:]] for row in measured]
    if [row[:width] for row in measured] != result.rows:
        units = _matched_by_value(
            result.rows, [row[:width] for row in measured], units, len(places)
        )
    return {place: [row[n] for row in units] for n, place in enumerate(places)}


def _run_with_measures(safe: SafeSql, sql: str, result: Rows) -> tuple[list[int], list[Any]]:
    """The statement's rows, each followed by the measures of the columns at the places given."""
    tree = Tree(safe.db, sql, {*result.read, *TRADE_AMOUNTS})
    arms = list(arms_of(tree.root))
    if any(len(arm.expressions) != len(result.columns) for arm in arms):
        return [], []
    safe.watch.reset()
    tracer, places = Tracer(safe.db, tree, safe.watch), []
    for place in range(len(result.columns)):
        traces = [tracer.trace(arm.expressions[place].unalias()) for arm in arms]
        if any(traces):
            places.append(place)
            measures = [trace.measure if trace else "NULL" for trace in traces]
            add_column(tree.root, f"_unit_{place}", measures)
    return places, safe.db.execute(tree.root.sql("sqlite")).fetchall() if places else []


def _matched_by_value(
    rows: list[Any], measured: list[Any], units: list[list[Unit | None]], count: int
) -> list[list[Unit | None]]:
    """The added columns can reorder rows, or split one that DISTINCT or UNION had merged."""
    found: dict[Any, list[list[Unit | None]]] = defaultdict(list)
    for row, row_units in zip(measured, units, strict=True):
        found[_rounded(row)].append(row_units)

    def agreed(row: Any, column: int) -> Unit | None:
        candidates = {row_units[column] for row_units in found[_rounded(row)]}
        return candidates.pop() if len(candidates) == 1 else UNKNOWN_UNIT

    return [[agreed(row, column) for column in range(count)] for row in rows]


def _rounded(row: tuple[Any, ...]) -> tuple[Any, ...]:
    """Without the last digits, in which SQLite's own sums differ from exact ones."""
    return tuple(float(f"{value:.10g}") if isinstance(value, float) else value for value in row)


def _unit(watch: Watch, number: int | None) -> Unit | None:
    units = {_after_multiplying(each) for each in watch.denominations(number)}
    # A sum takes a figure with no stated unit to be like the others of its scale.
    units -= {Unit("", unit.scale) for unit in units if unit.name}
    return UNKNOWN_UNIT if len(units) > 1 else next(iter(units), None)


def _after_multiplying(each: Denomination) -> Unit:
    """Dividing by 1000 gives thousands. Any other multiplier may be a rate of exchange."""
    if each.unit is None or not isclose(each.factor, each.tens):
        return UNKNOWN_UNIT
    if each.scale == UNKNOWN_SCALE:
        return Unit(each.unit, None)
    scale = next((size for size in SCALE_NAMES if isclose(each.scale / each.tens, size)), None)
    return Unit(each.unit, scale) if scale else UNKNOWN_UNIT
