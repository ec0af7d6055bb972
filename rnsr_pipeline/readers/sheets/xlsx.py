"""The styles of an XLSX workbook."""

import posixpath
import re
import zipfile

from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.sheets.styles import (
    BUILT_IN_FORMATS,
    SheetStyles,
    kind_of_formula,
    meaning_of,
)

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
_HIDDEN = re.compile(_TAG + rb'(row|col)\b([^>]*\bhidden="(?:1|true)"[^>]*)>')


class XlsxStyles:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self.package = package
        targets = part_names(package, "xl/_rels/workbook.xml.rels")
        self.parts = {
            sheet.get("name"): next(targets[v] for k, v in sheet.items() if k.endswith("}id"))
            for sheet in read_xml(package, "xl/workbook.xml").iter("{*}sheet")
        }
        self.formats: dict[bytes, str] = {}
        self.bold: set[bytes] = set()
        self.indents: dict[bytes, int] = {}
        if "xl/styles.xml" in package.namelist():
            styles = read_xml(package, "xl/styles.xml")
            codes = BUILT_IN_FORMATS | {
                int(n.get("numFmtId")): n.get("formatCode") for n in styles.iterfind("{*}numFmts/*")
            }
            bold_fonts = {
                str(number)
                for number, font in enumerate(styles.iterfind("{*}fonts/{*}font"))
                if any(b.get("val") not in ("0", "false") for b in font.iterfind("{*}b"))
            }
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if style.get("fontId") in bold_fonts:
                    self.bold.add(str(index).encode())
                for alignment in style.iterfind("{*}alignment[@indent]"):
                    if indent := int(float(alignment.get("indent"))):
                        self.indents[str(index).encode()] = indent
                if meaning := meaning_of(codes.get(int(style.get("numFmtId", 0)), "")):
                    self.formats[str(index).encode()] = meaning

    def of(self, sheet: str) -> SheetStyles:
        # Searched, not parsed: a tree of a large sheet would take ten times its size in memory.
        xml = self.package.read(self.parts[sheet])
        found = SheetStyles()
        if telling := {*self.formats, *self.bold, *self.indents}:
            styled = _TAG + rb'c\b(?=[^>]*\bs="(' + b"|".join(telling) + rb')")[^>]*?\br="(\w+)"'
            cells = [(style, address.decode()) for style, address in re.findall(styled, xml)]
            found.formats = {at: self.formats[s] for s, at in cells if s in self.formats}
            found.indents = {at: self.indents[s] for s, at in cells if s in self.indents}
            found.bold = {at for style, at in cells if style in self.bold}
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


def part_names(package: zipfile.ZipFile, relationships: str) -> dict[str, str]:
    links = read_xml(package, relationships)
    return {link.get("Id"): posixpath.join("/xl", link.get("Target"))[1:] for link in links}
