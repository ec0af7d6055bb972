"""What `rnsr retry` was given for a file, exactly as it came."""

from msgspec import Struct

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.model.document import Box, Region
from rnsr_pipeline.readers.scans.transcripts import Transcript


class TableReply(Struct):
    page: int
    box: Box | None
    parts: list[list[list[str]]]  # the rows on each of the table's pages

    def is_about(self, regions: list[Region]) -> bool:
        """Its figures are looked for on the page again, so an overlap is enough."""
        ours, theirs = self.box, regions[0].box
        if not (ours and theirs) or (self.page, len(self.parts)) != (regions[0].page, len(regions)):
            return False
        return all(ours[n] < theirs[n + 2] and theirs[n] < ours[n + 2] for n in (0, 1))


def retried_pages(job: Job) -> dict[int, Transcript]:
    is_retried = "pages" in job.file.amended
    return (is_retried and job.store.retries.get(_name(job, "pages"), dict[int, Transcript])) or {}


def retried_tables(job: Job) -> list[TableReply]:
    is_retried = "tables" in job.file.amended
    return (is_retried and job.store.retries.get(_name(job, "tables"), list[TableReply])) or []


def keep_retried(job: Job, kind: str, replies: dict[int, Transcript] | list[TableReply]) -> None:
    job.store.retries.put(_name(job, kind), replies)


def _name(job: Job, kind: str) -> str:
    return f"{job.file.sha256}.{kind}"
