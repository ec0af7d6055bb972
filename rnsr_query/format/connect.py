"""Open a corpus for reading, or say in one line why it cannot be."""

import os
import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from rnsr_query.errors import CorpusError, DamagedCorpus, NoCorpus
from rnsr_query.format.migrations import format_of, migrate
from rnsr_query.format.schema import APPLICATION_ID, FORMAT_VERSION

LOCK_SECONDS = 120  # for another process to finish writing annotations
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def connect(corpus: str | os.PathLike[str]) -> sqlite3.Connection:
    return _connect(Path(corpus), _make_ready)


def require_corpus(path: Path) -> None:
    """Quicker than `connect`, since it does not read the schema."""
    _connect(path, lambda db: None).close()


def _make_ready(db: sqlite3.Connection) -> None:
    migrate(db)
    db.execute(
        "SELECT (SELECT 1 FROM embeddings), (SELECT 1 FROM annotation_log) FROM manifest"
    ).fetchone()


def _connect(path: Path, prepare: Callable[[sqlite3.Connection], None]) -> sqlite3.Connection:
    """Only SQLite opens the file: closing it in any other way drops this process's locks on it."""
    if not path.is_file():
        problem = "is a folder, not a corpus" if path.is_dir() else "does not exist"
        raise NoCorpus(f"{path} {problem}; make a corpus with: rnsr ingest FOLDER -o corpus.db")
    try:
        with ExitStack() as on_failure:
            db = on_failure.enter_context(closing(_opened(path)))
            _require_known_format(db, path)
            prepare(db)
            on_failure.pop_all()
    except sqlite3.DatabaseError as error:
        if not error.sqlite_errorname.startswith(_DAMAGE):
            raise CorpusError(f"cannot read {path}: {error}") from error
        if not _has_corpus_header(path):
            raise NoCorpus(f"{path} is not an RNSR corpus") from error
        raise DamagedCorpus(f"{path} is damaged ({error}); ingest its sources again") from error
    return db


def _opened(path: Path) -> sqlite3.Connection:
    uri = path.resolve().as_uri()
    if Path(f"{path.resolve()}-journal").exists():
        # A writer may have been killed. Only one that may write can undo what it left half done.
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{uri}?mode=rw", uri=True)) as db:
            format_of(db)
    return sqlite3.connect(
        f"{uri}?mode=ro", LOCK_SECONDS, uri=True, isolation_level=None, check_same_thread=False
    )


def _require_known_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,) or format_of(db) < 1:
        raise NoCorpus(f"{path} is not an RNSR corpus")
    if format_of(db) > FORMAT_VERSION:
        raise CorpusError(
            f"{path} has corpus format {format_of(db)}, but this rnsr reads up to"
            f" {FORMAT_VERSION}; upgrade rnsr-docdb"
        )


def _has_corpus_header(path: Path) -> bool:
    """For a file that SQLite cannot read, and so has no lock on."""
    with path.open("rb") as file:
        return file.read(72)[68:] == APPLICATION_ID.to_bytes(4)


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
