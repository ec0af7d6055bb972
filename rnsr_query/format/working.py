"""The working layer: the only part of a corpus that changes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from rnsr_query.format.connect import LOCK_SECONDS
from rnsr_query.format.migrations import migrate


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection | None]:
    """A transaction on whichever version is at `path`. None if that cannot be written.

    The publisher holds one too while it swaps a version in, so nothing is written to an old one.
    """
    while path.exists() and (before := path.stat()).st_mode & 0o200:
        uri = f"{path.resolve().as_uri()}?mode=rw"
        with closing(sqlite3.connect(uri, LOCK_SECONDS, isolation_level=None, uri=True)) as db:
            try:
                db.execute("BEGIN IMMEDIATE")
                # Only a write shows whether the folder has room for a journal.
                db.execute(
                    f"PRAGMA user_version = {db.execute('PRAGMA user_version').fetchone()[0]}"
                )
                is_open = True
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorname == "SQLITE_BUSY":
                    raise
                is_open = False
            if path.stat().st_ino != before.st_ino:
                continue
            if not is_open:
                break
            db.rollback()
            with suppress(sqlite3.DatabaseError):  # a damaged one is only being replaced
                migrate(db)
            db.execute("BEGIN IMMEDIATE")
            if path.stat().st_ino == before.st_ino:
                with db:
                    yield db
                return
    yield None
