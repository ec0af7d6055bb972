"""A grid with all that a reviewer is shown of it."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from rnsr_query.format.grids import Cell, StoredGrid, read_cells
from rnsr_query.format.lookups import read_manifest

_READERS = {
    "label": "by its label",
    "examples": "from the examples",
    "model": "by a model",
    "person": "by a person",
}


class Row(NamedTuple):
    doc_id: str
    path: str
    sha256: str | None
    cells: dict[str, Cell]


class GridView(NamedTuple):
    grid: StoredGrid
    rows: list[Row]
    corpus: str
    digest: str


def grid_view(db: sqlite3.Connection, grid: StoredGrid, corpus: Path) -> GridView:
    cells, manifest = read_cells(db, grid.name), read_manifest(db)
    rows = [
        Row(doc_id, path, sha256, {name: cells[doc_id][name] for name in grid.columns})
        for doc_id, path, sha256 in db.execute(
            "SELECT doc_id, path, sha256 FROM documents ORDER BY 2"
        )
        if doc_id in cells
    ]
    return GridView(grid, rows, str(corpus.resolve()), manifest["digest"])


def about_cell(cell: Cell) -> str:
    text = cell.status.replace("_", " ").capitalize()
    if cell.status in ("found", "not_stated"):
        text += f"{', read' * (cell.status != 'found')} {_READERS[cell.read_by or 'person']}"
    if cell.confidence is not None:
        text += f", with a confidence of {cell.confidence:.0%}"
    return f"{text}: {cell.reason}." if cell.reason else f"{text}."
