"""The styles of an OpenDocument spreadsheet."""

import copy
import zipfile
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from lxml import etree

from rnsr_pipeline.readers.office.odf_looks import Looks, attribute, control_states
from rnsr_pipeline.readers.office.open_document import (
    NAMESPACES,
    has_plain_paper,
    margins_of,
    parts_of,
    text_in,
)
from rnsr_pipeline.readers.office.package import rewritten
from rnsr_pipeline.readers.sheets.asides import comment_on, margin
from rnsr_pipeline.readers.sheets.far_cells import Places, is_mostly_empty
from rnsr_pipeline.readers.sheets.styles import (
    IN_FULL,
    Book,
    Runs,
    SheetStyles,
    address_of,
    column_letters,
    kind_of_formula,
)
from rnsr_pipeline.readers.unseen import PLAIN
from rnsr_query.values.currencies import currencies_in

MOST_REPEATS = 20_000  # the empty rest of a sheet is one row, repeated a million times
_TABLE, _OFFICE, _TEXT = (f"{{{NAMESPACES[name]}}}" for name in ("table", "office", "text"))
_KIND, _COMMENT, _PARAGRAPH = f"{_OFFICE}value-type", f"{_OFFICE}annotation", f"{_TEXT}p"
_FORMULA, _STYLE, _SPAN_STYLE = f"{_TABLE}formula", f"{_TABLE}style-name", f"{_TEXT}style-name"
_DEFAULT_STYLE = f"{_TABLE}default-cell-style-name"
_SPANS = [f"{_TABLE}number-{way}-spanned" for way in ("rows", "columns")]
_REPEATS = {way: f"{_TABLE}number-{way}-repeated" for way in ("rows", "columns")}
_MARGIN_CODES = {
    "page-number": "&P",
    "page-count": "&N",
    "sheet-name": "&A",
    "title": "&F",
    "date": "&D",
    "time": "&T",
}
_BACKDROPS = ("conditional-formats", "database-range")


def ods_book(package: zipfile.ZipFile, data: bytes) -> Book:
    roots = parts_of(package)
    content, looks = (
        roots["content.xml"],
        Looks(list(roots.values()), has_plain_paper(roots, _BACKDROPS)),
    )
    controls, sheets, is_changed = control_states(content), {}, False
    pages = (page for root in roots.values() for page in root.iterfind("*/{*}master-page"))
    margins = {attribute(page, "name"): _margins(page) for page in pages}
    for sheet in content.iterfind(".//{*}spreadsheet/{*}table"):
        found = sheets[attribute(sheet, "name")] = SheetStyles()
        rows, columns = _read_cells(sheet, looks, found)
        found.asides += _drawn(sheet, looks, controls)
        is_changed |= bool(found.asides)
        page = looks.master_page(attribute(sheet, "style-name"))
        found.asides += margins.get(page, ())
        if rows and is_mostly_empty(max(rows) * max(columns), len(rows) * len(columns)):
            found.places = Places.of(rows, columns)
            _close_up(sheet, found.places)
            is_changed = True
    if is_changed:
        data = rewritten(package, {"content.xml": etree.tostring(content)})
    return Book(data, sheets.__getitem__)


def _margins(page: Any) -> list[tuple[str, str]]:
    """They are written out in Excel's codes, to be cleaned as Excel's are."""
    for node in page.iter(f"{_TEXT}*"):
        node.text, node.tail = ((text or "").replace("&", "&&") for text in (node.text, node.tail))
        if node.tag == _PARAGRAPH:
            node.text = f"&C{node.text}"
        elif code := _MARGIN_CODES.get(node.tag.removeprefix(_TEXT)):
            node.text = code
    return [margin(kind, text) for kind, text in margins_of(page)]


def _read_cells(sheet: Any, looks: Looks, found: SheetStyles) -> tuple[set[int], set[int]]:
    """Returns the rows and the columns that hold anything."""
    found.merged, filled_rows, filled_columns = [], set[int](), set[int]()
    column_styles: dict[int, str] = {}
    for cols, column in _repeated(sheet.iter("{*}table-column"), "columns"):
        found.hidden_columns.update(cols if _is_hidden(column) else ())
        if looks.of_style(name := column.get(_DEFAULT_STYLE, "")) != PLAIN:
            column_styles |= dict.fromkeys(cols, name)
    for rows, line in _repeated(sheet.iter("{*}table-row"), "rows"):
        found.hidden_rows.update(rows if _is_hidden(line) else ())
        for cols, cell in _repeated(line, "columns"):
            down, across = (int(cell.get(name, 1)) for name in _SPANS)
            if down * across > 1:
                found.merged.append(
                    ((rows[0], cols[0]), (rows[0] + down - 1, cols[0] + across - 1))
                )
            if not (len(cell) or cell.get(_KIND) or cell.get(_FORMULA)):
                continue
            filled_rows.update(rows)
            filled_columns.update(cols)
            _read_value(cell, rows, cols, found)
            for col in cols:
                name = cell.get(_STYLE) or line.get(_DEFAULT_STYLE) or column_styles.get(col, "")
                _read_look(cell, name, looks, (address_of(row, col) for row in rows), found)
    return filled_rows, filled_columns


def _read_value(cell: Any, rows: range, cols: range, found: SheetStyles) -> None:
    kind, address = cell.get(_KIND), address_of(rows[0], cols[0])
    for note in cell.findall(_COMMENT) if len(cell) > 1 or not kind else ():
        found.asides.append(comment_on(address, text_in(note)))
        cell.remove(note)
    if stored := cell.get(_FORMULA):
        if formula := kind_of_formula(stored, column_letters(cols[0])):
            found.formulas[address] = formula
        if not kind and not len(cell):
            found.uncomputed.append(address)
    if kind in ("percentage", "currency"):
        shown = attribute(cell, "currency") or "".join(currencies_in("".join(cell.itertext()))[:1])
        shown = "%" if kind == "percentage" else shown
        found.formats.update((address_of(row, col), shown) for row in rows for col in cols)
    if kind in ("float", "currency") and _is_shown_divided(cell):
        found.formats[address] = IN_FULL + found.formats.get(address, "")


def _read_look(
    cell: Any, style: str, looks: Looks, addresses: Iterator[str], found: SheetStyles
) -> None:
    paragraphs = list(cell.iterchildren(_PARAGRAPH))
    spans = [span.get(_SPAN_STYLE, "") for paragraph in paragraphs for span in paragraph]
    look = looks.of_style(style)
    is_blank = paragraphs and not (spans or paragraphs[0].text)
    if is_blank and float(cell.get(f"{_OFFICE}value", 0)):  # a format may leave only zeros blank
        look = look._replace(is_hidden=True)
    if spans and any(looks.of_style(name) != PLAIN for name in (style, *spans)):
        copies = list(map(copy.deepcopy, paragraphs))
        for paragraph in copies:
            looks.apply(paragraph, looks.properties(style))
        runs: Runs = [("\n".join(map(text_in, copies)), PLAIN)]
        found.runs |= dict.fromkeys(addresses, runs)
    elif look != PLAIN:
        found.looks |= dict.fromkeys(addresses, look)


def _drawn(sheet: Any, looks: Looks, controls: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Shapes are taken out, since calamine would read their text as that of the cell beneath."""
    for shape in sheet.xpath(".//table:*/draw:*", namespaces=NAMESPACES):
        looks.apply(shape, {"filled": "true"})
        yield "Text box", text_in(shape)
        yield "Control", controls.get(attribute(shape, "control"), "")
        shape.getparent().remove(shape)


def _close_up(sheet: Any, places: Places) -> None:
    lines = list(sheet.iter("{*}table-row"))
    for elements, what, kept in [
        *((list(line), "columns", list(places.columns)) for line in lines),
        (lines, "rows", list(places.rows)),
    ]:
        start = 0
        for element in elements:
            end = start + int(element.get(_REPEATS[what], 1))
            if count := bisect_left(kept, end) - bisect_left(kept, start):
                element.set(_REPEATS[what], str(count))
            else:
                element.getparent().remove(element)
            start = end


def _is_shown_divided(cell: Any) -> bool:
    """Whether fewer digits are displayed than its whole part has."""
    whole = cell.get(f"{_OFFICE}value", "").lstrip("-").partition(".")[0]
    return 0 < sum(map(str.isdigit, "".join(cell.itertext()))) < len(whole) - 1


def _repeated(elements: Any, what: str) -> Iterator[tuple[range, Any]]:
    start = 0
    for element in elements:
        count = int(element.get(_REPEATS[what], 1))
        yield range(start, start + min(count, MOST_REPEATS)), element
        start += count


def _is_hidden(element: Any) -> bool:
    return attribute(element, "visibility") in ("collapse", "filter")
