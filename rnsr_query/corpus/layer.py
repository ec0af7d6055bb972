"""Write to the working layer from a query, whose own connection only reads."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rnsr_query.corpus.sql import SafeSql
from rnsr_query.corpus.working import carry_over, writing


class WorkingLayer:
    """A corpus that is read-only, or has been replaced, is copied for the length of the run."""

    def __init__(self, safe: SafeSql, path: Path) -> None:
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
            self._safe.use(copy)
            self._is_copy = True
        self._safe.db.execute("BEGIN")
        with self._safe.db:
            change(self._safe.db)
        if self.persists:
            with suppress(sqlite3.OperationalError), writing(self._path) as newer:
                if newer:
                    carry_over(self._safe.db, newer)
                    return True
        return False
