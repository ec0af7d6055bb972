"""One module for each family of formats. Each turns a file's bytes into a `Document`."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import PurePath

from rnsr_pipeline.document import Document, Member
from rnsr_pipeline.readers.embedded import embedded_in

_EXTENSIONS = {
    "archive": "zip",
    "delimited": "csv tsv",
    "html": "html htm xhtml",
    "mail": "eml msg",
    "mailbox": "mbox",
    "markdown": "md markdown",
    "pdf": "pdf",
    "picture": "png jpg jpeg tif tiff",
    "slides": "pptx ppt odp",
    "text": "txt text",
    "word": "docx docm doc rtf odt",
    "workbook": "xlsx xlsm xls xlsb ods",
}
_READERS = {f".{ext}": reader for reader, names in _EXTENSIONS.items() for ext in names.split()}
_EMBEDDING = ("pdf", "slides", "word", "workbook")
CONTAINERS = ("archive", "mail", "mailbox", *_EMBEDDING)


def no_reader(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    return f"no reader for {suffix} files" if suffix else "no reader for files with no extension"


def reader_for(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())


def read(reader: str, data: bytes) -> Document:
    # Imported on use, so that a process pays only for the parsers that it needs.
    document: Document = getattr(import_module(f"{__name__}.{reader}"), f"read_{reader}")(data)
    return document


def members(reader: str, data: bytes, passwords: Sequence[str] = ()) -> Iterator[Member]:
    """What a container holds."""
    if reader in _EMBEDDING:
        return embedded_in(data, reader == "pdf", passwords)
    found: Iterator[Member] = import_module(f"{__name__}.{reader}").members(data)
    return found
