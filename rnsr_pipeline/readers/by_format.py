"""Hand a file to its reader. Each is imported on use, so a process loads only what it needs."""

from collections.abc import Iterator, Sequence
from importlib import import_module

from rnsr_pipeline.model.content import Block, Content, Paragraph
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
    "pst": "rnsr_pipeline.readers.mail.pst",
    "seven_zip": "rnsr_pipeline.readers.seven_zip",
    "slides": "rnsr_pipeline.readers.office.slides",
    "text": "rnsr_pipeline.readers.text.plain",
    "word": "rnsr_pipeline.readers.office.word",
    "workbook": "rnsr_pipeline.readers.sheets.workbook",
    "xml": "rnsr_pipeline.readers.text.xml",
}


def read(reader: str, data: bytes) -> Content:
    content: Content = getattr(import_module(_MODULES[reader]), f"read_{reader}")(data)
    return content


def read_insert(reader: str, data: bytes) -> list[Block]:
    """A file that is shown as a part of another."""
    if reader == "text":
        return [Paragraph(page.wording) for page in read(reader, data).pages]
    if reader == "mail":  # a web page with its pictures, packed as a message is
        blocks: list[Block] = import_module(_MODULES[reader]).body_of(data)
        return blocks
    return [block for page in read(reader, data).pages for block in page.blocks]


def members(reader: str, data: bytes, passwords: Sequence[str] = ()) -> Iterator[Member]:
    """What a container holds."""
    if reader in EMBEDDING:
        return embedded_in(data, reader == "pdf", passwords)
    found: Iterator[Member] = import_module(_MODULES[reader]).members(data)
    return found
