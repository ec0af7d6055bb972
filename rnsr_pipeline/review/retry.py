"""Ask the vision model again about only those pages and tables that need it."""

import uuid
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field, replace

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import Pages, Unreadable
from rnsr_pipeline.model.table import Table
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.readers.scans.transcripts import content_of
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.steps.retries import TableReply, keep_retried, retried_pages, retried_tables
from rnsr_pipeline.steps.scans import TRANSCRIBED
from rnsr_pipeline.steps.second_chances.ladder import awaits_retry, can_be_read_again, with_reply
from rnsr_pipeline.steps.table_rows import TABLE_ROWS, finished_tables
from rnsr_query.errors import ModelError, RnsrError


@dataclass
class Retried:
    path: str
    mended: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)  # the call itself
    unchanged: list[str] = field(default_factory=list)


def retry(
    plan: Plan, files: Collection[str] = (), model: str = "", everything: bool = False
) -> list[Retried]:
    """`files` are paths, ids or hashes. Without them: all whose calls failed, or `everything`."""
    names = {
        name: entry.duplicate_of or entry.doc_id
        for entry in plan.entries
        for name in (entry.doc_id, entry.file.path, entry.file.sha256)
    }
    if unknown := [name for name in files if name not in names]:
        raise RnsrError(f"there is no document {unknown[0]!r}")
    wanted, run_id = {names[name] for name in files}, uuid.uuid4().hex
    settings = replace(plan.settings, vision_model=model or plan.settings.vision_model)
    results = []
    for doc_id, job in plan.jobs():
        has_failed_call = not (job.is_done(PARSED) and job.is_done(TABLE_ROWS))
        chosen = doc_id in wanted if files else everything or has_failed_call
        if chosen and job.file.reader in ("pdf", "picture"):
            asking = Job(job.file, settings, job.store, run_id=run_id)
            result = Retried(job.file.path)
            try:
                _retry_tables(job, asking, result, only_failed=has_failed_call and not everything)
                _retry_pages(job, asking, result)
            except Unreadable as error:
                result.failed.append(f"{error}; ingest it again")
            results += [result] * (result != Retried(job.file.path))
    return results


def _retry_pages(job: Job, asking: Job, result: Retried) -> None:
    read = retried_pages(job)
    for page in job.view(PARSED, Pages).pages:
        if page.is_scan and page.gap:
            file = replace(job.file, part=page.number)
            found = TRANSCRIBED.compute(Job(file, asking.settings, job.store, run_id=asking.run_id))
            if gap := content_of(found, page.number).gap:
                result.failed.append(f"page {page.number}: {gap}")
            else:
                read[page.number] = found
                keep_retried(job, "pages", read)
                result.mended.append(f"page {page.number} was read")


def _retry_tables(job: Job, asking: Job, result: Retried, only_failed: bool) -> None:
    tables = [
        table
        for table in finished_tables(job)[0]
        if table.trust == "untrusted" and (not only_failed or awaits_retry({0: table}))
    ]
    if tables and not asking.settings.vision_model:
        result.failed.append(
            "its tables need a vision model: give --model, or set RNSR_VISION_MODEL"
        )
        return
    replies = retried_tables(job)
    for table in tables:
        place, document = f"the table on page {table.grid.regions[0].page}", job.run(PARSED)
        if not can_be_read_again(table, document):
            result.unchanged.append(
                f"{place} is on a scan, or too long to be read again; review it"
            )
            continue
        try:
            replies.append(_ask_about(table, asking))
        except ModelError as error:
            result.failed.append(f"{place}: error ({error})")
            continue
        keep_retried(job, "tables", replies)
        last = with_reply(table, replies[-1], document).attempts[-1]
        outcomes = result.mended if last.outcome == "repaired" else result.unchanged
        outcomes.append(f"{place}: {last.outcome.replace('_', ' ')} ({last.detail})")


def _ask_about(table: Table, asking: Job) -> TableReply:
    from rnsr_pipeline.readers.pdf.read import open_pdf
    from rnsr_pipeline.steps.second_chances.extractors import crop
    from rnsr_pipeline.steps.second_chances.vision import by_vision

    regions = table.grid.regions
    with closing(open_pdf(asking.file.read_bytes(), asking.settings.passwords)) as pdf:
        parts = [next(by_vision(crop(pdf, region), asking, afresh=True)) for region in regions]
    return TableReply(regions[0].page, regions[0].box, parts)
