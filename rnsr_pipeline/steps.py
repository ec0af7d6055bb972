"""The per-file steps.

Raise a step's version whenever its output changes: that step and those after it then rerun.
"""

from typing import Any

from msgspec import Struct

from rnsr_pipeline.job import Job, Step
from rnsr_pipeline.parsing import PAGE_RUNS, PARSED, TRANSCRIBED, UNPACKED, retried
from rnsr_pipeline.publish.table_rows import TableRows, rows_of
from rnsr_pipeline.review.reviews import load_reviews, reviewed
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


class Chunks(Struct):
    ranges: list[Chunk]
    signposts: list[Signpost]


class Summary(Struct):
    line: str = ""
    error: str = ""


def _rungs(job: Job) -> list[str]:
    return rungs_for(job.settings) if job.file.reader == "pdf" else []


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


TYPED = Step("typed_tables", 2, list[Table], lambda job: type_tables(job.run(PARSED)), (PARSED,))
CHECKED = Step(
    "validation_results",
    3,
    list[Table],
    lambda job: check_tables(job.run(PARSED), job.run(TYPED)),
    (TYPED,),
)
REEXTRACTED = Step(
    "reextracted_tables",
    2,
    dict[int, Table],
    _reextract,
    (CHECKED,),
    reads=_reextraction_settings,
    is_provisional=awaits_retry,
)
FIELDS = Step("fields", 1, list[Field], lambda job: find_fields(job.run(PARSED)), (PARSED,))
OUTLINE = Step("outline", 2, list[Section], lambda job: build_outline(job.run(PARSED)), (PARSED,))
PROFILE = Step("profiles", 3, Profile, _profile, (FIELDS, OUTLINE))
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
