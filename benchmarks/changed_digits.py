"""Change one digit in a covered cell of a trusted table: does the table stop being trusted?"""

import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from benchmarks.timing import report
from rnsr_pipeline.engine.executor import Workers
from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import Store
from rnsr_pipeline.model.document import Cell, Document
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.sources.walk import walk
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.tables import CHECKED
from rnsr_pipeline.tables.check.trust import check_table, text_after
from rnsr_pipeline.tables.type.column_types import type_grid
from rnsr_pipeline.tables.type.conventions import conventions_of
from rnsr_query.settings import Settings

CHANGES = 5_000


def trusted_tables(folder: Path, settings: Settings) -> Iterator[tuple[str, Document, Table]]:
    with Workers(settings) as workers:
        files = workers.run([CHECKED], walk([folder])).drive.files
    for file in files:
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


def changed_digits(data: Path, scratch: Path) -> None:
    settings = Settings(cache_dir=str(scratch / "cache"), ocr=False)
    results = trials(list(trusted_tables(data / "filings", settings)), random.Random(0))
    missed = [what for caught, what in islice(results, CHANGES) if not caught]
    report("changed digits", f"caught {CHANGES - len(missed):,} of {CHANGES:,}")
    for what in missed:
        report("  missed", what)
