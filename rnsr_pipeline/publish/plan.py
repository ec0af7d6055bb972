"""Which documents a corpus will hold, under which ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rnsr_pipeline.job import Job, Step
from rnsr_pipeline.review.lines import edited_lines
from rnsr_pipeline.sources.doc_ids import doc_ids
from rnsr_pipeline.sources.walk import Drive, SourceFile
from rnsr_pipeline.steps import CHUNKS, PROFILE, SUMMARY, TABLE_ROWS
from rnsr_pipeline.store import Store, key_of
from rnsr_pipeline.target import Target
from rnsr_query.corpus.schema import FORMAT_VERSION

PUBLISH_VERSION = 6  # raise it when the same results are written differently


@dataclass
class Entry:
    doc_id: str
    file: SourceFile
    duplicate_of: str | None = None


class Plan:
    def __init__(self, drive: Drive, target: Target) -> None:
        self.drive, self.target, self.settings = drive, target, target.settings
        self.store = Store(self.settings.cache)
        self.workshop = self.store.of_corpus(target.output)
        ids = doc_ids([file.path for file in drive.files])
        self.entries = [Entry(*pair) for pair in zip(ids, drive.files, strict=True)]
        originals: dict[tuple[str | None, str | None], Entry] = {}
        # The shortest path is likeliest to be the original, and not "Copy of ...".
        for entry in sorted(self.entries, key=lambda entry: len(entry.file.path)):
            if entry.file.status == "ok":
                original = originals.setdefault((entry.file.sha256, entry.file.reader), entry)
                entry.duplicate_of = None if original is entry else original.doc_id

    def jobs(self) -> Iterator[tuple[str, Job]]:
        """Each document that has content of its own."""
        for entry in self.entries:
            if entry.file.status == "ok" and entry.duplicate_of is None:
                yield entry.doc_id, Job(entry.file, self.settings, self.store)

    @cached_property
    def edited_lines(self) -> dict[str, str]:
        return edited_lines(self.drive.files, self.settings)

    @cached_property
    def index_key(self) -> str:
        return key_of(self.key(CHUNKS, PROFILE, SUMMARY), self.edited_lines)

    @cached_property
    def build_key(self) -> str:
        return key_of(self.index_key, self.key(TABLE_ROWS), self.settings.families)

    def key(self, *steps: Step[Any]) -> str:
        """Changes whenever what is written from these steps could."""
        files = [(f.path, f.source, f.sha256, f.size, f.status, f.error) for f in self.drive.files]
        results = [
            (job.key(step), job.is_done(step) or job.run(step))
            for _, job in self.jobs()
            for step in steps
        ]
        versions = FORMAT_VERSION, PUBLISH_VERSION
        return key_of(versions, self.drive.folders, files, results)
