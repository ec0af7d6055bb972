"""The per-file steps, and how each is cached.

Raise a step's version whenever its output changes: that step and those after it then rerun.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rnsr_pipeline import readers
from rnsr_pipeline.document import Document
from rnsr_pipeline.sources.members import Packed, store_members
from rnsr_pipeline.sources.walk import SourceFile
from rnsr_pipeline.store import Store, key_of
from rnsr_pipeline.tables.check.trust import check_tables
from rnsr_pipeline.tables.column_types import type_tables
from rnsr_pipeline.tables.model import Table
from rnsr_pipeline.tables.reextract.ladder import awaits_retry, reextract_tables, rungs_for
from rnsr_pipeline.text.chunks import Chunk, build_chunks
from rnsr_pipeline.text.fields import Field, find_fields
from rnsr_pipeline.text.outline import Section, build_outline
from rnsr_query.settings import Settings

T = TypeVar("T")
PROVISIONAL = "provisional"


@dataclass(frozen=True)
class Step(Generic[T]):
    name: str
    version: int
    result: type[T]
    compute: Callable[["Job"], T]
    needs: tuple["Step[Any]", ...] = ()
    reads: Callable[[Settings], Any] = lambda settings: None
    # A provisional result can be published, but is computed again by the next run.
    is_provisional: Callable[[T], bool] = lambda result: False


class Job:
    """One file's way through the steps."""

    def __init__(self, file: SourceFile, settings: Settings, store: Store) -> None:
        self.file, self.settings, self.store = file, settings, store
        self._keys: dict[str, str] = {}
        self._results: dict[str, Any] = {}

    def key(self, step: Step[Any]) -> str:
        if step.name not in self._keys:
            upstream = [self.key(need) for need in step.needs]
            self._keys[step.name] = key_of(
                self.file.sha256,
                self.file.reader,
                step.version,
                step.reads(self.settings),
                upstream,
            )
        return self._keys[step.name]

    def is_done(self, step: Step[Any]) -> bool:
        return self.store.has(step.name, self.key(step))

    def run(self, step: Step[T]) -> T:
        """The step's result, computed unless a final one is stored."""
        if step.name not in self._results:
            result = self.store.get(step.name, self.key(step), step.result)
            if result is None:
                result = step.compute(self)
                shelf = PROVISIONAL if step.is_provisional(result) else step.name
                self.store.put(shelf, self.key(step), result)
            self._results[step.name] = result
        found: T = self._results[step.name]
        return found

    def latest(self, step: Step[T]) -> T:
        """The step's result for publishing, where a provisional one will do."""
        waiting = (
            None if self.is_done(step) else self.store.get(PROVISIONAL, self.key(step), step.result)
        )
        return self.run(step) if waiting is None else waiting


def _parse(job: Job) -> Document:
    assert job.file.reader
    return readers.read(job.file.reader, job.file.read_bytes())


def _unpack(job: Job) -> list[Packed]:
    assert job.file.reader
    return store_members(readers.members(job.file.reader, job.file.read_bytes()), job.store)


def _reextract(job: Job) -> dict[int, Table]:
    rungs = rungs_for(job.settings) if job.file.reader == "pdf" else []
    return reextract_tables(
        job.run(PARSED), job.run(CHECKED), rungs, job.file, job.settings, job.store
    )


def _chunk(job: Job) -> list[Chunk]:
    size, overlap = job.settings.chunk_size, job.settings.chunk_overlap
    return build_chunks(job.run(PARSED), job.run(OUTLINE), size, overlap)


UNPACKED = Step("members", 1, list[Packed], _unpack)
PARSED = Step("parsed_pages", 1, Document, _parse)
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
    reads=lambda settings: (rungs_for(settings), settings.vision_model),
    is_provisional=awaits_retry,
)
FIELDS = Step("fields", 1, list[Field], lambda job: find_fields(job.run(PARSED)), (PARSED,))
OUTLINE = Step("outline", 1, list[Section], lambda job: build_outline(job.run(PARSED)), (PARSED,))
CHUNKS = Step(
    "chunks",
    1,
    list[Chunk],
    _chunk,
    (OUTLINE,),
    reads=lambda settings: (settings.chunk_size, settings.chunk_overlap),
)
READING: list[Step[Any]] = [PARSED, TYPED, CHECKED, REEXTRACTED, FIELDS, OUTLINE, CHUNKS]
STEPS: dict[str, Step[Any]] = {step.name: step for step in (UNPACKED, *READING)}
