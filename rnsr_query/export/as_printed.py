"""A table with all that was printed in it: its title, scale, headings, sections and totals."""

import re
import sqlite3

from rnsr_query.errors import RnsrError
from rnsr_query.export.dataset import (
    Column,
    Dataset,
    Printed,
    PrintedCell,
    SourceRow,
    scale_in_words,
)
from rnsr_query.export.sources import page_ranges
from rnsr_query.format.lookups import records, table_notes
from rnsr_query.format.typed import TypedColumn, columns_of
from rnsr_query.sql.result_units import Unit

_PRINTED_SCALE = re.compile(r'(?s)stated on page \d+: "(.*)"')  # in table_columns.scale_source


def printed_tables(db: sqlite3.Connection, name: str) -> list[str]:
    """A table itself, or those of a family."""
    query = (
        "SELECT table_name FROM source_tables WHERE table_name = ?1 OR family = ?1 ORDER BY rowid"
    )
    if tables := [table for (table,) in db.execute(query, (name.lower(),))]:
        return tables
    raise RnsrError(f"only a table or a family can be exported as printed, and {name} is neither")


def printed_dataset(db: sqlite3.Connection, name: str) -> Dataset:
    """Its rows are the printed texts, each followed by the row's kind."""
    about = (
        "SELECT t.*, path FROM source_tables t JOIN documents USING (doc_id) WHERE table_name = ?"
    )
    (table,) = records(db, about, name)
    listed = """
        SELECT row, col, row_span, col_span, coalesce(r.kind, c.kind), text, value, date
        FROM table_cells c LEFT JOIN table_rows r USING (table_id, row)
        WHERE table_id = ? ORDER BY row, col"""
    cells = [PrintedCell(*row) for row in db.execute(listed, (table["table_id"],))]
    typed = columns_of(db, name)
    width = max((cell.col + cell.col_span for cell in cells), default=0)
    names = {column.col: column.name for column in typed}
    units = {
        column.col: Unit(column.unit or "", column.scale)
        for column in typed
        if column.type == "number" and not column.varies
    }
    columns = [Column(names.get(col, f"_{col}"), "text", units.get(col)) for col in range(width)]
    rows: dict[int, list[str | None]] = {}
    for cell in cells:
        rows.setdefault(cell.row, [*[None] * width, cell.row_kind])[cell.col] = cell.text or None
    notes = [f"{name} is untrusted: {table['trust_reason']}"] * (table["trust"] == "untrusted")
    if db.execute("SELECT 1 FROM cells WHERE table_name = ? AND hidden", (name,)).fetchone():
        notes.append(f"{name} is shown with rows or columns that are hidden in its file")
    pages = page_ranges(list(range(table["page_start"], table["page_end"] + 1)))
    captions = [table["title"], *_scale_captions(db, name, typed)]
    return Dataset(
        name,
        [*columns, Column("_kind", "text")],
        list(map(tuple, rows.values())),
        notes + table_notes(db, [name]),
        [SourceRow(table["path"], table["doc_id"], pages, name, table["trust"])],
        printed=Printed(_not_repeated(captions, cells), cells),
    )


def _scale_captions(db: sqlite3.Connection, name: str, columns: list[TypedColumn]) -> list[str]:
    """The document's own words where they are known, since they may make exceptions."""
    query = "SELECT DISTINCT col, scale FROM cells WHERE table_name = ? AND value AND kind = 'item'"
    sources = {column.col: column.scale_source or "" for column in columns}
    captions = []
    for col, scale in db.execute(query, (name,)).fetchall():
        if printed := _PRINTED_SCALE.fullmatch(sources.get(col, "")):
            captions.append(printed[1])
        elif scale != 1:
            source = f" ({sources[col]})" if sources.get(col) else ""
            captions.append(scale_in_words(scale).capitalize() + source)
    return captions


def _not_repeated(captions: list[str | None], cells: list[PrintedCell]) -> list[str]:
    shown = [" ".join(cell.text.split()) for cell in cells if cell.row_kind == "header"]
    kept: list[str] = []
    for caption in filter(None, captions):
        if not any(caption in text for text in (*shown, *kept)):
            kept.append(caption)
    return kept
