"""Accept a table, correct it or withdraw a review, and publish the result."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from rnsr_pipeline.document import Unreadable
from rnsr_pipeline.job import Job
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.readers.delimited import csv_rows
from rnsr_pipeline.review.reviews import Review, load_reviews, save_reviews
from rnsr_pipeline.steps import finished_tables
from rnsr_pipeline.tables.model import Table
from rnsr_pipeline.tables.tidy import as_rows
from rnsr_query.csv_files import unguarded
from rnsr_query.errors import RnsrError


def find_table(plan: Plan, name: str) -> tuple[Job, Table]:
    doc_id, _, number = name.removeprefix("t_").rpartition("_")
    job = next((job for other, job in plan.jobs() if other == doc_id), None)
    try:
        tables = finished_tables(job) if job else []
    except Unreadable as error:
        raise RnsrError(f"the file of {name} is not as it was when ingested: {error}") from error
    if not (job and number.isdigit() and 0 < int(number) <= len(tables)):
        raise RnsrError(f"there is no table {name}; list them with: rnsr tables CORPUS")
    return job, tables[int(number) - 1]


def read_grid(path: Path) -> list[list[str]]:
    if path.suffix.lower().startswith((".xls", ".ods")):
        raise RnsrError(f"{path} is not a CSV file; save it as one")
    try:
        rows = [list(map(unguarded, row)) for row in csv_rows(path.read_bytes())[0]]
    except Unreadable as error:
        raise RnsrError(f"{path}: {error}") from error
    if sum(any(text.strip() for text in row) for row in rows) < 2:
        raise RnsrError(f"{path} needs at least two rows")
    return rows


def record_review(
    plan: Plan, job: Job, table: Table, rows: list[list[str]] | None, by: str, note: str
) -> list[str]:
    """With `rows` a correction, and without them an acceptance. Returns the cells that change."""
    if rows is None and table.grid.extractor == "reviewer":
        raise RnsrError(f"it was {table.review}; to accept it as it was read, --undo that first")
    before, first = as_rows(table.grid.cells), table.grid.regions[0]
    after = rows or before
    _restore_zeros(before, after)
    place = first.page, first.char_start, first.char_end
    said = by, f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", note
    origin = plan.target.output.resolve().as_uri(), Path(job.file.location).as_uri()
    review = Review(*place, after, rows is not None, *said, *origin)
    save_reviews(job.file.sha256 or "", [*_others(job, table), review], job.settings)
    return list(_changes(before, after))


def _restore_zeros(before: list[list[str]], after: list[list[str]]) -> None:
    """Put back the leading zeros that a spreadsheet dropped."""
    for old, new in zip(before, after, strict=False):
        for col, (was, text) in enumerate(zip(old, new, strict=False)):
            if was.isdigit() and text.isdigit() and was.lstrip("0") == text.lstrip("0"):
                new[col] = was


def _changes(before: list[list[str]], after: list[list[str]]) -> Iterator[str]:
    if len(before) != len(after):
        yield f"it had {len(before):,} rows, and now has {len(after):,}"
    for number, (old, new) in enumerate(zip(before, after, strict=False), 1):
        for was, text in zip(old, new, strict=False):
            if was != text:
                yield f"row {number}: {was!r} is now {text!r}"


def withdraw_review(job: Job, table: Table) -> None:
    save_reviews(job.file.sha256 or "", _others(job, table), job.settings)


def _others(job: Job, table: Table) -> list[Review]:
    return [r for r in load_reviews(job.file.sha256 or "", job.settings) if not r.concerns(table)]
