"""The SQL functions that a traced statement calls. They hold its measures, and judge them."""

import re
import sqlite3
from collections import Counter
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from operator import gt, lt
from typing import Any, NoReturn

from rnsr_query.format.lookups import hidden_rows, is_repeated_cell
from rnsr_query.format.schema import TRADE_AMOUNTS
from rnsr_query.format.typed import split_unit_text
from rnsr_query.sql import measures
from rnsr_query.sql.findings import Findings
from rnsr_query.sql.measures import (
    UNKNOWN_SCALE,
    Converts,
    Denomination,
    FigureColumn,
    LeftOut,
    Measure,
    Operation,
    Origin,
)
from rnsr_query.sql.refusals import AddsText, Refusal
from rnsr_query.sql.verdicts import ALREADY_COUNTED, refusal_of

CALLS_REMEMBERED = 50_000  # by each function: more than the tables of a large family
_PLAIN_NUMBER = re.compile(r"\s*[-+]?\d+(?:\.\d+)?\s*")

Number = int | None  # of a measure


class Aspect(Enum):
    """A part of a measure that takes few values, so that a window can tell whether it varies."""

    UNIT = auto()
    SCALE = auto()
    NO_UNIT = auto()
    ITEM = auto()
    ALREADY_COUNTED = auto()


class Watch:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.refusal: Refusal | None = None
        self.findings = Findings()
        self._columns: list[FigureColumn] = []
        self._measures: list[Measure] = []
        self._numbers: dict[Measure, int] = {}
        functions: dict[str, Callable[..., Any]] = {
            "_cell": self.cell,
            "_unit_in": lambda text: split_unit_text(text)[0],
            "_scale_in": lambda text: split_unit_text(text)[1],
            "_added": self._added,
            "_multiplied": self._multiplied,
            "_product": self._product,
            "_in_any_unit": lambda n: self._number(measures.in_any_unit(self._measure(n))),
            "_aspect": self._aspect,
            "_gathered": lambda *numbers: self._number(self._gathered(Counter(set(numbers)))),
            "_judge": self._judge,
        }
        self._hidden_rows = lru_cache(CALLS_REMEMBERED)(lambda *place: hidden_rows(db, *place))
        self._remembering: list[Any] = [self._hidden_rows]
        for name, function in functions.items():
            self._remembering.append(lru_cache(CALLS_REMEMBERED)(function))
            db.create_function(name, -1, self._remembering[-1])
        db.create_function("_numeric", 1, self._numeric)
        db.create_aggregate("_measure_of_sum", 3, self._sum_aggregate())
        db.create_aggregate("_measure_of_max", 2, self._extreme_aggregate(gt))
        db.create_aggregate("_measure_of_min", 2, self._extreme_aggregate(lt))
        first: Any = _First
        db.create_aggregate("_first", 1, first)

    def reset(self) -> None:
        self.refusal, self.findings = None, Findings()
        self._columns, self._measures, self._numbers = [], [], {}
        for function in self._remembering:
            function.cache_clear()

    def refuse(self, refusal: Refusal) -> NoReturn:
        """SQLite drops the exception of a function that it calls, so the reason is kept here."""
        self.refusal = refusal
        raise ValueError(refusal)

    def number_of(self, column: FigureColumn) -> int:
        if column not in self._columns:
            self._columns.append(column)
        return self._columns.index(column)

    def _number(self, measure: Measure) -> int:
        number = self._numbers.setdefault(measure, len(self._measures))
        if number == len(self._measures):
            self._measures.append(measure)
        return number

    def denominations(self, number: Number) -> frozenset[Denomination]:
        return self._measure(number).denominations

    def _measure(self, number: Number) -> Measure:
        return Measure() if number is None else self._measures[number]

    def cell(
        self,
        column: int,
        table: str | None,
        col: int | None,
        unit: str | None,
        scale: int | None,
        kind: str | None,
        row: int | None,
        unread: str | None,
    ) -> Number:
        described = self._columns[column]
        if described.relation in TRADE_AMOUNTS:  # `row` is its document
            origins = frozenset([(Origin(described, trade_id=row), 1)])
            return self._number(Measure(frozenset([Denomination(unit or "", 1)]), origins))
        place = table, described.relation, described.name if col is None else col
        if unread is not None:
            from rnsr_query.values.numbers import is_nil  # a plain sum starts faster without it

            if is_nil(unread) or is_repeated_cell(self.db, *place, row):
                return None
            left_out = LeftOut(Origin(described, table, col), unread)
            return self._number(Measure(left_out=frozenset([left_out])))
        is_hidden = row is not None and row in self._hidden_rows(*place)
        return self._number(
            Measure(
                frozenset([Denomination(unit or "", scale or UNKNOWN_SCALE)]),
                frozenset([(Origin(described, table, col, is_hidden), 1)]),
                frozenset([kind] if kind else []),
            )
        )

    def _added(self, left: Number, right: Number) -> Number:
        return self._number(measures.added(self._measure(left), self._measure(right)))

    def _multiplied(self, number: Number, divides: int, converts: int, by: Any) -> Number:
        if not isinstance(by, int | float | None):
            return number
        by = 1 / by if by and divides else by
        return self._number(measures.multiplied(self._measure(number), by, Converts(converts)))

    def _product(self, left: Number, right: Number, divides: int, rate: Any) -> Number:
        rate = (1 / rate if divides else rate) if rate and isinstance(rate, int | float) else None
        factors = self._measure(left), self._measure(right)
        return self._number(measures.product(*factors, bool(divides), rate))

    def _gathered(self, counts: dict[Number, int]) -> Measure:
        return measures.gathered((self._measure(number), n) for number, n in counts.items())

    def _aspect(self, aspect: int, is_not_zero: int | None, number: Number) -> Number:
        measure = self._measure(number)
        if not is_not_zero:
            measure = Measure(left_out=measure.left_out)
        stated = frozenset(each for each in measure.denominations if each.unit)
        parts = {
            Aspect.UNIT: Measure(stated),
            Aspect.SCALE: Measure(measures.in_any_unit(measure).denominations),
            Aspect.NO_UNIT: Measure(measure.denominations - stated),
            Aspect.ITEM: Measure(kinds=measure.kinds & {"item"}),
            Aspect.ALREADY_COUNTED: Measure(kinds=measure.kinds & ALREADY_COUNTED),
        }
        if Aspect(aspect) is Aspect.ITEM:  # asked once for each row that goes into a window sum
            self._judge(Operation.WINDOW_SUM.value, self._number(measure))
        part = parts[Aspect(aspect)]
        if part.denominations:  # a refusal says which columns to partition by
            columns = {origin.column for origin, _ in measure.origins}
            part = part._replace(origins=frozenset((Origin(column), 0) for column in columns))
        return self._number(part) if any(part) else None

    def _judge(self, operation: int, number: Number) -> None:
        measure = self._measure(number)
        if refusal := refusal_of(measure, Operation(operation)):
            self.refuse(refusal)
        self.findings.record(measure, Operation(operation))

    def _numeric(self, value: Any) -> Any:
        if isinstance(value, str) and not _PLAIN_NUMBER.fullmatch(value):
            self.refuse(AddsText(value))
        return value

    def _sum_aggregate(self) -> Any:
        watch = self

        class MeasureOfSum:
            def __init__(self) -> None:
                self.counts: dict[Number, int] = {}
                self.of_nothing: set[int] = set()  # of figures that came to zero or NULL
                self.seen: set[str] = set()
                self.is_repeated = False

            def step(self, is_not_zero: int | None, number: Number, identity: str | None) -> None:
                if is_not_zero:
                    self.counts[number] = self.counts.get(number, 0) + 1
                    if identity is not None and number is not None:
                        self.is_repeated |= identity in self.seen
                        self.seen.add(identity)
                elif number is not None:
                    self.of_nothing.add(number)

            def finalize(self) -> Number:
                measure = watch._gathered(self.counts)
                lost = measure.left_out.union(
                    *(watch._measure(n).left_out for n in self.of_nothing)
                )
                return watch._number(
                    measure._replace(left_out=lost, is_repeated_by_join=self.is_repeated)
                )

        return MeasureOfSum

    def _extreme_aggregate(self, beats: Callable[[float, float], bool]) -> Any:
        watch = self

        class MeasureOfExtreme:
            """That of the figure which wins, in the units of all that it was compared with."""

            def __init__(self) -> None:
                self.best: float | None = None
                self.winner: Number = None
                self.compared: dict[Number, int] = {}

            def step(self, value: Any, number: Number) -> None:
                if isinstance(value, int | float):
                    self.compared[number if value else None] = 0
                    if self.best is None or beats(value, self.best):
                        self.best, self.winner = value, number

            def finalize(self) -> Number:
                every, winner = watch._gathered(self.compared), watch._measure(self.winner)
                columns = {(Origin(origin.column), 0) for origin, _ in every.origins}
                return watch._number(
                    Measure(every.denominations, winner.origins | columns, winner.kinds)
                )

        return MeasureOfExtreme


class _First:
    """Unlike min(), it does not change which row the bare columns of a group are taken from."""

    def __init__(self) -> None:
        self.first: Any = None

    def step(self, value: Any) -> None:
        self.first = self.first or value

    def finalize(self) -> Any:
        return self.first
