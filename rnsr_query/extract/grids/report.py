"""What a run says of a grid: how its cells stand, the accuracy to expect, and what to check."""

import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rnsr_query.format.grids import OPEN, Cell, Cells, StoredGrid

MOST_TO_CHECK = 10  # a few minutes' work, after which the grid learns again


@dataclass
class ColumnReport:
    statuses: dict[str, int]
    read_by: dict[str, int]  # of the cells that were found
    expected_accuracy: float | None  # the F1 of what examples give, by cross-validation


@dataclass
class GridReport:
    table: str
    rows: int
    columns: dict[str, ColumnReport]
    check_next: list[str]  # paths, those that the grid would learn most from first
    notes: list[str] = field(default_factory=list)
    estimate: dict[str, Any] | None = None  # of the model's part, as it was before it ran
    usage: dict[str, Any] | None = None
    is_finished: bool = True  # False if a cap or a failure left cells for another run

    def lines(self) -> list[str]:
        lines = [f"{self.table}: {self.rows:,} rows"]
        width = max(map(len, self.columns))
        for name, column in self.columns.items():
            readers = ", ".join(
                f"{count:,} by {reader}" for reader, count in column.read_by.items()
            )
            parts = [f"{column.statuses.get('found', 0):,} found" + f" ({readers})" * bool(readers)]
            parts += [
                f"{count:,} {status.replace('_', ' ')}"
                for status, count in sorted(column.statuses.items())
                if status != "found"
            ]
            line = f"  {name:{width}}  {', '.join(parts)}"
            if column.expected_accuracy is not None:
                line += f"; from examples, expect about {column.expected_accuracy:.0%} right"
            lines.append(line)
        if self.usage and self.usage["calls"]:
            usage = self.usage
            cost = "" if usage["dollars"] is None else f", ${usage['dollars']:.2f}"
            tokens = usage["input_tokens"] + usage["output_tokens"]
            lines.append(f"Model: {usage['calls']:,} calls, {tokens:,} tokens{cost}")
        if self.check_next:
            lines.append(f"Check next: {', '.join(self.check_next)}")
        return lines


def report_of(db: sqlite3.Connection, grid: StoredGrid, cells: Cells) -> GridReport:
    columns = {}
    for name in grid.columns:
        own = [row[name] for row in cells.values()]
        readers = Counter(str(cell.read_by) for cell in own if cell.status == "found")
        statuses = Counter(str(cell.status) for cell in own)
        columns[name] = ColumnReport(dict(statuses), dict(readers), grid.expected.get(name))
    doubts = {doc_id: sum(map(_doubt, row.values())) for doc_id, row in cells.items()}
    paths = dict(db.execute("SELECT doc_id, path FROM documents"))
    ranked = sorted(filter(doubts.get, doubts), key=lambda doc_id: -doubts[doc_id])
    to_check = [paths[doc_id] for doc_id in ranked[:MOST_TO_CHECK]]
    return GridReport(f"g_{grid.name}", len(cells), columns, to_check)


def _doubt(cell: Cell) -> float:
    if cell.status in OPEN:
        return 0.0 if cell.status == "unread" else 0.7  # as much as a value that is probably wrong
    return 1 - (cell.confidence or 0) if cell.is_doubtful else 0.0


def estimate_line(estimate: dict[str, Any]) -> str:
    tokens = estimate["input_tokens"] + estimate["output_tokens"]
    cost = "" if estimate["dollars"] is None else f", or ${estimate['dollars']:.2f}"
    return (
        f"{estimate['model']} is to read {estimate['documents']:,} document(s) in"
        f" {estimate['calls']:,} call(s): about {tokens:,} tokens{cost}"
        + ", which is past the cap"
        * (not estimate["within_cap"])
    )
