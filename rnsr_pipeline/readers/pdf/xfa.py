"""The values of a static XFA form, which may be stored apart from its pages and their fields."""

import ctypes
from collections.abc import Iterator
from typing import Any

import pypdfium2.raw as raw
from lxml import etree

from rnsr_pipeline.model.content import Content, Paragraph
from rnsr_pipeline.readers.flow import one_line

_PARSER = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
_VALUES = "{http://www.xfa.org/schema/xfa-data/1.0/}data"


def add_xfa_values(pdf: Any, content: Content) -> None:
    """Those that are not among the words that were read follow the first page's text."""
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FOREGROUND and (
        lines := _lines(pdf, " ".join(page.wording for page in content.pages))
    ):
        content.pages[0].blocks.append(Paragraph("\n".join(lines)))


def _lines(pdf: Any, already_read: str) -> list[str]:
    packets = b"".join(_packets(pdf)).strip()
    root = etree.fromstring(packets, _PARSER) if packets else None
    words, lines = f" {one_line(already_read)} ", []
    for values in () if root is None else root.iter(_VALUES):
        for field in values.iterdescendants("{*}*"):
            value = one_line(field.text or "")
            if value and value != "Off" and f" {value} " not in words:
                name = etree.QName(field).localname
                lines.append(f"{name[:1].upper()}{name[1:]}: {value}")
    return lines


def _packets(pdf: Any) -> Iterator[bytes]:
    for index in range(raw.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        buffer = ctypes.create_string_buffer(size.value)
        raw.FPDF_GetXFAPacketContent(pdf, index, buffer, size.value, size)
        yield buffer.raw
