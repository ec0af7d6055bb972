"""The two stages, kept in the store, from results to a corpus that is ready to swap in."""

import os
import pickle
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

from rnsr_pipeline.engine.pools import LocalPool
from rnsr_pipeline.publish.families import read_mappings
from rnsr_pipeline.publish.freeze import freeze, store_typed
from rnsr_pipeline.publish.history import files_in
from rnsr_pipeline.publish.index import create_text, write_text
from rnsr_pipeline.publish.manifest import take_inventory
from rnsr_pipeline.publish.plan import Plan
from rnsr_pipeline.publish.tables import write_data
from rnsr_pipeline.publish.writer import Writer
from rnsr_pipeline.steps.graph import STEPS
from rnsr_pipeline.steps.text import PROFILE
from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.format.connect import connect
from rnsr_query.format.digest import corpus_digest, relation_digests
from rnsr_query.format.lookups import read_manifest
from rnsr_query.format.schema import APPLICATION_ID, DATA_TABLES, FORMAT_VERSION, WORKING_TABLES

WORTH_A_PROCESS = 2_000_000  # characters of text
COST_OF_A_DOCUMENT = 2_000  # in characters
SETTINGS_SHOWN = (
    "parser", "ocr", "force_ocr", "vision_model", "summary_model", "chunk_size", "chunk_overlap",
)  # fmt: skip


def manifest_of(corpus: Path, plan: Plan) -> dict[str, Any]:
    """Opening a corpus of many tables is slow, so the build folder has a copy of the last one's."""
    known = plan.build_folder.get("inventory", tuple[str, dict[str, Any]])
    with suppress(OSError):
        if known and known[0] == _state(corpus):
            return known[1]
    with closing(connect(corpus)) as db:
        return read_manifest(db)


def _state(path: Path) -> str:
    found = path.stat()
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}"


def is_published(plan: Plan) -> bool:
    with suppress(CorpusError):
        return bool(manifest_of(plan.target.output, plan)["build_key"] == plan.build_key)
    return False


def index_path(plan: Plan) -> Path:
    return plan.build_folder.path / f"index-{plan.index_key}.db"


def build_index(plan: Plan, empty: bytes = b"") -> Path:
    """A database that holds the text and its indexes. `empty` is one with just their schema."""

    def write(writer: Writer, plan: Plan) -> None:
        if not empty:
            create_text(writer)
        write_text(writer, plan)

    return _stage(index_path(plan), plan, write, empty)


def build_manifest(plan: Plan) -> Path:
    """The whole frozen corpus: the tables, the index's content and the manifest."""
    if not any(plan.jobs()):
        first = next((f" ({f.path}: {f.error})" for f in plan.drive.files), "")
        raise RnsrError(f"found no document that could be read{first}, so nothing was published")
    manifest: dict[str, Any] = {}
    path = plan.build_folder.path / f"manifest-{plan.build_key}.db"
    _stage(path, plan, lambda writer, plan: manifest.update(_write_corpus(writer, plan)))
    if manifest:
        plan.build_folder.put("inventory", (_state(path), manifest))
    return path


def _write_corpus(writer: Writer, plan: Plan) -> dict[str, Any]:
    """Returns its manifest."""
    db = writer.db
    create_text(writer)
    with _index_alongside(plan, db.serialize()):
        db.executescript(WORKING_TABLES)
        write_data(writer, plan)
        typed = store_typed(db)
    db.commit()
    db.execute("ATTACH ? AS staged", (str(build_index(plan)),))
    # An FTS5 index is the rows of its own tables, so it is copied and not built again.
    for (name,) in db.execute(
        "SELECT name FROM staged.sqlite_schema WHERE type = 'table' AND rootpage"
    ).fetchall():
        db.execute(f"DELETE FROM main.{name}")
        db.execute(f"INSERT INTO main.{name} SELECT * FROM staged.{name}")
    digests = read_manifest(db)["digests"] | relation_digests(db, DATA_TABLES)
    writer.note(
        format_version=FORMAT_VERSION,
        built=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        digest=corpus_digest(digests),
        digests=digests,
        sources=plan.drive.folders,
        build_key=plan.build_key,
        corpus_id=plan.history.corpus_id or uuid.uuid4().hex,
        earlier_digests=plan.history.digests if files_in(db) == plan.history.files else [],
        declared_families=[mapping.name for mapping in read_mappings(plan.settings.families)],
        steps={step.name: step.version for step in STEPS},
        settings={name: getattr(plan.settings, name) for name in SETTINGS_SHOWN},
        **take_inventory(writer.db),
    )
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    manifest = read_manifest(db)
    freeze(db, typed)
    return manifest


@contextmanager
def _index_alongside(plan: Plan, empty: bytes) -> Iterator[None]:
    """On another core, if it is large enough to be worth a process."""
    if plan.settings.workers == 1 or index_path(plan).exists() or not _has_much_text(plan):
        yield
        return
    with closing(LocalPool(1)) as pool:
        # The pool would pickle it on another thread, while this one fills the plan's caches.
        building = pool.submit(_build_index_of, pickle.dumps(plan), empty)
        yield
        with suppress(pool.broken):  # it is then built here
            building.result()


def _has_much_text(plan: Plan) -> bool:
    sizes = (job.run(PROFILE).characters + COST_OF_A_DOCUMENT for _, job in plan.jobs())
    return any(so_far >= WORTH_A_PROCESS for so_far in accumulate(sizes))


def _build_index_of(pickled_plan: bytes, empty: bytes) -> Path:
    return build_index(pickle.loads(pickled_plan), empty)


def _stage(
    path: Path, plan: Plan, write: Callable[[Writer, Plan], None], start: bytes = b""
) -> Path:
    stage = path.name.partition("-")[0]
    if path.exists() and plan.build_folder.get(f"{stage}.checksum", int) == _checksum(path):
        return path
    for outdated in path.parent.glob(f"{stage}-*"):
        outdated.unlink()
    draft = path.with_suffix(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(start)
        with closing(Writer(draft)) as writer:
            write(writer, plan)
            writer.db.commit()
        sync(draft)
        plan.build_folder.put(f"{stage}.checksum", _checksum(draft))
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return value


def sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
