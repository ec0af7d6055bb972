"""Which reader a file's name calls for."""

import re
from pathlib import PurePath

_EXTENSIONS = {
    "archive": "zip",
    "delimited": "csv tsv",
    "einvoice": "xml",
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
XML_OPENING = 16_384  # bytes; the root element may follow a long comment
_INVOICE_ROOT = re.compile(
    rb"[<:]CrossIndustry(?:Invoice|Document)\b|ubl:schema:xsd:(?:Invoice|CreditNote)-2"
)


def is_invoice_xml(opening: bytes) -> bool:
    return bool(_INVOICE_ROOT.search(opening[:XML_OPENING].replace(b"\0", b"")))


def no_reader(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix == ".xml":
        return "no reader for .xml files that are not invoices"
    return f"no reader for {suffix} files" if suffix else "no reader for files with no extension"


def reader_for(name: str) -> str | None:
    return _READERS.get(PurePath(name).suffix.lower())
