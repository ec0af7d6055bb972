"""A table once its cells have a meaning: types, kinds of row, checks and trust."""

from typing import Literal

from msgspec import Struct

from rnsr_pipeline.model.document import Grid, RowKind
from rnsr_query.values.numbers import DecimalMark

Trust = Literal["trusted", "unchecked", "untrusted", "reviewed"]
# Why a column that has figures or dates in it is kept as text.
KeptAsText = Literal["identifiers", "years", "telephones", "ambiguous", "mixed_marks", "words"]


class Value(Struct, array_like=True, gc=False):
    number: float | None = None
    decimals: int = 0
    unit: str = ""
    scale: int | None = 1  # None if it is unknown
    date: str | None = None
    repeated: bool = False  # an order's total, printed again on a later line of that order


class Column(Struct):
    name: str
    heading: str  # every level, from the top
    leaf: str  # the lowest level
    type: Literal["text", "number", "date"] = "text"
    rule: str = ""  # how it was typed, or why it was not
    unread: list[int] = []  # rows of a typed column whose text is no number or date
    is_total: bool = False  # adds up other columns
    totalled: bool = False  # a printed total or balance proves the sum of its items
    kept_as_text: KeptAsText | None = None
    decimal_mark: DecimalMark = "."
    sides: list[str] = []  # such as "CR" and "DR", where its figures are so marked
    scale_source: str = ""  # where its scale is stated, in words

    def keep_as_text(self, cause: KeptAsText, why: str) -> None:
        self.kept_as_text, self.rule = cause, f"kept as text: {why}"


class Row(Struct, array_like=True, gc=False):
    kind: RowKind
    label: str
    section: str


class Check(Struct, array_like=True, gc=False):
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
    likewise: list[int] = []  # more rows of a long table, in which the same columns pass
    is_meant: bool = False  # it fails, and there is proof that it was meant to be this very sum


class Attempt(Struct):
    extractor: str
    outcome: Literal["repaired", "agreed", "no_better", "no_table", "rejected", "error"]
    detail: str = ""


class Note(Struct, array_like=True):
    """What must be said beside a sum of the table, or of one of its columns."""

    kind: str
    text: str
    col: int | None = None


class Correction(Struct, array_like=True):
    """A cell that a reviewer changed. One in a row or column that they deleted has no place."""

    row: int | None
    col: int | None
    was: str
    now: str


class Table(Struct):
    grid: Grid
    columns: list[Column]
    rows: list[Row]
    values: list[Value | None]  # one for each of the grid's cells
    checks: list[Check] = []
    trust: Trust = "unchecked"
    trust_reason: str = ""
    attempts: list[Attempt] = []
    review: str | None = None  # who accepted or corrected it, and when
    corrections: list[Correction] = []
    notes: list[Note] = []

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    def numbers_its_rows(self) -> bool:
        """Whether its first column counts 1, 2, 3 and on, as the boxes of a tax return do."""
        types = [column.type for column in self.columns]
        if types[0] != "number" or "number" not in types[1:]:
            return False
        cells = zip(self.grid.cells, self.values, strict=True)
        count = 0
        for count, number in enumerate((v.number for c, v in cells if v and not c.col), 1):
            if number != count:
                return False
        return count > 3

    def item_rows(self) -> set[int]:
        return {index for index, row in enumerate(self.rows) if row.kind == "item"}

    def covered_rows(self) -> list[set[int]]:
        """For each column, the rows in which a misread digit would have failed a check."""
        covered: list[set[int]] = [set() for _ in self.columns]
        for check in self.checks:
            if check.passed and check.covers:
                for row, col, _ in check.terms:
                    covered[col].add(row)
                    covered[col].update(check.likewise)
                if check.target:
                    covered[check.target[1]].update(check.target[:1], check.likewise)
        return covered

    def covered(self) -> set[tuple[int, int]]:
        return {(row, col) for col, rows in enumerate(self.covered_rows()) for row in rows}
