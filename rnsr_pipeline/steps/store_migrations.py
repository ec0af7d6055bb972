"""Bring a store that an earlier release wrote up to date, so that nothing is paid for twice."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock

from rnsr_pipeline.engine.job import Job
from rnsr_pipeline.engine.store import Store, StoreFolder, key_of
from rnsr_pipeline.model.files import SourceFile
from rnsr_pipeline.readers.scans.transcripts import ModelReply
from rnsr_pipeline.steps.retries import TableReply
from rnsr_pipeline.steps.scans import TRANSCRIBED
from rnsr_query.format.files import write_atomically
from rnsr_query.settings import Settings

STORE_FORMAT = 2


def upgrade_store(settings: Settings) -> None:
    store = Store(settings.cache)
    marker = store.root / "format"

    def present() -> int:
        return int(text) if marker.exists() and (text := marker.read_bytes()).isdigit() else 1

    if present() < STORE_FORMAT:
        with FileLock(store.root / "format.lock"):
            for version in range(present(), STORE_FORMAT):
                _MIGRATIONS[version](store, settings)
                write_atomically(marker, str(version + 1).encode())


def _from_1_to_2(store: Store, settings: Settings) -> None:
    """Entries gain checksums, models' replies are kept raw, and other results are dropped."""
    models = {settings.vision_model}
    for path in (*store.root.glob("builds/*/*"), *store.runs.path.glob("*")):
        is_kept = path.name in ("last", "hashes", "attention") or path.parent == store.runs.path
        if is_kept and (entry := _unchecked(path)) is not None:
            StoreFolder(path.parent).put(path.name, entry)
            models |= {entry["settings"]["vision_model"]} if path.name == "last" else set()
    for path in store.retries.path.glob("[0-9a-f]*"):
        if (entry := _unchecked(path)) is not None:
            store.retries.put(path.name, _retried(entry, path.suffix))
    for path in list(store.root.glob("files/*/*/*")):
        if path.name == "content" or (entry := _unchecked(path)) is None:
            continue
        if path.name.startswith(("summary-", "vision-")):
            StoreFolder(path.parent).put(path.name, entry)
        elif not path.name.startswith("transcribed_pages-") or _rekeyed(path, entry, models, store):
            path.unlink()


def _unchecked(path: Path) -> Any:
    """An entry of format 1. None if it is damaged, or has been brought up to date already."""
    if not StoreFolder(path.parent).get(path.name, msgspec.Raw):
        with suppress(msgspec.DecodeError):
            return msgspec.msgpack.decode(path.read_bytes())
    return None


def _rekeyed(path: Path, document: Any, models: set[str], store: Store) -> bool:
    """False if it is the reply of a model whose name is not known, and so is left as it is."""
    page, sha256 = document["pages"][0], path.parent.name
    if page["extractor"] != "vision" or page["gap"]:
        return True
    for model in models:
        for reader in ("pdf", "picture"):
            if path.name.endswith(key_of((sha256, reader, page["number"], 1), model, [])):
                file = SourceFile("", "", 0, sha256=sha256, reader=reader, part=page["number"])
                job = Job(file, Settings(vision_model=model), store)
                job.results.put(job.key(TRANSCRIBED), ModelReply(page["text"]))
                return True
    return False


def _retried(entry: dict[Any, Any], suffix: str) -> Any:
    if suffix == ".pages":
        pages = {number: document["pages"][0] for number, document in entry.items()}
        return {n: ModelReply(p["text"]) for n, p in pages.items() if p["extractor"] == "vision"}
    grids = [table["grid"] for table in entry.values() if table["grid"]["extractor"] == "vision"]
    return list(map(_table_reply, grids))


def _table_reply(grid: dict[str, Any]) -> TableReply:
    width, parts = 1 + max(cell[1] for cell in grid["cells"]), []
    for page, *_ in grid["regions"]:
        rows: dict[int, list[str]] = {}
        for row, col, text, *_ in (cell for cell in grid["cells"] if cell[5] == page):
            rows.setdefault(row, [""] * width)[col] = text
        parts.append(list(rows.values()))
    return TableReply(grid["regions"][0][0], grid["regions"][0][3], parts)


_MIGRATIONS: dict[int, Callable[[Store, Settings], None]] = {1: _from_1_to_2}
