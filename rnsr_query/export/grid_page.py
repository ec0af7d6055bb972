"""A grid as one HTML page, in which a click on a cell shows its place in the document."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from rnsr_query.export.grid_view import GridView, about_cell
from rnsr_query.format.grids import OPEN, Cell
from rnsr_query.format.html_pages import render_page
from rnsr_query.format.lookups import is_transcribed, page_text

AROUND = 4_000  # characters on each side of a quote: a printed page, or a part of a long text file


def write_grid_page(db: sqlite3.Connection, view: GridView, notes: list[str], path: Path) -> None:
    texts: dict[str, int] = {}  # each is held once, however many cells quote it
    details: list[tuple[Any, ...]] = []
    rows = []
    for row in view.rows:
        shown = []
        for name, cell in row.cells.items():
            places = []
            for quote in cell.quotes:
                text = page_text(db, row.doc_id, quote.page)
                is_short = len(text) <= 2 * AROUND
                start = 0 if is_short else max(0, quote.char_start - AROUND)
                part = text if is_short else text[start : quote.char_end + AROUND]
                heading = f"Page {quote.page}" + ", transcribed from a picture" * is_transcribed(
                    db, row.doc_id, quote.page
                )
                span = quote.char_start - start, quote.char_end - start
                places.append((heading, texts.setdefault(part, len(texts)), *span))
            kind = view.grid.columns[name]["type"]
            shown.append(
                {"id": len(details), "text": _text(cell, kind), "mark": _mark(cell), "type": kind}
            )
            details.append((row.path, name, about_cell(cell), list(dict.fromkeys(places))))
        rows.append({"path": row.path, "cells": shown})
    data = {"texts": list(texts), "details": details}
    page = render_page(__package__, "grid.html", view=view, rows=rows, notes=notes, data=data)
    path.write_bytes(page.encode(errors="replace"))


def _mark(cell: Cell) -> str:
    if cell.is_doubtful:
        return "open" if cell.status in OPEN else "guess"
    return "quiet" if cell.value is None else ""


def _text(cell: Cell, kind: str) -> str:
    value: Any = cell.value
    if value is None:
        return cell.status.replace("_", " ")
    if kind == "money":
        return (
            f"{value:,.2f} {cell.unit or ''}"
            if round(value, 2) == value
            else f"{value:,} {cell.unit or ''}"
        )
    if kind == "list":
        return "; ".join(json.loads(value))
    if kind == "boolean":
        return "yes" if value else "no"
    return f"{value:.15g}" if kind == "number" else str(value)
