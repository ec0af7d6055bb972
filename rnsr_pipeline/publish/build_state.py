"""What is kept of a corpus between ingests: its lock, its owner, and the files last seen."""

import logging
import os
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec import Struct

from rnsr_pipeline.engine.store import Store, StoreFolder
from rnsr_pipeline.model.files import Drive, SourceFile
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.target import Target, configured
from rnsr_pipeline.sources.formats import reader_for
from rnsr_pipeline.steps.amendments import with_amendments
from rnsr_pipeline.steps.locked_files import locked_out, without_locked
from rnsr_pipeline.steps.store_migrations import upgrade_store
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format.connect import connect
from rnsr_query.format.files import write_atomically
from rnsr_query.format.lookups import read_manifest
from rnsr_query.format.published import published_path
from rnsr_query.settings import Settings, config_path

_SHAPING = (
    "parser", "docling_model", "ocr", "force_ocr", "vision_model", "summary_model", "chunk_size",
    "chunk_overlap", "families",
)  # fmt: skip


class LastIngest(Struct):
    output: bytes
    settings: dict[str, Any]
    drive: Drive  # its locations are escaped, since a file's name need not be Unicode


def lock_of(build_folder: StoreFolder) -> FileLock:
    return FileLock(build_folder.path / "lock", is_singleton=True)


@contextmanager
def locked(target: Target) -> Iterator[None]:
    """One run at a time for each corpus, so an older view of a drive is never published last."""
    upgrade_store(target.settings)
    lock = lock_of(Store(target.settings.cache).of_corpus(target.output))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        logging.getLogger(__name__).warning(
            "Waiting for another ingest of %s.", target.name or target.output
        )
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def claim_name(target: Target) -> None:
    """Two settings files must not take turns at publishing different drives under one name."""
    if not target.name:
        return
    marker, ours = target.output.with_name("owner"), config_path().resolve()
    with suppress(OSError, ValueError):
        owner = Path(os.fsdecode(marker.read_bytes()))
        if owner == ours:
            return
        if target.name in tomllib.loads(owner.read_text("utf-8-sig")).get("corpora", {}):
            raise RnsrError(
                f"{owner} also has a corpus called {target.name}; rename one, or set data_dir"
            )
    write_atomically(marker, os.fsencode(ours))


def require_mounted(target: Target, drive: Drive) -> None:
    """A share that is not mounted looks like an empty folder."""
    filled = {file.source for file in drive.files}
    empty = {folder for source, folder in enumerate(drive.folders) if source not in filled}
    if not empty:
        return
    with suppress(CorpusError), closing(connect(target.output)) as db:
        sources = read_manifest(db)["sources"]
        for (source,) in db.execute("SELECT DISTINCT source FROM documents"):
            if sources[source] in empty:
                raise RnsrError(
                    f"{sources[source]} is suddenly empty, so {target.name or target.output}"
                    " stays as it was."
                    " If it is mounted and meant to be empty, use --force"
                )


def remember(plan: Plan) -> None:
    files = [
        replace(f, location=f.location.encode("unicode_escape").decode()) for f in plan.drive.files
    ]
    settings = {name: value for name, value in asdict(plan.settings).items() if name in _SHAPING}
    output = os.fsencode(plan.target.output.resolve())
    plan.build_folder.put("last", LastIngest(output, settings, Drive(plan.drive.folders, files)))


def last_ingest(build_folder: StoreFolder) -> LastIngest | None:
    last = build_folder.get("last", LastIngest)
    for file in last.drive.files if last else ():
        file.location = file.location.encode().decode("unicode_escape")
    return last


def last_plan(corpus: str | Path, settings: Settings, to_look_at: bool = False) -> Plan:
    """What the last ingest of a corpus file or name saw, even if its gate failed."""
    upgrade_store(settings)
    path = Path(corpus)
    names = [
        n
        for n in settings.corpora
        if (n == str(corpus) and not path.is_file()) or published_path(n, settings) == path
    ]
    if not names and not path.exists() and published_path(path.name, settings).exists():
        raise RnsrError(f"run this beside the rnsr.toml that has [corpora.{corpus}]")
    target = configured(names[0], settings) if names else Target([], path, settings)
    if not names:
        connect(path).close()
    last = last_ingest(Store(settings.cache).of_corpus(target.output))
    if last is None and to_look_at:
        last = _as_published(target.output)
    if last is None:
        raise RnsrError(
            f"the store has no record of ingesting {corpus} here; ingest it again first"
        )
    causes = locked_out(last.drive, target.settings)
    if causes and not to_look_at:
        path_locked, cause = min(causes.items())
        raise RnsrError(
            f"{corpus} holds the locked file {path_locked}, which did not open: {cause}"
        )
    return Plan(
        with_amendments(without_locked(last.drive, causes), settings),
        replace(target, settings=replace(target.settings, **last.settings)),
    )


def _as_published(corpus: Path) -> LastIngest:
    """From the corpus itself, when it has been moved or the store deleted. No model is named."""
    query = "SELECT path, source, size, sha256, status, error FROM documents ORDER BY path"
    with closing(connect(corpus)) as db:
        manifest, files = read_manifest(db), []
        for path, source, size, sha256, status, error in db.execute(query):
            folder = Path(manifest["sources"][source])
            places = (above / path for above in (folder, *folder.parents))
            location = next(filter(Path.is_file, places), None)
            files.append(SourceFile(str(location), path, source, size, sha256, reader_for(path)))
            if status in ("failed", "skipped") or not location:
                files[-1].status = "failed"
                files[-1].error = error or "its file cannot be found now"
    settings = manifest["settings"] | {"vision_model": "", "summary_model": ""}
    return LastIngest(b"", settings, Drive(manifest["sources"], files))
