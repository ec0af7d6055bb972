"""Fit the weights of the row parse again, on generated sum trees, and print those that change.

Generated tables are only one kind, so check a new weight on real documents before it goes into
`weights.py`.
"""

import argparse
from pathlib import Path

from benchmarks.fitting import fit
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.tables.check.rows.weights import WEIGHTS
from rnsr_pipeline.tables.check.trust import check_table
from rnsr_pipeline.tables.type.column_types import type_tables
from rnsr_pipeline.text.pages import lay_out
from tests.generator.samples import make_sample

SILENT, FLAGGED, NEEDLESS_NOTE = 20, 4, 1  # what each outcome costs
READERS = {".pdf": "pdf", ".xlsx": "workbook", ".csv": "delimited", ".docx": "word"}

Example = tuple[Table, int, float]  # a typed table, a column, and its true sum


def examples(seeds: range) -> list[Example]:
    found = []
    for sample in (make_sample("sum_trees", seed) for seed in seeds):
        if reader := READERS.get(Path(sample.name).suffix):
            tables = type_tables(lay_out(by_format.read(reader, sample.content)))
            truth = sample.table
            if len(tables) == 1 and len(tables[0].columns) == len(truth.headings):
                found.append((tables[0], truth.amount, float(truth.sums[truth.amount])))
    return found


def loss(example: Example) -> int:
    typed, col, wanted = example
    table = check_table(typed)
    items = table.item_rows()
    cells = zip(table.grid.cells, table.values, strict=True)
    values = [value for c, value in cells if value and c.col == col and c.row in items]
    total = sum(value.number or 0 for value in values if not value.repeated)
    is_noted = table.trust == "untrusted" or any(note.col == col for note in table.notes)
    if abs(total - wanted) < 0.005:
        return NEEDLESS_NOTE * is_noted
    return FLAGGED if is_noted else SILENT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    args = parser.parse_args()
    tables = examples(range(args.first_seed, args.first_seed + args.count))
    least = sum(map(loss, tables))
    print(f"{len(tables):,} tables, loss {least}")
    fit(WEIGHTS, lambda: sum(map(loss, tables)), least)


if __name__ == "__main__":
    main()
