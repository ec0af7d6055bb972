"""Word-processor files, as one page, with tracked changes read as accepted."""

import re

from rnsr_pipeline.model.content import (
    Content,
)
from rnsr_pipeline.readers.flow import Flow
from rnsr_pipeline.readers.office.anydoc_adapter import convert, write_page
from rnsr_pipeline.readers.office.lost_text import list_loss
from rnsr_pipeline.readers.office.ole import OLE
from rnsr_pipeline.readers.office.open_document import prepare_odt
from rnsr_pipeline.readers.office.package import open_package
from rnsr_pipeline.readers.office.word_binary import prepare_doc
from rnsr_pipeline.readers.office.word_docx import prepare_docx
from rnsr_pipeline.readers.office.word_rtf import prepare_rtf


def read_word(data: bytes) -> Content:
    """By content, since a file called .doc is often RTF or HTML."""
    if data.startswith(OLE):
        kind, (data, extras) = "doc", prepare_doc(data)
    elif data.lstrip().startswith(b"{\\rtf"):
        kind, (data, extras) = "rtf", prepare_rtf(data)
    elif not data.startswith(b"PK") and re.search(rb"(?i)<html", data[:2_000]):
        from rnsr_pipeline.readers.text.html import read_html

        return read_html(data)
    elif "content.xml" in (package := open_package(data)).namelist():
        kind, (data, extras) = "odt", prepare_odt(package)
    else:
        kind, (data, extras) = "docx", prepare_docx(package, data)
    return list_loss(write_page(Flow("anydoc"), convert(data, kind), extras), extras.held)
