"""Presentations. A slide is a page, with its speaker notes."""

import zipfile

from rnsr_pipeline.document import Document
from rnsr_pipeline.readers import anydoc_adapter, docling_adapter
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.office_zip import open_package, read_xml, rewritten
from rnsr_pipeline.readers.ole import OLE
from rnsr_pipeline.readers.open_document import take_extras
from rnsr_pipeline.readers.ppt import read_ppt


def read_slides(data: bytes) -> Document:
    if data.startswith(OLE):
        return read_ppt(data)
    package = open_package(data)
    return _read_odp(package) if "content.xml" in package.namelist() else _read_pptx(data)


def _read_pptx(data: bytes) -> Document:
    from docling.backend.mspowerpoint_backend import MsPowerpointDocumentBackend

    source = docling_adapter.convert(data, "slides.pptx", MsPowerpointDocumentBackend, "pptx")
    pictured = {place.page_no for picture in source.pictures for place in picture.prov}
    flow = Flow("docling")
    for number in sorted(source.pages):
        docling_adapter.write_items(flow, source, number)
        page = flow.end_page().pages[-1]
        if not page.text and number in pictured:
            page.gap = "it has pictures and no text"
    return flow.document


def _read_odp(package: zipfile.ZipFile) -> Document:
    """anydoc does not say where a slide ends, so it is given one at a time."""
    content, flow = read_xml(package, "content.xml"), Flow("anydoc")
    for deck in content.findall(".//{*}presentation"):
        for slide in list(deck.iterchildren("{*}page")):
            extras = take_extras(slide)
            deck[:] = [slide]
            source = anydoc_adapter.convert(rewritten(package, {"content.xml": content}), "odp")
            anydoc_adapter.write_page(flow, source, extras)
    return flow.document
