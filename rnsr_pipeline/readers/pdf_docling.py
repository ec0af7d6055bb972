"""PDF through Docling's models, which the `docling` extra installs."""

import io
import logging
from contextlib import closing
from functools import cache
from typing import Any

import pypdfium2 as pdfium

from rnsr_pipeline.document import Document
from rnsr_pipeline.readers.docling_adapter import write_items
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.pdf import open_pdf, read_pdf
from rnsr_query.settings import Settings


def read_with_docling(data: bytes, settings: Settings) -> Document:
    with closing(open_pdf(data, settings.passwords)) as pdf:
        unlocked = io.BytesIO()
        pdf.save(unlocked, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
    source, flow = convert_pdf(unlocked.getvalue(), settings.docling_model), Flow("docling")
    for own in read_pdf(data, settings.passwords).pages:
        write_items(flow, source, own.number)
        page = flow.end_page().pages[-1]
        page.is_scan = own.is_scan or settings.docling_model == "granite"
        if not page.text:  # what Docling missed is not thrown away
            flow.document.pages[-1] = own
    return flow.document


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
