"""Pass grids from one version of a corpus to the next.

The cells of new and changed files are `unread` until the grid is filled again. The log of a file
that has gone is set aside, and comes back when that file does.
"""

import json
import sqlite3

from rnsr_query.format.annotations import column_names
from rnsr_query.format.grids import (
    Cell,
    Cells,
    LogRow,
    StoredGrid,
    add_to_log,
    members_query,
    read_cells,
    stored_grids,
    write_grid,
)
from rnsr_query.format.lookups import PageCache
from rnsr_query.format.set_aside import SetAside

TYPED = "person/"  # begins the key of what a person typed
_HASHES = "SELECT doc_id, sha256 FROM documents"
_UNREAD_PAGES = "SELECT doc_id, group_concat(page) FROM pages WHERE gap NOT NULL GROUP BY 1"


def carry_grids(old: sqlite3.Connection, new: sqlite3.Connection, aside: SetAside) -> list[int]:
    """Returns the rows of what was set aside that are now in the new version."""
    held = {sha256 for _, sha256 in new.execute(_HASHES)}
    back = [row for row in aside.read("SELECT rowid, * FROM grid_log") if row[1] in held]
    logged = (
        old.execute("SELECT * FROM grid_log").fetchall() if column_names(old, "grid_log") else []
    )
    if not (back or logged or stored_grids(old)):
        return []
    gone = [row for row in logged if row[0] not in held]
    kept = [*(row[1:] for row in back), *(row for row in logged if row[0] in held)]
    add_to_log(new, _followed(gone, old, new))
    add_to_log(new, kept)
    aside.keep("grid_log", gone)
    for grid in stored_grids(old).values():
        write_grid(new, grid, _carried_cells(grid, old, new))
    return [row[0] for row in back]


def _followed(gone: list[LogRow], old: sqlite3.Connection, new: sqlite3.Connection) -> list[LogRow]:
    """What a person typed goes with a file that is edited, and is then checked against it."""
    paths = "SELECT path, sha256 FROM documents WHERE sha256 NOT NULL"
    now = dict(new.execute(paths))
    became = {sha256: now[path] for path, sha256 in old.execute(paths) if path in now}
    return [
        (became[sha256], key, json.dumps(json.loads(entry) | {"is_from_earlier": True}), created)
        for sha256, key, entry, created in gone
        if key.startswith(TYPED) and sha256 in became
    ]


def _carried_cells(grid: StoredGrid, old: sqlite3.Connection, new: sqlite3.Connection) -> Cells:
    hashes, pages = dict(old.execute(_HASHES)), PageCache(new)
    old_gaps, new_gaps = (dict(db.execute(_UNREAD_PAGES)) for db in (old, new))
    earlier = {
        (hashes[doc_id], old_gaps.get(doc_id)): row
        for doc_id, row in read_cells(old, grid.name).items()
        if hashes[doc_id]
    }
    try:
        members = new.execute(members_query(grid.condition)).fetchall()
    except sqlite3.Error:  # it names a table that this version lacks
        members = new.execute(members_query(None)).fetchall()
    cells: Cells = {}
    for doc_id, sha256 in members:
        row, cells[doc_id] = earlier.get((sha256, new_gaps.get(doc_id)), {}), {}
        for name in grid.columns:
            cell = row.get(name)
            if cell is None or any(
                pages.text(doc_id, quote.page)[quote.char_start : quote.char_end] != quote.text
                for quote in cell.quotes
            ):
                cell = Cell("unread", reason="it is new or has changed since the grid was filled")
            cells[doc_id][name] = cell
    return cells
