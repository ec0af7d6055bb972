"""The three stages from stored results to a published corpus. Each reuses the one before."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from rnsr_pipeline.publish.freeze import freeze
from rnsr_pipeline.publish.index import write_text
from rnsr_pipeline.publish.manifest import take_inventory
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.tables import write_data
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.steps import CHUNKS, PROFILE, REEXTRACTED
from rnsr_query.corpus.connect import connect, format_version, require_known_format
from rnsr_query.corpus.reading import read_manifest
from rnsr_query.corpus.schema import FORMAT_VERSION
from rnsr_query.errors import CorpusError, RnsrError


def require_replaceable(output: Path) -> None:
    if not output.exists():
        return
    version = format_version(output) if output.is_file() else None
    if version is None:
        raise RnsrError(
            f"{output} exists and is not a corpus, so it is left alone; choose another -o"
        )
    require_known_format(output, version)


def build_index(plan: Plan) -> Path:
    """A database in the store that holds the text and its index."""
    return _stage(plan, "index", plan.key(CHUNKS, PROFILE), lambda: None, write_text)


def build_manifest(plan: Plan) -> Path:
    """The index's database, with the tables and the manifest added."""

    def write(writer: Writer, plan: Plan) -> None:
        write_data(writer, plan)
        writer.note(format_version=FORMAT_VERSION, sources=plan.drive.folders, build_key=key)
        writer.note(**take_inventory(writer.db))

    key = plan.key(CHUNKS, PROFILE, REEXTRACTED)
    return _stage(plan, "manifest", key, lambda: build_index(plan), write)


def publish(plan: Plan) -> bool:
    """Freeze a copy beside the target and swap it in. False if the target is up to date."""
    if not any(plan.jobs()):
        first = next((f" ({f.path}: {f.error})" for f in plan.drive.files), "")
        raise RnsrError(f"found no document that could be read{first}, so nothing was published")
    target = plan.output.resolve()
    with _lock(plan):
        require_replaceable(target)
        with suppress(CorpusError):
            if manifest_of(target)["build_key"] == plan.key(CHUNKS, PROFILE, REEXTRACTED):
                return False
        staged = build_manifest(plan)
        target.parent.mkdir(parents=True, exist_ok=True)
        prefix = f".{plan.workshop.name[:12]}."
        for abandoned in target.parent.glob(f"{prefix}*.rnsr-draft"):
            abandoned.unlink()
        handle, name = tempfile.mkstemp(".rnsr-draft", prefix, target.parent)
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                shutil.copyfile(staged, draft)
                with closing(sqlite3.connect(draft)) as db:
                    db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
                    freeze(db)
                os.fsync(file.fileno())
            require_replaceable(target)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    return True


def manifest_of(corpus: Path) -> dict[str, Any]:
    with closing(connect(corpus)) as db:
        return read_manifest(db)


def _lock(plan: Plan) -> FileLock:
    return FileLock(plan.workshop / "lock", is_singleton=True)


def _stage(
    plan: Plan,
    name: str,
    key: str,
    base: Callable[[], Path | None],
    write: Callable[[Writer, Plan], None],
) -> Path:
    path = plan.workshop / f"{name}-{key}.db"
    with _lock(plan):
        if path.exists():
            return path
        for outdated in plan.workshop.glob(f"{name}-*"):
            outdated.unlink()
        draft = path.with_suffix(".draft")
        if earlier := base():
            shutil.copyfile(earlier, draft)
        with closing(Writer(draft)) as writer:
            write(writer, plan)
            writer.seal()
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        return draft.replace(path)
