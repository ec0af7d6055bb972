"""Write to the working layer from a query, whose own connection only reads."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from rnsr_query.format.lookups import read_manifest
from rnsr_query.format.migrations import migrate
from rnsr_query.format.working import writing


class Reader(Protocol):
    """What holds a query's connection, and can be given another."""

    db: sqlite3.Connection

    def use(self, db: sqlite3.Connection) -> None: ...


class WorkingLayer:
    """A corpus that is read-only, or has been replaced, is copied for the length of the run."""

    def __init__(self, safe: Reader, path: Path) -> None:
        self._safe, self._path, self._inode = safe, path, path.stat().st_ino
        self._is_copy, self.writes = False, 0
        self.persists = True  # set to False, nothing is written to the file

    def write(self, change: Callable[[sqlite3.Connection], None]) -> bool:
        """False if the change will last only until the corpus is closed."""
        self.writes += 1
        if self.persists and not self._is_copy:
            with suppress(sqlite3.OperationalError), writing(self._path) as db:
                if db and self._path.stat().st_ino == self._inode:
                    change(db)
                    return True
        if not self._is_copy:
            copy = sqlite3.connect("", isolation_level=None)  # a temporary file that has no name
            self._safe.db.backup(copy)
            migrate(copy)
            self._safe.use(copy)
            self._is_copy = True
        self._safe.db.execute("BEGIN")
        with self._safe.db:
            change(self._safe.db)
        if self.persists:
            with suppress(sqlite3.OperationalError), writing(self._path) as newer:
                if newer:
                    from rnsr_query.format.carry_over import carry_over
                    from rnsr_query.format.set_aside import SetAside
                    from rnsr_query.settings import load_settings

                    aside = SetAside.of(read_manifest(newer), load_settings())
                    carry_over(self._safe.db, newer, aside)
                    return True
        return False
