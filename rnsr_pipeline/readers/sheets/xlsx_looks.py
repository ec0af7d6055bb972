"""Struck-out text, unseen text and symbol fonts in the cells of an XLSX workbook."""

import re
import zipfile
from typing import Any

from lxml import etree

from rnsr_pipeline.readers.office.package import read_xml
from rnsr_pipeline.readers.sheets.styles import Runs
from rnsr_pipeline.readers.symbol_fonts import NAME_PATTERN, symbol_font
from rnsr_pipeline.readers.unseen import Look

_STRINGS = "xl/sharedStrings.xml"
_TELLING = [word.encode() for word in ("strike", *NAME_PATTERN.split("|"))]
_CELL = rb'<(?:\w+:)?c\b(?=[^>]*\bt="%s")[^>]*?\br="(\w+)"[^>]*(?<!/)>\s*'
_SHARED = re.compile(_CELL % b"s" + rb"<(?:\w+:)?v>(\d+)<")
_INLINE = re.compile(_CELL % b"inlineStr" + rb"(<(?:\w+:)?is>.*?</(?:\w+:)?is>)", re.DOTALL)
_LENIENT = etree.XMLParser(recover=True, resolve_entities=False)  # a prefix is declared elsewhere


def look_of(font: Any) -> Look:
    """Of a cell's font, or of a run's."""
    names = [name.get("val") for name in font.iterchildren("{*}name", "{*}rFont")]
    return Look(symbol_font("".join(names[:1])), has_effect(font, "strike"))


def has_effect(font: Any, name: str) -> bool:
    return any(found.get("val") not in ("0", "false") for found in font.iterfind(f"{{*}}{name}"))


def is_white(font: Any) -> bool:
    """A theme's first colour is that of the paper."""
    return any(
        color.get("rgb", "")[-6:].upper() == "FFFFFF" or dict(color.attrib) == {"theme": "0"}
        for color in font.iterfind("{*}color")
    )


class RichStrings:
    """Strings that are formatted in parts, where it may matter how."""

    def __init__(self, package: zipfile.ZipFile, cells_have_looks: bool) -> None:
        self._cells_have_looks = cells_have_looks
        source = package.read(_STRINGS) if _STRINGS in package.NameToInfo else b""
        items = read_xml(package, _STRINGS).iterfind("{*}si") if self._may_matter(source) else ()
        self._shared = {b"%d" % n: runs for n, item in enumerate(items) if (runs := _runs(item))}

    def by_address(self, sheet: bytes) -> dict[str, Runs]:
        shared = _SHARED.findall(sheet) if self._shared else ()
        found = {at.decode(): self._shared[key] for at, key in shared if key in self._shared}
        for at, item in _INLINE.findall(sheet) if self._may_matter(sheet) else ():
            if b"rPr" in item:
                item = re.sub(rb"(</?)\w+:", rb"\1", item)
                found[at.decode()] = _runs(etree.fromstring(item, _LENIENT))
        return found

    def _may_matter(self, xml: bytes) -> bool:
        return b"rPr>" in xml and (self._cells_have_looks or any(w in xml for w in _TELLING))


def _runs(item: Any) -> Runs:
    return [
        (run.findtext("{*}t", ""), next(map(look_of, run.iterfind("{*}rPr")), None))
        for run in item.iterfind("{*}r")
    ]
