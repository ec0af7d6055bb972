"""The whole pipeline without Dagster."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rnsr_pipeline.engine.executor import Progress, Workers
from rnsr_pipeline.model.files import Drive
from rnsr_pipeline.publish.build_state import claim_name, locked, remember, require_mounted
from rnsr_pipeline.publish.families import read_mappings
from rnsr_pipeline.publish.grids import refresh_grids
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
from rnsr_query.errors import RnsrError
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
    run = workers.run(READING, drive, ask_again)
    workers.close()
    workers.progress("Publishing", 0, 1)
    plan = Plan(run.drive, target)
    remember(plan)
    rewritten = publish(plan, force)
    return IngestResult(
        target.output, manifest_of(target.output, plan), run.computed, run.reused, rewritten
    )


@contextmanager
def _explained(target: Target) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise RnsrError(f"{target.name or target.output} was not published: {error}") from error
