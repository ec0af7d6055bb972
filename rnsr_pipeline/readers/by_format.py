"""Hand a file to its reader. Each is imported on use, so a process loads only what it needs."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from rnsr_pipeline.model.content import Content
from rnsr_pipeline.model.document import Member
from rnsr_pipeline.readers.embedded import embedded_in
from rnsr_pipeline.sources.formats import EMBEDDING

_MODULES = {
    "archive": "rnsr_pipeline.readers.archive",
    "delimited": "rnsr_pipeline.readers.sheets.delimited",
    "einvoice": "rnsr_pipeline.readers.text.einvoice",
    "html": "rnsr_pipeline.readers.text.html",
    "mail": "rnsr_pipeline.readers.mail.message",
    "mailbox": "rnsr_pipeline.readers.mail.mailbox",
    "markdown": "rnsr_pipeline.readers.text.markdown",
    "pdf": "rnsr_pipeline.readers.pdf.read",
    "picture": "rnsr_pipeline.readers.scans.picture",
    "slides": "rnsr_pipeline.readers.office.slides",
    "text": "rnsr_pipeline.readers.text.plain",
    "word": "rnsr_pipeline.readers.office.word",
    "workbook": "rnsr_pipeline.readers.sheets.workbook",
}


def read(reader: str, data: bytes) -> Content:
    content: Content = getattr(import_module(_MODULES[reader]), f"read_{reader}")(data)
    return content


def members(reader: str, data: bytes, passwords: Sequence[str] = ()) -> Iterator[Member]:
    """What a container holds."""
    if reader in EMBEDDING:
        return embedded_in(data, reader == "pdf", passwords)
    found: Iterator[Member] = import_module(_MODULES[reader]).members(data)
    return found
