"""PDF through Docling's models, which the `docling` extra installs."""

import io
import logging
import re
from contextlib import closing
from functools import cache
from typing import Any

import pypdfium2 as pdfium

from rnsr_pipeline.model.content import (
    Content,
    SetApart,
)
from rnsr_pipeline.readers.docling_adapter import write_items
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.pdf.read import open_pdf, read_pdf
from rnsr_query.settings import Settings

MOST_LOST = 0.05  # of a page's distinct words


def read_with_docling(data: bytes, settings: Settings) -> Content:
    with closing(open_pdf(data, settings.passwords)) as pdf:
        unlocked = io.BytesIO()
        pdf.save(unlocked, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
    source = convert_pdf(unlocked.getvalue(), settings.docling_model)
    return prefer_complete(
        read_pdf(data, settings.passwords), source, settings.docling_model == "granite"
    )


def prefer_complete(own: Content, source: Any, transcribed: bool) -> Content:
    """Docling's pages, but ours wherever it lost text that the PDF holds."""
    flow = Flow("docling")
    for index, page in enumerate(own.pages):
        write_items(flow, source, page.number)
        theirs = flow.end_page().pages[-1]
        theirs.is_scan = page.is_scan or transcribed
        if any(isinstance(block, SetApart) for block in page.blocks):
            continue  # Docling would read its struck-out or unseen text as any other
        words, found = (set(re.findall(r"\w+", side.wording)) for side in (page, theirs))
        if found and len(words - found) <= MOST_LOST * len(words):
            own.pages[index] = theirs
    return own


def convert_pdf(data: bytes, model: str) -> Any:
    from docling.datamodel.base_models import DocumentStream

    return _converter(model).convert(DocumentStream(name="a.pdf", stream=io.BytesIO(data))).document


@cache
def _converter(model: str) -> Any:
    from docling.datamodel.base_models import InputFormat
    from docling.datamodel.pipeline_options import PdfPipelineOptions
    from docling.document_converter import DocumentConverter, PdfFormatOption

    logging.getLogger(__name__).warning(
        "Docling downloads its models from huggingface.co on first use."
    )
    if model == "granite":
        from docling.pipeline.vlm_pipeline import VlmPipeline

        option = PdfFormatOption(pipeline_cls=VlmPipeline)
    else:
        option = PdfFormatOption(pipeline_options=PdfPipelineOptions(do_ocr=False))
    return DocumentConverter(format_options={InputFormat.PDF: option})
