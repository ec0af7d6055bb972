"""From a file's content, and the transcripts of its scans, to page text, grids and headings."""

from dataclasses import replace
from typing import Any

from rnsr_pipeline.engine.code_version import code_version
from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.content import Content, PageContent
from rnsr_pipeline.model.document import Document, Page
from rnsr_pipeline.readers.scans.causes import PENDING
from rnsr_pipeline.readers.scans.transcripts import ModelReply, Transcript, content_of
from rnsr_pipeline.steps.reading import CONTENT, CONTENT_RUN
from rnsr_pipeline.steps.retries import retried_pages
from rnsr_pipeline.steps.scans import (
    RECOGNISED,
    SET_ASIDE,
    TRANSCRIBED,
    awaits_model,
    transcriber,
    vetted,
)
from rnsr_pipeline.steps.text_layers import take_better
from rnsr_pipeline.text.pages import lay_out

# A relative import is no part of this module's version. So a change to the checks of tables or
# invoices lays out again only the files that `HAS_OCR_LAYER` has marked, whose keys hold its own.
from . import ocr_layers


def _lay_out(job: Job) -> Document:
    content = job.take(CONTENT)
    if content.runs:
        document = Document.joined(job.run_parts(PAGE_RUNS, content.runs))
        is_judged = _mark_if_judged(job, document.pages)
    else:
        is_judged = _mark_if_judged(job, content.pages)
        document = lay_out(content)
    settings, is_forced = job.settings, _is_forced(job)
    scans = [p.number for p in document.pages if is_forced or (p.is_scan and p.gap)]
    if is_judged:
        scans = sorted(scans + ocr_layers.suspect_layers(document))
    transcripts = {n: found for n, found in retried_pages(job).items() if n in scans}
    left_out = {*transcripts, *job.file.pending}
    wanted = [number for number in scans if settings.ocr and number not in left_out]
    transcripts |= dict(zip(wanted, job.run_parts(TRANSCRIBED, wanted), strict=True))
    if transcripts:
        read = lay_out(Content(_contents_of(dict(sorted(transcripts.items())), job)))
        improved = set(ocr_layers.improved_pages(document, read)) if is_judged else None
        take_better(document, read, improved)
    for number in set(job.file.pending) - set(transcripts):
        document.pages[number - 1].gap = PENDING
    return document


def _mark_if_judged(job: Job, pages: list[Page] | list[PageContent]) -> bool:
    """Whether a scanner's text in the file is to be judged. The job starts again once marked."""
    if not job.settings.ocr or _is_forced(job) or not any(page.has_ocr_layer for page in pages):
        return False
    return job.run_parts(HAS_OCR_LAYER, [0])[0]


def _judging_version(job: Job) -> str | None:
    mark = Job(replace(job.file, part=0), job.settings, job.store).key(HAS_OCR_LAYER)
    return code_version(ocr_layers.__name__) if job.results.has(mark) else None


def _is_forced(job: Job) -> bool:
    return job.settings.force_ocr and job.settings.ocr and job.file.reader == "pdf"


def _contents_of(transcripts: dict[int, Transcript], job: Job) -> list[PageContent]:
    """OCR reads a page whose transcription was set aside. The gap stays, to say why."""
    transcripts = {number: vetted(found) for number, found in transcripts.items()}
    gaps = {
        number: found.gap
        for number, found in transcripts.items()
        if isinstance(found, ModelReply) and found.gap and found.gap.startswith(SET_ASIDE)
    }
    transcripts |= dict(zip(gaps, job.run_parts(RECOGNISED, list(gaps)), strict=True))
    pages = [content_of(found, number) for number, found in transcripts.items()]
    for page in pages:
        if page.number in gaps:
            page.gap = f"{gaps[page.number]}; {page.gap or 'local OCR read the page instead'}"
    return pages


def _scan_settings(job: Job) -> Any:
    if job.file.reader not in ("pdf", "picture"):
        return None
    reading = job.settings.ocr and transcriber(job), _is_forced(job), _judging_version(job)
    return reading, job.file.amended.get("pages"), job.file.pending


HAS_OCR_LAYER = Step("ocr_layers", bool, lambda job: True, is_raw=True)
PAGE_RUNS = Step("page_runs", Document, lambda job: lay_out(job.take(CONTENT_RUN)), (CONTENT_RUN,))
PARSED = Step(
    "parsed_pages",
    Document,
    _lay_out,
    (CONTENT,),
    reads=_scan_settings,
    is_provisional=lambda document: any(map(awaits_model, document.pages)),
)
