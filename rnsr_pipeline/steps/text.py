"""The views on page text: fields, the outline, the profile, the routing line and chunks."""

from msgspec import Struct

from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.engine.store import key_of
from rnsr_pipeline.model.document import MOST_PARTS, Unreadable
from rnsr_pipeline.records.labelled.fields import Field, find_fields
from rnsr_pipeline.records.profile import Profile, profile_of
from rnsr_pipeline.steps.pages import PARSED
from rnsr_pipeline.text.chunks import Chunk, build_chunks
from rnsr_pipeline.text.outline import Section, build_outline
from rnsr_pipeline.text.page_labels import PageLabels, find_page_labels
from rnsr_query.errors import ModelError


class Chunks(Struct):
    ranges: list[Chunk]
    page_labels: list[PageLabels]


class Summary(Struct):
    line: str = ""
    error: str = ""


def _chunk(job: Job) -> Chunks:
    document, sections = job.run(PARSED), job.run(OUTLINE)
    ranges = build_chunks(document, sections, job.settings.chunk_size, job.settings.chunk_overlap)
    if max(len(ranges), len(sections)) >= MOST_PARTS:
        raise Unreadable(f"more than the limit of {MOST_PARTS:,} chunks or sections")
    return Chunks(ranges, find_page_labels(document, sections))


def _profile(job: Job) -> Profile:
    return profile_of(job.run(PARSED), job.run(FIELDS), job.run(OUTLINE)[0].title)


def _summarise(job: Job) -> Summary:
    if not job.settings.summary_model or job.file.pending:  # the line is paid for only once
        return Summary()
    from rnsr_pipeline.text.summary import summarise

    # Kept by the file's hash alone, so that a new version of an earlier step does not pay again.
    key = f"summary-{key_of(job.settings.summary_model)}"
    if (line := job.results.get(key, str)) is None:
        pages = job.run(PARSED).pages
        if not any(page.text for page in pages):
            return Summary()
        try:
            with job.gateway() as gateway:
                job.results.put(key, line := summarise(pages, job.run(OUTLINE), gateway))
        except ModelError as error:
            return Summary(error=str(error))
    return Summary(line)


FIELDS = Step("fields", list[Field], lambda job: find_fields(job.run(PARSED)), (PARSED,))
OUTLINE = Step("outline", list[Section], lambda job: build_outline(job.run(PARSED)), (PARSED,))
PROFILE = Step("profiles", Profile, _profile, (FIELDS, OUTLINE))
SUMMARY = Step(
    "summaries",
    Summary,
    _summarise,
    (OUTLINE,),
    reads=lambda job: job.settings.summary_model,
    is_provisional=lambda summary: bool(summary.error),
)
CHUNKS = Step(
    "chunks",
    Chunks,
    _chunk,
    (OUTLINE,),
    reads=lambda job: (job.settings.chunk_size, job.settings.chunk_overlap),
)
