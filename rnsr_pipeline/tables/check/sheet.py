"""A table's figures by row and column, and the wording of what they show."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, islice, pairwise
from operator import attrgetter

from rnsr_pipeline.model.document import Cell
from rnsr_pipeline.model.table import Check, Table, Value
from rnsr_pipeline.tables.check.sums import Outcome
from rnsr_pipeline.tables.labels import is_bare_total, names_change, names_ratio
from rnsr_query.format.describe import some
from rnsr_query.values.currencies import is_currency


class Sheet:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.numeric = [col for col, column in enumerate(table.columns) if column.type == "number"]
        if table.numbers_its_rows():
            del self.numeric[0]
        self.values: dict[int, dict[int, Value]] = {}
        self.cells: dict[int, list[Cell]] = defaultdict(list)
        numeric, values = set(self.numeric), iter(table.values)
        for row, found in groupby(table.grid.cells, attrgetter("row")):
            cells = self.cells[row] = list(found)
            pairs = zip(cells, values, strict=False)
            figures = {c.col: value for c, value in pairs if value and c.col in numeric}
            if figures:
                self.values[row] = figures
        self.bare_totals = {row for row in self.values if is_bare_total(table.rows[row].label)}
        self.ratio_columns = {
            col: group for col in self.numeric if (group := self._rate_group(col))
        }

        self.outer = dict(filter(self._is_inner_and_outer, pairwise(self.amounts)))

    def _is_inner_and_outer(self, pair: tuple[int, int]) -> bool:
        """Accounts often print items in one column and their subtotals in the next."""
        inner, outer = (self.table.columns[col].heading for col in pair)
        is_one = inner == outer or (not (inner and outer) and len(self.numeric) % 2 == 0)
        return is_one and not any(pair[0] in row and pair[1] in row for row in self.values.values())

    def steps_out(self, above: int, row: int) -> bool:
        return any(a in self.values[above] and b in self.values[row] for a, b in self.outer.items())

    def printed_at(self, row: int, col: int) -> tuple[int, int]:
        """The cell that holds a row's figure for a column, or for its inner column."""
        inner = (inner for inner, outer in self.outer.items() if outer == col)
        return row, col if col in self.values[row] else next(inner)

    def _rate_group(self, col: int) -> str | None:
        """For a column that looks like rates, prices or averages: a key shared with its like."""
        column = self.table.columns[col]
        units = [row[col].unit for row in self.values.values() if col in row]
        leads = (
            units[:1] == ["%"] or 2 * units.count("%") > len(units) or names_change(column.heading)
        )
        percent = bool(leads) and "%" in units and not any(map(is_currency, set(units)))
        heading = re.sub(r"(?i)\(.*except.*\)|\byears? end\w+", "", column.heading)
        if percent or (names_ratio(heading) and not re.search(r"(?i)\d.* years?\b", column.leaf)):
            return "%" * percent + ":" + re.sub(r"[\W\d]", "", column.leaf).lower()
        return None

    @property
    def amounts(self) -> list[int]:
        """The columns of figures that can be added."""
        return [col for col in self.numeric if col not in self.ratio_columns]

    @property
    def dates(self) -> set[int]:
        return {col for col, column in enumerate(self.table.columns) if column.type == "date"}

    def is_final_total(self, row: int) -> bool:
        return row in self.bare_totals and "sub" not in self.table.rows[row].label.lower()

    def number(self, row: int, col: int) -> float:
        value = self.values.get(row, {}).get(col)
        return (value.number or 0.0) if value else 0.0

    def items(self) -> list[int]:
        return [row for row in self.values if self.table.rows[row].kind == "item"]

    def change(self, changes: dict[tuple[int, int], Value]) -> None:
        """Give cells new values, leaving the typed table that this one was made from as it was."""
        cells = zip(self.table.grid.cells, self.table.values, strict=True)
        self.table.values = [changes.get((cell.row, cell.col), value) for cell, value in cells]
        for (row, col), value in changes.items():
            self.values[row][col] = value

    def named(self, rows: Iterable[int]) -> str:
        """Some rows, in words."""
        labels = [(self.table.rows[row].label[:60], row) for row in rows]
        return some([f'"{label}"' if label else f"row {row}" for label, row in labels], 4)

    def shown(self, col: int, number: float) -> str:
        """A figure with the decimals of its column."""
        decimals = (row[col].decimals for row in islice(self.values.values(), 500) if col in row)
        return f"{number + 0.0:,.{min(max(decimals, default=0), 4)}f}"

    def check(
        self,
        kind: str,
        target: tuple[int, int],
        terms: list[tuple[int, int, int]],
        outcome: Outcome,
        source: str,
        covers: bool = True,
    ) -> Check:
        """`source` says what gives the computed figure: "the 3 rows above it give"."""
        computed, tolerance = round(outcome.computed, 8), round(outcome.tolerance, 6)
        check = Check(kind, outcome.passed, target, terms, outcome.printed, computed, tolerance)
        check.covers = covers
        if not outcome.passed:
            row, col = target
            decimals = min(max(self.values[row][col].decimals, outcome.decimals), 6)
            place, heading = self.named([row]), self.table.columns[col].heading[-60:]
            place += f' under "{heading}"' if heading else f" in column {col}"
            check.detail = (
                f"{place} is printed as {outcome.printed:,.{decimals}f},"
                f" but {source} {computed:,.{decimals}f}"
            )
        return check
