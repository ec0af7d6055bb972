"""The whole pipeline without Dagster."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rnsr_pipeline.executor import Progress, run_steps
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.stages import manifest_of, publish, require_replaceable
from rnsr_pipeline.sources.unpack import unpack
from rnsr_pipeline.sources.walk import Drive, walk
from rnsr_pipeline.steps import READING
from rnsr_pipeline.tables.families import read_mappings
from rnsr_query.errors import RnsrError
from rnsr_query.settings import Settings, config_path, load_settings

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class IngestResult:
    corpus: Path
    manifest: dict[str, Any]
    computed: int  # files that needed work
    reused: int  # files whose results were all in the store
    rewritten: bool  # False if the corpus was already up to date

    @property
    def digest(self) -> str:
        return str(self.manifest["digest"])

    @property
    def unread(self) -> list[dict[str, str]]:
        """The `path`, `status` and `cause` of each file that was not read in full."""
        return list(self.manifest["unread"])


def list_sources(paths: Sequence[Path], output: Path, settings: Settings) -> Drive:
    """The files to read, once it is clear that they can be published."""
    require_replaceable(output)
    read_mappings(settings.families)
    if settings.parser == "docling" and not find_spec("docling_ibm_models"):
        raise RnsrError("--parser docling needs the docling extra: pip install '.[docling]'")
    own = [output, settings.cache, config_path()]
    return unpack(walk(paths, own, settings.include, settings.exclude), settings)


def ingest(
    paths: StrPath | Sequence[StrPath],
    output: StrPath = "corpus.db",
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> IngestResult:
    """Read files and folders into a corpus. Files that cannot be read are listed, not raised."""
    settings, corpus = settings or load_settings(), Path(output)
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    try:
        drive = list_sources(given, corpus, settings)
        run = run_steps(READING, drive, settings, progress)
        if progress:
            progress("Publishing", 0, 1)
        rewritten = publish(Plan(run.drive, corpus, settings))
    except (OSError, sqlite3.OperationalError) as error:
        raise RnsrError(f"{corpus} was not published: {error}") from error
    return IngestResult(corpus, manifest_of(corpus), run.computed, run.reused, rewritten)
