"""Excel 2003 XML, in which many programs still export, under the name .xls or .xml."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from lxml import etree

from rnsr_pipeline.model.document import Unreadable
from rnsr_pipeline.readers.office.odf_looks import local
from rnsr_pipeline.readers.office.package_text import TRUE
from rnsr_pipeline.readers.sheets.asides import comment_on
from rnsr_pipeline.readers.sheets.limits import require_within_limit
from rnsr_pipeline.readers.sheets.styles import (
    Sheet,
    SheetStyles,
    address_of,
    hides_numbers,
    meaning_of,
)
from rnsr_pipeline.readers.symbol_fonts import symbol_font
from rnsr_pipeline.readers.unseen import PLAIN, STRUCK, Look, marked

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
_NAMED_FORMATS = {"Percent": "0%", "Currency": "$0", "Euro Currency": "€0"}
_NO_DAY = datetime(1899, 12, 31).date()  # the date of a cell that holds only a time
_SUM_OF_OWN_COLUMN = re.compile(r"=SUM\(R(?:\[-?\d+\]|\d+)C:R(?:\[-?\d+\]|\d+)C\)")


def sheets_in(data: bytes) -> Iterator[Sheet]:
    require_within_limit(data.count(b"Data>"))
    try:
        root = etree.fromstring(data.lstrip(), _PARSER)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"a damaged workbook ({error.msg})") from error
    styles: dict[str, dict[str, str]] = {}
    for style in root.iterfind("{*}Styles/{*}Style"):
        own = {
            f"{local(part.tag)}.{local(key)}": value
            for part in style
            for key, value in part.items()
        }
        styles[_get(style, "ID")] = styles.get(_get(style, "Parent"), {}) | own
    for sheet in root.iterfind("{*}Worksheet"):
        found = SheetStyles()
        visibility = sheet.findtext("{*}WorksheetOptions/{*}Visible", "")
        lines = list(_lines(sheet, styles, found))
        yield Sheet(_get(sheet, "Name"), "Hidden" in visibility, found, lines)


def _lines(
    sheet: Any, styles: dict[str, dict[str, str]], found: SheetStyles
) -> Iterator[tuple[int, list[tuple[int, Any]]]]:
    found.merged, column_styles = [], dict[int, str]()
    for cols, column in _numbered(sheet.iterfind("{*}Table/{*}Column"), "Span"):
        found.hidden_columns.update(cols if _get(column, "Hidden") in TRUE else ())
        column_styles |= dict.fromkeys(cols, _get(column, "StyleID"))
    for rows, line in _numbered(sheet.iterfind("{*}Table/{*}Row"), "Span"):
        found.hidden_rows.update(rows[:1] if _get(line, "Hidden") in TRUE else ())
        row, values = rows[0], []
        for cols, cell in _numbered(line.iterfind("{*}Cell"), "MergeAcross"):
            col, address = cols[0], address_of(row, cols[0])
            if (down := int(_get(cell, "MergeDown") or 0)) or len(cols) > 1:
                found.merged.append(((row, col), (row + down, cols[-1])))
            for comment in cell.iterfind("{*}Comment"):
                found.asides.append(comment_on(address, "".join(comment.itertext())))
            value, formula = _value(cell.find("{*}Data")), _get(cell, "Formula")
            if _SUM_OF_OWN_COLUMN.fullmatch(formula):
                found.formulas[address] = "sum"
            if value is None and formula:
                found.uncomputed.append(address)
            name = _get(cell, "StyleID") or _get(line, "StyleID") or column_styles.get(col, "")
            _note_style(found, address, styles.get(name, {}))
            found.has_marks |= isinstance(value, str) and STRUCK in value
            values.append((col, "" if value is None else value))
        yield row, values


def _note_style(found: SheetStyles, address: str, style: dict[str, str]) -> None:
    code = _NAMED_FORMATS.get(name := style.get("NumberFormat.Format", ""), name)
    if meaning := meaning_of(code):
        found.formats[address] = meaning
    if style.get("Font.Bold") in TRUE:
        found.bold.add(address)
    if "Alignment.Indent" in style:
        found.indents[address] = int(style["Alignment.Indent"])
    is_unseen = hides_numbers(code) or (
        style.get("Font.Color") == "#FFFFFF" and "Interior.Pattern" not in style
    )
    look = Look(
        symbol_font(style.get("Font.FontName")), style.get("Font.StrikeThrough") in TRUE, is_unseen
    )
    if look != PLAIN:
        found.looks[address] = look


def _value(data: Any) -> Any:
    if data is None:
        return None
    for struck in data.iter("{*}S"):
        struck.text, struck[:] = marked("".join(struck.itertext()), STRUCK), []
    text, kind = "".join(data.itertext()), _get(data, "Type")
    with suppress(ValueError):
        if kind == "Number":
            return float(text)
        if kind == "DateTime":
            moment = datetime.fromisoformat(text.strip())
            return moment.time() if moment.date() == _NO_DAY else moment
    return text in TRUE if kind == "Boolean" else text


def _numbered(elements: Any, span: str) -> Iterator[tuple[range, Any]]:
    """An element follows the one before it, unless it gives its own place."""
    start = 0
    for element in elements:
        start = int(_get(element, "Index") or start + 1) - 1
        yield (places := range(start, start + 1 + int(_get(element, span) or 0))), element
        start = places.stop


def _get(element: Any, name: str) -> str:
    return str(element.get(_SS + name) or element.get(name, ""))
