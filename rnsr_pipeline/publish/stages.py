"""The two stages from stored results to a corpus that is ready to freeze. They are in the store."""

import os
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rnsr_pipeline.publish.index import write_text
from rnsr_pipeline.publish.manifest import take_inventory
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.tables import write_data
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.steps import STEPS
from rnsr_query.corpus.connect import connect
from rnsr_query.corpus.digest import corpus_digest, relation_digests
from rnsr_query.corpus.reading import read_manifest
from rnsr_query.corpus.schema import FORMAT_VERSION, WORKING_TABLES
from rnsr_query.errors import CorpusError, RnsrError

SETTINGS_SHOWN = ("parser", "ocr", "vision_model", "summary_model", "chunk_size", "chunk_overlap")


def manifest_of(corpus: Path) -> dict[str, Any]:
    with closing(connect(corpus)) as db:
        return read_manifest(db)


def is_published(plan: Plan) -> bool:
    with suppress(CorpusError):
        return bool(manifest_of(plan.target.output)["build_key"] == plan.build_key)
    return False


def build_index(plan: Plan) -> Path:
    """A database that holds the text and its index."""
    return _stage(plan, "index", plan.index_key, lambda: None, write_text)


def build_manifest(plan: Plan) -> Path:
    """The index's database, with the tables and the manifest added."""
    if not any(plan.jobs()):
        first = next((f" ({f.path}: {f.error})" for f in plan.drive.files), "")
        raise RnsrError(f"found no document that could be read{first}, so nothing was published")
    return _stage(plan, "manifest", plan.build_key, lambda: build_index(plan), _write_rest)


def _write_rest(writer: Writer, plan: Plan) -> None:
    write_data(writer, plan)
    writer.db.executescript(f"{WORKING_TABLES}; PRAGMA user_version = {FORMAT_VERSION}")
    digests = relation_digests(writer.db)
    writer.note(
        format_version=FORMAT_VERSION,
        built=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        digest=corpus_digest(digests),
        digests=digests,
        sources=plan.drive.folders,
        build_key=plan.build_key,
        steps={name: step.version for name, step in STEPS.items()},
        settings={name: getattr(plan.settings, name) for name in SETTINGS_SHOWN},
        **take_inventory(writer.db),
    )


def _stage(
    plan: Plan,
    name: str,
    key: str,
    base: Callable[[], Path | None],
    write: Callable[[Writer, Plan], None],
) -> Path:
    path = plan.workshop.folder / f"{name}-{key}.db"
    if path.exists():
        return path
    for outdated in path.parent.glob(f"{name}-*"):
        outdated.unlink()
    draft = path.with_suffix(".draft")
    try:
        if earlier := base():
            shutil.copyfile(earlier, draft)
        with closing(Writer(draft)) as writer:
            write(writer, plan)
            writer.db.commit()
        sync(draft)
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
