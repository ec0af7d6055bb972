"""PPTX. A slide is a page, with its speaker notes."""

from docling.backend.mspowerpoint_backend import MsPowerpointDocumentBackend

from rnsr_pipeline.document import Document
from rnsr_pipeline.readers.docling_adapter import convert, write_items
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.office_zip import open_package


def read_slides(data: bytes) -> Document:
    open_package(data)
    source = convert(data, "slides.pptx", MsPowerpointDocumentBackend, "pptx")
    pictured = {place.page_no for picture in source.pictures for place in picture.prov}
    flow = Flow("docling")
    for number in sorted(source.pages):
        write_items(flow, source, number)
        page = flow.end_page().pages[-1]
        if not page.text and number in pictured:
            page.gap = "it has pictures and no text"
    return flow.document
