"""The first steps: from a file's bytes to its members and its pages."""

from typing import Any, TypeVar

from rnsr_pipeline import readers
from rnsr_pipeline.document import Document
from rnsr_pipeline.job import Job, Step
from rnsr_pipeline.sources.members import Packed, store_members

K = TypeVar("K")
V = TypeVar("V")
PAGES_A_PART = 25
LONG_PDF = 500  # pages; a longer one is read on all cores, as is a shorter one when cores are idle


def _parse(job: Job) -> Document:
    assert job.file.reader
    data = job.file.read_bytes()
    document = (
        _parse_pdf(job, data) if job.file.reader == "pdf" else readers.read(job.file.reader, data)
    )
    scans = {page.number: page.text for page in document.pages if page.is_scan and page.gap}
    parts = {
        n: part for n, part in retried(job, "pages", dict[int, Document]).items() if n in scans
    }
    wanted = [number for number in scans if job.settings.ocr and number not in parts]
    transcribed = [*parts.values(), *job.run_parts(TRANSCRIBED, wanted)]
    for page in (part.pages[0] for part in transcribed):
        if (own := scans[page.number]) and "\ufffd" not in own and own not in page.text:
            page.text = f"{page.text}\n\n{own}" if page.text else own
    if transcribed:
        document.extend(Document.joined(transcribed))
    return document


def _parse_pdf(job: Job, data: bytes) -> Document:
    from rnsr_pipeline.readers.pdf import count_pages, read_pdf

    settings = job.settings
    count = count_pages(data, settings.passwords)
    if settings.parser == "docling":
        from rnsr_pipeline.readers.pdf_docling import read_with_docling

        return read_with_docling(data, settings)
    if count <= (2 * PAGES_A_PART if job.is_alone else LONG_PDF):
        return read_pdf(data, settings.passwords)
    return Document.joined(job.run_parts(PAGE_RUNS, list(range(0, count, _run_length(count)))))


def _run_length(pages: int) -> int:
    """Each run opens the file again, so there are never many."""
    return max(PAGES_A_PART, pages // 16)


def _read_page_run(job: Job) -> Document:
    from rnsr_pipeline.readers.pdf import count_pages, read_pdf

    first, data, passwords = job.file.part or 0, job.file.read_bytes(), job.settings.passwords
    return read_pdf(
        data, passwords, slice(first, first + _run_length(count_pages(data, passwords)))
    )


def _transcribe(job: Job) -> Document:
    from rnsr_pipeline.readers.scans import transcribe

    assert job.file.part and job.file.reader
    with job.gateway() as gateway:
        return transcribe(job.file.read_bytes(), job.file.reader, job.file.part, gateway)


def _parser_settings(job: Job) -> Any:
    settings = job.settings
    if job.file.reader not in ("pdf", "picture"):
        return None
    docling = settings.parser == "docling" and settings.docling_model
    scans = settings.ocr and (TRANSCRIBED.version, settings.vision_model)
    return docling, PAGE_RUNS.version, scans, job.file.amended.get("pages")


def _awaits_model(document: Document) -> bool:
    return any(page.gap and page.extractor == "vision" for page in document.pages)


def _unpack(job: Job) -> list[Packed]:
    assert job.file.reader
    return store_members(
        readers.members(job.file.reader, job.file.read_bytes(), job.settings.passwords), job.store
    )


def retried(job: Job, part: str, kind: type[dict[K, V]]) -> dict[K, V]:
    """The file's "pages" or "tables" that `rnsr retry` asked about."""
    return (
        part in job.file.amended and job.store.retries.get(f"{job.file.sha256}.{part}", kind)
    ) or {}


UNPACKED = Step("members", 3, list[Packed], _unpack, reads=lambda job: len(job.settings.passwords))
PAGE_RUNS = Step("page_runs", 5, Document, _read_page_run)
TRANSCRIBED = Step(
    "transcribed_pages",
    1,
    Document,
    _transcribe,
    reads=lambda job: job.settings.vision_model,
    is_provisional=_awaits_model,
)
PARSED = Step(
    "parsed_pages", 5, Document, _parse, reads=_parser_settings, is_provisional=_awaits_model
)
