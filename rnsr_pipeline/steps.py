"""The per-file steps.

Raise a step's version whenever its output changes: that step and those after it then rerun.
"""

from typing import Any, TypeVar

from msgspec import Struct

from rnsr_pipeline import readers
from rnsr_pipeline.document import Document
from rnsr_pipeline.job import Job, Step
from rnsr_pipeline.publish.table_rows import TableRows, rows_of
from rnsr_pipeline.review.reviews import load_reviews, reviewed
from rnsr_pipeline.sources.members import Packed, store_members
from rnsr_pipeline.store import key_of
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.column_types import type_tables
from rnsr_pipeline.tables.model import Table
from rnsr_pipeline.tables.reextract.ladder import awaits_retry, reextract_tables, rungs_for
from rnsr_pipeline.text.chunks import Chunk, build_chunks
from rnsr_pipeline.text.fields import Field, find_fields
from rnsr_pipeline.text.outline import Section, build_outline
from rnsr_pipeline.text.profile import Profile, profile_of
from rnsr_pipeline.text.signposts import Signpost, find_signposts
from rnsr_query.errors import ModelError

K = TypeVar("K")
V = TypeVar("V")
PAGES_A_PART = 25
LONG_PDF = 500  # pages; a longer one is read on all cores, as is a shorter one when cores are idle


class Chunks(Struct):
    ranges: list[Chunk]
    signposts: list[Signpost]


class Summary(Struct):
    line: str = ""
    error: str = ""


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


def _rungs(job: Job) -> list[str]:
    return rungs_for(job.settings) if job.file.reader == "pdf" else []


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


def place_of(table: Table) -> str:
    return f"{table.grid.regions[0].page}:{table.grid.regions[0].char_start}"


def _reextract(job: Job) -> dict[int, Table]:
    failing = {n: table for n, table in enumerate(job.run(CHECKED)) if table.trust == "untrusted"}
    known = retried(job, "tables", dict[str, Table])
    settled = {
        n: again
        for n, table in failing.items()
        if (again := known.get(place_of(table))) and not (job.renew and awaits_retry({n: again}))
    }
    rest = {n: table for n, table in failing.items() if n not in settled}
    return settled | (reextract_tables(job.run(PARSED), rest, _rungs(job), job) if rest else {})


def _reextraction_settings(job: Job) -> Any:
    rungs = _rungs(job)
    return rungs, "vision" in rungs and job.settings.vision_model, job.file.amended.get("tables")


def finished_tables(job: Job) -> list[Table]:
    again = job.run(REEXTRACTED)
    tables = [again.get(index, table) for index, table in enumerate(job.run(CHECKED))]
    if "reviews" not in job.file.amended:
        return tables
    reviews = load_reviews(job.file.sha256 or "", job.settings)
    return [reviewed(table, reviews, job.run(PARSED)) for table in tables]


def _table_rows(job: Job) -> list[TableRows]:
    return rows_of(finished_tables(job), job.run(FIELDS), job.run(OUTLINE))


def _chunk(job: Job) -> Chunks:
    document, sections = job.run(PARSED), job.run(OUTLINE)
    ranges = build_chunks(document, sections, job.settings.chunk_size, job.settings.chunk_overlap)
    return Chunks(ranges, find_signposts(document, sections))


def _profile(job: Job) -> Profile:
    return profile_of(job.run(PARSED), job.run(FIELDS), job.run(OUTLINE)[0].title)


def _summarise(job: Job) -> Summary:
    if not job.settings.summary_model:
        return Summary()
    from rnsr_pipeline.text.summary import summarise

    # Kept by the file's hash alone, so that a new version of an earlier step does not pay again.
    key = f"summary-{key_of(job.settings.summary_model)}"
    if (line := job.shelf.get(key, str)) is None:
        pages = job.run(PARSED).pages
        if not any(page.text for page in pages):
            return Summary()
        try:
            with job.gateway() as gateway:
                job.shelf.put(key, line := summarise(pages, job.run(OUTLINE), gateway))
        except ModelError as error:
            return Summary(error=str(error))
    return Summary(line)


UNPACKED = Step("members", 2, list[Packed], _unpack, reads=lambda job: len(job.settings.passwords))
PAGE_RUNS = Step("page_runs", 4, Document, _read_page_run)
TRANSCRIBED = Step(
    "transcribed_pages",
    1,
    Document,
    _transcribe,
    reads=lambda job: job.settings.vision_model,
    is_provisional=_awaits_model,
)
PARSED = Step(
    "parsed_pages", 3, Document, _parse, reads=_parser_settings, is_provisional=_awaits_model
)
TYPED = Step("typed_tables", 1, list[Table], lambda job: type_tables(job.run(PARSED)), (PARSED,))
CHECKED = Step(
    "validation_results",
    1,
    list[Table],
    lambda job: check_tables(job.run(PARSED), job.run(TYPED)),
    (TYPED,),
)
REEXTRACTED = Step(
    "reextracted_tables",
    1,
    dict[int, Table],
    _reextract,
    (CHECKED,),
    reads=_reextraction_settings,
    is_provisional=awaits_retry,
)
FIELDS = Step("fields", 1, list[Field], lambda job: find_fields(job.run(PARSED)), (PARSED,))
OUTLINE = Step("outline", 2, list[Section], lambda job: build_outline(job.run(PARSED)), (PARSED,))
PROFILE = Step("profiles", 2, Profile, _profile, (FIELDS, OUTLINE))
SUMMARY = Step(
    "summaries",
    1,
    Summary,
    _summarise,
    (OUTLINE,),
    reads=lambda job: job.settings.summary_model,
    is_provisional=lambda summary: bool(summary.error),
)
CHUNKS = Step(
    "chunks",
    2,
    Chunks,
    _chunk,
    (OUTLINE,),
    reads=lambda job: (job.settings.chunk_size, job.settings.chunk_overlap),
)
TABLE_ROWS = Step(
    "table_rows",
    1,
    list[TableRows],
    _table_rows,
    (REEXTRACTED, FIELDS, OUTLINE),
    reads=lambda job: job.file.amended.get("reviews"),
)

PARTS: list[Step[Any]] = [PAGE_RUNS, TRANSCRIBED]
READING: list[Step[Any]] = [
    PARSED, TYPED, CHECKED, REEXTRACTED, FIELDS, OUTLINE, PROFILE, SUMMARY, CHUNKS, TABLE_ROWS,
]  # fmt: skip
_ALL: list[Step[Any]] = [UNPACKED, *PARTS, *READING]
STEPS = {step.name: step for step in _ALL}
