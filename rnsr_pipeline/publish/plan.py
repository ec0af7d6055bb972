"""Which documents a corpus will hold, under which ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rnsr_pipeline.engine.code_version import code_version
from rnsr_pipeline.engine.job import Job, Step
from rnsr_pipeline.engine.store import Store, key_of
from rnsr_pipeline.model.document import MOST_PARTS
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.publish.edited_lines import edited_lines
from rnsr_pipeline.publish.history import History, history_of
from rnsr_pipeline.publish.target import Target
from rnsr_pipeline.sources.doc_ids import doc_ids
from rnsr_pipeline.steps.table_rows import TABLE_ROWS
from rnsr_pipeline.steps.text import CHUNKS, PROFILE, SUMMARY
from rnsr_pipeline.steps.trade import TRADE
from rnsr_pipeline.steps.trade_reviews import lapsed_trade_reviews

ID_BLOCKS = 9_000_000_000  # so that every id stays below 2**53, which JSON readers hold exactly


def publish_version() -> str:
    return code_version("rnsr_pipeline.publish.stages")


@dataclass
class Entry:
    doc_id: str
    file: SourceFile
    duplicate_of: str | None = None


class Plan:
    def __init__(self, drive: Drive, target: Target) -> None:
        self.drive, self.target, self.settings = drive, target, target.settings
        self.store = Store(self.settings.cache)
        self.build_folder = self.store.of_corpus(target.output)

    @cached_property
    def history(self) -> History:
        return history_of(self.target.output, self.settings)

    @cached_property
    def entries(self) -> list[Entry]:
        ids = doc_ids([file.path for file in self.drive.files], self.history.doc_ids)
        entries = [Entry(*pair) for pair in zip(ids, self.drive.files, strict=True)]
        originals: dict[tuple[str | None, str | None], Entry] = {}
        # The shortest path is likeliest to be the original, and not "Copy of ...".
        held = self.history.originals
        for entry in sorted(entries, key=lambda e: (e.file.path not in held, len(e.file.path))):
            if entry.file.status == "ok":
                original = originals.setdefault((entry.file.sha256, entry.file.reader), entry)
                entry.duplicate_of = None if original is entry else original.doc_id
        return entries

    @cached_property
    def first_ids(self) -> dict[str, int]:
        """Each document numbers its chunks, sections and tables from here.

        It comes from the file's path alone, unless that of another gives the same.
        """
        paths = {e.doc_id: e.file for e in self.entries}
        wanted = sorted((int(key_of(file.path), 16) % ID_BLOCKS, d) for d, file in paths.items())
        firsts, free = {}, 0
        for block, doc_id in wanted:
            firsts[doc_id] = max(block, free) * MOST_PARTS + 1
            free = max(block, free) + 1
        return firsts

    def jobs(self, by_id: bool = False) -> Iterator[tuple[str, Job]]:
        """Each document that has content of its own, in the order of paths or of `first_ids`."""
        entries = self.entries
        for entry in sorted(entries, key=lambda e: self.first_ids[e.doc_id]) if by_id else entries:
            if entry.file.status == "ok" and entry.duplicate_of is None:
                yield entry.doc_id, Job(entry.file, self.settings, self.store)

    @cached_property
    def edited_lines(self) -> dict[str, str]:
        return edited_lines(self.drive.files, self.settings)

    @cached_property
    def lapsed_trade_reviews(self) -> list[tuple[str, int, str]]:
        return lapsed_trade_reviews(
            self.drive, {e.doc_id: e.file for e in self.entries}, self.settings
        )

    @cached_property
    def index_key(self) -> str:
        return key_of(self.key(CHUNKS, PROFILE, SUMMARY), self.edited_lines)

    @cached_property
    def build_key(self) -> str:
        return key_of(
            self.index_key,
            self.key(TABLE_ROWS, TRADE),
            self.settings.families,
            self.lapsed_trade_reviews,
        )

    def key(self, *steps: Step[Any]) -> str:
        """Changes whenever what is written from these steps could."""
        files = [
            (e.doc_id, e.duplicate_of, f.path, f.source, f.sha256, f.size, f.status, f.error)
            for e, f in zip(self.entries, self.drive.files, strict=True)
        ]
        results = [
            (job.key(step), job.is_done(step) or job.run(step))
            for _, job in self.jobs()
            for step in steps
        ]
        return key_of(publish_version(), self.drive.folders, files, results)
