"""The styles of an OpenDocument spreadsheet."""

import zipfile
from collections.abc import Iterator
from typing import Any

from rnsr_pipeline.readers.office.open_document import attribute
from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.sheets.styles import (
    IN_FULL,
    SheetStyles,
    address_of,
    column_letters,
    kind_of_formula,
)
from rnsr_query.values.currencies import currencies_in

MOST_REPEATS = 20_000  # the empty rest of a sheet is one row, repeated a million times


def ods_styles(package: zipfile.ZipFile) -> dict[str, SheetStyles]:
    sheets = read_xml(package, "content.xml").iterfind(".//{*}spreadsheet/{*}table")
    return {attribute(sheet, "name"): _sheet(sheet) for sheet in sheets}


def _sheet(sheet: Any) -> SheetStyles:
    merged: list[Any] = []
    found = SheetStyles(merged=merged)
    for cols, column in _repeated(sheet.iter("{*}table-column"), "columns"):
        found.hidden_columns.update(cols if _is_hidden(column) else ())
    for rows, line in _repeated(sheet.iter("{*}table-row"), "rows"):
        found.hidden_rows.update(rows if _is_hidden(line) else ())
        for cols, cell in _repeated(line, "columns"):
            down, across = (
                int(attribute(cell, f"number-{way}-spanned") or 1) for way in ("rows", "columns")
            )
            if down * across > 1:
                merged.append(((rows[0], cols[0]), (rows[0] + down - 1, cols[0] + across - 1)))
            kind, address = attribute(cell, "value-type"), address_of(rows[0], cols[0])
            if formula := kind_of_formula(
                attribute(cell, "formula") or "", column_letters(cols[0])
            ):
                found.formulas[address] = formula
            if attribute(cell, "formula") and not kind and not len(cell):
                found.uncomputed.append(address)
            elif kind in ("percentage", "currency"):
                shown = attribute(cell, "currency") or "".join(
                    currencies_in("".join(cell.itertext()))[:1]
                )
                shown = "%" if kind == "percentage" else shown
                found.formats.update((address_of(row, col), shown) for row in rows for col in cols)
            if kind in ("float", "currency") and _is_shown_divided(cell):
                found.formats[address] = IN_FULL + found.formats.get(address, "")
    return found


def _is_shown_divided(cell: Any) -> bool:
    """Whether fewer digits are displayed than its whole part has."""
    whole = (attribute(cell, "value") or "").lstrip("-").partition(".")[0]
    return 0 < sum(map(str.isdigit, "".join(cell.itertext()))) < len(whole) - 1


def _repeated(elements: Any, what: str) -> Iterator[tuple[range, Any]]:
    start = 0
    for element in elements:
        count = int(attribute(element, f"number-{what}-repeated") or 1)
        yield range(start, start + min(count, MOST_REPEATS)), element
        start += count


def _is_hidden(element: Any) -> bool:
    return attribute(element, "visibility") in ("collapse", "filter")
