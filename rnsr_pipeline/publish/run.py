"""The whole pipeline without Dagster."""

import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

from rnsr_pipeline.engine.executor import Progress, Workers
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.publish.build_state import claim_name, locked, remember, require_mounted
from rnsr_pipeline.publish.families import read_mappings
from rnsr_pipeline.publish.gate import GateFailed
from rnsr_pipeline.publish.grids import refresh_grids
from rnsr_pipeline.publish.pending import batches_of, with_pending
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.stages import manifest_of
from rnsr_pipeline.publish.swap import publish, require_replaceable
from rnsr_pipeline.publish.target import Target, configured
from rnsr_pipeline.sources.unpack import unpack
from rnsr_pipeline.sources.walk import Hasher, walk
from rnsr_pipeline.steps.amendments import with_amendments
from rnsr_pipeline.steps.graph import READING
from rnsr_pipeline.steps.reading import LOCKED, UNPACKED
from rnsr_pipeline.steps.review_trails import follow_files
from rnsr_pipeline.steps.scans import TRANSCRIBED
from rnsr_query.errors import RnsrError
from rnsr_query.format.describe import counted
from rnsr_query.settings import Settings, load_settings

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class IngestResult:
    corpus: Path
    manifest: dict[str, Any]
    computed: int  # files that needed work
    reused: int  # files whose results were all in the store
    rewritten: bool  # False if the corpus was already up to date
    grids: tuple[Any, ...] = ()  # a report for each grid that rnsr.toml names

    @property
    def digest(self) -> str:
        return str(self.manifest["digest"])

    @property
    def unread(self) -> list[dict[str, str]]:
        """The `path`, `status` and `cause` of each file that was not read in full."""
        return list(self.manifest["unread"])


def ingest(
    paths: StrPath | Sequence[StrPath],
    output: StrPath = "corpus.db",
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> IngestResult:
    """Read files and folders into a corpus. Files that cannot be read are listed, not raised."""
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    return build(Target(given, Path(output), settings or load_settings()), progress)


def ingest_corpus(
    name: str,
    *,
    force: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> IngestResult:
    """Publish a corpus of rnsr.toml by its name, if it passes its gate."""
    return build(configured(name, settings or load_settings()), progress, force)


def build(target: Target, progress: Progress | None = None, force: bool = False) -> IngestResult:
    with _explained(target), locked(target), Workers(target.settings, progress) as workers:
        drive = list_sources(target, workers, force)
        result = _read_and_publish(target, drive, workers, True, force)
        return replace(result, grids=tuple(refresh_grids(target)))


def republish(plan: Plan) -> IngestResult:
    """Publish the files that the last ingest saw, with what has been amended. No model is asked."""
    with _explained(plan.target), locked(plan.target), Workers(plan.settings) as workers:
        drive = with_amendments(plan.drive, plan.settings)
        return _read_and_publish(plan.target, drive, workers, ask_again=False, force=False)


def list_sources(target: Target, workers: Workers, force: bool = False) -> Drive:
    """The files to read, once it is clear that they can be published."""
    settings = target.settings
    claim_name(target)
    require_replaceable(target.output)
    read_mappings(settings.families)
    if settings.parser == "docling" and not find_spec("docling_ibm_models"):
        raise RnsrError("--parser docling needs the docling extra: pip install '.[docling]'")
    build_folder = workers.store.of_corpus(target.output)
    hasher = Hasher(build_folder.get("hashes", dict[str, str]) or {})
    drive = walk(target.paths, target.own_files, settings.include, settings.exclude, hasher)
    if (target.spec or drive.files) and not force:
        require_mounted(target, drive)
    drive = unpack(drive, workers, (LOCKED, UNPACKED), hasher)
    if hasher.seen != hasher.known:
        build_folder.put("hashes", hasher.seen)
    follow_files(drive, settings)
    return with_amendments(drive, settings)


def _read_and_publish(
    target: Target, drive: Drive, workers: Workers, ask_again: bool, force: bool
) -> IngestResult:
    local_ocr = None if target.settings.vision_model else TRANSCRIBED
    run = workers.run(READING, drive, ask_again, put_off=local_ocr)
    drive = _read_scans(run.put_off, run.drive, target, workers, force)
    workers.close()
    plan = Plan(drive, target)
    rewritten = _publish(plan, workers, force)
    return IngestResult(
        target.output, manifest_of(target.output, plan), run.computed, run.reused, rewritten
    )


def _read_scans(
    pages: list[SourceFile], drive: Drive, target: Target, workers: Workers, force: bool
) -> Drive:
    """Finish the files that wait for OCR. If that is a long job, publish on the way."""
    if not pages:
        return drive
    TRANSCRIBED.announce(target.settings, len(pages), workers.count)
    batches = batches_of(pages, target, workers.count)
    for index, batch in enumerate(batches):
        pending = list(chain.from_iterable(batches[index:]))
        so_far = workers.run(READING, with_pending(drive, pending), ask_again=False).drive
        with suppress(GateFailed):  # the finished corpus may yet pass
            _publish(Plan(so_far, target), workers, force)
            logging.getLogger(__name__).warning(
                "Published %s, with %s pending OCR. It can be queried now.",
                target.name or target.output,
                counted(len(pending), "page"),
            )
        drive = workers.run_parts(TRANSCRIBED, batch, drive)
    if not batches:
        drive = workers.run_parts(TRANSCRIBED, pages, drive)
    return workers.run(READING, drive, ask_again=False).drive


def _publish(plan: Plan, workers: Workers, force: bool) -> bool:
    """False if the corpus was up to date."""
    workers.progress("Publishing", 0, 1)
    remember(plan)
    return publish(plan, force)


@contextmanager
def _explained(target: Target) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise RnsrError(f"{target.name or target.output} was not published: {error}") from error
