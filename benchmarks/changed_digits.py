"""Change one digit in a covered cell of a trusted table: does the table stop being trusted?

python -m benchmarks.changed_digits FOLDER [--changes 1000] [--seed 0]
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from rnsr_pipeline.document import Cell, Document
from rnsr_pipeline.executor import run_steps
from rnsr_pipeline.job import Job
from rnsr_pipeline.sources.walk import walk
from rnsr_pipeline.steps import CHECKED, PARSED
from rnsr_pipeline.store import Store
from rnsr_pipeline.tables.check.trust import check_table, text_after
from rnsr_pipeline.tables.column_types import type_grid
from rnsr_pipeline.tables.conventions import conventions_of
from rnsr_pipeline.tables.model import Table
from rnsr_query.settings import load_settings


def trusted_tables(folder: Path) -> Iterator[tuple[str, Document, Table]]:
    settings = load_settings()
    for file in run_steps([CHECKED], walk([folder]), settings).drive.files:
        if file.status == "ok":
            job = Job(file, settings, Store(settings.cache))
            tables = [table for table in job.run(CHECKED) if table.trust == "trusted"]
            yield from ((file.path, job.run(PARSED), table) for table in tables)


def change_digit(cell: Cell, rng: random.Random) -> Cell:
    text = cell.plain
    place = rng.choice([match.start() for match in re.finditer(r"\d", text)])
    leads = not re.search(r"\d", text[:place])
    digit = rng.choice([d for d in "0123456789"[leads:] if d != text[place]])
    return replace(cell, text=text[:place] + digit + text[place + 1 :], unmarked=None)


def trials(
    tables: list[tuple[str, Document, Table]], rng: random.Random
) -> Iterator[tuple[bool, str]]:
    """For each change: whether it was caught, and what it was."""
    conventions = {
        path: conventions_of(document) for path, document in {t[0]: t[1] for t in tables}.items()
    }
    while True:
        path, document, table = rng.choice(tables)
        covered, cells = table.covered(), list(table.grid.cells)
        choices = [
            i
            for i, c in enumerate(cells)
            if (c.row, c.col) in covered and re.search(r"\d", c.plain)
        ]
        if not choices:
            continue
        index = rng.choice(choices)
        old = cells[index]
        cells[index] = change_digit(old, rng)
        typed = type_grid(replace(table.grid, cells=cells), conventions[path])
        before, after = table.values[index], typed.values[index]
        place = old.row, old.col
        rounding = min(
            (check.tolerance or 0) + abs((check.printed or 0) - (check.computed or 0))
            for check in table.checks
            if check.covers and place in [check.target, *(term[:2] for term in check.terms)]
        )
        if before and after and abs((after.number or 0) - (before.number or 0)) <= rounding:
            continue
        trust = check_table(typed, text_after(document, table.grid)).trust
        label = table.rows[old.row].label[:40]
        yield trust != "trusted", f"{path}:{old.page} {label!r}: {old.text} to {cells[index].text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--changes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    results = trials(list(trusted_tables(args.folder)), random.Random(args.seed))
    missed = [
        what for _, (caught, what) in zip(range(args.changes), results, strict=False) if not caught
    ]
    for what in missed:
        print("missed", what)
    print(f"caught {args.changes - len(missed)} of {args.changes}")


if __name__ == "__main__":
    main()
