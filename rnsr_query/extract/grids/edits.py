"""Take back a reviewed workbook: whatever differs from what was exported is a person's edit."""

import sqlite3
import warnings
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from rnsr_query.errors import RnsrError
from rnsr_query.export.grid_workbook import AS_EXPORTED, CHECKED, GRID, ORIGIN
from rnsr_query.extract.grids.columns import Column
from rnsr_query.extract.grids.documents import Document
from rnsr_query.extract.grids.people import Statement, typed_values, values_in
from rnsr_query.extract.grids.values import Value
from rnsr_query.format.describe import some
from rnsr_query.format.lookups import NAMED_IN_A_NOTE
from rnsr_query.format.subjects import text_hash
from rnsr_query.values.currencies import currency_code, currency_named, is_currency
from rnsr_query.values.vocabulary import words

Record = dict[str, Any]


class Reviewed(NamedTuple):
    grid: str
    corpus: str
    identity: str  # the same while one person goes on editing one file
    rows: list[Record]
    as_exported: dict[str, Record]  # by path


def read_reviewed(path: Path) -> Reviewed:
    import openpyxl

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            (origin,), exported = (
                _records(book[ORIGIN], "grid"),
                _records(book[AS_EXPORTED], "path"),
            )
            rows = _records(book[GRID] if GRID in book else book.worksheets[0], "path")
            by_path = {record["path"]: record for record in exported}
            identity = text_hash(
                f"{origin['export']} {path.resolve()} {book.properties.lastModifiedBy}"
            )
            return Reviewed(origin["grid"], origin["corpus"], identity, rows, by_path)
    except (BadZipFile, KeyError, ValueError, ParseError) as error:
        raise RnsrError(
            f"{path} is not a grid's workbook with its path column and hidden sheets; make one with"
            " rnsr export CORPUS g_NAME -o grid.xlsx, or give a CSV file as --examples"
        ) from error


def _records(sheet: Any, key: str) -> list[Record]:
    """From under the first row that has `key` as a heading."""
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = sheet.iter_rows(values_only=True)
    for row in rows:
        if key in (header := [str(heading).strip().lower() for heading in row]):
            padded = ([*row, *[None] * len(header)] for row in rows)
            return [r for row in padded if (r := dict(zip(header, row, strict=False)))[key]]
    raise KeyError(key)


def edits_in(
    db: sqlite3.Connection, reviewed: Reviewed, columns: dict[str, Column], source: str
) -> tuple[list[Statement], list[str]]:
    """Also gives notes. A row that is marked as checked confirms all of its cells."""
    held = dict(db.execute("SELECT sha256, doc_id FROM documents WHERE duplicate_of IS NULL"))
    hashes = dict(db.execute("SELECT path, sha256 FROM documents"))
    typed = typed_values(db, reviewed.grid, columns)
    said: dict[tuple[str, str], Statement] = {}
    gone, kept = [], []
    for row in reviewed.rows:
        before = reviewed.as_exported.get(path := str(row["path"]), {})
        sha256 = before["sha256"] if before.get("sha256") in held else hashes.get(path)
        has_changed = bool(before) and sha256 != before["sha256"]
        for name in (name for name in columns if name in row and (name in before or not before)):
            is_edited = _is_checked(row) or _parts(row, name, before) != _parts(
                before, name, before
            )
            earlier = typed.get(sha256 or "", {}).get(name)
            if not is_edited and not (earlier and earlier.workbook):
                continue
            if not sha256:
                gone.append(path)
                break
            document, where = Document(db, held[sha256], sha256, None), f"{source}, {path}, {name}"
            values = _values(row, name, before, columns[name], document, where)
            if earlier and not is_edited:
                if [v.value for v in values] == [v.value for v in earlier.values]:
                    continue
                if earlier.workbook != reviewed.identity:  # another reviewer's edit, perhaps
                    kept.append(f"{name} of {path}")
                    continue
            statement = Statement(sha256, name, values, has_changed)
            if said.setdefault((sha256, name), statement) != statement:
                raise RnsrError(f"{where}: an earlier row gives this file another value")
    notes = {
        "these rows were not taken, since their files are not in the corpus: {}": gone,
        "an edit from another workbook stays in {}; to overrule it, put x under checked": kept,
    }
    return list(said.values()), [
        n.format(some(of, NAMED_IN_A_NOTE)) for n, of in notes.items() if of
    ]


def _is_checked(row: Record) -> bool:
    return _text(row.get(CHECKED)).lower() not in ("", *words("no"))


def _parts(row: Record, name: str, before: Record) -> tuple[str, str]:
    unit = f"{name}__unit"
    return _text(row.get(name)), _text(row.get(unit, before.get(unit)))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, date):
        return value.isoformat()[:10]
    return (
        f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value).strip()
    )


def _values(
    row: Record, name: str, before: Record, column: Column, document: Document, where: str
) -> list[Value]:
    text, unit = _parts(row, name, before)
    if column.type in ("number", "money") and type(row[name]) in (int, float):
        values = [Value(float(row[name]))]
    else:
        values = values_in(text, column, document, where)
    code = unit and (currency_code(currency_named(unit) or unit.upper()) or unit)
    if code and not is_currency(code):
        raise RnsrError(f"{where}: {unit!r} is not a currency such as EUR")
    return [Value(value.value, value.unit or code or None) for value in values]
