"""Accept a table, correct it or withdraw a review, and publish the result."""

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
    try:
        rows = [list(map(unguarded, row)) for row in csv_rows(path.read_bytes())[0]]
    except Unreadable as error:
        raise RnsrError(f"{path}: {error}") from error
    if sum(any(text.strip() for text in row) for row in rows) < 2:
        raise RnsrError(f"{path} needs at least two rows")
    return rows


def record_review(job: Job, table: Table, rows: list[list[str]] | None, by: str, note: str) -> None:
    """With `rows` a correction, and without them an acceptance."""
    first, now = table.grid.regions[0], f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    corrected = rows is not None or table.grid.extractor == "reviewer"
    place = first.page, first.char_start, first.char_end
    review = Review(*place, rows or as_rows(table.grid.cells), corrected, by, now, note)
    save_reviews(job.file.sha256 or "", [*_others(job, table), review], job.settings)


def withdraw_review(job: Job, table: Table) -> None:
    save_reviews(job.file.sha256 or "", _others(job, table), job.settings)


def _others(job: Job, table: Table) -> list[Review]:
    return [r for r in load_reviews(job.file.sha256 or "", job.settings) if not r.concerns(table)]
