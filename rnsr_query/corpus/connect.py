"""Open a corpus for reading, or say in one line why it cannot be."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rnsr_query.corpus.schema import APPLICATION_ID, FORMAT_VERSION
from rnsr_query.errors import CorpusError

LOCK_SECONDS = 120  # for another process to finish writing annotations
_SQLITE_MAGIC = b"SQLite format 3\0"


def format_version(path: Path) -> int | None:
    """A corpus's format version, from the file's header; None if it is some other file."""
    with path.open("rb") as file:
        header = file.read(72)
    is_corpus = header.startswith(_SQLITE_MAGIC) and header[68:] == APPLICATION_ID.to_bytes(4)
    return int.from_bytes(header[60:64]) if is_corpus else None


def require_known_format(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise CorpusError(
            f"{path} has corpus format {version}, but this rnsr reads up to {FORMAT_VERSION};"
            " upgrade rnsr-docdb"
        )


def connect(corpus: str | os.PathLike[str]) -> sqlite3.Connection:
    path = Path(corpus)
    if not path.is_file():
        problem = "is a folder, not a corpus" if path.is_dir() else "does not exist"
        raise CorpusError(f"{path} {problem}; make a corpus with: rnsr ingest FOLDER -o corpus.db")
    try:
        version = format_version(path)
    except OSError as error:
        raise CorpusError(f"cannot read {path}: {error.strerror}") from error
    if version is None:
        raise CorpusError(f"{path} is not an RNSR corpus")
    require_known_format(path, version)
    db = sqlite3.connect(
        f"{path.resolve().as_uri()}?mode=ro",
        LOCK_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        db.execute(
            "SELECT (SELECT 1 FROM embeddings), (SELECT 1 FROM annotation_log) FROM manifest"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        db.close()
        raise CorpusError(f"{path} is damaged ({error}); ingest its sources again") from error
    return db


def connect_early(path: Path) -> Callable[[], sqlite3.Connection]:
    """SQLite parses a large schema on another core, while the caller gets on with its imports."""
    opened: list[sqlite3.Connection] = []

    def attempt() -> None:
        with suppress(CorpusError, sqlite3.Error):
            opened.append(connect(path))

    def finish() -> sqlite3.Connection:
        thread.join()
        return opened[0] if opened else connect(path)

    thread = threading.Thread(target=attempt)
    thread.start()
    thread.join(0.002)  # until it is inside SQLite, where it needs no GIL
    return finish
