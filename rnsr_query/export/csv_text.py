"""A CSV file of plain rows, and the text file beside it that has what CSV cannot hold."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rnsr_query.export.dataset import Dataset, Printed
from rnsr_query.format.csv_files import csv_bytes

ABOUT_SUFFIX = ".about.txt"


def write_csv(dataset: Dataset, path: Path) -> None:
    if dataset.printed:
        path.write_bytes(csv_bytes(_printed_rows(dataset.printed, len(dataset.columns) - 1)))
        return
    rows = ([_csv_value(value) for value in row] for row in dataset.rows)
    path.write_bytes(csv_bytes([[column.name for column in dataset.columns], *rows]))


def _csv_value(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    return value.hex() if isinstance(value, bytes) else value


def _printed_rows(printed: Printed, width: int) -> Iterator[list[Any]]:
    for caption in printed.captions:
        yield [caption, *[None] * (width - 1)]
    rows: dict[int, list[Any]] = {}
    for cell in printed.cells:
        # As text, a figure that starts with its sign would be guarded like a formula.
        is_signed = cell.value and cell.text.startswith(("-", "+"))
        rows.setdefault(cell.row, [None] * width)[cell.col] = cell.value if is_signed else cell.text
    yield from rows.values()


def write_about(dataset: Dataset, path: Path, digest: str) -> None:
    sections = {
        "Query": [dataset.sql] if dataset.sql else [],
        "Notes": dataset.notes,
        "Units": [f"{c.name}: {unit}" for c in dataset.columns if (unit := c.unit_in_words())],
        "Sources": [
            ", ".join(filter(None, [s.path, s.pages and f"page {s.pages}", s.table, s.trust]))
            for s in dataset.sources
        ],
    }
    parts = [f"{dataset.name}: {len(dataset.rows):,} row(s), from the corpus with digest {digest}"]
    parts += ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    path.write_text("\n\n".join(parts) + "\n", encoding="utf-8", errors="replace")
