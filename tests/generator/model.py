"""What a table says, apart from how it looks."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

# A Decimal is money and an int is a count. A line feed in a text starts a new line of its cell.
Value = str | date | int | Decimal | None


@dataclass(eq=False)
class Row:
    # As in `cells.kind`: header, section, item, total, carried, adjustment, part or memo.
    kind: str
    cells: list[Value]
    depth: int = 0
    # The rows that this one is worked out from, and the spreadsheet function that does it.
    terms: list["Row"] = field(default_factory=list)
    function: str = "SUM"


@dataclass
class Table:
    title: str
    headings: list[str]
    rows: list[Row]
    # The column that describes each row.
    label: int
    # The right SUM of each amount column.
    sums: dict[int, Decimal]
    features: set[str]
    grand_total: Row | None = None
    # The decimal places with which money is printed.
    places: int = 2
    # Columns that are the product of two others.
    products: dict[int, tuple[int, int]] = field(default_factory=dict)
    # Whether a reader needs bold or indents to tell the items from the other rows.
    needs_cue: bool = False

    @property
    def amount(self) -> int:
        """The main amount column, which is the last."""
        return max(self.sums)

    @property
    def items(self) -> list[Row]:
        return [row for row in self.rows if row.kind == "item"]

    def holds_numbers(self, col: int) -> bool:
        return any(isinstance(row.cells[col], int | Decimal) for row in self.items)


def column_sum(rows: list[Row], col: int) -> Decimal:
    return sum((row.cells[col] or 0 for row in rows), Decimal(0))
