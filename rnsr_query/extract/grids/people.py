"""What a person says that cells are: a file of examples, and edits. The latest holds."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from rnsr_query.errors import CorpusError, RnsrError
from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.mentions import Mention, date_order_in
from rnsr_query.extract.grids.values import Value, cell_of, key_of, places_of, readings_of, shown
from rnsr_query.format.csv_files import read_records
from rnsr_query.format.describe import counted, some
from rnsr_query.format.grid_carry_over import TYPED
from rnsr_query.format.grids import Cell, LogRow, Quote, log_row, read_log
from rnsr_query.format.lookups import NAMED_IN_A_NOTE, find_document
from rnsr_query.values.dates import Order

NOT_STATED = "not stated"  # typed into a cell, it is the same as an empty one
_WANTED = {
    "boolean": "yes or no",
    "date": "a date such as 2024-01-31",
    "duration": "a duration such as 3 years",
    "money": "an amount such as 1200.50 EUR",
    "number": "a number",
}


class Typed(NamedTuple):
    values: list[Value]  # none, if the document states none
    is_from_earlier: bool  # it was typed for an earlier version of the file
    workbook: str | None


class Statement(NamedTuple):
    sha256: str
    name: str
    values: list[Value]
    is_from_earlier: bool = False


def typed_values(
    db: sqlite3.Connection, grid: str, columns: dict[str, Column]
) -> dict[str, dict[str, Typed]]:
    """By the file's hash and the column. What was typed for a column of another type waits."""
    typed: dict[str, dict[str, Typed]] = defaultdict(dict)
    for sha256, key, entry, _ in read_log(db, f"{TYPED}{grid}/"):
        name = key.split("/")[2]
        if name in columns and entry["type"] == columns[name].type:
            values = [Value(*value) for value in entry["values"]]
            typed[sha256][name] = Typed(
                values, entry.get("is_from_earlier", False), entry.get("workbook")
            )
    return dict(typed)


def rows_to_log(
    db: sqlite3.Connection,
    grid: str,
    columns: dict[str, Column],
    statements: Iterable[Statement],
    workbook: str | None = None,
) -> list[LogRow]:
    """Without a `workbook` they are examples.

    One that was given before keeps its time, so that it does not undo a later edit.
    """
    known = {(sha256, key): entry for sha256, key, entry, _ in read_log(db, f"{TYPED}{grid}/")}
    rows = []
    for sha256, name, values, is_from_earlier in statements:
        key = f"{TYPED}{grid}/{name}/{'edit' if workbook else 'example'}"
        entry = {"type": columns[name].type, "values": list(map(list, values))}
        earlier = known.get((sha256, key), {})
        if workbook:
            origin = {"workbook": workbook, "is_from_earlier": is_from_earlier}
            rows.append(log_row(sha256, key, entry | origin))
        elif entry != {part: earlier.get(part) for part in entry}:
            rows.append(log_row(sha256, key, entry))
    return rows


def read_examples(
    db: sqlite3.Connection, path: Path, columns: dict[str, Column]
) -> tuple[list[Statement], list[str]]:
    """Also gives notes on the rows that were left out."""
    headings = {"path": ["path", "file", "document", "doc_id"]}
    records = read_records(path, headings, {name: [name.rstrip("_"), name] for name in columns})
    names = [name for name in columns if records and name in records[0]]
    if not names:
        raise RnsrError(f"{path} needs rows under path and any of: {', '.join(columns)}")
    filled, notes = [r for r in records if any(r[name] for name in names)], []
    if len(names) > 1 and 2 * len(filled) < len(records):
        notes.append(
            f"{counted(len(records) - len(filled), 'row')} of {path.name} have only a"
            " path, and are taken as not yet filled in"
        )
        records = filled
    orders = {name: date_order_in(" ".join(r[name] for r in records)) for name in names}
    said: dict[tuple[str, str], list[Value]] = {}
    unknown = []
    for record in records:
        if not (document := _document(db, record["path"])):
            unknown.append(record["path"])
            continue
        for name in names:
            where = f"{path.name}, {record['path']}, {name}"
            values = values_in(record[name], columns[name], document, where, orders[name])
            if said.setdefault((document.sha256 or "", name), values) != values:
                raise RnsrError(f"{where}: an earlier row gives this file another value")
    if not said:
        raise RnsrError(
            f"no path in {path} is a file of the corpus; see: SELECT path FROM documents"
        )
    if unknown:
        notes.append(f"these examples are not in the corpus: {some(unknown, NAMED_IN_A_NOTE)}")
    return [Statement(*key, values) for key, values in said.items()], notes


def _document(db: sqlite3.Connection, given: str) -> Document | None:
    """A path may be given from a folder further up, or with backslashes."""
    parts = given.replace("\\", "/").split("/")
    for name in (given, *("/".join(parts[n:]) for n in range(len(parts)))):
        try:
            doc_id, _ = find_document(db, name)
        except CorpusError:
            continue
        (sha256,) = db.execute(
            "SELECT sha256 FROM documents WHERE doc_id = ?", (doc_id,)
        ).fetchone()
        return Document(db, doc_id, sha256, None) if sha256 else None
    return None


def values_in(
    text: str, column: Column, document: Document, where: str, order: Order | None = None
) -> list[Value]:
    """What reads two ways, as 03/04/2021 does, is read as its document has it."""
    values = []
    for item in text.split(";") if column.type == "list" else [text]:
        if not item.strip() or item.strip().lower() == NOT_STATED:
            continue
        readings = readings_of(item, column, order)
        if len(readings) > 1:
            readings = [r for r in readings if place_of(r, column, document)] or readings
        if not readings:
            wanted = _WANTED.get(column.type) or f"one of {', '.join(column.choices)}"
            raise RnsrError(f"{where}: {item.strip()!r} is not {wanted}")
        if len(readings) > 1:
            either = " or ".join(map(shown, readings))
            raise RnsrError(f"{where}: {item.strip()!r} may be {either}; write one of those")
        values += readings
    return values


def place_of(value: Value, column: Column, document: Document) -> tuple[int, Mention] | None:
    order = document.date_order if column.type == "date" else None
    for page, text in document.pages.items():
        for mention in places_of(value, column, text, order):
            return page, mention
    return None


def typed_cell(
    typed: Typed, column: Column, document: Document, likeliest: dict[Any, tuple[int, Mention]]
) -> Cell:
    """`likeliest` has a value's best place by its key, where examples have shown which that is."""
    found: list[tuple[Value, list[Quote]]] = []
    for value in typed.values:
        place = likeliest.get(key_of(value.value, column)) or place_of(value, column, document)
        if place and column.type == "money":
            value = Value(value.value, value.unit or place[1].unit)
        found.append(
            (value, [document.quote(value.value, place[0], *place[1][1:3])] if place else [])
        )
    if typed.is_from_earlier and not (found and all(quotes for _, quotes in found)):
        said = "; ".join(map(shown, typed.values)) or NOT_STATED
        reason = f"the file has changed since a person gave: {said}"
        return Cell("unsure", read_by="person", reason=reason)
    return cell_of(found, column, "person")
