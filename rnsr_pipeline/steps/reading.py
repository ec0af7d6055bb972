"""The first steps: from a file's bytes to its members and its content."""

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.model.content import PAGES_A_RUN, Content
from rnsr_pipeline.readers import by_format
from rnsr_pipeline.sources.members import Packed, store_members

LONG_PDF = 500  # pages; a longer one is read on all cores, as is a shorter one when cores are idle


def _is_locked(job: Job) -> bool:
    if job.file.reader != "pdf":
        return False
    from rnsr_pipeline.readers.pdf.read import is_locked

    return is_locked(job.file.read_bytes(), job.settings.passwords)


def _unpack(job: Job) -> list[Packed]:
    assert job.file.reader
    members = by_format.members(job.file.reader, job.file.read_bytes(), job.settings.passwords)
    return store_members(members, job.store)


def _read(job: Job) -> Content:
    assert job.file.reader
    data, settings = job.file.read_bytes(), job.settings
    if job.file.reader != "pdf":
        return by_format.read(job.file.reader, data)
    if settings.parser == "docling":
        from rnsr_pipeline.readers.pdf.docling_pages import read_with_docling

        return read_with_docling(data, settings)
    from rnsr_pipeline.readers.pdf.read import count_pages, read_pdf

    count = count_pages(data, settings.passwords)
    if count <= (2 * PAGES_A_RUN if job.is_alone else LONG_PDF):
        return read_pdf(data, settings.passwords)
    return Content([], runs=list(range(0, count, _run_length(count))))


def _run_length(pages: int) -> int:
    """Each run opens the file again, so there are never many."""
    return PAGES_A_RUN * max(1, pages // (16 * PAGES_A_RUN))


def _read_run(job: Job) -> Content:
    from rnsr_pipeline.readers.pdf.read import count_pages, read_pdf

    first, data, passwords = job.file.part or 0, job.file.read_bytes(), job.settings.passwords
    pages = slice(first, first + _run_length(count_pages(data, passwords)))
    return read_pdf(data, passwords, pages)


def _docling_model(job: Job) -> str | None:
    is_used = job.file.reader == "pdf" and job.settings.parser == "docling"
    return job.settings.docling_model if is_used else None


# A locked file is opened by every ingest, so that its stored text is used only with its password.
LOCKED = Step("locked", bool, _is_locked, is_provisional=bool)
UNPACKED = Step("members", list[Packed], _unpack)
CONTENT = Step("page_content", Content, _read, reads=_docling_model)
CONTENT_RUN = Step("content_runs", Content, _read_run)
