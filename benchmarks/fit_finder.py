"""Fit the weights of the table finder again, and print those that change.

Give it a folder of PDFs and a JSON Lines file with a line for each, such as
{"path": "a.pdf", "subtotal": 1032.0, "tables": 2}. A document costs if no column of items adds up
to its `subtotal`, and for each table more or fewer than `tables`. Either key may be left out.
Generated tables are always included. Each weight is moved up and down in turn, and a move is kept
if it lowers the loss. Check a new weight on other documents before it goes into `weights.py`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import msgspec

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.find.weights import WEIGHTS
from rnsr_pipeline.tables.type.column_types import type_tables
from rnsr_pipeline.text.pages import lay_out
from tests.generator.samples import make_sample

STEP = 0.6
NO_COLUMN, WRONG_COUNT = 5, 1  # what each outcome costs

Example = tuple[bytes, float | None, int | None]  # stored content, its subtotal, and its tables


def stored(pdf: bytes) -> bytes:
    """Laying content out uses it up, so each trial decodes its own."""
    return msgspec.msgpack.encode(by_format.read("pdf", pdf))


def generated(seeds: range) -> list[Example]:
    samples = (make_sample("plain", seed) for seed in seeds)
    return [
        (stored(sample.content), float(sample.table.sums[sample.table.amount]), 1)
        for sample in samples
        if sample.name.endswith(".pdf")
    ]


def labelled(folder: Path, truth: Path) -> list[Example]:
    return [
        (stored((folder / line["path"]).read_bytes()), line.get("subtotal"), line.get("tables"))
        for line in map(json.loads, truth.read_text().splitlines())
    ]


def column_sums(table: Table) -> list[float]:
    sums: dict[int, float] = Counter()
    items = table.item_rows()
    for cell, value in zip(table.grid.cells, table.values, strict=True):
        if value and cell.row in items and not value.repeated:
            sums[cell.col] += value.number or 0
    return list(sums.values())


def loss(example: Example) -> int:
    content, subtotal, count = example
    document = lay_out(msgspec.msgpack.decode(content, type=Content))
    tables = check_tables(document, type_tables(document))
    sums = [total for table in tables for total in column_sums(table)]
    is_missed = subtotal is not None and all(abs(total - subtotal) > 0.005 for total in sums)
    return NO_COLUMN * is_missed + WRONG_COUNT * (0 if count is None else abs(len(tables) - count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", nargs=2, type=Path, metavar=("FOLDER", "TRUTH"))
    parser.add_argument("--generated", type=int, default=100, help="how many seeds to draw")
    parser.add_argument("--weight", action="append", choices=WEIGHTS, help="fit only these")
    args = parser.parse_args()
    examples = generated(range(args.generated))
    examples += labelled(*args.documents) if args.documents else []
    least = sum(map(loss, examples))
    print(f"{len(examples):,} documents, loss {least}")
    for name in args.weight or list(WEIGHTS):
        best = weight = WEIGHTS[name]
        for tried in (weight - STEP, weight + STEP) if least else ():
            WEIGHTS[name] = tried
            if (found := sum(map(loss, examples))) < least:
                least, best = found, tried
        WEIGHTS[name] = best
        if best != weight:
            print(f"{name}: {weight} to {best:.1f}, loss {least}")


if __name__ == "__main__":
    main()
