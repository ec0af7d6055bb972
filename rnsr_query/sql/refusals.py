"""Why a statement is refused, and what to write instead."""

from collections.abc import Sequence
from dataclasses import dataclass

from rnsr_query.format.typed import TypedColumn
from rnsr_query.sql.measures import FigureColumn, Operation

LONGEST_EXCERPT = 40  # characters of a cell: enough to find it
UNITS_NAMED = 4


class Refusal:
    subject = "sum"

    def reason(self, read: Sequence[TypedColumn]) -> str:
        """`read` are the typed columns that the statement reads."""
        raise NotImplementedError

    def message(self, read: Sequence[TypedColumn]) -> str:
        return f"refused this {self.subject}: {self.reason(read)}"


@dataclass
class AddsText(Refusal):
    text: str | bytes

    def reason(self, read: Sequence[TypedColumn]) -> str:
        kept = [f" ({column.name} was {column.rule})" for column in read if column.kept_as_text]
        advice = kept[0] if kept else "; use a typed column, or cells.value"
        return f"it would add up text, such as {self.text[:LONGEST_EXCERPT]!r}{advice}"


@dataclass
class LeavesOutCell(Refusal):
    text: str
    column: FigureColumn

    def reason(self, read: Sequence[TypedColumn]) -> str:
        return (
            f"the cell {self.text[:LONGEST_EXCERPT]!r} could not be read as a number and would be"
            f" left out; to leave it out knowingly, add WHERE {self.column.name} IS NOT NULL"
        )


@dataclass
class LeavesOutUnknownScale(Refusal):
    table: str
    scale_column: str

    def reason(self, read: Sequence[TypedColumn]) -> str:
        return (
            f"the scale of {self.table} is unknown, so its figures would be left out; add WHERE"
            f" {self.scale_column} IS NOT NULL, or give one by coalesce({self.scale_column}, ...)"
        )


class RepeatedByJoin(Refusal):
    def reason(self, read: Sequence[TypedColumn]) -> str:
        return "a join repeats rows, which would be added more than once; filter with IN or EXISTS"


@dataclass
class CountsTwice(Refusal):
    kind: str

    def reason(self, read: Sequence[TypedColumn]) -> str:
        if self.kind == "repeated":
            return (
                "it would add figures that are only printed again on later lines to the ones that"
                " they repeat; add WHERE kind = 'item', or WHERE kind != 'repeated'"
            )
        return (
            f"it would add {self.kind} rows to the items that they already count;"
            " add WHERE kind = 'item', or if they are apart, join two sums with +"
        )


@dataclass
class MixesUnits(Refusal):
    operation: Operation
    names: list[str]  # of the units, or of the scales
    are_scales: bool
    columns: set[FigureColumn]

    def __post_init__(self) -> None:
        self.subject = "MAX or MIN" if self.operation is Operation.EXTREME else "sum"

    def reason(self, read: Sequence[TypedColumn]) -> str:
        names = self.names[:UNITS_NAMED]
        if self.are_scales:
            names = [f"figures of scale {name}" for name in names[:1]] + names[1:]
        if self.operation is Operation.EXTREME:
            return f"it would compare {' with '.join(names)}; {self._advice()}"
        if self.operation is Operation.DIFFERENCE:
            return f"it would mix {' and '.join(names)} in a subtraction; {self._advice()}"
        return f"it would add {' to '.join(names)}; {self._advice()}"

    def _advice(self) -> str:
        by_scale = "multiply each by its scale, as in SUM(value * scale) FROM facts"
        convert = by_scale if self.are_scales else "multiply by a rate first"
        groupings = {column.described_by for column in self.columns} - {()}
        relations = {column.relation for column in self.columns}
        if self.operation in (Operation.ADDITION, Operation.DIFFERENCE):
            return f"select the figures side by side, or {convert}"
        if len(groupings) != 1 or len(relations) > 1:
            return f"take each table or column by itself, or {convert}"
        clause = "PARTITION BY" if self.operation is Operation.WINDOW_SUM else "GROUP BY"
        return f"use {clause} {', '.join(groupings.pop())}, or {convert}"


class Untraceable(Refusal):
    def reason(self, read: Sequence[TypedColumn]) -> str:
        return "the units in it could not be traced; write it more simply"
