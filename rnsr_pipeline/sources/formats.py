"""Which reader a file's name calls for."""

from pathlib import PurePath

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
EMBEDDING = ("pdf", "slides", "word", "workbook")
CONTAINERS = ("archive", "mail", "mailbox", *EMBEDDING)


def no_reader(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    return f"no reader for {suffix} files" if suffix else "no reader for files with no extension"


def reader_for(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())
