"""The styles of an XLSX workbook."""

import posixpath
import re
import zipfile

from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.sheets.styles import BUILT_IN_FORMATS, SheetStyles, meaning_of

_TAG = rb"<(?:\w+:)?"
_UNCOMPUTED = re.compile(
    _TAG
    + rb'c\b(?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*>\s*'
    + _TAG
    + rb"f\b(?:[^>]*/>|[^>]*>[^<]*</[\w:]+>)\s*"
    rb"(?:" + _TAG + rb"v\s*/>|" + _TAG + rb"v></[\w:]+>)?\s*</(?:\w+:)?c>"
)
_SUM = re.compile(
    rb'r="(([A-Z]+)\d+)"[^>]*>' + _TAG + rb"f\b[^>]*>(?:SUM\(|SUBTOTAL\(1?0?9,)\2\d+:\2\d+\)<"
)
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
        if "xl/styles.xml" in package.namelist():
            styles = read_xml(package, "xl/styles.xml")
            codes = BUILT_IN_FORMATS | {
                int(n.get("numFmtId")): n.get("formatCode") for n in styles.iterfind("{*}numFmts/*")
            }
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if meaning := meaning_of(codes.get(int(style.get("numFmtId", 0)), "")):
                    self.formats[str(index).encode()] = meaning

    def of(self, sheet: str) -> SheetStyles:
        # Searched, not parsed: a tree of a large sheet would take ten times its size in memory.
        xml = self.package.read(self.parts[sheet])
        found = SheetStyles()
        if self.formats:
            styled = (
                _TAG + rb'c\b(?=[^>]*\bs="(' + b"|".join(self.formats) + rb')")[^>]*?\br="(\w+)"'
            )
            found.formats = {m[2].decode(): self.formats[m[1]] for m in re.finditer(styled, xml)}
        if re.search(rb"<f[ >/]", xml) or re.search(rb":f[ >/]", xml):  # faster than one search
            found.uncomputed = [address.decode() for address in _UNCOMPUTED.findall(xml)]
            found.sums = {address.decode() for address, _ in _SUM.findall(xml)}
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


def part_names(package: zipfile.ZipFile, relationships: str) -> dict[str, str]:
    links = read_xml(package, relationships)
    return {link.get("Id"): posixpath.join("/xl", link.get("Target"))[1:] for link in links}
