"""From a file's content, and the transcripts of its scans, to page text, grids and headings."""

from typing import Any

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.content import Content, PageContent
from rnsr_pipeline.model.document import Document
from rnsr_pipeline.readers.scans.transcripts import ModelReply, Transcript, content_of
from rnsr_pipeline.steps.reading import CONTENT, CONTENT_RUN
from rnsr_pipeline.steps.retries import retried_pages
from rnsr_pipeline.steps.scans import RECOGNISED, SET_ASIDE, TRANSCRIBED, transcriber, vetted
from rnsr_pipeline.text.pages import lay_out


def _lay_out(job: Job) -> Document:
    content = job.take(CONTENT)
    if content.runs:
        document = Document.joined(job.run_parts(PAGE_RUNS, content.runs))
    else:
        document = lay_out(content)
    scans = {page.number: page.text for page in document.pages if page.is_scan and page.gap}
    transcripts = {n: found for n, found in retried_pages(job).items() if n in scans}
    wanted = [number for number in scans if job.settings.ocr and number not in transcripts]
    transcripts |= dict(zip(wanted, job.run_parts(TRANSCRIBED, wanted), strict=True))
    if transcripts:
        read = lay_out(Content(_contents_of(transcripts, job)))
        for page in read.pages:  # a stamp in the text layer stays
            if (own := scans[page.number]) and "\ufffd" not in own and own not in page.text:
                page.text = f"{page.text}\n\n{own}" if page.text else own
        document.extend(read)
    return document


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
    return job.settings.ocr and transcriber(job), job.file.amended.get("pages")


def _awaits_model(document: Document) -> bool:
    return any(
        page.gap and (page.extractor == "vision" or page.gap.startswith(SET_ASIDE))
        for page in document.pages
    )


PAGE_RUNS = Step("page_runs", Document, lambda job: lay_out(job.take(CONTENT_RUN)), (CONTENT_RUN,))
PARSED = Step(
    "parsed_pages",
    Document,
    _lay_out,
    (CONTENT,),
    reads=_scan_settings,
    is_provisional=_awaits_model,
)
