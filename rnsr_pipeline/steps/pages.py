"""From a file's content, and the transcripts of its scans, to page text, grids and headings."""

from typing import Any

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Document
from rnsr_pipeline.readers.scans.transcripts import content_of
from rnsr_pipeline.steps.reading import CONTENT, CONTENT_RUN
from rnsr_pipeline.steps.retries import retried_pages
from rnsr_pipeline.steps.scans import TRANSCRIBED, transcriber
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
        read = lay_out(Content([content_of(found, n) for n, found in transcripts.items()]))
        for page in read.pages:  # a stamp in the text layer stays
            if (own := scans[page.number]) and "\ufffd" not in own and own not in page.text:
                page.text = f"{page.text}\n\n{own}" if page.text else own
        document.extend(read)
    return document


def _scan_settings(job: Job) -> Any:
    if job.file.reader not in ("pdf", "picture"):
        return None
    return job.settings.ocr and transcriber(job), job.file.amended.get("pages")


def _awaits_model(document: Document) -> bool:
    return any(page.gap and page.extractor == "vision" for page in document.pages)


PAGE_RUNS = Step("page_runs", Document, lambda job: lay_out(job.take(CONTENT_RUN)), (CONTENT_RUN,))
PARSED = Step(
    "parsed_pages",
    Document,
    _lay_out,
    (CONTENT,),
    reads=_scan_settings,
    is_provisional=_awaits_model,
)
