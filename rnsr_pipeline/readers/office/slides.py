"""Presentations. A slide is a page, with its speaker notes."""

import zipfile

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers import docling_adapter
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.office import anydoc_adapter
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.open_document import take_extras
from rnsr_pipeline.readers.office.package import open_package, read_xml, rewritten
from rnsr_pipeline.readers.office.ppt import read_ppt


def read_slides(data: bytes) -> Content:
    if data.startswith(OLE):
        return read_ppt(data)
    package = open_package(data)
    return _read_odp(package) if "content.xml" in package.namelist() else _read_pptx(data)


def _read_pptx(data: bytes) -> Content:
    from docling.backend.mspowerpoint_backend import MsPowerpointDocumentBackend

    source = docling_adapter.convert(data, "slides.pptx", MsPowerpointDocumentBackend, "pptx")
    pictured = {place.page_no for picture in source.pictures for place in picture.prov}
    flow = Flow("docling")
    for number in sorted(source.pages):
        docling_adapter.write_items(flow, source, number)
        page = flow.end_page().pages[-1]
        if not page.blocks and number in pictured:
            page.gap = "it has pictures and no text"
    return flow.content


def _read_odp(package: zipfile.ZipFile) -> Content:
    """anydoc does not say where a slide ends, so it is given one at a time."""
    content, flow = read_xml(package, "content.xml"), Flow("anydoc")
    for deck in content.findall(".//{*}presentation"):
        for slide in list(deck.iterchildren("{*}page")):
            extras = take_extras(slide)
            deck[:] = [slide]
            source = anydoc_adapter.convert(rewritten(package, {"content.xml": content}), "odp")
            anydoc_adapter.write_page(flow, source, extras)
    return flow.content
