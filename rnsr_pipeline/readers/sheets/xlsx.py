"""The styles of an XLSX workbook."""

import html
import re
import zipfile
from typing import Any

from rnsr_pipeline.readers.office.package import read_xml, rewritten
from rnsr_pipeline.readers.office.package_text import links_of
from rnsr_pipeline.readers.sheets.asides import asides_of, margin
from rnsr_pipeline.readers.sheets.far_cells import Places
from rnsr_pipeline.readers.sheets.limits import MOST_CELLS, require_within_limit
from rnsr_pipeline.readers.sheets.styles import (
    BUILT_IN_FORMATS,
    Book,
    SheetStyles,
    hides_numbers,
    kind_of_formula,
    meaning_of,
)
from rnsr_pipeline.readers.sheets.xlsx_extent import closed_up, has_far_cell, merged_in
from rnsr_pipeline.readers.sheets.xlsx_looks import RichStrings, has_effect, is_white, look_of
from rnsr_pipeline.readers.unseen import PLAIN, Look

SHORTEST_CELL = len(b"<c><v>1</v></c>")
_TAG = rb"<(?:\w+:)?"
_UNCOMPUTED = re.compile(
    _TAG
    + rb'c\b(?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*>\s*'
    + _TAG
    + rb"f\b(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)\s*"
    rb"(?:" + _TAG + rb"v\s*/>|" + _TAG + rb"v></[\w:]+>)?\s*</(?:\w+:)?c>"
)
_OWN_COLUMN = re.compile(
    rb'r="(([A-Z]+)\d+)"[^>]*>' + _TAG + rb"f\b([^>]*)>((?:[A-Z]+\((?:\d+,)?|\+)?\$?\2\$?\d[^<]*)<"
)
_SHARING = re.compile(rb'r="(\w+)"[^>]*>' + _TAG + rb'f\b[^>]*\bsi="(\d+)"[^>]*/>')
_LEVEL = re.compile(_TAG + rb'row\b(?=[^>]*\boutlineLevel="(\d)")[^>]*?\br="(\d+)"')
_MARGIN = re.compile(_TAG + rb"(?:odd|even|first)(Header|Footer)\b[^>/]*>([^<]+)")
_BACKDROP = re.compile(_TAG + rb"(?:conditionalFormatting|tablePart|picture|pivot)")
_HIDDEN = re.compile(_TAG + rb'(row|col)\b([^>]*\bhidden="(?:1|true)"[^>]*)>')


def xlsx_book(package: zipfile.ZipFile, data: bytes) -> Book:
    styles, changed = _Styles(package), {}
    for part in styles.parts.values():
        if has_far_cell(package, part):
            changed[part], styles.places[part] = closed_up(package.read(part))
    return Book(rewritten(package, changed) if changed else data, styles.of)


class _Styles:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self.package = package
        links = links_of(package, "xl/workbook.xml")
        self.parts = {
            sheet.get("name"): next(links[v].part for k, v in sheet.items() if k.endswith("}id"))
            for sheet in read_xml(package, "xl/workbook.xml").iter("{*}sheet")
        }
        self.places: dict[str, Places] = {}
        self.formats: dict[bytes, str] = {}
        self.bold: set[bytes] = set()
        self.indents: dict[bytes, int] = {}
        self.looks: dict[bytes, Look] = {}
        self.white: set[bytes] = set()  # on no fill
        if "xl/styles.xml" in package.namelist():
            self._read_cell_styles(read_xml(package, "xl/styles.xml"))
        self.strings = RichStrings(package, bool(self.looks))

    def _read_cell_styles(self, styles: Any) -> None:
        codes = BUILT_IN_FORMATS | {
            int(n.get("numFmtId")): n.get("formatCode") for n in styles.iterfind("{*}numFmts/*")
        }
        fonts = {str(n): font for n, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            key, code = b"%d" % index, codes.get(int(style.get("numFmtId", 0)), "")
            font = fonts.get(style.get("fontId"), style)
            if has_effect(font, "b"):
                self.bold.add(key)
            if (look := look_of(font)._replace(is_hidden=hides_numbers(code))) != PLAIN:
                self.looks[key] = look
            if is_white(font) and style.get("fillId", "0") == "0":
                self.white.add(key)
            for alignment in style.iterfind("{*}alignment[@indent]"):
                if indent := int(float(alignment.get("indent"))):
                    self.indents[key] = indent
            if meaning := meaning_of(code):
                self.formats[key] = meaning

    def of(self, sheet: str) -> SheetStyles:
        # Searched, not parsed: a tree of a large sheet would take ten times its size in memory.
        xml = self.package.read(part := self.parts[sheet])
        if len(xml) > MOST_CELLS * SHORTEST_CELL:
            require_within_limit(xml.count(b"</c>"))
        found = SheetStyles(runs=self.strings.by_address(xml), places=self.places.get(part))
        found.merged = merged_in(xml) if found.places else None
        after_cells = xml[xml.rfind(b"sheetData") :]
        found.asides += asides_of(self.package, part)
        for kind, text in _MARGIN.findall(after_cells):
            found.asides.append(margin(kind.decode(), html.unescape(text.decode())))
        white = () if _BACKDROP.search(after_cells) else self.white
        looks = self.looks | dict.fromkeys(white, Look(is_hidden=True))
        if telling := {*self.formats, *self.bold, *self.indents, *looks}:
            tag = b"<c " if b"<sheetData>" in xml else _TAG + rb"c\b"  # a plain start is faster
            styled = tag + rb'(?=[^>]*\bs="(' + b"|".join(telling) + rb')")[^>]*?\br="(\w+)"'
            cells = [(style, address.decode()) for style, address in re.findall(styled, xml)]
            found.formats = {at: self.formats[s] for s, at in cells if s in self.formats}
            found.indents = {at: self.indents[s] for s, at in cells if s in self.indents}
            found.bold = {at for style, at in cells if style in self.bold}
            found.looks = {at: looks[s] for s, at in cells if s in looks} if looks else {}
        if re.search(rb"<f[ >/]", xml) or re.search(rb":f[ >/]", xml):  # faster than one search
            found.uncomputed = [address.decode() for address in _UNCOMPUTED.findall(xml)]
            found.formulas = _formulas(xml)
        if b"outlineLevel=" in xml:
            found.row_levels = {int(row) - 1: int(level) for level, row in _LEVEL.findall(xml)}
        for kind, text in _HIDDEN.findall(xml) if b"hidden=" in xml else ():
            numbers = {
                name: int(value) for name, value in re.findall(rb'\b(r|min|max)="(\d+)"', text)
            }
            if kind == b"row":
                found.hidden_rows.add(numbers.get(b"r", 0) - 1)
            else:
                found.hidden_columns.update(
                    range(numbers[b"min"] - 1, min(numbers[b"max"], 16_384))
                )
        return found


def _formulas(xml: bytes) -> dict[str, str]:
    """A formula that was filled across is stored once, and the other cells refer to it."""
    found, shared = {}, dict[bytes, str]()
    for address, letters, attributes, formula in _OWN_COLUMN.findall(xml):
        if kind := kind_of_formula(formula.decode(), letters.decode()):
            found[address.decode()] = kind
            shared |= dict.fromkeys(re.findall(rb'\bsi="(\d+)"', attributes), kind)
    sharing = _SHARING.findall(xml) if shared else ()
    return found | {address.decode(): shared[key] for address, key in sharing if key in shared}
