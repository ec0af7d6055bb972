"""Ask the vision model again about only those pages and tables that need it."""

import uuid
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from rnsr_pipeline.document import Document, Pages, Unreadable
from rnsr_pipeline.job import Job
from rnsr_pipeline.parsing import PARSED, TRANSCRIBED, retried
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.steps import TABLE_ROWS, finished_tables, place_of
from rnsr_pipeline.tables.model import Table
from rnsr_pipeline.tables.reextract.ladder import awaits_retry, reextract_tables
from rnsr_query.errors import RnsrError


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
    read = retried(job, "pages", dict[int, Document])
    for page in job.view(PARSED, Pages).pages:
        if page.is_scan and page.gap:
            part = Job(
                replace(job.file, part=page.number),
                asking.settings,
                job.store,
                run_id=asking.run_id,
            )
            document = TRANSCRIBED.compute(part)
            if gap := document.pages[0].gap:
                result.failed.append(f"page {page.number}: {gap}")
            else:
                read[page.number] = document
                job.store.retries.put(f"{job.file.sha256}.pages", read)
                result.mended.append(f"page {page.number} was read")


def _retry_tables(job: Job, asking: Job, result: Retried, only_failed: bool) -> None:
    tables = {
        index: table
        for index, table in enumerate(finished_tables(job))
        if table.trust == "untrusted" and (not only_failed or awaits_retry({index: table}))
    }
    if tables and not asking.settings.vision_model:
        result.failed.append(
            "its tables need a vision model: give --model, or set RNSR_VISION_MODEL"
        )
        return
    again = reextract_tables(job.run(PARSED), tables, ["vision"], asking, afresh=True)
    if again:
        kept = retried(job, "tables", dict[str, Table]) | {place_of(t): t for t in again.values()}
        job.store.retries.put(f"{job.file.sha256}.tables", kept)
    for index, table in tables.items():
        place = f"the table on page {table.grid.regions[0].page}"
        if index not in again:
            result.unchanged.append(
                f"{place} is on a scan, or too long to be read again; review it"
            )
            continue
        last = again[index].attempts[-1]
        outcomes = {"repaired": result.mended, "error": result.failed}
        outcomes.get(last.outcome, result.unchanged).append(
            f"{place}: {last.outcome.replace('_', ' ')} ({last.detail})"
        )
