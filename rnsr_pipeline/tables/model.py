"""A table once its cells have a meaning: types, kinds of row, checks and trust."""

from typing import Literal

from msgspec import Struct

from rnsr_pipeline.document import Grid

Trust = Literal["trusted", "unchecked", "untrusted"]
RowKind = Literal["header", "section", "item", "total", "carried", "adjustment", "part", "memo"]


class Value(Struct, array_like=True, gc=False):
    number: float | None = None
    decimals: int = 0
    unit: str = ""
    scale: int = 1
    date: str | None = None


class Column(Struct):
    name: str
    heading: str  # every level, from the top
    leaf: str  # the lowest level
    type: Literal["text", "number", "date"] = "text"
    rule: str = ""  # how it was typed, or why it was not
    unread: list[int] = []  # rows of a typed column whose text is no number or date
    is_total: bool = False  # adds up other columns


class Row(Struct, array_like=True):
    kind: RowKind
    label: str
    section: str


class Check(Struct, array_like=True):
    kind: str
    passed: bool
    target: tuple[int, int] | None = None  # row and column, if the result is a cell
    terms: list[tuple[int, int, int]] = []  # row, column and sign
    printed: float | None = None
    computed: float | None = None
    tolerance: float | None = None
    detail: str = ""  # in words; always given for a failure
    # False if one misread digit would hide the relation instead of failing it.
    covers: bool = True


class Attempt(Struct):
    extractor: str
    outcome: Literal["repaired", "agreed", "no_better", "no_table", "rejected", "error"]
    detail: str = ""


class Table(Struct):
    grid: Grid
    columns: list[Column]
    rows: list[Row]
    values: list[Value | None]  # one for each of the grid's cells
    checks: list[Check] = []
    trust: Trust = "unchecked"
    trust_reason: str = ""
    attempts: list[Attempt] = []

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def covered(self) -> set[tuple[int, int]]:
        """The cells in which a misread digit would have failed a check."""
        passed = [check for check in self.checks if check.passed and check.covers]
        terms = {(row, col) for check in passed for row, col, _ in check.terms}
        return terms | {check.target for check in passed if check.target}
