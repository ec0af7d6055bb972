"""One module for each family of formats. Each turns a file's bytes into a `Document`."""

from importlib import import_module
from pathlib import PurePath

from rnsr_pipeline.document import Document

_READERS = {
    ".pdf": "pdf",
    ".txt": "text",
    ".text": "text",
    ".md": "markdown",
    ".markdown": "markdown",
}


def reader_for(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())


def read(reader: str, data: bytes) -> Document:
    # Imported on use, so that a process pays only for the parsers that it needs.
    document: Document = getattr(import_module(f"{__name__}.{reader}"), f"read_{reader}")(data)
    return document
