"""Grids in the working layer: their cells, and the log of what was paid for or typed.

`grid_log` is kept by the file's hash, and is the source of truth. A `g_` table follows its cells.
"""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from rnsr_query.format.annotations import column_names
from rnsr_query.format.names import quoted

Status = Literal["found", "not_stated", "conflicting", "unsure", "unread"]
Reader = Literal["label", "examples", "model", "person"]
OPEN = ("conflicting", "unsure", "unread")
LIKELY = 0.8  # the confidence below which a value that was learnt from examples is marked
SQL_TYPES = {"number": "REAL", "money": "REAL", "date": "DATE", "boolean": "BOOLEAN"}
MONTHS_IN = {"hour": 1 / 730.5, "day": 12 / 365.25, "week": 84 / 365.25, "month": 1, "year": 12}

_TABLES = (
    "grids (grid TEXT PRIMARY KEY, columns TEXT, condition TEXT, expected TEXT, basis TEXT)",
    """grid_cells (
        grid TEXT, doc_id TEXT, name TEXT, value, unit TEXT, status TEXT, quote TEXT, page INTEGER,
        char_start INTEGER, char_end INTEGER, read_by TEXT, confidence REAL, reason TEXT,
        PRIMARY KEY (grid, doc_id, name)
    ) WITHOUT ROWID""",
    """grid_quotes (
        grid TEXT, doc_id TEXT, name TEXT, place INTEGER, value, quote TEXT, page INTEGER,
        char_start INTEGER, char_end INTEGER, PRIMARY KEY (grid, doc_id, name, place)
    ) WITHOUT ROWID""",
    "grid_log (sha256 TEXT, key TEXT, entry TEXT, created TEXT, PRIMARY KEY (sha256, key))",
)
GRID_RELATIONS = ("grids", "grid_cells", "grid_quotes", "grid_log")


class Quote(NamedTuple):
    value: Any  # what it shows: the cell's value, an item of its list, or one side of a conflict
    text: str
    page: int
    char_start: int
    char_end: int


@dataclass(slots=True)
class Cell:
    status: Status
    value: Any = None  # a list is a JSON array
    unit: str | None = None
    read_by: Reader | None = None
    confidence: float | None = None
    reason: str | None = None
    quotes: list[Quote] = field(default_factory=list)

    @property
    def is_doubtful(self) -> bool:
        """Whether a person should look at it."""
        is_guess = self.confidence is not None and self.confidence < LIKELY
        return self.status in OPEN or is_guess


LogRow = tuple[str, str, str, str]
Cells = dict[str, dict[str, Cell]]  # by document and column


class StoredGrid(NamedTuple):
    name: str
    columns: dict[str, dict[str, Any]]
    condition: str | None
    expected: dict[str, float]  # for each column that is learnt from examples, its accuracy
    basis: str  # a hash of what its cells follow from, apart from the documents


def stored_grids(db: sqlite3.Connection) -> dict[str, StoredGrid]:
    """A corpus gets these tables with its first grid."""
    rows = db.execute("SELECT * FROM grids ORDER BY 1") if column_names(db, "grids") else ()
    return {
        name: StoredGrid(name, json.loads(columns), condition, json.loads(expected), basis)
        for name, columns, condition, expected, basis in rows
    }


def create_tables(db: sqlite3.Connection) -> None:
    for table in _TABLES:
        db.execute(f"CREATE TABLE IF NOT EXISTS {table}")


def members_query(condition: str | None) -> str:
    """A grid has a row for each of these. An identical file counts once."""
    is_select = (condition or "").lstrip().lower().startswith(("select", "with"))
    chosen = f"doc_id IN ({condition}\n)" if is_select else f"({condition or 1}\n)"
    return f"""
        SELECT doc_id, sha256 FROM documents WHERE status != 'skipped' AND doc_id IN (
            SELECT coalesce(duplicate_of, doc_id) FROM documents WHERE {chosen}
        ) ORDER BY path"""


def read_cells(db: sqlite3.Connection, grid: str) -> Cells:
    cells: Cells = {}
    query = """
        SELECT doc_id, name, status, value, unit, read_by, confidence, reason
        FROM grid_cells WHERE grid = ?"""
    for doc_id, rows in groupby(db.execute(query, (grid,)), itemgetter(0)):
        cells[doc_id] = {name: Cell(*about) for _, name, *about in rows}
    query = """
        SELECT doc_id, name, value, quote, page, char_start, char_end
        FROM grid_quotes WHERE grid = ?"""
    for doc_id, name, *quote in db.execute(query, (grid,)):
        cells[doc_id][name].quotes.append(Quote(*quote))
    return cells


def write_grid(db: sqlite3.Connection, grid: StoredGrid, cells: Cells) -> None:
    create_tables(db)
    drop_grid(db, grid.name)
    about = (
        grid.name,
        json.dumps(grid.columns),
        grid.condition,
        json.dumps(grid.expected),
        grid.basis,
    )
    db.execute("INSERT INTO grids VALUES (?, ?, ?, ?, ?)", about)
    flat = [((grid.name, d, name), cell) for d, row in cells.items() for name, cell in row.items()]
    db.executemany(
        f"INSERT INTO grid_cells VALUES ({'?, ' * 12}?)",
        (
            (
                *(*key, c.value, c.unit, c.status),
                *(c.quotes[0][1:] if c.quotes else [None] * 4),
                *(c.read_by, c.confidence, c.reason),
            )
            for key, c in flat
        ),
    )
    db.executemany(
        f"INSERT INTO grid_quotes VALUES ({'?, ' * 8}?)",
        ((*key, n, *quote) for key, cell in flat for n, quote in enumerate(cell.quotes, 1)),
    )
    declared = declared_columns(grid.columns)
    listed = ", ".join(f"{quoted(name)} {kind}" for name, kind in declared.items())
    db.execute(f"CREATE TABLE g_{grid.name} ({listed}, PRIMARY KEY (doc_id))")
    db.executemany(
        f"INSERT INTO g_{grid.name} VALUES ({', '.join('?' * len(declared))})",
        ([doc_id, *_row(grid.columns, row)] for doc_id, row in cells.items()),
    )


def drop_grid(db: sqlite3.Connection, name: str) -> None:
    """Its log stays, so that making it again costs nothing and loses no edit."""
    db.execute(f"DROP TABLE IF EXISTS main.{quoted(f'g_{name}')}")
    for table in ("grids", "grid_cells", "grid_quotes"):
        db.execute(f"DELETE FROM {table} WHERE grid = ?", (name,))


def declared_columns(columns: dict[str, dict[str, Any]]) -> dict[str, str]:
    declared = {"doc_id": "TEXT"}
    for name, spec in columns.items():
        declared[name] = SQL_TYPES.get(spec["type"], "TEXT")
        declared |= {f"{name}__unit": "TEXT"} if spec["type"] == "money" else {}
        declared |= {f"{name}__months": "REAL"} if spec["type"] == "duration" else {}
    return declared


def _row(columns: dict[str, dict[str, Any]], cells: dict[str, Cell]) -> Iterable[Any]:
    for name, spec in columns.items():
        yield (value := cells[name].value)
        if spec["type"] == "money":
            yield cells[name].unit
        elif spec["type"] == "duration":
            count, *_, unit = (value or "0 months").split()
            yield value and round(float(count) * MONTHS_IN[unit.removesuffix("s")], 2)


def log_row(sha256: str, key: str, entry: dict[str, Any]) -> LogRow:
    return sha256, key, json.dumps(entry), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def add_to_log(db: sqlite3.Connection, rows: Iterable[LogRow]) -> None:
    """Of two entries with one key, the later stays."""
    create_tables(db)
    query = """
        INSERT INTO grid_log VALUES (?1, ?2, ?3, ?4)
        ON CONFLICT DO UPDATE SET (entry, created) = (?3, ?4) WHERE ?4 >= created"""
    db.executemany(query, rows)


def money_columns(db: sqlite3.Connection, relation: str) -> set[str]:
    """Each has its currency in a column beside it."""
    names = column_names(db, relation) if relation.startswith("g_") else ()
    return {name.removesuffix("__unit") for name in names if name.endswith("__unit")}


def read_log(db: sqlite3.Connection, prefix: str) -> list[tuple[str, str, Any, str]]:
    """The file's hash, key, entry and time of each whose key starts so, the oldest first."""
    query = "SELECT * FROM grid_log WHERE substr(key, 1, length(?1)) = ?1 ORDER BY created, key"
    rows = db.execute(query, (prefix,)) if column_names(db, "grid_log") else ()
    return [(sha256, key, json.loads(entry), created) for sha256, key, entry, created in rows]
