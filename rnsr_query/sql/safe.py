"""Read-only SQL on a corpus, with a deadline, exact sums, and no sums that would mislead."""

import re
import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from rnsr_query.errors import SqlError
from rnsr_query.format.annotations import annotation_columns, column_names, fill_columns
from rnsr_query.format.lookups import table_notes
from rnsr_query.format.names import quoted
from rnsr_query.format.typed import columns_of, create_typed
from rnsr_query.sql.annotation_notes import annotation_notes
from rnsr_query.sql.exact import add_exact_sums, as_written, with_exact_sums
from rnsr_query.sql.grid_notes import grid_notes
from rnsr_query.sql.guard import guard
from rnsr_query.sql.measures import Origin
from rnsr_query.sql.sum_notes import sum_notes, summed_down
from rnsr_query.sql.tokens import Params, Statement, strictly_quoted
from rnsr_query.sql.watch import Watch

LONGEST_VALUE = 100_000_000  # bytes
_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_PRAGMAS = {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "data_version"}
_TYPED_NAME = re.compile(r"(?i)\b[tf]_\w+")


@dataclass
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: list[str] = field(default_factory=list)  # what a reader of these rows should know
    read: dict[str, set[str]] = field(default_factory=dict)  # the columns read, by relation
    summed: set[Origin] = field(default_factory=set, repr=False)  # the columns that it adds down

    def dicts(self) -> list[dict[str, Any]]:
        names = [
            name if name not in self.columns[:place] else f"{name}:{place}"
            for place, name in enumerate(self.columns)
        ]
        return [dict(zip(names, row, strict=True)) for row in self.rows]


class SafeSql:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._read: dict[str, set[str]] = defaultdict(set)
        self._connections: list[sqlite3.Connection] = []
        self.use(db)

    @property
    def watch(self) -> Watch:
        return self._watch

    def close(self) -> None:
        for db in self._connections:
            db.close()

    def use(self, db: sqlite3.Connection) -> None:
        self.db, self._watch = db, Watch(db)
        add_exact_sums(db, self._watch.refuse)
        self._connections.append(db)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_VALUE)
        db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)

    def run(
        self,
        sql: str,
        params: Params = (),
        seconds: float | None = None,
        most_rows: int | None = None,
    ) -> Rows:
        for name in set(_TYPED_NAME.findall(sql)):
            self.ensure_typed(name.lower())
        statement = Statement(sql)
        exact = with_exact_sums(statement)
        self._watch.reset()
        self._read = defaultdict(set)
        if seconds is not None:
            deadline = time.monotonic() + seconds
            self.db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        self.db.set_authorizer(self._authorize)
        try:
            cursor = self.db.execute(exact, params)
            rows = cursor.fetchall() if most_rows is None else cursor.fetchmany(most_rows + 1)
            columns = [as_written(column[0]) for column in cursor.description or ()]
            cursor.close()
            read = {name: set(found) for name, found in self._read.items()}
            if most_rows is not None and len(rows) > most_rows:
                raise SqlError(
                    f"the result has more than {most_rows:,} rows; aggregate, or add LIMIT"
                )
            if '"' in sql and not statement.is_explain:
                self.db.execute(f"EXPLAIN {strictly_quoted(exact)}", params).close()
            guard(self._watch, statement, params, read)
        except (sqlite3.Error, OverflowError, ValueError) as error:
            self.db.set_authorizer(None)
            raise SqlError(self._explain(error, sql, seconds)) from error
        finally:
            self.db.set_authorizer(None)
            self.db.set_progress_handler(None, 0)
        notes = self._notes(read, bool(statement.sums))
        return Rows(columns, rows, notes, read, summed_down(self.db, self._watch.findings))

    def ensure_typed(self, name: str) -> None:
        """Derive a typed table that the catalogue has and the file does not."""
        if not column_names(self.db, name):
            self.db.execute("BEGIN")
            with self.db:
                create_typed(self.db, name, temporary=True)
                fill_columns(self.db, name)

    def derive_again(self, name: str) -> None:
        """Have a table that is derived on use pick up new annotations."""
        self.db.execute(f"DROP TABLE IF EXISTS temp.{quoted(name)}")

    def _authorize(self, action: int, first: str | None, second: str | None, *_: Any) -> int:
        if action == sqlite3.SQLITE_READ and first:
            self._read[first].add(second or "")
        describes = action == sqlite3.SQLITE_PRAGMA and (first or "").lower() in _PRAGMAS
        # Opening a virtual table such as json_each asks to update the schema, without doing so.
        opens = action == sqlite3.SQLITE_UPDATE and first == "sqlite_master"
        return (
            sqlite3.SQLITE_OK if action in _READING or describes or opens else sqlite3.SQLITE_DENY
        )

    def _explain(self, error: Exception, sql: str, seconds: float | None) -> str:
        message = str(error)
        named = [name.lower() for name in _TYPED_NAME.findall(sql)]
        if self._watch.refusal:
            read = [c for n in named for c in columns_of(self.db, n) if c.name in self._read[n]]
            return self._watch.refusal.message(read)
        if message == "interrupted":
            return f"the statement was stopped after {seconds:g} s"
        if re.search(
            "not authorized|authorization denied|readonly|cannot modify|may not be", message
        ):
            return "the corpus is read-only: only SELECT is allowed"
        if message.startswith("no such column"):
            listed = {name: [c.name for c in columns_of(self.db, name)] for name in named}
            message += " (text goes in single quotes)" * ('"' in sql)
            return message + "".join(f"; {n} has {', '.join(c)}" for n, c in listed.items() if c)
        if message.startswith("no such table: "):
            query = "SELECT family FROM families UNION ALL SELECT table_name FROM source_tables"
            names = [name for (name,) in self.db.execute(f"{query} LIMIT 5000")]
            near = get_close_matches(message.partition(": ")[2], names, 3)
            return message + (f"; the nearest are {', '.join(near)}" if near else "")
        return message

    def _notes(self, read: dict[str, set[str]], adds: bool) -> list[str]:
        found = self._watch.findings
        notes = sum_notes(self.db, found) if adds or found.used else []
        for name, columns in sorted(read.items()):
            for column in sorted(columns & annotation_columns(self.db, name).keys()):
                notes += annotation_notes(self.db, name, column)
        for name in sorted(filter(_TYPED_NAME.match, read)):
            doubt = (
                "SELECT trust_reason FROM source_tables"
                " WHERE table_name = ? AND trust = 'untrusted'"
            )
            notes += [
                f"{name} is untrusted: {reason}" for (reason,) in self.db.execute(doubt, (name,))
            ]
            outside = "SELECT value FROM families, json_each(look_alikes) WHERE family = ?"
            if adds and (others := [other for (other,) in self.db.execute(outside, (name,))]):
                notes.append(
                    f"{len(others)} look-alike table(s), such as {others[0]}, are not in {name},"
                    " so this may be a partial sum; rnsr.toml can map their columns onto it"
                )
        notes += grid_notes(self.db, read)
        whole = table_notes(self.db, filter(_TYPED_NAME.match, read))
        return list(dict.fromkeys(notes + whole))
