"""Routing lines that a person has edited. Each follows its file's content, or else its place."""

from pathlib import Path
from urllib.parse import urlparse

import msgspec
from filelock import FileLock
from msgspec import Struct

from rnsr_pipeline.model.files import SourceFile
from rnsr_query.format.files import private_folder, write_atomically
from rnsr_query.settings import Settings


class Edit(Struct):
    sha256: str
    place: str
    line: str


def _path(settings: Settings) -> Path:
    return settings.data / "routing-lines.json"


def _place(file: SourceFile) -> str:
    return Path(file.location).as_uri()


def path_of(uri: str) -> Path:
    from urllib.request import url2pathname  # slow to import

    return Path(url2pathname(urlparse(uri).path))


def _load(settings: Settings) -> list[Edit]:
    path = _path(settings)
    return msgspec.json.decode(path.read_bytes(), type=list[Edit]) if path.exists() else []


def edited_lines(files: list[SourceFile], settings: Settings) -> dict[str, str]:
    """By the file's path in its corpus."""
    lines = {key: edit.line for edit in _load(settings) for key in (edit.place, edit.sha256)}
    readable = (file for file in files if lines and file.status == "ok")
    return {
        f.path: line
        for f in readable
        if (line := lines.get(f.sha256 or "") or lines.get(_place(f)))
    }


def save_edits(changes: list[tuple[SourceFile, str]], settings: Settings) -> None:
    """An empty line withdraws the edit."""
    with FileLock(private_folder(settings.data) / "routing-lines.lock"):
        replaced = {key for file, _ in changes for key in (file.sha256, _place(file))}
        edits = [edit for edit in _load(settings) if replaced.isdisjoint((edit.sha256, edit.place))]
        edits += [Edit(file.sha256 or "", _place(file), line) for file, line in changes if line]
        write_atomically(
            _path(settings), msgspec.json.format(msgspec.json.encode(edits)), durable=True
        )


def forget_edits(live: set[str | None], settings: Settings, dry_run: bool) -> int:
    """Of files whose content is in no corpus, and that are no longer at their place."""
    edits = _load(settings)
    kept = [e for e in edits if e.sha256 in live or path_of(e.place).exists()]
    if len(kept) < len(edits) and not dry_run:
        write_atomically(_path(settings), msgspec.json.encode(kept), durable=True)
    return len(edits) - len(kept)
