"""Which documents a corpus will hold, under which ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rnsr_pipeline.job import Job, Step
from rnsr_pipeline.sources.doc_ids import doc_ids
from rnsr_pipeline.sources.walk import Drive, SourceFile
from rnsr_pipeline.store import Store, key_of
from rnsr_query.corpus.schema import FORMAT_VERSION
from rnsr_query.settings import Settings

PUBLISH_VERSION = 1  # raise it when the same results are written differently


@dataclass
class Entry:
    doc_id: str
    file: SourceFile
    duplicate_of: str | None = None


class Plan:
    def __init__(self, drive: Drive, output: Path, settings: Settings) -> None:
        self.drive, self.output, self.settings = drive, output, settings
        self.store = Store(settings.cache)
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

    def key(self, *steps: Step[Any]) -> str:
        """Changes whenever what is written from these steps could."""
        files = [(f.path, f.source, f.sha256, f.size, f.status, f.error) for f in self.drive.files]
        results = [
            (job.key(step), job.is_done(step) or job.run(step))
            for _, job in self.jobs()
            for step in steps
        ]
        versions = FORMAT_VERSION, PUBLISH_VERSION
        return key_of(versions, self.drive.folders, files, results, self.settings.families)

    @property
    def workshop(self) -> Path:
        """Where this corpus's stages are kept, in the store."""
        folder = self.store.root / "builds" / key_of(self.output.resolve().as_uri())[:32]
        folder.mkdir(parents=True, exist_ok=True)
        return folder
